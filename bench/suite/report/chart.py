"""The speed-ups as an SVG."""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from suite.jobs.contenders import DESCRIPTIONS, with_best_rival
from suite.report.markdown import byte_size, figure
from suite.results import POISSON, Results, Row, speedup
from suite.scales import TARGET_TRANSFER

RIVALS = {"best": "the best rival", "baseline": "textbook OpenGL"}
NOTES = [
    "Bars: from C, after tuning. Ticks: a job unfused, or a kernel untuned. Log scale.",
    "Jobs of several calls meet all three rivals, and the rest meet CuPy alone.",
    *(f"{title}: {what}." for title, what in DESCRIPTIONS.items()),
    "Textbook OpenGL: the same shader, drawn into a float texture.",
]
LABELS_WIDTH, PANEL_WIDTH, AXIS_WIDTH, VALUE_WIDTH = 190, 420, 250, 56
ROW_HEIGHT, NOTE_HEIGHT, TOP = 22, 18, 92
INK, MUTED, GRID, WIN, LOSS = "#1f2328", "#656d76", "#d8dee4", "#4c8fd6", "#e0793f"

# A label and its row. A heading has no row.
Line = tuple[str, Row | None]


def title_of(row: Row) -> str:
    return f"{POISSON}, side {row['size']}" if row["name"] == POISSON else str(row["name"])


def lines_of(results: Results) -> list[Line]:
    side = max((row["size"] for row in results.select("kernels")), default=0)
    blocks = {
        "Jobs of several calls": results.select("jobs", group="headline"),
        "Further jobs": results.select("jobs", group="further"),
        "Unseen jobs": results.select("jobs", group="unseen"),
        f"Kernels, side {side}": results.select("kernels", group="headline", size=side),
        "Unseen kernels": results.select("kernels", group="unseen", size=side),
        f"Moving {byte_size(TARGET_TRANSFER)}": results.select("transfers1", size=TARGET_TRANSFER),
        "From host to host": results.select("whole-jobs"),
    }
    lines: list[Line] = []
    for heading, rows in blocks.items():
        if rows:
            lines += [(heading, None), *((title_of(row), with_best_rival(row)) for row in rows)]
    return lines


def label(x: float, y: float, words: str, style: str = "", fill: str = INK) -> str:
    return f'<text x="{x:.1f}" y="{y + 4:.1f}" fill="{fill}" {style}>{escape(words)}</text>'


def box(left: float, right: float, middle: float, height: float, fill: str) -> str:
    return (
        f'<rect x="{min(left, right):.1f}" y="{middle - height / 2:.1f}" '
        f'width="{abs(right - left):.1f}" height="{height:.1f}" fill="{fill}"/>'
    )


@dataclass(frozen=True)
class Axis:
    """From 2 ** low to 2 ** high."""

    left: float
    low: int
    high: int

    def x(self, value: float) -> float:
        share = (math.log2(value) - self.low) / (self.high - self.low)
        return self.left + share * AXIS_WIDTH

    def ticks(self) -> list[float]:
        step = math.ceil((self.high - self.low) / 6)
        return [2.0**power for power in range(self.low, self.high + 1) if power % step == 0]


def panel(lines: list[Line], rival: str, left: float) -> Iterator[str]:
    bars = [
        (
            TOP + index * ROW_HEIGHT,
            row,
            tuned,
            speedup(row, rival, "unfused" if "unfused" in row else "untuned"),
        )
        for index, (_, row) in enumerate(lines)
        if row and (tuned := speedup(row, rival))
    ]
    powers = [math.log2(value) for _, _, *values in bars for value in values if value]
    axis = Axis(left, math.floor(min(0, *powers)), math.ceil(max(1, *powers)))

    yield label(left, TOP - 40, f"Times as fast as {RIVALS[rival]}", 'font-weight="bold"')
    height = len(lines) * ROW_HEIGHT
    for tick in axis.ticks():
        x = axis.x(tick)
        yield box(x - 0.5, x + 0.5, TOP + height / 2 - 8, height, MUTED if tick == 1 else GRID)
        yield label(x, TOP - 18, f"{tick:g}", 'text-anchor="middle"', MUTED)
    for y, row, tuned, untuned in bars:
        yield box(axis.x(1), axis.x(tuned), y, 14, WIN if tuned >= 1 else LOSS)
        if untuned:
            yield box(axis.x(untuned) - 1, axis.x(untuned) + 1, y, 18, INK)
        right = left + AXIS_WIDTH + VALUE_WIDTH
        yield label(right, y, figure(tuned, "x"), 'text-anchor="end"')
        if rival == "best":
            yield label(right + 8, y, row["best_rival"], fill=MUTED)


def draw(results: Results) -> str:
    lines = lines_of(results)
    rivals = [rival for rival in RIVALS if any(row and speedup(row, rival) for _, row in lines)]
    if not rivals:
        sys.exit("these results hold no rival and no baseline")
    width = LABELS_WIDTH + PANEL_WIDTH + AXIS_WIDTH + VALUE_WIDTH + 16
    bottom = TOP + len(lines) * ROW_HEIGHT + 12
    height = bottom + len(NOTES) * NOTE_HEIGHT
    shapes = [
        box(0, width, height / 2, height, "white"),
        label(16, 20, f"gpcogl on {results.renderer}", 'font-size="16" font-weight="bold"'),
        *(label(16, bottom + i * NOTE_HEIGHT, note, fill=MUTED) for i, note in enumerate(NOTES)),
    ]
    for index, (words, row) in enumerate(lines):
        indent, style = (28, "") if row else (16, 'font-weight="bold"')
        shapes.append(label(indent, TOP + index * ROW_HEIGHT, words, style))
    for index, rival in enumerate(rivals):
        shapes += panel(lines, rival, LABELS_WIDTH + index * PANEL_WIDTH)
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">'
    )
    return "\n".join([opening, *shapes, "</svg>\n"])
