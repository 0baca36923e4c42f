"""What a run of the benchmark found, and the sizes that it uses."""

import json
import statistics
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30

# A case's name and size, each contender's seconds under its own key, and a few facts.
# A contender that failed, or is not installed, has no key.
Row = dict[str, Any]


@dataclass(frozen=True)
class Scale:
    """How much work suits a kind of device."""

    sides: tuple[int, ...]
    large_side: int  # the speed targets count kernels from this side up
    tuning_cap: float  # seconds, for a large side
    transfer_sizes: tuple[int, ...]
    poisson_sides: tuple[int, ...]
    primitive_sides: tuple[int, int]  # small and large
    frame_side: int
    run_side: int  # for the cost of tuning
    run_passes: tuple[int, ...]
    sampling_seconds: float  # for a section that starts a process for each sample
    timeout: float  # seconds, for one process


POISSON = "poisson"
TARGET_TRANSFER = 256 * MIB
TRANSFERS = (4 * KIB, 64 * KIB, MIB, 16 * MIB, TARGET_TRANSFER)
# Drivers can take many seconds to repack more three-component cells than this.
REPACKED_TRANSFERS = (64 * KIB, 16 * MIB, 64 * MIB)
GPU = Scale(
    sides=(64, 1000, 8190, 8192),
    large_side=8190,
    tuning_cap=4.0,
    transfer_sizes=(*TRANSFERS, GIB),
    poisson_sides=(1024, 8192),
    primitive_sides=(16, 8192),
    frame_side=2048,
    run_side=4096,
    run_passes=(200, 10000),
    sampling_seconds=18,
    timeout=40,
)
SOFTWARE = Scale(
    sides=(64, 1000, 2046, 2048),
    large_side=2046,
    tuning_cap=6.0,
    transfer_sizes=TRANSFERS,
    poisson_sides=(512,),
    primitive_sides=(16, 1024),
    frame_side=512,
    run_side=1024,
    run_passes=(20, 400),
    sampling_seconds=120,
    timeout=180,
)


@dataclass
class Results:
    renderer: str
    version: str
    tables: dict[str, list[Row]] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)

    @property
    def is_software(self) -> bool:
        return "llvmpipe" in self.renderer or "softpipe" in self.renderer

    @property
    def scale(self) -> Scale:
        return SOFTWARE if self.is_software else GPU

    def row(self, table: str, name: str, size: int) -> Row:
        """Finds a row, or adds it."""
        rows = self.tables.setdefault(table, [])
        for row in rows:
            if (row["name"], row["size"]) == (name, size):
                return row
        rows.append({"name": name, "size": size})
        return rows[-1]

    def merge(self, table: str, records: Iterable[Row]) -> None:
        for record in records:
            self.row(table, record["name"], record["size"]).update(record)

    def select(self, table: str, **wanted: object) -> list[Row]:
        rows = self.tables.get(table, [])
        return [row for row in rows if wanted.items() <= row.items()]

    def large_kernels(self, **wanted: object) -> list[Row]:
        rows = self.select("kernels", **wanted)
        return [row for row in rows if row["size"] >= self.scale.large_side]

    def copy_rate(self) -> float | None:
        """Bytes per second, read and written, in the device's fastest copy."""
        rates = [
            row[key]
            for row in self.select("copy")
            for key in ("gl_rate", "cupy_rate")
            if key in row
        ]
        return max(rates, default=None)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n")

    @classmethod
    def load(cls, path: Path) -> "Results":
        return cls(**json.loads(path.read_text()))


def ratio(row: Row, numerator: str, denominator: str) -> float | None:
    if numerator not in row or denominator not in row:
        return None
    return float(row[numerator] / row[denominator])


def speedup(row: Row, rival: str, ours: str = "gpcogl") -> float | None:
    """How many times as fast as `rival` gpcogl is."""
    return ratio(row, rival, ours)


def complete(values: Iterable[float | None]) -> list[float]:
    """All the values, or none if one is missing: a summary must not hide a failure."""
    listed = list(values)
    present = [value for value in listed if value is not None]
    return present if len(present) == len(listed) else []


def geometric_mean(values: Iterable[float | None]) -> float | None:
    present = complete(values)
    return statistics.geometric_mean(present) if present else None
