"""Reductions and the scan."""

from collections.abc import Callable, Iterator

import numpy as np

from suite.results import Row, WrongResultError
from suite.rivals.cupy.device import Array, Device
from suite.timing import time_median

SUM_TOLERANCE = 1e-4


def time_primitives(device: Device, side: int) -> Iterator[Row]:
    cp = device.cp
    period = np.random.default_rng(0).random(side * 31, np.float32)
    cells = device.repeated(cp.asarray(period), [side * side], cp)

    def sum_of_first(count: int) -> float:
        periods, rest = divmod(count, period.size)
        return float(periods * period.sum(dtype=np.float64) + period[:rest].sum(dtype=np.float64))

    def row_ends(scanned: Array) -> Array:
        return scanned[side - 1 :: side].get()

    total = sum_of_first(side * side)
    used = period[: side * side]
    row_totals = np.array([sum_of_first(side * (row + 1)) for row in range(0, side, 64)])
    # The step, what of its result is checked, and the answer.
    cases: dict[str, tuple[Callable[[], Array], Callable[[Array], Array], Array]] = {
        "sum": (lambda: cells.sum().get(), float, total),
        "sum_to": (cells.sum, float, total),
        "min": (lambda: cells.min().get(), float, used.min()),
        "max": (lambda: cells.max().get(), float, used.max()),
        "scan": (cells.cumsum, lambda scanned: row_ends(scanned)[::64], row_totals),
    }
    for name, (step, checked_part, wanted) in cases.items():
        if not np.allclose(checked_part(step()), wanted, rtol=SUM_TOLERANCE, atol=0):
            raise WrongResultError(f"{name} differs from NumPy's")
        yield {"name": name, "size": side, "cupy": time_median(device.wait, step)}
