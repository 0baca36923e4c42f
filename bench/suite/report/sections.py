"""The results as Markdown, one function per section."""

from collections.abc import Callable
from functools import partial

from suite.primitives import CASES, compared
from suite.report import targets
from suite.report.jobs import arrival, jobs, workloads
from suite.report.markdown import (
    MISSING,
    Column,
    byte_size,
    duration,
    figure,
    rate,
    section,
    table,
    text,
    versus,
)
from suite.results import Results, Row, geometric_mean, ratio, speedup
from suite.rivals import TITLES


def c_loop(row: Row) -> str:
    _, milliseconds = duration("", "c_loop")
    return ("~" if row.get("c_loop_share", 1) < 1 else "") + milliseconds(row)


def share_of_copy(copy_rate: float | None, row: Row) -> str:
    moved = ratio(row, "bytes", "gpcogl")
    return f"{moved / copy_rate:.0%}" if moved and copy_rate else MISSING


def tuned_variant(row: Row) -> str:
    variant: str = row.get("gpcogl_variant", MISSING)
    return variant + (" (still tuning)" if "still_tuning" in row else "")


OTHERS = {"baseline": "baseline", **TITLES}
CONTENDERS: tuple[Column, ...] = (
    *(duration(title, key) for key, title in OTHERS.items()),
    duration("untuned", "untuned"),
    duration("gpcogl", "gpcogl"),
    *(versus(f"vs {title}", key) for key, title in OTHERS.items()),
)


def kernel_means(results: Results) -> str:
    def mean(title: str, rival: str, ours: str) -> Column:
        return title, lambda row: figure(
            geometric_mean(speedup(r, rival, ours) for r in results.select("kernels", **row)), "x"
        )

    cases = sorted({(row["group"], row["size"]) for row in results.select("kernels")})
    columns = (
        text("geometric mean", "group"),
        text("side", "size"),
        *(mean(f"untuned vs {title}", key, "untuned") for key, title in OTHERS.items()),
        *(mean(f"vs {title}", key, "gpcogl") for key, title in OTHERS.items()),
        mean("vs C loop", "c_loop", "gpcogl"),
    )
    return table(({"group": group, "size": side} for group, side in cases), columns)


def kernels(results: Results) -> str:
    copy_rate = results.copy_rate()
    columns: tuple[Column, ...] = (
        text("kernel", "name"),
        text("n", "n"),
        ("C loop", c_loop),
        *CONTENDERS,
        versus("vs cuBLAS", "cublas"),
        ("of copy", partial(share_of_copy, copy_rate)),
        ("tuned variant", tuned_variant),
    )
    cases = sorted({(row["group"], -row["size"]) for row in results.select("kernels")})
    return section(
        "Kernels",
        "Milliseconds per pass over n by n cells. `untuned` is gpcogl with GPCOGL_TUNE=0. The C "
        "loop runs on one core; `~` marks a time scaled up from bands of rows. `of copy` counts "
        "each input and the output once, against the device's copy rate of "
        f"{figure(copy_rate and copy_rate / 1e9)} GB/s; arrays that fit in a cache can exceed it.",
        *(
            f"### {group.capitalize()} kernels, side {-side}\n\n"
            + table(results.select("kernels", group=group, size=-side), columns)
            for group, side in cases
        ),
        kernel_means(results),
    )


def transfers(results: Results) -> str:
    columns: tuple[Column, ...] = (
        text("way", "name"),
        ("size", lambda row: byte_size(row["size"])),
        rate("baseline", "baseline"),
        rate("CuPy", "cupy"),
        rate("CuPy asarray", "cupy_asarray"),
        rate("gpcogl", "gpcogl"),
        versus("vs baseline", "baseline"),
        versus("vs CuPy", "cupy"),
        rate("CuPy pinned", "cupy_pinned"),
        rate("gpcogl_host_alloc", "gpcogl_pinned"),
        versus("vs CuPy pinned", "cupy_pinned", "gpcogl_pinned"),
    )
    return section(
        "Transfers",
        "GB/s between host memory and an array that already exists. The baseline uses "
        "glTexSubImage2D and glReadPixels, and CuPy `set` and `get`; its `asarray` makes a new array.",
        "### One float per cell",
        table(results.select("transfers1"), columns),
        "### Three floats per cell",
        table(results.select("transfers3"), columns),
    )


