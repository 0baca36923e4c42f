"""How Python times a step, which is how driver/support.c does."""

import math
import time
from collections.abc import Callable
from statistics import median_low

from suite.scales import SAMPLES

BATCH_SECONDS, ENOUGH_SECONDS = 0.01, 0.15
WARM_UP_SECONDS = 0.3  # an idle GPU lowers its clocks
ROUNDS = 9  # one compile in the background can outlast a few


def time_median(wait: Callable[[], object], step: Callable[[], object]) -> float:
    """Seconds per step. `wait` returns when the work is done."""

    def batch(steps: int) -> float:
        start = time.perf_counter()
        for _ in range(steps):
            step()
        wait()
        return (time.perf_counter() - start) / steps

    steps = 1
    samples: list[float] = []
    while len(samples) < SAMPLES:
        samples.append(batch(steps))
        if steps * samples[-1] < BATCH_SECONDS / 2:
            steps, samples = math.ceil(BATCH_SECONDS / samples[-1]), []
        elif len(samples) >= 2 and len(samples) * median_low(samples) >= ENOUGH_SECONDS:
            break
    return median_low(samples)


def steady_seconds(
    wait: Callable[[], object], step: Callable[[], object], settling: float
) -> float:
    """The median of several of those, once the work has run for `settling` seconds."""
    step()
    wait()
    settled = time.perf_counter() + max(settling, WARM_UP_SECONDS)
    while time.perf_counter() < settled:
        time_median(wait, step)
    return median_low(time_median(wait, step) for _ in range(ROUNDS))
