"""Medians for the sections that start a process for each sample."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator

from suite.measure.bench import Bench
from suite.results import Row
from suite.scales import SAMPLES


def keep_medians(
    bench: Bench, table: str, sample: Callable[[], Iterator[tuple[str, Row]]], budget: float
) -> None:
    """Each call of `sample` yields one record per contender and case. `budget` is in seconds."""
    samples, start = defaultdict(list), time.perf_counter()
    for taken in range(1, SAMPLES + 1):
        for key, record in sample():
            samples[record["name"], record["size"], key].append(record["seconds"])
        expected_with_another = (time.perf_counter() - start) / taken * (taken + 1)
        if expected_with_another > budget:
            break
    for (name, size, key), seconds in samples.items():
        row = bench.results.row(table, name, size)
        row |= {key: statistics.median_low(seconds), "samples": len(seconds)}
