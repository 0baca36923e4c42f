"""The same work in CuPy, checked and timed as the C half does it.

Device arrays are allocated beforehand for every contender, and all hold 32-bit words.
"""

import importlib.util
from collections.abc import Iterable

from suite.results import POISSON, Row
from suite.rivals.cupy import poisson, primitives, problems, transfers
from suite.rivals.cupy.device import Device
from suite.rivals.rival import Rival


class CupyRival(Rival):
    key, title = "cupy", "CuPy"

    def __init__(self) -> None:
        self.device = Device()

    @staticmethod
    def is_available(renderer: str) -> bool:
        return "NVIDIA" in renderer and importlib.util.find_spec("cupy") is not None

    def time_problem(self, name: str, parts: list[Row], *, is_job: bool) -> Row:
        if name == POISSON:
            return poisson.time_poisson(self.device, parts)
        return problems.time_problem(self.device, name, parts, is_job=is_job)

    def time_transfers(self, size: int) -> tuple[Row, Row]:
        return transfers.time_transfers(self.device, size)

    def time_copy(self, size: int) -> Row:
        return {"cupy_rate": transfers.copy_rate(self.device, size)}

    def time_primitives(self, side: int) -> Iterable[Row]:
        return primitives.time_primitives(self.device, side)

    def release_memory(self) -> None:
        self.device.release_memory()
