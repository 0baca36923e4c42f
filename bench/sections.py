"""Runs the sections of the benchmark. A failure is noted, and the rest goes on."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cupy_rival import SAMPLES, CupyRival
from results import TARGET_TRANSFER, Results, Row

COMPILED_KERNELS = ("stencil5", "blur7x7", "matmul")
COMPILED_SIDE = 256
# Tuning can gain little on this kernel, so little of its cost is hidden.
TUNED_KERNEL = "stencil5"
SMALL_SHARE_OF_TUNING_CAP = 0.25
DRIVER_TIMEOUT = 180


def call_driver(
    binary: Path, *arguments: object, environment: dict[str, str] | None = None
) -> tuple[list[Row], str | None]:
    """The records that the C half printed, and how it failed, if it did."""
    command = [str(binary.absolute()), *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | (environment or {})
    ) as process:
        try:
            output, _ = process.communicate(timeout=DRIVER_TIMEOUT)
            failure = f"exit status {process.returncode}" if process.returncode else None
        except subprocess.TimeoutExpired:
            process.kill()
            output, _ = process.communicate()
            failure = f"no end after {DRIVER_TIMEOUT} s"
    lines = [line for line in output.splitlines() if line.startswith("{") and line.endswith("}")]
    return [json.loads(line) for line in lines], failure


@contextmanager
def empty_caches() -> Iterator[dict[str, str]]:
    """An environment in which gpcogl and the drivers cache into new folders."""
    with tempfile.TemporaryDirectory() as folder:
        environment = {
            "GPCOGL_CACHE": "1",
            "MESA_SHADER_CACHE_DISABLE": "false",
            "__GL_SHADER_DISK_CACHE": "1",
        }
        for name in ("XDG_CACHE_HOME", "MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH"):
            environment[name] = tempfile.mkdtemp(dir=folder)
        yield environment


@dataclass
class Bench:
    binary: Path
    results: Results
    groups: dict[str, str]  # of the kernels and jobs to run, by name
    sides: list[int]
    tuning_cap: float
    cupy: CupyRival | None = None

    def fail(self, what: str, how: object) -> None:
        self.results.failures.append(f"{what}: {how}")
        print(f"failed: {what}: {how}", file=sys.stderr)

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001 - CuPy's errors share no other base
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
        )
        if failure:
            self.fail(" ".join(map(str, (command, *arguments))), failure)
        return records

    def time_problems(self, table: str, name: str, sides: list[int]) -> None:
        sides_and_caps: list[float] = []
        for side in sides:
            self.results.row(table, name, side)["group"] = self.groups[name]
            share = 1 if side >= self.results.scale.large_side else SMALL_SHARE_OF_TUNING_CAP
            sides_and_caps += [side, share * self.tuning_cap]

        with tempfile.TemporaryDirectory() as folder:
            records = self.driver("kernel", name, folder if self.cupy else "", *sides_and_caps)
            self.results.merge(table, (r for r in records if "part" not in r))
            if not self.cupy:
                return
            for side in sides:
                parts = [r for r in records if "part" in r and r["size"] == side]
                with self.attempt(f"CuPy's {name} at side {side}"):
                    timing = self.cupy.time_problem(parts, is_job=table == "jobs")
                    self.results.row(table, name, side).update(timing)
            self.cupy.release_memory()

    def kernels(self) -> None:
        self.results.merge("copy", self.driver("copy", TARGET_TRANSFER))
        if self.cupy:
            with self.attempt("CuPy's copy"):
                rate = self.cupy.copy_rate(TARGET_TRANSFER)
                self.results.row("copy", "copy", TARGET_TRANSFER)["cupy_rate"] = rate
        for name, group in self.groups.items():
            if group != "job":
                self.time_problems("kernels", name, self.sides)

    def jobs(self) -> None:
        for name, group in self.groups.items():
            if group == "job":
                self.time_problems("jobs", name, [max(self.sides)])

    def transfers(self) -> None:
        for components in (1, 3):
            table = f"transfers{components}"
            # Drivers can take many seconds to repack more than that.
            sizes = [
                size
                for size in self.results.scale.transfer_sizes
                if components == 1 or size <= TARGET_TRANSFER
            ]
            rows = [
                [self.results.row(table, way, size) for size in sizes] for way in ("up", "down")
            ]
            self.results.merge(table, self.driver("transfers", components, *sizes))
            if not self.cupy:
                continue
            for up, down in zip(*rows, strict=True):
                with self.attempt(f"CuPy's transfer of {up['size']} bytes"):
                    cupy_up, cupy_down = self.cupy.time_transfers(up.get("bytes", up["size"]))
                    up.update(cupy_up)
                    down.update(cupy_down)
                self.cupy.release_memory()

    def calls(self) -> None:
        for contender in ("baseline", "gpcogl"):
            self.results.merge("calls", self.driver("calls", contender))

    def keep_medians(self, table: str, sample: Callable[[], Iterator[tuple[str, Row]]]) -> None:
        """Each call of `sample` yields one record per contender and case."""
        samples = defaultdict(list)
        for _ in range(SAMPLES):
            for key, record in sample():
                samples[record["name"], record["size"], key].append(record["seconds"])
        for (name, size, key), seconds in samples.items():
            self.results.row(table, name, size)[key] = statistics.median(seconds)

    def compile(self) -> None:
        def sample() -> Iterator[tuple[str, Row]]:
            for contender in ("baseline", "gpcogl"):
                arguments = ("first-result", contender, COMPILED_SIDE, *COMPILED_KERNELS)
                with empty_caches() as environment:
                    for state in ("cold", "cached"):
                        for record in self.driver(*arguments, environment=environment):
                            yield f"{contender}_{state}", record

        self.keep_medians("compile", sample)

    def tuning(self) -> None:
        def sample() -> Iterator[tuple[str, Row]]:
            for passes in self.results.scale.run_passes:
                case = (TUNED_KERNEL, self.results.scale.run_side, passes)
                for contender in ("untuned", "gpcogl"):
                    with empty_caches() as caches:
                        records = self.driver("whole-run", contender, *case, environment=caches)
                    for record in records:
                        yield contender, record | {"size": passes}

        self.keep_medians("tuning", sample)


SECTIONS: dict[str, Callable[[Bench], None]] = {
    "kernels": Bench.kernels,
    "transfers": Bench.transfers,
    "jobs": Bench.jobs,
    "calls": Bench.calls,
    "compile": Bench.compile,
    "tuning": Bench.tuning,
}
