"""A job's data, and NumPy's answer to it.

The data is one random tile, repeated. Away from the edges the result of a stencil repeats too, so
a miniature with fewer tiles gives the answer for every cell.
"""

import zlib
from dataclasses import replace

import numpy as np

from suite.jobs.expressions import Gather, Position, Read, Shift
from suite.jobs.job import Job, Stage
from suite.jobs.whole_arrays import Array, Library, State, advance, constants_of
from suite.results import WrongResultError

PERIOD = 251  # prime, so that no work group's size is a multiple
RIM, SPREAD_ROWS = 16, 64


def tile_of(job: Job, array: str) -> Array:
    """PERIOD by PERIOD cells, with the components last."""
    field, generator = job.field_of(array), np.random.default_rng(zlib.crc32(array.encode()))
    cells = generator.uniform(*field.data, (PERIOD, PERIOD, field.components))
    return (np.floor(cells) if field.kind == "int" else cells).astype(field.dtype)


def repeated(tile: Array, side: int) -> Array:
    index = np.arange(side) % PERIOD
    return tile.take(index, axis=1).take(index, axis=0)


def planes_of(job: Job, array: str) -> list[Array]:
    return [repeated(tile, job.side_of(array)) for tile in np.moveaxis(tile_of(job, array), 2, 0)]


def starting_state(job: Job) -> State:
    return {name: planes_of(job, name) for name in job.sources}


def checked_rows(job: Job) -> list[int]:
    """Those at either end, and some from all over."""
    rows = range(job.side_of(job.result))
    return sorted({*rows[:RIM], *rows[:: len(rows) // SPREAD_ROWS | 1], *rows[-RIM:]})


def reach_of(job: Job) -> int:
    """How far from the edges a run can feel them."""
    per_step = inset = 0
    for stage in job.stages:
        if isinstance(stage, Stage):
            shifts = [s for v in stage.values if isinstance(v, Read) for s in (v.x, v.y)]
            is_scaled = any(shift != Shift(shift.by) for shift in shifts)
            if is_scaled or any(isinstance(value, Gather | Position) for value in stage.values):
                return job.side
            per_step += max((abs(shift.by) for shift in shifts), default=0)
            ends = (end for part in (stage.rows, stage.columns) for end in (part.start, part.stop))
            inset = max(inset, *(min(end, job.side - end) for end in ends))
    return inset + per_step * job.steps


def answer_to(job: Job) -> Array:
    """The checked rows of the result, with the components last."""
    reach = reach_of(job)
    left_out = max(job.side - 2 * reach - PERIOD, 0) // PERIOD * PERIOD
    miniature = replace(job, side=job.side - left_out)
    state = starting_state(miniature)
    for constants in constants_of(job):
        state = advance(Library(), "pad", miniature, state, constants)

    cells = np.arange(job.side_of(job.result))
    repeats = np.clip((cells - reach) // PERIOD * PERIOD, 0, left_out)
    places = cells - repeats
    rows = places[checked_rows(job)]
    return np.stack([plane[rows][:, places] for plane in state[job.result]], axis=2)


def check(job: Job, rows: Array, answer: Array) -> None:
    error = np.abs(rows.reshape(answer.shape) - answer.astype(np.float64)).max()
    allowed = job.tolerance * np.abs(answer).max() if answer.dtype.kind == "f" else 0
    if not error <= allowed:
        raise WrongResultError(f"it differs from NumPy's by {error:.2g}, not {allowed:.2g} or less")
