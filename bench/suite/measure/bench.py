"""One run of the benchmark. A failure is noted, and the rest goes on."""

import importlib.util
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from suite.jobs.contenders import CONTENDERS, OURS
from suite.measure.driver import UNCACHED, call_driver
from suite.results import Results, Row
from suite.rivals.rival import Rival


@dataclass
class Bench:
    binary: Path
    results: Results
    groups: dict[str, str]  # of the kernels and whole jobs to run, by name
    sides: list[int]
    tuning_cap: float
    jobs: list[str]  # of several calls. If there are none, each section has its own
    contenders: list[str]  # in those jobs
    shrink: int
    json: Path | None
    rivals: list[Rival] = field(default_factory=list)
    start: float = field(default_factory=time.perf_counter)

    def can_run(self, key: str) -> bool:
        """A rival must use the same device. In software that is the CPU, which CuPy cannot."""
        package, results = CONTENDERS[key].package, self.results
        has_device = "NVIDIA" in results.renderer or (results.is_software and package != "cupy")
        return (key in OURS or has_device) and importlib.util.find_spec(package) is not None

    def say(self, progress: str) -> None:
        print(f"[{time.perf_counter() - self.start:4.0f} s] {progress}", file=sys.stderr)

    def save(self) -> None:
        if self.json:
            self.results.save(self.json)

    def fail(self, what: str, how: object) -> None:
        self.results.failures.append(f"{what}: {how}")
        self.say(f"failed: {what}: {how}")

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001 - a rival's errors share no other base
            self.fail(what, f"{type(error).__name__}: {error}")

    def driver(
        self, command: str, *arguments: object, environment: dict[str, str] | None = None
    ) -> list[Row]:
        # By default nothing is remembered, so that no run depends on an earlier one's tuning.
        records, failure = call_driver(
            self.binary,
            command,
            self.results.renderer,
            *arguments,
            environment=environment or UNCACHED,
            timeout=self.results.scale.timeout,
        )
        if failure:
            self.fail(" ".join(map(str, (command, *arguments))), failure)
        return records
