"""How soon fusion pays: whole runs in fresh processes, fused against unfused."""

from collections.abc import Iterator
from functools import partial

from suite.jobs.runners.from_c import play
from suite.jobs.runners.run import Setting
from suite.measure.bench import Bench
from suite.measure.driver import UNFUSED, empty_caches
from suite.measure.jobs import settings_for
from suite.measure.sampling import keep_medians
from suite.results import Row, WrongResultError
from suite.scales import LONG_RUN_MS, SHORT_RUNS_MS
from suite.timing import WARM_UP_SECONDS

DEFAULT_JOB = "heat"
CONTENDERS = {"unfused": UNFUSED, "gpcogl": {}}


def sample(bench: Bench, setting: Setting, length: int, steps: int) -> Iterator[tuple[str, Row]]:
    """A cold run. The long one is followed by a short run that finds its caches."""
    runs = {"": steps} | ({"_cached": setting.job.steps} if length == LONG_RUN_MS else {})
    case: Row = {"name": setting.name, "size": length}
    unfused_rows: dict[str, bytes] = {}
    for contender, switch in CONTENDERS.items():
        with empty_caches() as caches:
            for state, count in runs.items():
                record, rows = play(bench, setting, "whole-script", count, caches | switch)
                key, seconds = contender + state, record["seconds"]
                bench.say(f"{setting.name} {count} steps {key} {seconds:.4f} s {record['fusion']}")
                if unfused_rows.setdefault(state, rows.tobytes()) != rows.tobytes():
                    raise WrongResultError("the fused result differs from the unfused one")
                yield key, case | {"seconds": seconds}
                yield f"{key}_closed", case | {"seconds": seconds + record["closing"]}


def arrival(bench: Bench) -> None:
    lengths = (*SHORT_RUNS_MS, LONG_RUN_MS)
    budget = 2 * bench.results.scale.sampling_seconds / len(lengths)
    with settings_for(bench, bench.jobs or [DEFAULT_JOB]) as settings:
        for setting in settings:
            with empty_caches() as caches:
                steady, _ = play(bench, setting, "steady-script", WARM_UP_SECONDS, caches | UNFUSED)
            for length in lengths:
                steps = max(round(length / 1e3 / steady["seconds"]), 1)
                row = bench.results.row("arrival", setting.name, length)
                row |= {"steps": steps, "first_steps": setting.job.steps}
                with bench.attempt(f"a run of {setting.name} for {length} ms"):
                    samples = partial(sample, bench, setting, length, steps)
                    keep_medians(bench, "arrival", samples, budget)
