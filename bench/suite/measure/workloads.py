"""Times the workloads on bytes, doubles, volumes and filtered reads."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path

import numpy as np

from suite.jobs.contenders import OURS
from suite.jobs.whole_arrays import Array
from suite.measure.bench import Bench
from suite.measure.driver import UNCACHED
from suite.measure.worker import COMPILE_TIMEOUT, Worker
from suite.timing import steady_seconds
from suite.workloads.answer import check
from suite.workloads.catalogue import WORKLOADS, Workload
from suite.workloads.contenders import WAYS, Prepared


@cache
def prepared(key: str, workload: Workload) -> tuple[Array, Prepared]:
    data = workload.data()
    return data, WAYS[key](workload, data)


def prepare(key: str, workload: Workload) -> None:
    _, way = prepared(key, workload)
    way.run()
    way.wait()


def measure(key: str, workload: Workload, settling: float) -> float:
    data, way = prepared(key, workload)
    seconds = steady_seconds(way.wait, way.run, settling)
    check(workload, data, way.result())
    return seconds / workload.steps


def frame_from_c(bench: Bench, workload: Workload) -> float:
    data, (height, width) = workload.data(), workload.sides
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "frame")
        data.tofile(file)
        (record,) = bench.driver("frame", workload.glsl, file, width, height, bench.tuning_cap / 4)
        check(workload, data, np.fromfile(file, np.uint8).reshape(data.shape))
    return float(record["seconds"])


def workloads(bench: Bench) -> None:
    keys = [key for key in WAYS if key in bench.contenders and bench.can_run(key)]
    keys = [key for key in keys if key in OURS or not bench.results.is_software]
    listed = [workload.shrunken(bench.shrink) for workload in WORKLOADS.values()]
    with ExitStack() as stack:
        workers = {
            (key, workload): stack.enter_context(closing(Worker(COMPILE_TIMEOUT, UNCACHED)))
            for workload in listed
            for key in keys
        }
        # They all compile at once. One that fails here does so again when it is timed.
        with ThreadPoolExecutor() as pool:
            for case in workers:
                pool.submit(lambda it: workers[it].call(prepare, *it), case)
        for (key, workload), worker in workers.items():
            row = bench.results.row("workloads", workload.name, max(workload.sides))
            with bench.attempt(f"{key} on {workload.name}"), closing(worker):
                row[key] = worker.call(measure, key, workload, bench.tuning_cap * (key in OURS))
                bench.say(f"{workload.name} {key} {row[key] * 1e6:.2f} us")
                if workload.is_frame and key in OURS:
                    row["gpcogl"] = frame_from_c(bench, workload)
