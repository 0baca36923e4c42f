"""Times gpcogl against textbook GL, a C loop, CuPy, JAX and torch.compile, in Markdown tables.

Exits with 1 if a result was wrong or a measurement failed. A missed target is only reported.
"""

import argparse
import os
import sys
from pathlib import Path

from suite.jobs.catalogue import JOBS
from suite.jobs.contenders import CONTENDERS, OURS
from suite.measure.bench import Bench
from suite.measure.driver import call_driver
from suite.measure.sections import SECTIONS
from suite.report.sections import REPORTS, closing, heading
from suite.results import Results
from suite.rivals import RIVALS


def names(listed: str) -> list[str]:
    return listed.split(",")


def sides(listed: str) -> list[int]:
    return [int(side) for side in names(listed)]


def chosen(what: str, wanted: list[str], groups: dict[str, str]) -> list[str]:
    """The names that are wanted themselves, or by their group."""
    if unknown := set(wanted) - {*groups, *groups.values()}:
        sys.exit(f"no {what} is named {', '.join(unknown)}; there are {', '.join(groups)}")
    return [name for name, group in groups.items() if {name, group} & {*wanted}]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--bin", type=Path, required=True, metavar="PATH", help="the gpcogl-bench program")
    add(
        "--library",
        type=Path,
        default=os.environ.get("GPCOGL_LIBRARY"),
        metavar="PATH",
        help="another libgpcogl.so, for C and Python alike (default: $GPCOGL_LIBRARY)",
    )
    add(
        "--only",
        type=names,
        default=list(SECTIONS),
        metavar="SECTION,...",
        help=", ".join(SECTIONS),
    )
    add("--kernels", type=names, metavar="NAME,...", help="kernels, whole jobs or their groups")
    add("--jobs", type=names, default=[], metavar="NAME,...", help="jobs or their groups")
    add(
        "--contenders",
        type=names,
        default=list(CONTENDERS),
        metavar="NAME,...",
        help=f"in the jobs: {', '.join(CONTENDERS)}, `ours` or `rivals`",
    )
    add("--shrink", type=int, metavar="FACTOR", help="divides the jobs' sides")
    add(
        "--sides",
        type=sides,
        metavar="SIDE,...",
        help="whole jobs take the largest, but poisson has its own",
    )
    add(
        "--tuning-cap",
        type=float,
        metavar="SECONDS",
        help="how long tuning may settle. Small kernels get a quarter of it",
    )
    add(
        "--json",
        type=Path,
        metavar="FILE",
        help="also save the results, for report.py and chart.py",
    )
    options = parser.parse_args()
    if unknown := set(options.only) - set(SECTIONS):
        parser.error(f"no section is named {', '.join(unknown)}")
    for path in (options.bin, options.library):
        if path and not path.is_file():
            parser.error(f"{path} does not exist")
    return options


def use_library(path: Path) -> None:
    """For every process that this one starts."""
    os.environ["GPCOGL_LIBRARY"] = str(path.absolute())
    folders = (str(path.absolute().parent), os.environ.get("LD_LIBRARY_PATH"))
    os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))


def set_up(options: argparse.Namespace) -> Bench:
    if options.library:
        use_library(options.library)
    records, failure = call_driver(options.bin, "describe")
    if failure:
        sys.exit(f"{options.bin} did not start: {failure}")
    device, *kernels = records
    results = Results(device["renderer"], device["version"])

    groups = {kernel["name"]: kernel["group"] for kernel in kernels}
    if options.kernels:
        groups = {name: groups[name] for name in chosen("kernel", options.kernels, groups)}
    teams = {key: "ours" if key in OURS else "rivals" for key in CONTENDERS}

    bench = Bench(
        options.bin,
        results,
        groups,
        options.sides or list(results.scale.sides),
        results.scale.tuning_cap if options.tuning_cap is None else options.tuning_cap,
        chosen("job", options.jobs, {name: job.group for name, job in JOBS.items()}),
        chosen("contender", options.contenders, teams),
        options.shrink or results.scale.shrink,
        options.json,
    )
    for rival in RIVALS:
        if rival.is_available(results.renderer):
            with bench.attempt(f"starting {rival.title}"):
                bench.rivals.append(rival())
    return bench


def main() -> int:
    options = parse_options()
    bench = set_up(options)
    results = bench.results
    print(heading(results), end="\n\n")
    for name in options.only:
        results.sections.append(name)
        with bench.attempt(name):
            SECTIONS[name](bench)
            print(REPORTS[name](results), end="\n\n", flush=True)
        bench.say(f"finished {name}")
        bench.save()
    print(closing(results))
    return 1 if results.failures else 0


if __name__ == "__main__":
    sys.exit(main())
