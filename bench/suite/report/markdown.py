"""Figures, columns and tables in Markdown."""

from collections.abc import Callable, Iterable

from suite.results import Row, ratio, speedup
from suite.scales import GIB, KIB, MIB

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


def table_line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def table(rows: Iterable[Row], columns: Iterable[Column]) -> str:
    """Leaves out the columns that have no value, as CuPy's have where it is not installed."""
    rows = list(rows)
    filled = [[title, "---", *map(cell, rows)] for title, cell in columns]
    filled = [column for column in filled if set(column[2:]) - {MISSING}]
    return "\n".join(table_line(*line) for line in zip(*filled, strict=True))


def section(title: str, *paragraphs: str) -> str:
    return "\n\n".join([f"## {title}", *filter(None, paragraphs)])
