"""Sort, FFT, and reductions and scans along an axis, beside CuPy's.

It needs the package installed, or its unpacked wheel on PYTHONPATH. It prints a Markdown table.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import gpcogl
import numpy as np

from suite.report.markdown import duration, table, text, versus
from suite.results import Row
from suite.rivals.cupy import CupyRival
from suite.rivals.cupy.device import Array, Device
from suite.rivals.rival import WrongResultError, time_median

Shape = tuple[int, int]

# The last has ten times the cells of the one before.
GPU_SHAPES = [(256, 256), (1000, 1000), (1021, 1021), (4096, 4096), (10240, 16384)]
CPU_SHAPES = [(256, 256), (1000, 1000)]


class Case(NamedTuple):
    title: str
    ours: Callable[[], object]
    result: gpcogl.Array
    # Of a module, NumPy or CuPy, and its array of the cells.
    theirs: Callable[[Array, Array], Array]


def sorts_and_lines(ctx: gpcogl.Context, cells: gpcogl.Array) -> Iterator[Case]:
    out = ctx.zeros_like(cells)

    def sort() -> None:
        out.put(cells)
        out.sort()

    yield Case("sort of a copy", sort, out, lambda xp, x: xp.sort(x.ravel()))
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
    row: Row = {"what": case.title, "gpcogl": time_median(ctx.finish, case.ours)}
    if rival:
        row["cupy"] = time_median(rival.wait, lambda: case.theirs(xp, cells))
    wanted = xp.ascontiguousarray(case.theirs(xp, cells)).view(np.float32).ravel()
    error = xp.linalg.norm(xp.asarray(case.result.get()).ravel() - wanted) / xp.linalg.norm(wanted)
    if not error <= (0 if case.title.startswith("sort") else 1e-5):
        raise WrongResultError(f"{case.title} of {cells.shape} is off by {error}")
    return row


def rows_of(ctx: gpcogl.Context, rival: Device | None, shape: Shape) -> Iterator[Row]:
    random = (rival.cp if rival else np).random.default_rng(0).random
    for cases, cell in ((sorts_and_lines, ()), (transforms, (2,))):
        cells = random((*shape, *cell), np.float32) - np.float32(0.5)
        with ctx.array(cells.get() if rival else cells) as ours:
            for case in cases(ctx, ours):
                yield time_case(ctx, rival, case, cells) | {"size": f"{shape[1]} x {shape[0]}"}
    if rival:
        rival.release_memory()


def main() -> None:
    device = gpcogl.devices()[0]
    with gpcogl.Context(device) as ctx:
        rival = Device() if CupyRival.is_available(ctx.renderer) else None
        shapes = GPU_SHAPES if device.is_gpu else CPU_SHAPES
        rows = [row for shape in shapes for row in rows_of(ctx, rival, shape)]
        print(f"Primitives on {ctx.renderer}, of floats\n")
    times = [duration(f"{title}, us", title.lower(), 1e6) for title in ("gpcogl", "CuPy")]
    columns = [text("what", "what"), text("size", "size"), *times, versus("speed", "cupy")]
    print(table(sorted(rows, key=lambda row: str(row["what"])), columns))


if __name__ == "__main__":
    main()
