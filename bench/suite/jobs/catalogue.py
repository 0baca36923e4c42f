"""The jobs. To add one, list it in JOBS: job.py has the calls, and expressions.py the maths."""

from collections.abc import Iterator

from numpy import s_

from suite.jobs.expressions import Input, Value, exp, sqrt, total
from suite.jobs.job import Compute, Field, Job, Swap, compute
from suite.jobs.stencils import AXES, DIAGONALS, around, laplace
from suite.jobs.unseen import UNSEEN

GAUSSIAN = {-3: 0.03, -2: 0.1, -1: 0.22, 0: 0.3, 1: 0.22, 2: 0.1, 3: 0.03}
SOBEL = {-1: 0.083, 0: 0.167, 1: 0.083}


def diffuse(u: Input) -> Value:
    return u() + 0.2 * laplace(u)


def gray_scott(u: Input, v: Input) -> tuple[Value, Value]:
    du, dv = (0.2 * around(a) + 0.05 * around(a, DIAGONALS) - a() for a in (u, v))
    reaction = 0.2 * u() * v() * v()
    return u() + 0.8 * du - reaction + 0.05 * (1.0 - u()), v() + 0.4 * dv + reaction - 0.11 * v()


def magnetic_field(hx: Input, hy: Input, ez: Input) -> tuple[Value, Value]:
    return hx() - 0.5 * (ez(0, 1) - ez()), hy() + 0.5 * (ez(1, 0) - ez())


def horn_schunck(u: Input, v: Input, ix: Input, iy: Input, it: Input) -> tuple[Value, Value]:
    mean_u, mean_v = 0.25 * around(u), 0.25 * around(v)
    error = (ix() * mean_u + iy() * mean_v + it()) / (1.0 + ix() * ix() + iy() * iy())
    return mean_u - ix() * error, mean_v - iy() * error


def gradient(grey: Input) -> tuple[Value, Value]:
    return (
        total(weight * (grey(1, i) - grey(-1, i)) for i, weight in SOBEL.items()),
        total(weight * (grey(i, 1) - grey(i, -1)) for i, weight in SOBEL.items()),
    )


def cornerness(xx: Input, xy: Input, yy: Input) -> Value:
    window = tuple((x, y) for y in (-1, 0, 1) for x in (-1, 0, 1))
    a, b, c = (around(product, window) for product in (xx, xy, yy))
    return a * c - b * b - 0.04 * (a + c) * (a + c)


def blur(a: Input, dx: int, dy: int) -> Value:
    return total(weight * a(i * dx, i * dy) for i, weight in GAUSSIAN.items())


HEAT = [compute("u", diffuse)]
CAHN_HILLIARD = [
    compute("mu", lambda c: c() * c() * c() - c() - 0.5 * laplace(c)),
    compute("c", lambda c, mu: c() + 0.01 * laplace(mu)),
]
FDTD = [
    compute("hx hy", magnetic_field),
    compute("ez", lambda hx, hy, ez: ez() + 0.5 * (hy() - hy(-1, 0) - hx() + hx(0, -1))),
]
HARRIS = [
    compute("grey", lambda r, g, b: 0.299 * r() + 0.587 * g() + 0.114 * b()),
    compute("ix iy", gradient),
    compute("xx xy yy", lambda ix, iy: (ix() * ix(), ix() * iy(), iy() * iy())),
    compute("out", cornerness),
]
UNSHARP = [
    compute("across", lambda a: blur(a, 1, 0)),
    compute("down", lambda across: blur(across, 0, 1)),
    compute("out", lambda a, down: 2.0 * a() - down()),
]
POINTWISE = [
    compute("s", lambda a, b: a() * b() + 1.0),
    compute("t", lambda s: sqrt(s())),
    compute("w", lambda t, a: exp(0.0 - t()) + a()),
    compute("out", lambda w, s: w() / s()),
]

# Heat in a plate with two insulated sides, a hot one and a cold one.
PLATE: list[Compute | Swap] = [
    compute("next", diffuse, s_[1:-1, 1:-1]),
    compute("next", lambda a: a(0, 1), s_[:1, 1:-1], a="next"),
    compute("next", lambda a: a(0, -1), s_[-1:, 1:-1], a="next"),
    compute("next", lambda: 1.0, s_[:, :1]),
    compute("next", lambda: 0.0, s_[:, -1:]),
    Swap("u", "next"),
]

