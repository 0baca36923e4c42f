"""Times the jobs of several calls."""

import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from suite.jobs.answer import check
from suite.jobs.catalogue import JOBS
from suite.jobs.contenders import OURS, RIVALS
from suite.jobs.runners.from_c import play
from suite.jobs.runners.run import Outcome, Setting, fill_cache, find_answer, measure
from suite.jobs.whole_arrays import Array
from suite.measure.bench import Bench
from suite.measure.driver import UNFUSED, empty_caches
from suite.measure.worker import COMPILE_TIMEOUT, Worker
from suite.timing import WARM_UP_SECONDS

# A contender that finds an earlier one's tuning in the cache needs less time to settle.
CACHED_SHARE_OF_SETTLING = 0.25


@contextmanager
def settings_for(bench: Bench, names: list[str]) -> Iterator[list[Setting]]:
    with tempfile.TemporaryDirectory() as folder:
        is_software = bench.results.is_software
        yield [Setting(name, bench.shrink, is_software, Path(folder)) for name in names]


def prepare(bench: Bench, settings: list[Setting], keys: list[str]) -> dict[tuple[str, str], Array]:
    """Finds the answers and fills the rivals' caches, on every core, before anything is timed.

    Returns the answer for each job and contender that is ready.
    """
    rivals = [key for key in reversed(keys) if key in RIVALS]  # the slowest to compile first
    answers: dict[str, Array] = {}
    ready = {(setting.name, key) for setting in settings for key in keys if key in OURS}

    def task(setting: Setting, key: str | None) -> None:
        what = f"preparing {key or 'the answer'} for {setting.name}"
        with bench.attempt(what), closing(Worker(COMPILE_TIMEOUT)) as worker:
            if key is None:
                answers[setting.name] = worker.call(find_answer, setting)
            else:
                worker.call(fill_cache, RIVALS[key], setting)
                ready.add((setting.name, key))

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for setting in sorted(settings, key=lambda setting: -len(setting.job.calls)):
            for key in (*rivals, None):
                pool.submit(task, setting, key)
    return {(name, key): answers[name] for name, key in ready if name in answers}


def time_ours(
    bench: Bench, setting: Setting, key: str, settling: float, environment: dict[str, str]
) -> Outcome:
    if OURS[key].runner == "from_c":
        settling = max(settling, WARM_UP_SECONDS)
        record, rows = play(bench, setting, "steady-script", settling, environment)
        return Outcome(record["seconds"], rows, record["fusion"])
    with closing(Worker(bench.results.scale.timeout + settling, environment)) as worker:
        return worker.call(measure, OURS[key], setting, settling)


def time_job(
    bench: Bench, setting: Setting, answers: dict[str, Array], workers: dict[str, Worker]
) -> None:
    job, settling = setting.job, bench.tuning_cap
    row = bench.results.row("jobs", job.name, job.side)
    row |= {"group": job.group, "steps": job.steps}
    with empty_caches() as caches, empty_caches() as unfused_caches:
        for key, answer in answers.items():
            with bench.attempt(f"{key} on {job.name}"):
                if key in RIVALS:
                    outcome = workers[RIVALS[key].package].call(measure, RIVALS[key], setting, 0)
                elif key == "unfused":
                    outcome = time_ours(bench, setting, key, settling, unfused_caches | UNFUSED)
                else:
                    outcome = time_ours(bench, setting, key, settling, caches)
                    settling = CACHED_SHARE_OF_SETTLING * bench.tuning_cap
                bench.say(f"{job.name} {key} {outcome.seconds * 1e6:.2f} us {outcome.note}")
                check(job, outcome.rows, answer)
                row[key] = outcome.seconds
                if key == "gpcogl":
                    row["fusion"] = outcome.note


def jobs(bench: Bench) -> None:
    keys = [key for key in bench.contenders if bench.can_run(key)]
    bench.say(f"preparing {', '.join(keys)}")
    with settings_for(bench, bench.jobs or list(JOBS)) as settings, ExitStack() as stack:
        answers = prepare(bench, settings, keys)
        workers = {
            package: stack.enter_context(closing(Worker(COMPILE_TIMEOUT)))
            for package in {rival.package for rival in RIVALS.values()}
        }
        for setting in settings:
            ready = {
                key: answers[setting.name, key] for key in keys if (setting.name, key) in answers
            }
            time_job(bench, setting, ready, workers)
            bench.save()
