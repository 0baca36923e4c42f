"""gpcogl's Python package, with plain calls or with a recording."""

from collections.abc import Callable
from functools import partial

import gpcogl

from suite.jobs.answer import repeated, tile_of
from suite.jobs.program import Call, Program
from suite.jobs.runners.run import JobRun
from suite.jobs.whole_arrays import Array, as_slice


class Run(JobRun):
    def compile(self) -> None:
        self.program, self.ctx = Program(self.job), gpcogl.Context()
        self.kernels = [self.ctx.compile(shader) for shader in self.program.shaders]
        self.arrays = {name: self.create(name) for name in self.job.arrays}
        period = self.program.period()
        self.repeats = self.job.steps // period
        self.calls = [self.bind(call) for step in self.program.steps[:period] for call in step]
        self.repeat: Callable[[int], None] = self.make_calls
        if self.way == "recorded":
            with self.ctx.record() as recording:
                self.make_calls(1)
            self.repeat = recording

    def create(self, name: str) -> gpcogl.Array:
        field, side = self.job.field_of(name), self.job.side_of(name)
        array = self.ctx.zeros((side, side, field.components), field.dtype)
        array.set_edge(self.program.edge_of(name))
        return array

    def bind(self, call: Call) -> Callable[[], object]:
        array = self.arrays[call.target]
        target = array[as_slice(call.box[0]), as_slice(call.box[1])] if call.box else array
        inputs = {name: self.arrays[source] for name, source in call.arrays.items()}
        return partial(self.kernels[call.shader], target, **inputs, **call.constants)

    def make_calls(self, times: int) -> None:
        for call in self.calls * times:
            call()

    def load(self) -> None:
        for name, array in self.arrays.items():
            if name in self.job.sources:
                array.put(repeated(tile_of(self.job, name), self.job.side_of(name)))
            else:
                array.clear()

    def run(self) -> None:
        self.repeat(self.repeats)

    def wait(self) -> None:
        self.ctx.finish()

    def rows(self, rows: list[int]) -> Array:
        return self.arrays[self.program.result].get()[rows]

    def close(self) -> None:
        self.ctx.close()
