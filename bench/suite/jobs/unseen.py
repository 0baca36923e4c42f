"""Jobs that were written after fusion had been tuned, to see how it fares on new work."""

import math

from numpy import s_

from suite.jobs.expressions import (
    Input,
    Value,
    X,
    Y,
    exp,
    floor,
    sqrt,
    to_float,
    to_int,
    total,
    where,
)
from suite.jobs.job import Compute, Field, Job, Swap, compute
from suite.jobs.stencils import AXES, DIAGONALS, around, laplace


def leapfrog(u: Input, old: Input, speed: Input, pulse: Value) -> Value:
    return 2.0 * u() - old() + speed() * (laplace(u) + pulse)


# Three arrays rotate, and the force changes with each step.
SEISMIC: list[Compute | Swap] = [
    compute("new", leapfrog, pulse=lambda step: round(math.sin(0.3 * step), 4)),
    Swap("old", "u"),
    Swap("u", "new"),
]
SEISMIC_FIELDS = {"speed": Field(data=(0.1, 0.3))}


def survives(cells: Input) -> Value:
    neighbours = around(cells, AXES + DIAGONALS)
    return where((neighbours | cells()).equals(3), 1, 0)


LIFE: list[Compute | Swap] = [compute("next", survives), Swap("cells", "next")]
LIFE_FIELDS = {name: Field(kind="int", edge="wrap", data=(0, 2)) for name in ("cells", "next")}

# Jacobi's iteration for Poisson's equation. The cells along the edges are never written.
DIRICHLET: list[Compute | Swap] = [
    compute("next", lambda u, b: 0.25 * (around(u) + b()), s_[1:-1, 1:-1]),
    Swap("u", "next"),
]


def soften(a: Input, dx: int, dy: int) -> list[Value]:
    weights = {-2: 0.0625, -1: 0.25, 0: 0.375, 1: 0.25, 2: 0.0625}
    return [total(w * a[c](i * dx, i * dy) for i, w in weights.items()) for c in range(4)]


def grade(photo: Input, glow: Input) -> list[Value]:
    return [sqrt(1.0 - exp(0.0 - photo[c]() - 2.0 * glow[c]())) for c in range(4)]


# The bright parts of a picture with four channels are blurred, and added to it.
BLOOM = [
    compute("bright", lambda photo: [where(photo[c]() > 0.6, photo[c](), 0.0) for c in range(4)]),
    compute("across", lambda bright: soften(bright, 1, 0)),
    compute("glow", lambda across: soften(across, 0, 1)),
    compute("out", grade),
]
BLOOM_FIELDS = {
    name: Field(4, data=(0.1, 1)) for name in ("photo", "bright", "across", "glow", "out")
}


def advect(flow: Input) -> list[Value]:
    backwards = (0.0 - flow[0](), 0.0 - flow[1]())
    x, y = (own + to_int(floor(way)) for own, way in zip((X, Y), backwards, strict=True))
    s, t = (way - to_float(to_int(floor(way))) for way in backwards)
    corners = [
        (0, 0, (1.0 - s) * (1.0 - t)),
        (1, 0, s * (1.0 - t)),
        (0, 1, (1.0 - s) * t),
        (1, 1, s * t),
    ]
    return [total(weight * flow[c].at(x + i, y + j) for i, j, weight in corners) for c in range(2)]


def divergence(flow: Input) -> Value:
    return 0.5 * (flow[0](1, 0) - flow[0](-1, 0) + flow[1](0, 1) - flow[1](0, -1))


def project(flow: Input, p: Input) -> list[Value]:
    return [flow[0]() - 0.5 * (p(1, 0) - p(-1, 0)), flow[1]() - 0.5 * (p(0, 1) - p(0, -1))]


# An incompressible fluid. It reads at places that follow the data, and then solves for the pressure.
FLUID = [
    compute("flow", advect),
    compute("spread", divergence),
    *[compute("p", lambda p, spread: 0.25 * (around(p) - spread()))] * 20,
    compute("flow", project),
]
FLUID_FIELDS = {"flow": Field(2, data=(-1, 1))}

UNSEEN = (
    Job("seismic", "unseen", 6000, 96, "u", SEISMIC, SEISMIC_FIELDS),
    Job("life", "unseen", 5000, 96, "cells", LIFE, LIFE_FIELDS),
    Job("dirichlet", "unseen", 3000, 192, "u", DIRICHLET),
    Job("bloom", "unseen", 3500, 1, "out", BLOOM, BLOOM_FIELDS),
    Job("fluid", "unseen", 2500, 4, "flow", FLUID, FLUID_FIELDS, tolerance=1e-3),
)
