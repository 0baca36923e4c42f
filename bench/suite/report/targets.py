"""The project's speed targets, and whether a run met them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from suite.primitives import CASES, compared
from suite.report.jobs import job_rows, workload_rows
from suite.report.markdown import Column, byte_size, figure, section, table, text
from suite.results import MATMUL, POISSON, Results, Row, complete, geometric_mean, ratio, speedup
from suite.rivals import TITLES
from suite.scales import LONG_RUN_MS, MIB, SORT_FFT_SIDE, TARGET_TRANSFER

LARGE_TRANSFER = 16 * MIB
LARGE_JOB_SIDE = 4090
NO_SLOWER = 0.95  # where the same code may run on both sides, and noise decides the rest
WORKLOAD_BOUNDS = {
    "sharpen": 2,
    "heat-doubles": 2,
    "volume-pass": 0.9,
    "volume-steps": 1.3,
    "warp": 0.9,
}
RIVALS = {
    "baseline": "the baseline",
    "best": "the best rival",
    "unfused": "unfused",
    "cublas": "cuBLAS",
    **TITLES,
}


@dataclass(frozen=True)
class Target:
    subject: str
    bound: float
    measured: float | None
    worst_case: str = ""
    is_ceiling: bool = False
    unit: str = "x"

    def as_row(self) -> Row:
        if self.measured is None:
            verdict = "not measured"
        elif self.measured <= self.bound if self.is_ceiling else self.measured >= self.bound:
            verdict = "met"
        else:
            verdict = "**missed**"
        return {
            "subject": self.subject,
            "bound": f"{'at most' if self.is_ceiling else 'at least'} {self.bound:g}{self.unit}",
            "measured": figure(self.measured, self.unit) + self.worst_case,
            "verdict": verdict,
        }


def for_each(
    subject: str,
    bound: float,
    rows: list[Row],
    measure: Callable[[Row], float | None],
    *,
    is_ceiling: bool = False,
    unit: str = "x",
) -> Target:
    """A target that every row must meet, and so is judged by the worst."""
    values = complete(map(measure, rows))
    if not values:
        return Target(subject, bound, None, "", is_ceiling, unit)
    worst = max(values) if is_ceiling else min(values)
    row = rows[values.index(worst)]
    size = byte_size(row["size"]) if row["size"] >= MIB else row["size"]
    case = f" ({row['name']}, {size})" if len(rows) > 1 else ""
    return Target(subject, bound, worst, case, is_ceiling, unit)


def faster(subject: str, rival: str, bound: float, rows: list[Row], ours: str = "gpcogl") -> Target:
    return for_each(
        f"{subject}, against {RIVALS[rival]}", bound, rows, lambda r: speedup(r, rival, ours)
    )


def faster_on_average(
    subject: str, rival: str, bound: float, rows: list[Row], ours: str = "gpcogl"
) -> Target:
    mean = geometric_mean(speedup(row, rival, ours) for row in rows)
    return Target(f"Geometric mean of {subject}, against {RIVALS[rival]}", bound, mean)


def kernel_groups(results: Results) -> list[str]:
    return sorted({"headline"} | {row["group"] for row in results.select("kernels")})


def job_targets(results: Results) -> Iterator[Target]:
    headline = job_rows(results, group="headline")
    stepping = [row for row in headline if row["steps"] > 1 and row["size"] >= LARGE_JOB_SIDE]
    for ours, way in (("gpcogl", "from C"), ("recorded", "recorded in Python")):
        yield faster_on_average(f"headline jobs {way}", "best", 2, headline, ours)
        yield faster(f"Every headline job {way}", "best", 0.9, headline, ours)
        yield faster(f"Every large time-stepping job {way}", "best", 2.5, stepping, ours)
    yield faster("Every further job", "best", 1, job_rows(results, group="further"))

    long_run = results.select("arrival", name="heat", size=LONG_RUN_MS)
    for subject, state, bound in (
        ("A cold heat run of 2 s", "_closed", 2),
        ("A cached heat run's first steps", "_cached", 1.5),
    ):
        measure = partial(speedup, rival=f"unfused{state}", ours=f"gpcogl{state}")
        yield for_each(f"{subject}, against unfused", bound, long_run, measure)


def workload_targets(results: Results) -> Iterator[Target]:
    for name, bound in WORKLOAD_BOUNDS.items():
        yield faster(f"`{name}`", "best", bound, workload_rows(results, name=name), "python")
    yield faster("`sharpen` from C", "best", 2, workload_rows(results, name="sharpen"))


def hopper_targets(results: Results) -> Iterator[Target]:
    yield from job_targets(results)
    yield from workload_targets(results)
    for group in kernel_groups(results):
        rows = results.large_kernels(group=group)
        yield faster(f"Every large {group} kernel", "baseline", 10, rows)
        yield faster_on_average(f"large {group} kernels", "baseline", 40, rows)
        yield faster(f"Every large {group} kernel", "cupy", 0.85, rows)
        yield faster_on_average(f"large {group} kernels", "cupy", 1.2, rows)
    yield faster("The large blur", "cupy", 1.5, results.large_kernels(name="blur7x7"))
    yield faster("The large matrix product", "cublas", 0.55, results.large_kernels(name=MATMUL))
    yield faster("The one of side 250", "cupy", 1, results.select("kernels", name=MATMUL, n=250))

    for way, against_baseline in (("up", 5), ("down", 1.5)):
        rows = results.select("transfers1", name=way, size=TARGET_TRANSFER)
        subject = f"{byte_size(TARGET_TRANSFER)} {way}"
        yield faster(subject, "baseline", against_baseline, rows)
        yield faster(subject, "cupy", 2, rows)
        yield for_each(
            f"{subject} with gpcogl_host_alloc, against CuPy's pinned memory",
            0.65,
            rows,
            lambda row: speedup(row, "cupy_pinned", "gpcogl_pinned"),
        )
    jobs = [row for row in results.select("whole-jobs") if row["name"] != POISSON]
    yield faster("Each whole job but the solver", "cupy", 2, jobs)
    for side, bound in ((1024, 1.5), (8192, 1.6)):
        rows = results.select("whole-jobs", name=POISSON, size=side)
        yield faster(f"The Poisson solver at side {side}", "cupy", bound, rows)
    yield from primitive_targets(results)


def primitive_targets(results: Results) -> Iterator[Target]:
    along = [f"{job} of {lines}" for job in ("sums", "scans") for lines in ("rows", "columns")]
    for name, share in ({"sort": 0.5, "FFT": 0.5} | dict.fromkeys(along, 0.9)).items():
        rows = results.select("sort-fft", name=name, size=SORT_FFT_SIDE)
        yield faster(f"The {name} at side {SORT_FFT_SIDE}", "cupy", share, rows)
    _, large = results.scale.primitive_sides
    for name, bound in (("sum", 1.5), ("sum_to", 1.5), ("scan", 2)):
        yield for_each(
            f"The time of a large {CASES[name].title}, over CuPy's",
            bound,
            compared(results, name, size=large),
            lambda row: ratio(row, "gpcogl", "cupy"),
            is_ceiling=True,
        )
    for name, memory in (
        ("frames_async", "ordinary"),
        ("pinned_frames_async", "gpcogl_host_alloc"),
    ):
        yield for_each(
            f"Asynchronous frames in {memory} memory, against blocking ones",
            1.3,
            compared(results, name),
            lambda row: speedup(row, "reference"),
        )


def llvmpipe_targets(results: Results) -> Iterator[Target]:
    yield faster("Every job of several calls", "unfused", NO_SLOWER, results.select("jobs"))
    yield faster("The pointwise job", "unfused", 2, results.select("jobs", name="pointwise"))
    for group in kernel_groups(results):
        large = results.large_kernels(group=group)
        small = [row for row in results.select("kernels", group=group) if row not in large]
        yield faster(f"Every large {group} kernel", "baseline", 0.9, large)
        yield faster(f"Every small {group} kernel", "baseline", 0.9, small)
    for subject, name in (("The large blur", "blur7x7"), ("The large matrix product", "matmul")):
        yield faster(subject, "baseline", 3, results.large_kernels(name=name))
    for components in (1, 3):
        rows = [r for r in results.select(f"transfers{components}") if r["size"] >= LARGE_TRANSFER]
        yield faster(f"Every large {components}-component transfer", "baseline", 0.9, rows)


def extra_milliseconds(row: Row) -> float | None:
    times = complete([row.get("gpcogl_cold"), row.get("baseline_cold")])
    return 1e3 * (times[0] - times[1]) if times else None


def common_targets(results: Results) -> Iterator[Target]:
    yield for_each(
        "The caller's time per compute, over the baseline's",
        0.5,
        results.select("calls", name="caller"),
        lambda row: ratio(row, "gpcogl", "baseline"),
        is_ceiling=True,
    )
    yield faster("A chain of tiny computes", "baseline", 0.9, results.select("calls", name="chain"))
    round_trip = results.select("calls", name="round_trip")
    yield faster("A tiny compute and a one-cell read", "baseline", 0.5, round_trip)
    yield faster("A tiny compute and a one-cell read", "unfused", NO_SLOWER, round_trip)
    for until, state in (("its result", ""), ("its context is closed", "_closed")):
        yield for_each(
            f"A cold run's time until {until}, over its time unfused",
            1.1,
            results.select("arrival"),
            partial(ratio, numerator=f"gpcogl{state}", denominator=f"unfused{state}"),
            is_ceiling=True,
        )

    compiled = [row for row in results.select("compile") if row["name"] != "context"]
    yield for_each(
        "Time to the first result, beyond the baseline's",
        100,
        compiled,
        extra_milliseconds,
        is_ceiling=True,
        unit=" ms",
    )
    yield for_each(
        "Time to the first result once cached, over the baseline's",
        1.2,
        compiled,
        lambda row: ratio(row, "gpcogl_cached", "baseline_cached"),
        is_ceiling=True,
    )
    yield for_each(
        "A whole run's time with tuning, over its time without",
        1.1,
        results.select("tuning"),
        lambda row: ratio(row, "gpcogl", "untuned"),
        is_ceiling=True,
    )


def report(results: Results) -> str:
    targets: list[Target] = []
    if "H100" in results.renderer or "H200" in results.renderer:
        targets += hopper_targets(results)
    if "llvmpipe" in results.renderer:
        targets += llvmpipe_targets(results)
    targets += common_targets(results)
    columns: tuple[Column, ...] = (
        text("target", "subject"),
        text("bound", "bound"),
        text("measured (worst case)", "measured"),
        text("verdict", "verdict"),
    )
    return section(
        "Targets",
        f"Judged on the cases above, after tuning. Large means a side of {results.scale.large_side} "
        f"or more, or {byte_size(LARGE_TRANSFER)} or more.",
        table((target.as_row() for target in targets), columns),
    )
