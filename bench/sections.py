"""Runs the sections of the benchmark. A failure is noted, and the rest goes on."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cupy_poisson import time_poisson
from cupy_rival import SAMPLES, CupyRival
from primitives import time_in_cupy
from results import POISSON, REPACKED_TRANSFERS, TARGET_TRANSFER, Results, Row

COMPILED_KERNELS = ("stencil5", "blur7x7", "matmul")
COMPILED_SIDE = 256
# Tuning can gain little on this kernel, so little of its cost is hidden.
TUNED_KERNEL = "stencil5"
SMALL_SHARE_OF_TUNING_CAP = 0.25


def call_driver(
    binary: Path, *arguments: object, environment: dict[str, str] | None = None, timeout: float = 60
) -> tuple[list[Row], str | None]:
    """The records that the C half printed, and how it failed, if it did."""
    command = [str(binary.absolute()), *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | (environment or {})
    ) as process:
        try:
            output, _ = process.communicate(timeout=timeout)
            failure = f"exit status {process.returncode}" if process.returncode else None
        except subprocess.TimeoutExpired:
            process.kill()
            output, _ = process.communicate()
            failure = f"no end after {timeout} s"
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
            timeout=self.results.scale.timeout,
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
                    if name == POISSON:
                        timing = time_poisson(self.cupy, parts)
                    else:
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
            if name == POISSON:
                self.time_problems("jobs", name, list(self.results.scale.poisson_sides))
            elif group == "job":
                self.time_problems("jobs", name, [max(self.sides)])

    def transfers(self) -> None:
        for components, sizes in ((1, self.results.scale.transfer_sizes), (3, REPACKED_TRANSFERS)):
            table = f"transfers{components}"
            rows = [
                [self.results.row(table, way, size) for size in sizes] for way in ("up", "down")
            ]
            self.results.merge(table, self.driver("transfers", components, TARGET_TRANSFER, *sizes))
            if not self.cupy:
                continue
            for up, down in zip(*rows, strict=True):
                with self.attempt(f"CuPy's transfer of {up['size']} bytes"):
                    cupy_up, cupy_down = self.cupy.time_transfers(up.get("bytes", up["size"]))
                    up.update(cupy_up)
                    down.update(cupy_down)
                self.cupy.release_memory()

    def primitives(self) -> None:
        scale = self.results.scale
        records = self.driver("primitives", scale.frame_side, *scale.primitive_sides)
        self.results.merge("primitives", records)
        if self.cupy:
            for side in scale.primitive_sides:
                with self.attempt(f"CuPy's reductions at side {side}"):
                    self.results.merge("primitives", time_in_cupy(self.cupy, side))
            self.cupy.release_memory()

    def calls(self) -> None:
        for contender in ("baseline", "gpcogl"):
            self.results.merge("calls", self.driver("calls", contender))

    def keep_medians(self, table: str, sample: Callable[[], Iterator[tuple[str, Row]]]) -> None:
        """Each call of `sample` yields one record per contender and case."""
        samples, start = defaultdict(list), time.perf_counter()
        for taken in range(1, SAMPLES + 1):
            for key, record in sample():
                samples[record["name"], record["size"], key].append(record["seconds"])
            expected_with_another = (time.perf_counter() - start) / taken * (taken + 1)
            if expected_with_another > self.results.scale.sampling_seconds:
                break
        for (name, size, key), seconds in samples.items():
            row = self.results.row(table, name, size)
            row |= {key: statistics.median_low(seconds), "samples": len(seconds)}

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
    "primitives": Bench.primitives,
    "calls": Bench.calls,
    "compile": Bench.compile,
    "tuning": Bench.tuning,
}
