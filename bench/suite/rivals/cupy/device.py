"""CuPy itself, which is imported only when it is used."""

import importlib
import math
from types import ModuleType
from typing import Any

BLOCK = (32, 8)

Array = Any  # NumPy's or CuPy's


def grid_for(width: int, height: int) -> tuple[int, int]:
    return math.ceil(width / BLOCK[0]), math.ceil(height / BLOCK[1])


class Device:
    def __init__(self) -> None:
        self.cp = importlib.import_module("cupy")
        self.cupyx = importlib.import_module("cupyx")
        self.wait = self.cp.cuda.Device().synchronize
        self.wait()

    def release_memory(self) -> None:
        self.cp.get_default_memory_pool().free_all_blocks()
        self.cp.get_default_pinned_memory_pool().free_all_blocks()

    def repeated(self, period: Array, shape: list[int], module: ModuleType) -> Array:
        """An array of NumPy's or CuPy's, as `period` is, filled with that over and over."""
        cells = module.empty(tuple(shape), period.dtype)
        words = cells.reshape(-1)
        for start in range(0, words.size, period.size):
            words[start : start + period.size] = period[: words.size - start]
        return cells
