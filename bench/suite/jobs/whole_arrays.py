"""A job's step as operations on whole arrays, for NumPy, JAX and PyTorch.

Each component is an array of its own, which is the layout that suits them.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from suite.jobs.expressions import (
    OPERATORS,
    Constant,
    Gather,
    Kind,
    Operand,
    Operation,
    Position,
    Read,
    Shift,
    Value,
    operands_of,
)
from suite.jobs.job import Edge, Job, Stage, Swap

Array: TypeAlias = Any
State: TypeAlias = dict[str, list[Array]]


def as_slice(cells: range) -> slice:
    return slice(cells.start, cells.stop)


class Library:
    """NumPy, and what a library like it may have to do otherwise."""

    def __init__(self, module: Any = np) -> None:
        self.module = module

    def indices(self, cells: range) -> Array:
        return self.module.arange(cells.start, cells.stop, dtype="int32")

    def cast(self, value: Array, kind: Kind) -> Array:
        return self.module.asarray(value, f"{kind}32")

    def as_type_of(self, value: Array, other: Array) -> Array:
        return value.astype(other.dtype)

    def fill(self, value: Array, kind: Kind, shape: tuple[int, int]) -> Array:
        return self.module.broadcast_to(self.cast(value, kind), shape)

    def pad(self, array: Array, rows: int, columns: int, edge: Edge) -> Array:
        mode = {"clamp": "edge", "zero": "constant", "wrap": "wrap"}[edge]
        return self.module.pad(array, ((rows, rows), (columns, columns)), mode=mode)

    def paste(self, array: Array, box: tuple[slice, slice], value: Array) -> Array:
        pasted = array.copy()
        pasted[box] = value
        return pasted


class Spelling:
    """Computes one stage. Its two kinds differ in how they read beside a cell and write a box."""

    def __init__(self, library: Library, job: Job, stage: Stage, state: State) -> None:
        self.library, self.module = library, library.module
        self.job, self.stage, self.state = job, stage, state
        self.rows, self.columns = self.region()

    def region(self) -> tuple[range, range]:
        raise NotImplementedError

    def read(self, read: Read) -> Array:
        raise NotImplementedError

    def write_box(self, array: Array, value: Array) -> Array:
        raise NotImplementedError

    def source_of(self, read: Read | Gather) -> tuple[Array, Edge]:
        name = self.stage.inputs[read.source]
        return self.state[name][read.component], self.job.field_of(name).edge

    def fold(self, index: Array, side: int, edge: Edge) -> Array:
        return index % side if edge == "wrap" else self.module.clip(index, 0, side - 1)

    def gather(self, gather: Gather, x: Array, y: Array) -> Array:
        array, edge = self.source_of(gather)
        x, y = (self.library.cast(index, "int") for index in (x, y))
        column, row = (self.fold(index, len(array), edge) for index in (x, y))
        cells = array[row[None], column[None]][0]  # an index with no axis would be a host's number
        return self.module.where((column == x) & (row == y), cells, 0) if edge == "zero" else cells

    def operate(self, name: str, operands: list[Array]) -> Array:
        if name in OPERATORS:
            return OPERATORS[name](*operands)
        if name in ("float", "int"):
            return self.library.cast(operands[0], "float" if name == "float" else "int")
        return getattr(self.module, name)(*operands)

    def outputs(self, constants: Mapping[str, Array]) -> State:
        arrays: dict[Value, Array] = {}

        def array_of(operand: Operand) -> Array:
            return arrays[operand] if isinstance(operand, Value) else operand

        for value in self.stage.values:
            operands = [array_of(operand) for operand in operands_of(value)]
            match value:
                case Position(axis="x"):
                    arrays[value] = self.library.indices(self.columns)[None, :]
                case Position():
                    arrays[value] = self.library.indices(self.rows)[:, None]
                case Constant(name=name):
                    arrays[value] = constants[name]
                case Read():
                    arrays[value] = self.read(value)
                case Gather():
                    arrays[value] = self.gather(value, *operands)
                case Operation(name=name):
                    arrays[value] = self.operate(name, operands)

        outputs, shape = {}, (len(self.rows), len(self.columns))
        for name, values in self.stage.outputs.items():
            kind = self.job.field_of(name).kind
            new = [self.library.fill(array_of(value), kind, shape) for value in values]
            outputs[name] = (
                new if self.stage.is_whole else list(map(self.write_box, self.state[name], new))
            )
        return outputs


class Padding(Spelling):
    """Reads slices of a padded array, and assigns to a box."""

    def __init__(self, library: Library, job: Job, stage: Stage, state: State) -> None:
        super().__init__(library, job, stage, state)
        self.widened: dict[tuple[str, int, int], tuple[Array, int, int]] = {}

    def region(self) -> tuple[range, range]:
        return self.stage.rows, self.stage.columns

    def widen(self, read: Read) -> tuple[Array, int, int]:
        """The array with its margins, each cell repeated if it is coarser, and where it starts."""
        array, edge = self.source_of(read)
        reads, times = self.stage.reads(self.stage.inputs[read.source]), read.x.down
        top = max(other.y.overshoot(self.rows, len(array)) for other in reads)
        left = max(other.x.overshoot(self.columns, len(array)) for other in reads)
        if top or left:
            array = self.library.pad(array, top, left, edge)
        if times > 1:
            height, width = array.shape
            array = self.module.broadcast_to(array[:, None, :, None], (height, times, width, times))
            array = array.reshape(height * times, width * times)
        return array, top * times, left * times

    def read(self, read: Read) -> Array:
        def part(shift: Shift, cells: range, origin: int) -> slice:
            first, last = (origin + cell * shift.up + shift.by for cell in (cells[0], cells[-1]))
            return slice(first, last + 1, shift.up)

        array, _ = self.source_of(read)
        if read.x == read.y == Shift(0):
            return array[as_slice(self.rows), as_slice(self.columns)]
        key = (read.source, read.component, read.x.down)
        if key not in self.widened:
            self.widened[key] = self.widen(read)
        wide, top, left = self.widened[key]
        return wide[part(read.y, self.rows, top), part(read.x, self.columns, left)]

    def write_box(self, array: Array, value: Array) -> Array:
        return self.library.paste(array, (as_slice(self.rows), as_slice(self.columns)), value)


class Indexing(Spelling):
    """Reads through arrays of indices, and writes a box through a mask."""

    def region(self) -> tuple[range, range]:
        cells = range(self.job.side_of(next(iter(self.stage.outputs))))
        return cells, cells

    def read(self, read: Read) -> Array:
        array, edge = self.source_of(read)
        side = len(array)
        for shift, is_row in ((read.y, True), (read.x, False)):
            if shift != Shift(0):
                wanted = shift(self.library.indices(self.rows))
                index = self.fold(wanted, side, edge)
                array = array[index] if is_row else array[:, index]
                if edge == "zero" and shift.overshoot(self.rows, side):
                    inside = index == wanted
                    array = self.module.where(inside[:, None] if is_row else inside, array, 0)
        return array

    def write_box(self, array: Array, value: Array) -> Array:
        index = self.library.indices(self.rows)
        rows, columns = (
            (index >= cells.start) & (index < cells.stop)
            for cells in (self.stage.rows, self.stage.columns)
        )
        return self.module.where(rows[:, None] & columns, value, array)


SPELLINGS: dict[str, type[Spelling]] = {"pad": Padding, "index": Indexing}


def constants_of(job: Job) -> Array:
    """A row for each step, with each stage's constants in turn."""
    schedules = [c for s in job.stages if isinstance(s, Stage) for c in s.constants.values()]
    return np.array([[value(step) for value in schedules] for step in range(job.steps)], "float32")


def advance(library: Library, spelling: str, job: Job, start: State, constants: Array) -> State:
    """The job's sources and its result, a step after `start`."""
    state, columns = dict(start), iter(range(len(constants)))
    for stage in job.stages:
        match stage:
            case Swap(first, second):
                state[first], state[second] = state[second], state[first]
            case Stage():
                values = {name: constants[next(columns)] for name in stage.constants}
                state |= SPELLINGS[spelling](library, job, stage, state).outputs(values)
    return {name: state[name] for name in (*job.sources, job.result)}
