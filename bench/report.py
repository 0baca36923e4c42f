"""The results as Markdown, one function per section."""

from collections.abc import Callable, Iterable
from functools import partial

from primitives import CASES, compared
from results import GIB, KIB, MIB, Results, Row, geometric_mean, ratio, speedup

Column = tuple[str, Callable[[Row], str]]
MISSING = "-"


def figure(value: float | None, unit: str = "") -> str:
    """Three digits, and no exponent."""
    if value is None:
        return MISSING
    return (f"{value:,.0f}" if abs(value) >= 100 else f"{value:#.3g}".rstrip(".")) + unit


def byte_size(size: int) -> str:
    unit, name = max(u for u in ((KIB, "KiB"), (MIB, "MiB"), (GIB, "GiB")) if u[0] <= size)
    return f"{size // unit} {name}"


def text(title: str, key: str) -> Column:
    return title, lambda row: str(row.get(key, MISSING))


def duration(title: str, key: str, per_second: float = 1e3) -> Column:
    return title, lambda row: figure(row[key] * per_second if key in row else None)


def rate(title: str, key: str) -> Column:
    return title, lambda row: figure(
        row["bytes"] / row[key] / 1e9 if ratio(row, "bytes", key) else None
    )


def versus(title: str, rival: str, ours: str = "gpcogl") -> Column:
    return title, lambda row: figure(speedup(row, rival, ours), "x")


def table(rows: Iterable[Row], columns: Iterable[Column]) -> str:
    """Leaves out the columns that have no value, as CuPy's have where it is not installed."""
    rows = list(rows)
    filled = [[title, "---", *map(cell, rows)] for title, cell in columns]
    filled = [column for column in filled if set(column[2:]) - {MISSING}]
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*filled, strict=True))


def section(title: str, *paragraphs: str) -> str:
    return "\n\n".join([f"## {title}", *filter(None, paragraphs)])


def c_loop(row: Row) -> str:
    _, milliseconds = duration("", "c_loop")
    return ("~" if row.get("c_loop_share", 1) < 1 else "") + milliseconds(row)


def share_of_copy(copy_rate: float | None, row: Row) -> str:
    moved = ratio(row, "bytes", "gpcogl")
    return f"{moved / copy_rate:.0%}" if moved and copy_rate else MISSING


def tuned_variant(row: Row) -> str:
    variant: str = row.get("gpcogl_variant", MISSING)
    return variant + (" (still tuning)" if "still_tuning" in row else "")


CONTENDERS = (
    duration("baseline", "baseline"),
    duration("CuPy", "cupy"),
    duration("untuned", "untuned"),
    duration("gpcogl", "gpcogl"),
    versus("vs baseline", "baseline"),
    versus("vs CuPy", "cupy"),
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
        mean("untuned vs baseline", "baseline", "untuned"),
        mean("untuned vs CuPy", "cupy", "untuned"),
        mean("vs baseline", "baseline", "gpcogl"),
        mean("vs CuPy", "cupy", "gpcogl"),
        mean("vs C loop", "c_loop", "gpcogl"),
    )
    return table(({"group": group, "size": side} for group, side in cases), columns)


def kernels(results: Results) -> str:
    copy_rate = results.copy_rate()
    columns = (
        text("kernel", "name"),
        text("n", "n"),
        ("C loop", c_loop),
        *CONTENDERS,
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


def jobs(results: Results) -> str:
    return section(
        "Whole jobs",
        "Milliseconds from ordinary host memory back to it, with programs and arrays made beforehand. "
        "`poisson` is 100 iterations of conjugate gradients: two passes and two sums each, in CuPy too.",
        table(results.select("jobs"), (text("job", "name"), text("n", "n"), *CONTENDERS)),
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
        "Microseconds per call on n by n floats, with GPCOGL_TUNE=0. A frame is an upload, a 5-point "
        "stencil and a download; the asynchronous stream keeps three in flight.",
        *(
            f"### n = {side}\n\n"
            + table((row for name in CASES for row in compared(results, name, size=side)), columns)
            for side in sorted({row["size"] for row in results.select("primitives")})
        ),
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
        duration("gpcogl", "gpcogl", 1e6),
        versus("vs baseline", "baseline"),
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


REPORTS: dict[str, Callable[[Results], str]] = {
    "kernels": kernels,
    "transfers": transfers,
    "jobs": jobs,
    "primitives": primitives,
    "calls": calls,
    "compile": compiling,
    "tuning": tuning,
}
