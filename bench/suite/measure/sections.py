"""The sections of the benchmark, one function each."""

import tempfile
from collections.abc import Callable, Iterator

from suite.measure.arrival import arrival
from suite.measure.bench import Bench
from suite.measure.driver import UNCACHED, UNFUSED, empty_caches
from suite.measure.jobs import jobs
from suite.measure.sampling import keep_medians
from suite.measure.sort_fft import sort_fft
from suite.measure.workloads import workloads
from suite.results import POISSON, Row
from suite.scales import REPACKED_TRANSFERS, TARGET_TRANSFER

COMPILED_KERNELS = ("stencil5", "blur7x7", "matmul")
COMPILED_SIDE = 256
# Tuning can gain little on this kernel, so little of its cost is hidden.
TUNED_KERNEL = "stencil5"
SMALL_SHARE_OF_TUNING_CAP = 0.25


def time_problems(bench: Bench, table: str, name: str, sides: list[int]) -> None:
    sides_and_caps: list[float] = []
    for side in sides:
        bench.results.row(table, name, side)["group"] = bench.groups[name]
        share = 1 if side >= bench.results.scale.large_side else SMALL_SHARE_OF_TUNING_CAP
        sides_and_caps += [side, share * bench.tuning_cap]

    with tempfile.TemporaryDirectory() as folder:
        records = bench.driver("kernel", name, folder if bench.rivals else "", *sides_and_caps)
        bench.results.merge(table, (r for r in records if "part" not in r))
        for rival in bench.rivals:
            for side in sides:
                parts = [r for r in records if "part" in r and r["size"] == side]
                with bench.attempt(f"{rival.title}'s {name} at side {side}"):
                    timing = rival.time_problem(name, parts, is_job=table == "whole-jobs")
                    bench.results.row(table, name, side).update(timing)
            rival.release_memory()


def kernels(bench: Bench) -> None:
    bench.results.merge("copy", bench.driver("copy", TARGET_TRANSFER))
    for rival in bench.rivals:
        with bench.attempt(f"{rival.title}'s copy"):
            rate = rival.time_copy(TARGET_TRANSFER)
            bench.results.row("copy", "copy", TARGET_TRANSFER).update(rate)
    for name, group in bench.groups.items():
        if group != "job":
            time_problems(bench, "kernels", name, bench.sides)


def whole_jobs(bench: Bench) -> None:
    for name, group in bench.groups.items():
        if name == POISSON:
            time_problems(bench, "whole-jobs", name, list(bench.results.scale.poisson_sides))
        elif group == "job":
            time_problems(bench, "whole-jobs", name, [max(bench.sides)])


def transfers(bench: Bench) -> None:
    for components, sizes in ((1, bench.results.scale.transfer_sizes), (3, REPACKED_TRANSFERS)):
        table = f"transfers{components}"
        rows = [[bench.results.row(table, way, size) for size in sizes] for way in ("up", "down")]
        bench.results.merge(table, bench.driver("transfers", components, TARGET_TRANSFER, *sizes))
        for rival in bench.rivals:
            for up, down in zip(*rows, strict=True):
                with bench.attempt(f"{rival.title}'s transfer of {up['size']} bytes"):
                    their_up, their_down = rival.time_transfers(up.get("bytes", up["size"]))
                    up.update(their_up)
                    down.update(their_down)
                rival.release_memory()


def primitives(bench: Bench) -> None:
    scale = bench.results.scale
    sides = (scale.frame_side, *scale.primitive_sides)
    # Each case is one call, which must not be fused with its own repeats.
    records = bench.driver("primitives", *sides, environment=UNCACHED | UNFUSED)
    bench.results.merge("primitives", records)
    for rival in bench.rivals:
        for side in scale.primitive_sides:
            with bench.attempt(f"{rival.title}'s reductions at side {side}"):
                bench.results.merge("primitives", rival.time_primitives(side))
        rival.release_memory()


def calls(bench: Bench) -> None:
    for contender in ("baseline", "gpcogl"):
        bench.results.merge("calls", bench.driver("calls", contender))
    for record in bench.driver("calls", "gpcogl", environment=UNCACHED | UNFUSED):
        bench.results.row("calls", record["name"], record["size"])["unfused"] = record["gpcogl"]


def compiling(bench: Bench) -> None:
    def sample() -> Iterator[tuple[str, Row]]:
        for contender in ("baseline", "gpcogl"):
            arguments = ("first-result", contender, COMPILED_SIDE, *COMPILED_KERNELS)
            with empty_caches() as environment:
                for state in ("cold", "cached"):
                    for record in bench.driver(*arguments, environment=environment):
                        yield f"{contender}_{state}", record

    keep_medians(bench, "compile", sample, bench.results.scale.sampling_seconds)


def tuning(bench: Bench) -> None:
    def sample() -> Iterator[tuple[str, Row]]:
        for passes in bench.results.scale.run_passes:
            case = (TUNED_KERNEL, bench.results.scale.run_side, passes)
            for contender in ("untuned", "gpcogl"):
                with empty_caches() as caches:
                    records = bench.driver("whole-run", contender, *case, environment=caches)
                for record in records:
                    yield contender, record | {"size": passes}

    keep_medians(bench, "tuning", sample, bench.results.scale.sampling_seconds)


SECTIONS: dict[str, Callable[[Bench], None]] = {
    "jobs": jobs,
    "arrival": arrival,
    "workloads": workloads,
    "kernels": kernels,
    "transfers": transfers,
    "whole-jobs": whole_jobs,
    "primitives": primitives,
    "sort-fft": sort_fft,
    "calls": calls,
    "compile": compiling,
    "tuning": tuning,
}
