"""The CUDA twins of the kernels and the jobs."""

from typing import Any

import numpy as np

from suite.results import MATMUL, Row, WrongResultError
from suite.rivals.cupy.device import BLOCK, Array, Device, grid_for
from suite.timing import time_median

Launch = tuple[Any, tuple[int, int], tuple[Any, ...]]  # kernel, grid, arguments


def chain(device: Device, stages: list[Row], inputs: list[Array]) -> tuple[list[Launch], Array]:
    """A launch for each pass, and the array that the last one writes."""
    launches = []
    for stage in stages:
        kernel = device.cp.RawKernel(stage["source"], "twin")
        height, width, _ = stage["shape"]
        grid = grid_for(width, height)
        # A constant of any type travels as its 32 bits.
        scalars = [np.int32(width), np.int32(height), *map(np.uint32, stage["constants"])]
        outputs = [
            device.cp.zeros(tuple(stage["shape"]), np.uint32)
            for _ in range(min(stage["passes"], 2))
        ]
        for turn in range(stage["passes"]):
            launches.append((kernel, grid, (*inputs, outputs[turn % 2], *scalars)))
            inputs = [outputs[turn % 2], *inputs[1:]]
        inputs = inputs[:1]
    return launches, inputs[0]


def check(output: Array, answer: Row) -> None:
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


def time_cublas(device: Device, inputs: list[Array], answer: Row) -> Row:
    a, b = (array.view(np.float32)[..., 0] for array in inputs)
    product = a @ b
    check(product.view(np.uint32), answer)
    return {"cublas": time_median(device.wait, lambda: device.cp.matmul(a, b, out=product))}


def time_problem(device: Device, name: str, parts: list[Row], *, is_job: bool) -> Row:
    """Times a problem, given the records in which export_for_cuda.c describes it."""
    cp = device.cp
    inputs, stages, (answer,) = (
        [part for part in parts if part["part"] == kind] for kind in ("input", "stage", "answer")
    )
    periods = [(np.fromfile(i["file"], np.uint32), i["shape"]) for i in inputs]
    on_device = [device.repeated(cp.asarray(period), shape, cp) for period, shape in periods]
    on_host = [array.get() for array in on_device] if is_job else []
    launches, output = chain(device, stages, on_device)
    result = np.empty(output.shape, np.uint32)

    def compute() -> None:
        for kernel, grid, arguments in launches:
            kernel(grid, BLOCK, arguments)

    def job() -> None:
        for array, cells in zip(on_device, on_host, strict=True):
            array.set(cells)
        compute()
        output.get(out=result)

    step = job if is_job else compute
    step()
    check(output, answer)
    row = {"cupy": time_median(device.wait, step)}
    return row | (time_cublas(device, on_device, answer) if name == MATMUL else {})
