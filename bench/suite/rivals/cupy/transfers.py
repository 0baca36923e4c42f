"""Uploads, downloads, and the copy within the device."""

import numpy as np

from suite.results import Row, WrongResultError
from suite.rivals.cupy.device import Array, Device
from suite.scales import TARGET_TRANSFER
from suite.timing import time_median

PERIOD = 1_000_003  # of random data, in words


def random_words(device: Device, count: int) -> Array:
    generator = np.random.default_rng(0)
    period = generator.integers(1 << 32, size=min(count, PERIOD), dtype=np.uint32)
    return device.repeated(period, [count], np)


def time_both_ways(device: Device, source: Array, destination: Array) -> tuple[float, float]:
    array = device.cp.empty(source.shape, source.dtype)
    destination.fill(0)
    array.set(source)
    array.get(out=destination)
    if not np.array_equal(source, destination):
        raise WrongResultError("the data changed on its way up and down")
    up = time_median(device.wait, lambda: array.set(source))
    return up, time_median(device.wait, lambda: array.get(out=destination))


def time_transfers(device: Device, size: int) -> tuple[Row, Row]:
    up: Row = {}
    down: Row = {}
    source = random_words(device, size // 4)
    up["cupy"], down["cupy"] = time_both_ways(device, source, np.empty_like(source))
    if size > TARGET_TRANSFER:
        return up, down

    pinned = [device.cupyx.empty_pinned(source.shape, source.dtype) for _ in range(2)]
    pinned[0][...] = source
    up["cupy_pinned"], down["cupy_pinned"] = time_both_ways(device, *pinned)

    def upload_new() -> None:
        device.cp.asarray(source)
        device.wait()  # or each call would take a new pinned staging block

    upload_new()
    up["cupy_asarray"] = time_median(device.wait, upload_new)
    return up, down


def copy_rate(device: Device, size: int) -> float:
    source = device.repeated(
        device.cp.asarray(random_words(device, PERIOD)), [size // 4], device.cp
    )
    destination = source.copy()
    return 2 * size / time_median(device.wait, lambda: device.cp.copyto(destination, source))
