"""Each contender's way to run a workload. They import their libraries only when they are used."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from suite.jobs.whole_arrays import Array
from suite.rivals.cupy.device import BLOCK, Device, grid_for
from suite.workloads.catalogue import Workload


@dataclass(frozen=True)
class Prepared:
    run: Callable[[], object]  # queues all the steps, from the data
    wait: Callable[[], object]
    result: Callable[[], Array]  # in host memory


def from_python(workload: Workload, data: Array) -> Prepared:
    ctx = importlib.import_module("gpcogl").Context()
    kernel, cell = ctx.compile(workload.glsl), "unorm8" if workload.is_frame else None
    start = ctx.array(data, cell, volume=len(workload.sides) == 3)
    end, frame = ctx.zeros_like(start), np.empty_like(data)
    if not workload.is_local:
        start.set_filter("linear")

    def run() -> None:
        if workload.is_frame:
            start.put(data)
        for step in range(workload.steps):
            kernel(end, a=end if step else start)
        if workload.is_frame:
            end.get(frame)

    return Prepared(run, ctx.finish, lambda: frame if workload.is_frame else end.get())


def cuda_source(workload: Workload) -> str:
    cell = {"uint8": "unsigned char", "float32": "float", "float64": "double"}[workload.dtype]
    depth, height, width = (1, *workload.sides)[-3:]
    return f"""constexpr int W = {width}, H = {height}, D = {depth};
    __device__ int at(int x, int y, int z = 0) {{
        return (min(max(z, 0), D - 1) * H + min(max(y, 0), H - 1)) * W + min(max(x, 0), W - 1);
    }}
    extern "C" __global__ void step(const {cell} *__restrict__ a, {cell} *__restrict__ result) {{
        int x = blockIdx.x * {BLOCK[0]} + threadIdx.x, y = blockIdx.y * {BLOCK[1]} + threadIdx.y;
        int z = blockIdx.z;
        if (x >= W || y >= H) return;
        {workload.cuda}
    }}"""


def with_cupy(workload: Workload, data: Array) -> Prepared:
    device, (depth, height, width) = Device(), (1, *workload.sides)[-3:]
    kernel = device.cp.RawKernel(cuda_source(workload), "step")
    launch = partial(kernel, (*grid_for(width, height), depth), BLOCK)
    start, frame = device.cp.asarray(data), np.empty_like(data)
    spares = [device.cp.empty_like(start) for _ in range(2)]
    arrays = [start, *(spares[step % 2] for step in range(workload.steps))]

    def run() -> None:
        if workload.is_frame:
            start.set(data)
        for step in range(workload.steps):
            launch((arrays[step], arrays[step + 1]))
        if workload.is_frame:
            arrays[-1].get(out=frame)

    return Prepared(run, device.wait, lambda: frame if workload.is_frame else arrays[-1].get())


def with_jax(workload: Workload, data: Array) -> Prepared:
    runner = importlib.import_module("suite.jobs.runners.jax_loop")
    jax, step = runner.jax, partial(workload.formula, runner.Jax(runner.jnp))
    jax.config.update("jax_enable_x64", workload.dtype == "float64")
    loop = partial(jax.lax.fori_loop, 0, workload.steps, lambda _, a: step(a))
    steps = jax.jit(partial(loop, unroll=runner.UNROLLED_STEPS) if workload.steps > 1 else step)
    start = jax.device_put(data)
    ends: list[Array] = [None]

    def run() -> None:
        ends[0] = np.asarray(steps(data)) if workload.is_frame else steps(start)

    return Prepared(run, partial(jax.block_until_ready, ends), lambda: np.asarray(ends[0]))


def with_torch(workload: Workload, data: Array) -> Prepared:
    runner = importlib.import_module("suite.jobs.runners.torch_graph")
    torch, frame = runner.torch, np.empty_like(data)
    start, library = torch.from_numpy(data).cuda(), runner.Torch("cuda")
    traced = runner.make_fx(lambda a: workload.formula(library, a), tracing_mode="fake")(start)
    step = torch.compile(traced, dynamic=False)

    def all_steps() -> Array:
        array = start
        for _ in range(workload.steps):
            array = step(array)
        return array

    all_steps()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        end = all_steps()

    def run() -> None:
        if workload.is_frame:
            start.copy_(torch.from_numpy(data))
        graph.replay()
        if workload.is_frame:
            torch.from_numpy(frame).copy_(end)

    return Prepared(
        run, torch.cuda.synchronize, lambda: frame if workload.is_frame else end.cpu().numpy()
    )


# By their keys among the jobs' contenders.
WAYS: dict[str, Callable[[Workload, Array], Prepared]] = {
    "python": from_python,
    "cupy": with_cupy,
    "jax_index": with_jax,
    "torch_index": with_torch,
}
