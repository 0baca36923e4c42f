"""One run of the benchmark. A failure is noted, and the rest goes on."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from suite.measure.driver import call_driver
from suite.results import Results, Row
from suite.rivals.rival import Rival


@dataclass
class Bench:
    binary: Path
    results: Results
    groups: dict[str, str]  # of the kernels and jobs to run, by name
    sides: list[int]
    tuning_cap: float
    rivals: list[Rival] = field(default_factory=list)

    def fail(self, what: str, how: object) -> None:
        self.results.failures.append(f"{what}: {how}")
        print(f"failed: {what}: {how}", file=sys.stderr)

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
            environment=environment or {"GPCOGL_CACHE": "0"},
            timeout=self.results.scale.timeout,
        )
        if failure:
            self.fail(" ".join(map(str, (command, *arguments))), failure)
        return records
