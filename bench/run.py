"""Times gpcogl against textbook GL, a C loop and CuPy, and prints Markdown tables.

Exits with 1 if a result was wrong or a measurement failed. A missed target is only reported.
"""

import argparse
import sys
import time
from pathlib import Path

from suite.measure.bench import Bench
from suite.measure.driver import call_driver
from suite.measure.sections import SECTIONS
from suite.report import targets
from suite.report.markdown import section
from suite.report.sections import REPORTS
from suite.results import Results
from suite.rivals import RIVALS


def names(listed: str) -> list[str]:
    return listed.split(",")


def sides(listed: str) -> list[int]:
    return [int(side) for side in names(listed)]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--bin", type=Path, required=True, metavar="PATH", help="the gpcogl-bench program")
    add(
        "--only",
        type=names,
        default=list(SECTIONS),
        metavar="SECTION,...",
        help=", ".join(SECTIONS),
    )
    add("--kernels", type=names, metavar="NAME,...", help="kernels, jobs, `headline` or `unseen`")
    add(
        "--sides",
        type=sides,
        metavar="SIDE,...",
        help="jobs take the largest, but poisson has its own",
    )
    add("--tuning-cap", type=float, metavar="SECONDS", help="small sides get a quarter of it")
    add("--json", type=Path, metavar="FILE", help="also save the results, for chart.py")
    options = parser.parse_args()
    if unknown := set(options.only) - set(SECTIONS):
        parser.error(f"no section is named {', '.join(unknown)}")
    if not options.bin.is_file():
        parser.error(f"{options.bin} does not exist")
    return options


def set_up(options: argparse.Namespace) -> Bench:
    records, failure = call_driver(options.bin, "describe")
    if failure:
        sys.exit(f"{options.bin} did not start: {failure}")
    device, *kernels = records
    results = Results(device["renderer"], device["version"])

    groups = {kernel["name"]: kernel["group"] for kernel in kernels}
    if options.kernels:
        if unknown := set(options.kernels) - {*groups, *groups.values()}:
            sys.exit(f"no kernel is named {', '.join(unknown)}; there are {', '.join(groups)}")
        groups = {
            name: group for name, group in groups.items() if {name, group} & {*options.kernels}
        }

    cap = results.scale.tuning_cap if options.tuning_cap is None else options.tuning_cap
    bench = Bench(options.bin, results, groups, options.sides or list(results.scale.sides), cap)
    for rival in RIVALS:
        if rival.is_available(results.renderer):
            with bench.attempt(f"starting {rival.title}"):
                bench.rivals.append(rival())
    return bench


def main() -> int:
    options = parse_options()
    bench = set_up(options)
    results = bench.results
    print(f"# gpcogl {results.version} on {results.renderer}\n")
    print("Medians of 5 checked runs, or of as few as 2 slow ones.", end=" ")
    print("`vs` says how many times as fast gpcogl is.\n")

    for name in options.only:
        start = time.perf_counter()
        with bench.attempt(name):
            SECTIONS[name](bench)
            print(REPORTS[name](results), end="\n\n", flush=True)
        print(f"({name} took {time.perf_counter() - start:.0f} s)", file=sys.stderr)
        if options.json:
            results.save(options.json)

    if results.failures:
        print(section("Failures", "\n".join(f"- {f}" for f in results.failures)), end="\n\n")
    print(targets.report(results))
    return 1 if results.failures else 0


if __name__ == "__main__":
    sys.exit(main())
