"""What the benchmark asks of a rival, and how every rival is timed."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from statistics import median_low
from typing import ClassVar

from suite.results import Row
from suite.scales import SAMPLES

BATCH_SECONDS, ENOUGH_SECONDS = 0.01, 0.15


class WrongResultError(Exception):
    pass


class Rival(ABC):
    """Each measurement checks its result. For work that the rival lacks, it returns empty rows."""

    key: ClassVar[str]  # of its seconds in a row
    title: ClassVar[str]

    @staticmethod
    @abstractmethod
    def is_available(renderer: str) -> bool:
        """Whether it is installed, and runs on this device."""

    @abstractmethod
    def time_problem(self, name: str, parts: list[Row], *, is_job: bool) -> Row:
        """Times a kernel or a job, given the records in which the C half describes it."""

    @abstractmethod
    def time_transfers(self, size: int) -> tuple[Row, Row]:
        """The rows for `size` bytes up and for `size` bytes down."""

    @abstractmethod
    def time_copy(self, size: int) -> Row:
        """The bytes per second that a copy on the device reads and writes, as `KEY_rate`."""

    @abstractmethod
    def time_primitives(self, side: int) -> Iterable[Row]:
        """A record for each case of primitives.py that it has."""

    @abstractmethod
    def release_memory(self) -> None:
        """Gives back what it keeps in pools, so that the next contender finds room."""


def time_median(wait: Callable[[], object], step: Callable[[], object]) -> float:
    """Seconds per step, taken as the C half takes them. `wait` returns when the work is done."""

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
