"""Draws gpcogl's speed-ups from run.py's JSON as an SVG: over the best rival and over plain GL."""

import argparse
from pathlib import Path

from suite.report.chart import draw
from suite.results import Results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path, nargs="+", help="what runs of run.py --json wrote")
    parser.add_argument("svg", type=Path, help="the chart to write")
    options = parser.parse_args()
    options.svg.write_text(draw(Results.load(*options.json)))


if __name__ == "__main__":
    main()
