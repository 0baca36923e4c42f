"""Times sort, FFT, and sums and scans along an axis, from Python and beside CuPy's."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from suite.measure.bench import Bench
from suite.measure.driver import UNCACHED
from suite.measure.worker import Worker
from suite.results import Row, WrongResultError
from suite.rivals.cupy.device import Array, Device
from suite.timing import steady_seconds

# The other sections run without the package.
if TYPE_CHECKING:
    import gpcogl


class Case(NamedTuple):
    name: str
    ours: Callable[[], object]
    result: gpcogl.Array
    # Of a module, NumPy or CuPy, and its array of the cells.
    theirs: Callable[[Array, Array], Array]


def sorts_and_lines(ctx: gpcogl.Context, cells: gpcogl.Array) -> Iterator[Case]:
    out = ctx.zeros_like(cells)

    def sort() -> None:
        out.put(cells)
        out.sort()

    yield Case("sort", sort, out, lambda xp, x: xp.sort(x.ravel()))
    for axis, name in enumerate(("columns", "rows")):
        sums = ctx.zeros([1 if place == axis else side for place, side in enumerate(cells.shape)])
        yield from along(name, axis, cells, sums, out)


def along(
    name: str, axis: int, cells: gpcogl.Array, sums: gpcogl.Array, out: gpcogl.Array
) -> list[Case]:
    return [
        Case(
            f"sums of {name}",
            lambda: cells.reduce_to(sums, axis=axis),
            sums,
            lambda _, x: x.sum(axis),
        ),
        Case(
            f"scans of {name}", lambda: cells.scan(out, axis=axis), out, lambda _, x: x.cumsum(axis)
        ),
    ]


def transforms(ctx: gpcogl.Context, cells: gpcogl.Array) -> Iterator[Case]:
    out = ctx.zeros_like(cells)
    yield Case(
        "FFT", lambda: cells.fft(out), out, lambda xp, x: xp.fft.fft2(x.view(np.complex64)[..., 0])
    )


def time_case(ctx: gpcogl.Context, rival: Device | None, case: Case, cells: Array) -> Row:
    """CuPy's result is the check, or else NumPy's."""
    xp = rival.cp if rival else np
    # The first calls compile.
    case.ours()
    wanted = xp.ascontiguousarray(case.theirs(xp, cells)).view(np.float32).ravel()
    error = xp.linalg.norm(xp.asarray(case.result.get()).ravel() - wanted) / xp.linalg.norm(wanted)
    if not error <= (0 if case.name == "sort" else 1e-5):
        raise WrongResultError(f"{case.name} is off by {error}")
    row: Row = {
        "name": case.name,
        "size": len(cells),
        "gpcogl": steady_seconds(ctx.finish, case.ours, 0),
    }
    if rival:
        row["cupy"] = steady_seconds(rival.wait, partial(case.theirs, xp, cells), 0)
    return row


def measure(side: int, has_cupy: bool) -> list[Row]:
    rival, rows = Device() if has_cupy else None, list[Row]()
    random = (rival.cp if rival else np).random.default_rng(0).random
    with importlib.import_module("gpcogl").Context() as ctx:
        for cases, cell in ((sorts_and_lines, ()), (transforms, (2,))):
            cells = random((side, side, *cell), np.float32) - np.float32(0.5)
            ours = ctx.array(cells.get() if rival else cells)
            rows += [time_case(ctx, rival, case, cells) for case in cases(ctx, ours)]
    return rows


def sort_fft(bench: Bench) -> None:
    scale = bench.results.scale
    with closing(Worker(scale.timeout, UNCACHED)) as worker:
        for side in scale.sort_fft_sides:
            with bench.attempt(f"sort and FFT at side {side}"):
                bench.results.merge("sort-fft", worker.call(measure, side, bench.can_run("cupy")))
