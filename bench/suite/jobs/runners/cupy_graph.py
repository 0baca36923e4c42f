"""CuPy, with a naive kernel for each call. The whole run is replayed as a CUDA graph.

Each component is an array of its own, so that every read is coalesced.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from suite.jobs.answer import planes_of
from suite.jobs.expressions import Gather, Read, Shift
from suite.jobs.job import Job, Stage, Swap
from suite.jobs.runners.run import JobRun
from suite.jobs.source import statements
from suite.jobs.whole_arrays import Array, State
from suite.rivals.cupy.device import BLOCK, Device, grid_for

FOLDS = {"clamp": "min(max({0}, 0), {1} - 1)", "zero": "{0}", "wrap": "({0} % {1} + {1}) % {1}"}


def spell_read(job: Job, stage: Stage, read: Read | Gather, place: list[str]) -> str:
    array = stage.inputs[read.source]
    side, edge = job.side_of(array), job.field_of(array).edge
    may_leave = [True, True]
    if isinstance(read, Read):
        axes = (("x", read.x, stage.columns), ("y", read.y, stage.rows))
        place = [f"(({name} * {s.up} + {s.by}) >> {s.down // 2})" for name, s, _ in axes]
        may_leave = [shift.overshoot(cells, side) > 0 for _, shift, cells in axes]
    indices = list(zip(place, may_leave, strict=True))
    x, y = (FOLDS[edge].format(index, side) if leaves else index for index, leaves in indices)
    cell = f"{read.source}_{read.component}[({y}) * {side} + ({x})]"
    inside = " && ".join(f"unsigned({index}) < {side}" for index, leaves in indices if leaves)
    return f"{inside} ? {cell} : 0" if edge == "zero" and inside else cell


def kernel_source(job: Job, stage: Stage) -> str:
    parameters = [
        f"const {job.field_of(array).kind} *__restrict__ {name}_{component}"
        for name, array in stage.inputs.items()
        for component in range(job.field_of(array).components)
    ]
    parameters += [f"float {name}" for name in stage.constants]
    body, outputs = statements(stage, partial(spell_read, job, stage))
    for array, components in outputs.items():
        for component, text in enumerate(components):
            parameters.append(f"{job.field_of(array).kind} *__restrict__ new_{array}_{component}")
            body.append(f"new_{array}_{component}[y * {job.side_of(array)} + x] = {text};")
    rows, columns = stage.rows, stage.columns
    opening = [
        f'extern "C" __global__ void stage({", ".join(parameters)}) {{',
        f"const int x = {columns.start} + blockIdx.x * {BLOCK[0]} + threadIdx.x;",
        f"const int y = {rows.start} + blockIdx.y * {BLOCK[1]} + threadIdx.y;",
        f"if (x >= {columns.stop} || y >= {rows.stop}) return;",
    ]
    return "\n".join([*opening, *body, "}\n"])


def reads_what_it_writes(stage: Stage, array: str) -> bool:
    """Whether one cell of the box may read another."""
    return any(
        abs(read.x.by) < len(stage.columns) and abs(read.y.by) < len(stage.rows)
        for read in stage.reads(array)
        if not read.x == read.y == Shift(0)
    ) or any(isinstance(v, Gather) and stage.inputs[v.source] == array for v in stage.values)


def copy_into(copy: Array, plane: Array) -> None:
    copy[...] = plane


class Run(JobRun):
    graph: Any = None

    def compile(self) -> None:
        self.device = Device()
        self.stream = self.device.cp.cuda.Stream(non_blocking=True)
        self.kernels = {
            stage: self.device.cp.RawKernel(kernel_source(self.job, stage), "stage")
            for stage in self.job.stages
            if isinstance(stage, Stage)
        }
        for kernel in self.kernels.values():
            kernel.compile()

    def zeros(self, name: str) -> list[Array]:
        field, side = self.job.field_of(name), self.job.side_of(name)
        return [self.device.cp.zeros((side, side), field.dtype) for _ in range(field.components)]

    def launches(self, stage: Stage, step: int, state: State) -> Iterator[Callable[[], None]]:
        """An array that the call both reads and writes takes turns with a spare."""
        arguments = [plane for array in stage.inputs.values() for plane in state[array]]
        arguments += [np.float32(value(step)) for value in stage.constants.values()]
        for array in stage.outputs:
            is_input = array in stage.inputs.values()
            if is_input and (stage.is_whole or reads_what_it_writes(stage, array)):
                spare = self.spares.get(array) or self.zeros(array)
                if not stage.is_whole:
                    for copy, plane in zip(spare, state[array], strict=True):
                        yield partial(copy_into, copy, plane)
                state[array], self.spares[array] = spare, state[array]
            arguments += state[array]
        grid = grid_for(len(stage.columns), len(stage.rows))
        yield partial(self.kernels[stage], grid, BLOCK, tuple(arguments))

    def all_launches(self, state: State) -> Iterator[Callable[[], None]]:
        for step in range(self.job.steps):
            for stage in self.job.stages:
                match stage:
                    case Swap(first, second):
                        state[first], state[second] = state[second], state[first]
                    case Stage():
                        yield from self.launches(stage, step, state)

    def capture(self) -> None:
        self.start = {name: self.zeros(name) for name in self.job.arrays}
        self.end = dict(self.start)
        self.spares: State = {}
        launches = list(self.all_launches(self.end))
        self.device.wait()
        with self.stream:
            for launch in launches:  # whatever CuPy compiles or allocates, it does now
                launch()
            self.stream.synchronize()
            self.stream.begin_capture()
            for launch in launches:
                launch()
            self.graph = self.stream.end_capture()

    def load(self) -> None:
        if self.graph is None:
            self.capture()
        for plane in self.end[self.job.result]:
            plane.fill(0)
        for name in self.job.sources:
            for plane, cells in zip(self.start[name], planes_of(self.job, name), strict=True):
                plane.set(cells)
        self.device.wait()

    def run(self) -> None:
        self.graph.launch(self.stream)

    def wait(self) -> None:
        self.stream.synchronize()

    def rows(self, rows: list[int]) -> Array:
        return np.stack([plane.get()[rows] for plane in self.end[self.job.result]], axis=2)

    def close(self) -> None:
        self.start, self.end, self.spares, self.graph = {}, {}, {}, None
        self.device.release_memory()