def whole_jobs(results: Results) -> str:
    return section(
        "Whole jobs",
        "Milliseconds from ordinary host memory back to it, with programs and arrays made beforehand. "
        "`poisson` is 100 iterations of conjugate gradients: two passes and two sums each, in CuPy too.",
        table(results.select("whole-jobs"), (text("job", "name"), text("n", "n"), *CONTENDERS)),
    )


def primitives(results: Results) -> str:
    columns = (
        text("call", "title"),
        duration("gpcogl", "gpcogl", 1e6),
        duration("CuPy", "cupy", 1e6),
        versus("vs CuPy", "cupy"),
        text("compared with", "against"),
        duration("which takes", "reference", 1e6),
        versus("vs that", "reference"),
    )
    return section(
        "Primitives",
        "Microseconds per call on n by n floats, neither tuned nor fused. A frame is an upload, a "
        "5-point stencil and a download; the asynchronous stream keeps three in flight.",
        *(
            f"### n = {side}\n\n"
            + table((row for name in CASES for row in compared(results, name, size=side)), columns)
            for side in sorted({row["size"] for row in results.select("primitives")})
        ),
    )


def sort_fft(results: Results) -> str:
    columns = (
        text("job", "name"),
        text("side", "size"),
        duration("gpcogl", "gpcogl", 1e6),
        duration("CuPy", "cupy", 1e6),
        versus("vs CuPy", "cupy"),
    )
    return section(
        "Sort, FFT and axes",
        "Microseconds from Python, on square arrays of floats. Both sort a copy of all cells. "
        "The FFT is complex, along both axes.",
        table(sorted(results.select("sort-fft"), key=lambda row: str(row["name"])), columns),
    )


def calls(results: Results) -> str:
    cases = {
        "caller": "the caller's time, in a burst of calls",
        "chain": "a long chain of dependent computes",
        "round_trip": "a compute and a one-cell read",
    }
    columns: tuple[Column, ...] = (
        ("case", lambda row: cases[row["name"]]),
        duration("baseline", "baseline", 1e6),
        duration("unfused", "unfused", 1e6),
        duration("gpcogl", "gpcogl", 1e6),
        versus("vs baseline", "baseline"),
        versus("vs unfused", "unfused"),
    )
    return section(
        "Calls",
        "Microseconds per compute on a tiny array.",
        table(results.select("calls"), columns),
    )


def compiling(results: Results) -> str:
    columns = (
        text("step", "name"),
        text("runs", "samples"),
        *(
            duration(f"{contender}, {state}", f"{contender}_{state}")
            for state in ("cold", "cached")
            for contender in ("baseline", "gpcogl")
        ),
    )
    return section(
        "Compiling",
        "Milliseconds to make a context, and then to compile each kernel and get its first result, "
        "in this order in a fresh process. `cold` starts with gpcogl's and the driver's caches empty.",
        table(results.select("compile"), columns),
    )


def tuning(results: Results) -> str:
    columns: tuple[Column, ...] = (
        text("kernel", "name"),
        text("passes", "size"),
        text("runs", "samples"),
        duration("untuned", "untuned"),
        duration("gpcogl", "gpcogl"),
        ("gpcogl / untuned", lambda row: figure(ratio(row, "gpcogl", "untuned"))),
    )
    return section(
        "The cost of tuning",
        "Milliseconds from compiling until the context is destroyed, in a fresh process with empty "
        f"caches, at side {results.scale.run_side}.",
        table(results.select("tuning"), columns),
    )


def heading(results: Results) -> str:
    return (
        f"# gpcogl {results.version} on {results.renderer}\n\nMedians of 5 checked runs, or of as "
        "few as 2 slow ones. `vs` says how many times as fast gpcogl is."
    )


def closing(results: Results) -> str:
    failures = "\n".join(f"- {failure}" for failure in results.failures)
    return (section("Failures", failures) + "\n\n" if failures else "") + targets.report(results)


REPORTS: dict[str, Callable[[Results], str]] = {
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
