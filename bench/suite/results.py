"""What a run of the benchmark found."""

import json
import statistics
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from suite.scales import GPU, SOFTWARE, Scale

POISSON, MATMUL = "poisson", "matmul"

# A case's name and size, each contender's seconds under its own key, and a few facts.
# A contender that failed, or is not installed, has no key.
Row = dict[str, Any]


class WrongResultError(Exception):
    """A contender's result is wrong, so its time does not count."""


@dataclass
class Results:
    renderer: str
    version: str
    sections: list[str] = field(default_factory=list)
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
        rates = [row[key] for row in self.select("copy") for key in row if key.endswith("_rate")]
        return max(rates, default=None)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n")

    @classmethod
    def load(cls, *paths: Path) -> "Results":
        """Merges runs on one kind of device. Where two have the same figure, the later counts."""
        merged, *others = (cls(**json.loads(path.read_text())) for path in paths)
        for other in others:
            if other.renderer != merged.renderer:
                raise SystemExit(f"{other.renderer} cannot be merged with {merged.renderer}")
            merged.sections += other.sections
            merged.failures += other.failures
            for table, rows in other.tables.items():
                merged.merge(table, rows)
        return merged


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
