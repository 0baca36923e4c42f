"""A job as a program for gpcogl: its shaders, and every call of one run."""

from dataclasses import dataclass
from typing import Literal

from suite.jobs.expressions import Gather, Read, Shift
from suite.jobs.job import Edge, Field, Job, Stage, Swap
from suite.jobs.source import statements


def is_fetched(read: Read | Gather) -> bool:
    return isinstance(read, Gather) or read.x != Shift(read.x.by)


def spell_read(read: Read | Gather, place: list[str]) -> str:
    component = "rgba"[read.component]
    if isinstance(read, Gather):
        return f"texelFetch({read.source}, ivec2({', '.join(place)})).{component}"
    by = f"vec2({read.x.by}, {read.y.by})"
    if not is_fetched(read):
        return f"texture({read.source}, gl_FragCoord.xy + {by}).{component}"
    cell = f"2 * ivec2(x, y) + i{by}" if read.x.up > 1 else f"(ivec2(x, y) + i{by}) >> 1"
    return f"texelFetch({read.source}, {cell}).{component}"


def prefix(field: Field) -> str:
    return "i" if field.kind == "int" else ""


def shader(job: Job, stage: Stage) -> str:
    declarations = [
        *(
            f"uniform {prefix(job.field_of(array))}sampler2DRect {name};"
            for name, array in stage.inputs.items()
        ),
        *(f"uniform float {name};" for name in stage.constants),
    ]
    body, outputs = statements(stage, spell_read)
    for index, (array, components) in enumerate(outputs.items()):
        field = job.field_of(array)
        cell = field.kind if field.components == 1 else f"{prefix(field)}vec{field.components}"
        declarations.append(f"out {cell} result_{index};")
        body.append(f"result_{index} = {cell}({', '.join(components)});")
    position = "int x = int(gl_FragCoord.x), y = int(gl_FragCoord.y);"
    return "\n".join(["#version 330", *declarations, "void main() {", position, *body, "}\n"])


@dataclass(frozen=True)
class Call:
    shader: int
    target: str
    box: tuple[range, range] | None  # rows and columns
    arrays: dict[str, str]
    constants: dict[str, float]


class Program:
    def __init__(self, job: Job) -> None:
        self.job = job
        sources = {stage: shader(job, stage) for stage in job.stages if isinstance(stage, Stage)}
        self.shaders = list(dict.fromkeys(sources.values()))
        self._shader_of = {stage: self.shaders.index(text) for stage, text in sources.items()}
        self._holders = {name: name for name in job.arrays}
        self.steps = [self._step(number) for number in range(job.steps)]
        self.result = self._holders[job.result]

    def _step(self, number: int) -> list[Call]:
        holders = self._holders
        calls: list[Call] = []
        for stage in self.job.stages:
            match stage:
                case Swap(first, second):
                    holders[first], holders[second] = holders[second], holders[first]
                case Stage():
                    target, *others = (holders[array] for array in stage.outputs)
                    arrays = {name: holders[array] for name, array in stage.inputs.items()}
                    arrays |= {f"result_{i}": array for i, array in enumerate(others, 1)}
                    constants = {name: value(number) for name, value in stage.constants.items()}
                    box = None if stage.is_whole else (stage.rows, stage.columns)
                    calls.append(Call(self._shader_of[stage], target, box, arrays, constants))
        return calls

    def period(self) -> int:
        """The fewest steps that make the run, when they are repeated."""
        count = len(self.steps)
        return next(p for p in range(1, count + 1) if self.steps[:p] * (count // p) == self.steps)

    def edge_of(self, array: str) -> Edge | Literal["default"]:
        """`texture` clamps by default, but `texelFetch` does not."""
        edge = self.job.field_of(array).edge
        reads = (v for stage in self._shader_of for v in stage.values)
        fetches = any(isinstance(read, Read | Gather) and is_fetched(read) for read in reads)
        return "default" if edge == "clamp" and not fetches else edge
