"""Checks a workload's result against NumPy."""

import numpy as np

from suite.jobs.whole_arrays import Array, Library
from suite.results import WrongResultError
from suite.workloads.catalogue import Workload

WINDOW = 24
TOLERANCES = {"uint8": 0, "float32": 1e-5, "float64": 1e-13}


def check(workload: Workload, data: Array, result: Array) -> None:
    """Of a stencil, a window in each of two corners and one in the middle. Of any other, all."""
    side = WINDOW if workload.is_local else max(workload.sides)
    for share in (0, 0.5, 1) if workload.is_local else (0,):
        starts = [int(share * max(length - side, 0)) for length in workload.sides]
        margins = [min(start, workload.steps) for start in starts]
        pairs = list(zip(starts, margins, strict=True))
        answer = data[tuple(slice(s - m, s + side + workload.steps) for s, m in pairs)]
        for _ in range(workload.steps):
            answer = workload.formula(Library(), answer)
        answer = answer[tuple(slice(margin, margin + side) for margin in margins)]
        got = result[tuple(slice(start, start + side) for start in starts)]
        error = np.abs(got.astype(np.float64) - answer).max()
        if not error <= TOLERANCES[workload.dtype]:
            raise WrongResultError(f"it differs from NumPy's by {error:.2g}")
