"""What the Python package adds: a kernel call beside a CuPy launch, and transfers beside bare C.

It needs the package installed, or its unpacked wheel on PYTHONPATH. It prints a Markdown table.
"""

import importlib
import importlib.util
import statistics
import time
from collections.abc import Callable, Iterator

import gpcogl
import numpy as np

from suite.report.markdown import table_line

Step = Callable[[], object]

SAMPLES = 9
CALLS_PER_BATCH = 200
SMALL = (16, 16)
SAXPY_GLSL = """#version 130
uniform sampler2DRect x, y;
uniform float gain;
out float result;
void main() { result = gain * texture(x, gl_FragCoord.xy).r + texture(y, gl_FragCoord.xy).r; }
"""
SAXPY_CUDA = """extern "C" __global__ void saxpy(float *out, float *x, float *y, float gain) {
    out[threadIdx.x] = gain * x[threadIdx.x] + y[threadIdx.x];
}"""


def check(actual: object, expected: object, what: str) -> None:
    if not np.array_equal(np.asarray(actual), np.asarray(expected)):
        raise SystemExit(f"wrong result: {what}")


def time_batch(step: Step, wait: Step, steps: int) -> tuple[float, float]:
    """Seconds per step: until the calls have returned, and until their work is done."""
    start = time.perf_counter()
    for _ in range(steps):
        step()
    returned = time.perf_counter()
    wait()
    return (returned - start) / steps, (time.perf_counter() - start) / steps


def time_calls(step: Step, wait: Step) -> list[float]:
    batches = [time_batch(step, wait, CALLS_PER_BATCH) for _ in range(SAMPLES)]
    return [statistics.median(seconds) for seconds in zip(*batches, strict=True)]


def call_rows(ctx: gpcogl.Context) -> Iterator[str]:
    host = np.random.default_rng(1).integers(0, 1000, (2, *SMALL)).astype(np.float32)
    expected = 2 * host[0] + host[1]

    kernel, out = ctx.compile(SAXPY_GLSL), ctx.zeros(SMALL)
    x, y = map(ctx.array, host)
    ours = time_calls(lambda: kernel(out, x=x, y=y, gain=2.0), ctx.finish)
    check(out, expected, "the kernel call")

    rival = [("no CuPy", "")] * len(ours)
    if importlib.util.find_spec("cupy"):
        cupy = importlib.import_module("cupy")
        launch, result = cupy.RawKernel(SAXPY_CUDA, "saxpy"), cupy.zeros(SMALL, np.float32)
        arguments, block = (result, *map(cupy.asarray, host), np.float32(2)), (expected.size,)
        theirs = time_calls(lambda: launch((1,), block, arguments), cupy.cuda.Device().synchronize)
        check(result.get(), expected, "the CuPy launch")
        rival = [
            (f"{other * 1e6:.2f} us, CuPy", f"{seconds / other:.2f}")
            for seconds, other in zip(ours, theirs, strict=True)
        ]
    for until, seconds, cells in zip(("it returns", "it has run"), ours, rival, strict=True):
        yield table_line(f"kernel call, until {until}", f"{seconds * 1e6:.2f} us", *cells)


def transfer_row(name: str, size: int, ours: Step, bare: Step, wait: Step) -> str:
    # The two take turns, so that they meet the same state of the machine.
    pairs = [[time_batch(step, wait, 1)[1] for step in (ours, bare)] for _ in range(SAMPLES)]
    python, c = map(statistics.median, zip(*pairs, strict=True))
    speeds = (f"{size / python / 1e9:.1f} GB/s", f"{size / c / 1e9:.1f} GB/s, bare C call")
    return table_line(f"{name}, {size >> 20} MiB", *speeds, f"{python / c:.2f}")


def transfer_rows(ctx: gpcogl.Context, side: int, is_pinned: bool) -> Iterator[str]:
    shape, memory = (side, side), "pinned" if is_pinned else "ordinary"
    source, ours, bare = (
        ctx.host_zeros(shape, np.uint32) if is_pinned else np.zeros(shape, np.uint32)
        for _ in range(3)
    )
    source[...] = np.arange(source.size, dtype=np.uint32).reshape(source.shape)
    array, bare_array = (ctx.zeros(source.shape, np.uint32) for _ in range(2))
    lib, context = gpcogl.lib, ctx.pointer
    c_source, c_bare = map(gpcogl.ffi.from_buffer, (source, bare))
    yield transfer_row(
        f"upload from {memory} memory",
        source.nbytes,
        lambda: array.put(source),
        lambda: lib.gpcogl_array_put(context, bare_array.id, c_source),
        ctx.finish,
    )
    yield transfer_row(
        f"download to {memory} memory",
        source.nbytes,
        lambda: array.get(ours),
        lambda: lib.gpcogl_array_get(context, c_bare, bare_array.id),
        ctx.finish,
    )
    check(ours, source, "the package's transfers")
    check(bare, source, "the bare transfers")


def main() -> None:
    device = gpcogl.devices()[0]
    with gpcogl.Context(device) as ctx:
        print(f"Python on {ctx.renderer}, medians of {SAMPLES}\n")
        print(
            table_line("what", "Python", "beside", "ratio of times"),
            table_line(*["---"] * 4),
            sep="\n",
        )
        print(*call_rows(ctx), sep="\n")
        for is_pinned in (False, True):
            print(*transfer_rows(ctx, 8192 if device.is_gpu else 4096, is_pinned), sep="\n")


if __name__ == "__main__":
    main()
