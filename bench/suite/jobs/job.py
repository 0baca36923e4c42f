"""A job: square arrays, and the calls that make one step on them."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

from suite.jobs.expressions import Constant, Input, Kind, Operand, Read, Value, in_order

Edge: TypeAlias = Literal["clamp", "zero", "wrap"]
Box: TypeAlias = tuple[slice, slice]  # rows and columns
Schedule: TypeAlias = Callable[[int], float]  # a constant's value in each step

SMALLEST_SIDE, MOST_SHRUNKEN_STEPS = 63, 24


@dataclass(frozen=True)
class Field:
    """What an array holds. One that is read before it is written starts with random data."""

    components: int = 1
    kind: Kind = "float"
    edge: Edge = "clamp"
    halvings: int = 0  # of the job's side
    data: tuple[float, float] = (0, 1)  # from the first up to, but not including, the second

    @property
    def dtype(self) -> str:
        return f"{self.kind}32"


@dataclass(frozen=True)
class Compute:
    outputs: list[str]
    formula: Callable[..., Any]
    box: Box
    arguments: Mapping[str, str | Schedule]


def compute(
    outputs: str,
    formula: Callable[..., Any],
    box: Box | None = None,
    /,
    **arguments: str | Schedule,
) -> Compute:
    """A call whose formula returns each component of each output.

    A parameter of the formula is the array of its name, unless `arguments` gives it another array,
    or a function of the step, which makes it a constant.
    """
    return Compute(outputs.split(), formula, box or (slice(None), slice(None)), arguments)


@dataclass(frozen=True)
class Swap:
    """The two arrays trade names."""

    first: str
    second: str


@dataclass(frozen=True, eq=False)
class Stage:
    """A compute call with its formula worked out."""

    inputs: dict[str, str]  # the array of each parameter
    constants: dict[str, Schedule]
    outputs: dict[str, list[Operand]]  # the components of each array
    rows: range
    columns: range
    is_whole: bool

    @cached_property
    def results(self) -> list[Operand]:
        return [value for components in self.outputs.values() for value in components]

    @cached_property
    def values(self) -> list[Value]:
        return in_order(self.results)

    def reads(self, array: str) -> list[Read]:
        return [v for v in self.values if isinstance(v, Read) and self.inputs[v.source] == array]


@dataclass(frozen=True)
class Job:
    name: str
    group: str
    side: int
    steps: int  # in one run
    result: str  # the array that is checked
    calls: Sequence[Compute | Swap]
    fields: Mapping[str, Field] = field(default_factory=dict)  # those that are not `Field()`
    tolerance: float = 1e-4  # of floats, as a share of the result's largest value

    def field_of(self, array: str) -> Field:
        return self.fields.get(array, Field())

    def side_of(self, array: str) -> int:
        return max(self.side >> self.field_of(array).halvings, 1)

    def shrunken(self, factor: int) -> "Job":
        if factor == 1:
            return self
        side, steps = max(self.side // factor, SMALLEST_SIDE), min(self.steps, MOST_SHRUNKEN_STEPS)
        return replace(self, side=side, steps=steps)

    @cached_property
    def stages(self) -> list[Stage | Swap]:
        return [self.trace(call) if isinstance(call, Compute) else call for call in self.calls]

    def trace(self, call: Compute) -> Stage:
        given = {p: call.arguments.get(p, p) for p in inspect.signature(call.formula).parameters}
        inputs = {p: array for p, array in given.items() if isinstance(array, str)}
        constants = {p: value for p, value in given.items() if not isinstance(value, str)}
        returned = call.formula(
            **{p: Input(p, self.field_of(array).kind) for p, array in inputs.items()},
            **{p: Constant("float", p) for p in constants},
        )
        values = list(returned) if isinstance(returned, tuple | list) else [returned]
        owners = [name for name in call.outputs for _ in range(self.field_of(name).components)]
        outputs: dict[str, list[Operand]] = {name: [] for name in call.outputs}
        for name, value in zip(owners, values, strict=True):
            outputs[name].append(value)
        cells = range(self.side_of(call.outputs[0]))
        rows, columns = (cells[part] for part in call.box)
        return Stage(inputs, constants, outputs, rows, columns, rows == columns == cells)

    def accesses(self) -> Iterator[tuple[list[str], list[str]]]:
        """For each call, the arrays whose cells it needs, and those that it changes."""
        for stage in self.stages:
            match stage:
                case Stage(inputs=inputs, outputs=outputs):
                    yield [*inputs.values(), *([] if stage.is_whole else outputs)], [*outputs]
                case Swap(first, second):
                    yield [first, second], [first, second]

    @cached_property
    def arrays(self) -> list[str]:
        return sorted({name for needed, changed in self.accesses() for name in needed + changed})

    @cached_property
    def sources(self) -> list[str]:
        """The arrays that a step takes from the one before."""
        sources: set[str] = set()
        made: set[str] = set()
        for needed, changed in self.accesses():
            sources |= set(needed) - made
            made |= set(changed)
        return sorted(sources)

    @property
    def checked_runs(self) -> int:
        """Runs from fresh data to the result. If it can, it is repeated as it is when timed."""
        evolves = any(set(changed) & set(self.sources) for _, changed in self.accesses())
        return 1 if evolves else 8
