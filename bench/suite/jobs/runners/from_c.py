"""gpcogl from C: writes the script that driver/script.c reads, and has the driver play it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from suite.jobs.answer import PERIOD, checked_rows, tile_of
from suite.jobs.job import Job
from suite.jobs.program import Call, Program
from suite.jobs.runners.run import Setting
from suite.jobs.whole_arrays import Array
from suite.measure.bench import Bench
from suite.results import Row

# In the order of gpcogl.h's enums.
KINDS = ("float", "int")
EDGES = ("default", "clamp", "zero", "wrap")


def line(*words: object) -> bytes:
    return " ".join(map(str, words)).encode() + b"\n"


def call_line(job: Job, call: Call) -> bytes:
    number = job.arrays.index
    rows, columns = call.box or (range(0), range(0))
    return line(
        *(number(call.target), call.shader, columns.start, rows.start, len(columns), len(rows)),
        len(call.arrays),
        *(f"{name} {number(array)}" for name, array in call.arrays.items()),
        len(call.constants),
        *(f"{name} {value}" for name, value in call.constants.items()),
    )


def script(job: Job) -> Iterator[bytes]:
    program, rows = Program(job), checked_rows(job)
    yield line(len(program.shaders))
    for shader in program.shaders:
        yield line(len(shader)) + shader.encode()
    yield line(len(job.arrays))
    for name in job.arrays:
        field, period = job.field_of(name), PERIOD if name in job.sources else 0
        cell_type = 4 * KINDS.index(field.kind) + field.components - 1
        yield line(cell_type, job.side_of(name), EDGES.index(program.edge_of(name)), period)
        yield tile_of(job, name).tobytes() if period else b""
    yield line(job.steps, len(program.steps[0]))
    yield from (call_line(job, call) for step in program.steps for call in step)
    yield line(job.arrays.index(program.result), job.checked_runs, len(rows), *rows)


def play(
    bench: Bench, setting: Setting, command: str, amount: float, environment: dict[str, str]
) -> tuple[Row, Array]:
    """The record of one of the driver's commands for scripts, and the result's checked rows."""
    job = setting.job
    script_file, rows_file = (Path(setting.folder, job.name + end) for end in (".script", ".rows"))
    if not script_file.exists():
        script_file.write_bytes(b"".join(script(job)))
    records = bench.driver(command, script_file, rows_file, amount, environment=environment)
    if not records:
        raise RuntimeError("the driver gave no result")
    return records[0], np.fromfile(rows_file, job.field_of(job.result).dtype)
