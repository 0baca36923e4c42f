"""torch.compile on one step. On a GPU, the whole run is replayed as a CUDA graph."""

import importlib
from typing import Any

import numpy as np

from suite.jobs.answer import planes_of
from suite.jobs.expressions import Kind
from suite.jobs.job import Edge
from suite.jobs.runners.run import JobRun
from suite.jobs.whole_arrays import Array, Library, State, advance, constants_of

torch = importlib.import_module("torch")
inductor: Any = importlib.import_module("torch._inductor.config")
make_fx = importlib.import_module("torch.fx.experimental.proxy_tensor").make_fx

# Or the launch sizes would be those that won while other processes were using the GPU.
inductor.autotune_local_cache = False
CALLS_PER_COMPILER = 8


class Torch(Library):
    def __init__(self, device: str) -> None:
        super().__init__(torch)
        self.device = device

    def indices(self, cells: range) -> Array:
        return torch.arange(cells.start, cells.stop, device=self.device)

    def cast(self, value: Array, kind: Kind) -> Array:
        dtype = getattr(torch, f"{kind}32")
        if torch.is_tensor(value):
            return value.to(dtype)
        return torch.full((), value, dtype=dtype, device=self.device)

    def as_type_of(self, value: Array, other: Array) -> Array:
        return value.to(other.dtype)

    def fill(self, value: Array, kind: Kind, shape: tuple[int, int]) -> Array:
        return super().fill(value, kind, shape).contiguous()

    def pad(self, array: Array, rows: int, columns: int, edge: Edge) -> Array:
        mode = {"clamp": "replicate", "zero": "constant", "wrap": "circular"}[edge]
        return torch.nn.functional.pad(array[None], (columns, columns, rows, rows), mode=mode)[0]

    def paste(self, array: Array, box: tuple[slice, slice], value: Array) -> Array:
        rows, columns = box
        band = array[rows].slice_scatter(value, 1, columns.start, columns.stop)
        return array.slice_scatter(band, 0, rows.start, rows.stop)


class Run(JobRun):
    graph: Any = None

    def compile(self) -> None:
        job, library = self.job, Torch("cpu" if self.setting.is_software else "cuda")
        self.start = {name: self.zeros(library, name) for name in job.sources}
        self.constants = [torch.tensor(row, device=library.device) for row in constants_of(job)]

        def step(state: State, constants: Array) -> State:
            return advance(library, self.way, job, state, constants)

        torch.compiler.reset()
        inductor.compile_threads = len(job.calls) // CALLS_PER_COMPILER + 1
        traced = make_fx(step, tracing_mode="fake")(self.start, self.constants[0])
        self.step = torch.compile(traced, dynamic=False)
        self.take_steps(self.constants[:2])

    def zeros(self, library: Torch, name: str) -> list[Array]:
        field, side = self.job.field_of(name), self.job.side_of(name)
        return [library.fill(0, field.kind, (side, side)) for _ in range(field.components)]

    def take_steps(self, constants: list[Array]) -> None:
        state = self.start
        for row in constants:
            state = self.step({name: state[name] for name in self.start}, row)
        self.result = state[self.job.result]

    def load(self) -> None:
        if self.graph is None and not self.setting.is_software:
            self.graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(self.graph):
                self.take_steps(self.constants)
        for plane in self.result:
            plane.zero_()
        for name, planes in self.start.items():
            for plane, cells in zip(planes, planes_of(self.job, name), strict=True):
                plane.copy_(torch.from_numpy(cells))

    def run(self) -> None:
        if self.graph is None:
            self.take_steps(self.constants)
        else:
            self.graph.replay()

    def wait(self) -> None:
        if self.graph is not None:
            torch.cuda.synchronize()

    def rows(self, rows: list[int]) -> Array:
        return np.stack([plane[rows].cpu().numpy() for plane in self.result], axis=2)

    def close(self) -> None:
        self.start, self.result, self.graph = {}, [], None
        torch.cuda.empty_cache()
