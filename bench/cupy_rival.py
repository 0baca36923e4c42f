"""The same work in CuPy, checked and timed as the C half does it.

Device arrays are allocated beforehand for every contender, and all hold 32-bit words.
"""

import importlib
import importlib.util
import math
import time
from collections.abc import Callable
from statistics import median_low
from types import ModuleType
from typing import Any

from results import TARGET_TRANSFER, Row

SAMPLES = 5
BATCH_SECONDS, ENOUGH_SECONDS = 0.01, 0.15
BLOCK_WIDTH, BLOCK_HEIGHT = 32, 8
PERIOD = 1_000_003  # of random data, in words

Array = Any  # NumPy's or CuPy's, neither of which need be installed
Launch = tuple[Any, tuple[int, int], tuple[Any, ...]]  # kernel, grid, arguments


class WrongResultError(Exception):
    pass


def is_installed() -> bool:
    return importlib.util.find_spec("cupy") is not None


class CupyRival:
    def __init__(self) -> None:
        self.np = importlib.import_module("numpy")
        self.cp = importlib.import_module("cupy")
        self.cupyx = importlib.import_module("cupyx")
        self.wait = self.cp.cuda.Device().synchronize
        self.wait()

    def release_memory(self) -> None:
        self.cp.get_default_memory_pool().free_all_blocks()
        self.cp.get_default_pinned_memory_pool().free_all_blocks()

    def time_median(self, step: Callable[[], object]) -> float:
        def batch(steps: int) -> float:
            start = time.perf_counter()
            for _ in range(steps):
                step()
            self.wait()
            return (time.perf_counter() - start) / steps

        steps = 1
        samples: list[float] = []
        while len(samples) < SAMPLES:
            samples.append(batch(steps))
            if steps * samples[-1] < BATCH_SECONDS / 2:
                steps, samples = math.ceil(BATCH_SECONDS / samples[-1]), []
            elif len(samples) >= 2 and len(samples) * median_low(samples) >= ENOUGH_SECONDS:
                break
        return median_low(samples)

    def repeated(self, period: Array, shape: list[int], module: ModuleType) -> Array:
        """An array of NumPy's or CuPy's, as `period` is, filled with that over and over."""
        cells = module.empty(tuple(shape), period.dtype)
        words = cells.reshape(-1)
        for start in range(0, words.size, period.size):
            words[start : start + period.size] = period[: words.size - start]
        return cells

    def random_words(self, count: int) -> Array:
        generator = self.np.random.default_rng(0)
        period = generator.integers(1 << 32, size=min(count, PERIOD), dtype=self.np.uint32)
        return self.repeated(period, [count], self.np)

    def chain(self, stages: list[Row], inputs: list[Array]) -> tuple[list[Launch], Array]:
        """A launch for each pass, and the array that the last one writes."""
        np, launches = self.np, []
        for stage in stages:
            kernel = self.cp.RawKernel(stage["source"], "twin")
            height, width, _ = stage["shape"]
            grid = (math.ceil(width / BLOCK_WIDTH), math.ceil(height / BLOCK_HEIGHT))
            # A constant of any type travels as its 32 bits.
            scalars = [np.int32(width), np.int32(height), *map(np.uint32, stage["constants"])]
            outputs = [
                self.cp.zeros(tuple(stage["shape"]), np.uint32)
                for _ in range(min(stage["passes"], 2))
            ]
            for turn in range(stage["passes"]):
                launches.append((kernel, grid, (*inputs, outputs[turn % 2], *scalars)))
                inputs = [outputs[turn % 2], *inputs[1:]]
            inputs = inputs[:1]
        return launches, inputs[0]

    def check(self, output: Array, answer: Row) -> None:
        np = self.np
        bands = [output[top : top + answer["band_height"]].get() for top in answer["band_tops"]]
        got = np.concatenate(bands).reshape(-1)
        wanted = np.fromfile(answer["file"], np.uint32)
        if answer["is_float"]:
            got, wanted = got.view(np.float32), wanted.view(np.float32)
            right = abs(got - wanted) <= answer["tolerance"] * (1 + abs(wanted))
        else:
            right = got == wanted
        wrong = right.size - np.count_nonzero(right)
        if wrong > answer["outliers"] * right.size:
            raise WrongResultError(f"{wrong} of {right.size} values differ from the C loop")

    def time_problem(self, parts: list[Row], *, is_job: bool) -> Row:
        """Times a problem, given the records in which export_for_cuda.c describes it."""
        np, cp = self.np, self.cp
        inputs, stages, (answer,) = (
            [part for part in parts if part["part"] == kind]
            for kind in ("input", "stage", "answer")
        )
        periods = [(np.fromfile(i["file"], np.uint32), i["shape"]) for i in inputs]
        on_device = [self.repeated(cp.asarray(period), shape, cp) for period, shape in periods]
        on_host = [array.get() for array in on_device] if is_job else []
        launches, output = self.chain(stages, on_device)
        result = np.empty(output.shape, np.uint32)

        def compute() -> None:
            for kernel, grid, arguments in launches:
                kernel(grid, (BLOCK_WIDTH, BLOCK_HEIGHT), arguments)

        def job() -> None:
            for array, cells in zip(on_device, on_host, strict=True):
                array.set(cells)
            compute()
            output.get(out=result)

        step = job if is_job else compute
        step()
        self.check(output, answer)
        return {"cupy": self.time_median(step)}

    def time_both_ways(self, source: Array, destination: Array) -> tuple[float, float]:
        array = self.cp.empty(source.shape, source.dtype)
        destination.fill(0)
        array.set(source)
        array.get(out=destination)
        if not self.np.array_equal(source, destination):
            raise WrongResultError("the data changed on its way up and down")
        up = self.time_median(lambda: array.set(source))
        return up, self.time_median(lambda: array.get(out=destination))

    def time_transfers(self, size: int) -> tuple[Row, Row]:
        """The rows for `size` bytes up and for `size` bytes down."""
        up: Row = {}
        down: Row = {}
        source = self.random_words(size // 4)
        up["cupy"], down["cupy"] = self.time_both_ways(source, self.np.empty_like(source))
        if size > TARGET_TRANSFER:
            return up, down

        pinned = [self.cupyx.empty_pinned(source.shape, source.dtype) for _ in range(2)]
        pinned[0][...] = source
        up["cupy_pinned"], down["cupy_pinned"] = self.time_both_ways(*pinned)

        def upload_new() -> None:
            self.cp.asarray(source)
            self.wait()  # or each call would take a new pinned staging block

        upload_new()
        up["cupy_asarray"] = self.time_median(upload_new)
        return up, down

    def copy_rate(self, size: int) -> float:
        source = self.repeated(self.cp.asarray(self.random_words(PERIOD)), [size // 4], self.cp)
        destination = source.copy()
        return 2 * size / self.time_median(lambda: self.cp.copyto(destination, source))