# Poisson's equation with zeros all round. Each level has a solution, a source and a residual.
LEVELS, SWEEPS, COARSEST_SWEEPS = 8, 2, 8
GRIDS = {
    f"{name}{level}": Field(edge="zero", halvings=level, data=(-0.5, 0.5))
    for name in "ubr"
    for level in range(LEVELS)
}


def restrict(r: Input) -> Value:
    weights = {0: 0.5, 1: 1.0, 2: 0.5}
    return total(weights[x] * weights[y] * r.finer(x, y) for y in weights for x in weights)


def correct(u: Input, error: Input) -> Value:
    return u() + 0.25 * total(error.coarser(x, y) for y in (-1, 0) for x in (-1, 0))


def v_cycle(level: int = 0) -> Iterator[Compute]:
    u, b, r = (f"{name}{level}" for name in "ubr")
    sweep = compute(u, lambda u, b: u() + 0.2 * (laplace(u) + b()), u=u, b=b)
    yield compute(u, lambda b: 0.2 * b(), b=b) if level else sweep  # a correction starts from zero
    if level == LEVELS - 1:
        yield from [sweep] * (COARSEST_SWEEPS - 1)
        return
    yield from [sweep] * (SWEEPS - 1)
    yield compute(r, lambda u, b: laplace(u) + b(), u=u, b=b)
    yield compute(f"b{level + 1}", restrict, r=r)
    yield from v_cycle(level + 1)
    yield compute(u, correct, u=u, error=f"u{level + 1}")
    yield from [sweep] * SWEEPS


# D2Q9 in a periodic box. Four populations move along the axes, four diagonally, and one rests.
RELAXATION = 1.2
POPULATIONS = {
    "rest": Field(data=(0.42, 0.47)),
    "axial": Field(4, data=(0.105, 0.117)),
    "diagonal": Field(4, data=(0.026, 0.029)),
    "hit_axial": Field(4, edge="wrap"),
    "hit_diagonal": Field(4, edge="wrap"),
}


def collide(rest: Input, axial: Input, diagonal: Input) -> list[Value]:
    f = [rest(), *(cell[i]() for cell in (axial, diagonal) for i in range(4))]
    density = total(f)
    ux = (f[1] - f[2] + f[5] - f[6] + f[7] - f[8]) / density
    uy = (f[3] - f[4] + f[5] + f[6] - f[7] - f[8]) / density
    at_rest = 1.0 - 1.5 * (ux * ux + uy * uy)
    speeds = (ux, 0.0 - ux, uy, 0.0 - uy, ux + uy, uy - ux, ux - uy, 0.0 - ux - uy)
    shapes = [at_rest, *(at_rest + speed * (3.0 + 4.5 * speed) for speed in speeds)]
    weights = [4 / 9, *[1 / 9] * 4, *[1 / 36] * 4]
    return [
        old + RELAXATION * (weight * density * shape - old)
        for old, weight, shape in zip(f, weights, shapes, strict=True)
    ]


def stream(hit_axial: Input, hit_diagonal: Input) -> list[Value]:
    moving = ((hit_axial, AXES), (hit_diagonal, DIAGONALS))
    return [cell[i](-x, -y) for cell, ways in moving for i, (x, y) in enumerate(ways)]


BOLTZMANN = [compute("rest hit_axial hit_diagonal", collide), compute("axial diagonal", stream)]

# Fusion was developed against the `headline` and `further` jobs.
JOBS = {
    job.name: job
    for job in (
        Job("heat", "headline", 8190, 96, "u", HEAT),
        Job("heat-1000", "headline", 1000, 960, "u", HEAT),
        Job("heat-250", "headline", 250, 960, "u", HEAT),
        Job("gray-scott", "headline", 4090, 96, "u", [compute("u v", gray_scott)]),
        Job("cahn-hilliard", "headline", 4090, 96, "c", CAHN_HILLIARD),
        Job("fdtd", "headline", 4090, 96, "ez", FDTD),
        Job("optical-flow", "headline", 4090, 96, "u", [compute("u v", horn_schunck)]),
        Job("harris", "headline", 8190, 1, "out", HARRIS),
        Job("unsharp", "headline", 8190, 1, "out", UNSHARP),
        Job("pointwise", "headline", 8190, 1, "out", POINTWISE),
        Job("multigrid", "further", 4095, 4, "u0", list(v_cycle()), GRIDS, tolerance=1e-3),
        Job("boltzmann", "further", 4090, 48, "diagonal", BOLTZMANN, POPULATIONS),
        Job("boundaries", "further", 4090, 96, "u", PLATE),
        *UNSEEN,
    )
}
