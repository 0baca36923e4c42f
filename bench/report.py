"""Prints one report from the JSON of several runs of run.py, such as one for each section."""

import argparse
from pathlib import Path

from suite.report.sections import REPORTS, closing, heading
from suite.results import Results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "json", type=Path, nargs="+", help="where two overlap, the later one counts"
    )
    results = Results.load(*parser.parse_args().json)
    sections = [REPORTS[name](results) for name in REPORTS if name in results.sections]
    print(heading(results), *sections, closing(results), sep="\n\n")


if __name__ == "__main__":
    main()
