"""Turns a NumPy index into a box."""

import operator
from types import EllipsisType
from typing import NamedTuple, SupportsIndex, TypeAlias

Index: TypeAlias = SupportsIndex | slice | EllipsisType
Key: TypeAlias = Index | tuple[Index, ...]


class Span(NamedTuple):
    """Rows or columns of an array. An integer index leaves one, and drops the axis."""

    start: int
    length: int
    is_axis: bool = True

    def __str__(self) -> str:
        return f"{self.start}:{self.start + self.length}" if self.is_axis else str(self.start)

    def select(self, index: SupportsIndex | slice) -> "Span":
        if isinstance(index, slice):
            chosen = range(self.length)[index]
            if chosen.step != 1:
                raise IndexError(f"a box has no step: slice np.asarray(...) by {chosen.step}")
            return Span(self.start + chosen.start, len(chosen))
        if isinstance(index, bool) or not hasattr(index, "__index__"):
            raise IndexError(f"a box is chosen by integers and slices, not by {index!r}")
        position = operator.index(index)
        if not -self.length <= position < self.length:
            raise IndexError(f"index {position} is outside an axis of length {self.length}")
        return Span(self.start + position % self.length, 1, is_axis=False)


# Rows, columns, and the shape of one cell.
Layout: TypeAlias = tuple[Span, Span, tuple[int, ...]]


def layout_of(shape: tuple[int, ...]) -> Layout:
    return Span(0, shape[0]), Span(0, shape[1]), shape[2:]


def select(rows: Span, columns: Span, cell: tuple[int, ...], key: Key) -> tuple[Span, Span]:
    axes = [span for span in (rows, columns) if span.is_axis] + [Span(0, size) for size in cell]
    indices = _one_per_axis(key, len(axes))
    chosen = [axis.select(index) for axis, index in zip(axes, indices, strict=True)]
    if cell and chosen[-1] != axes[-1]:
        raise IndexError("a box holds whole cells: take components from np.asarray(...)")
    return chosen.pop(0) if rows.is_axis else rows, chosen.pop(0) if columns.is_axis else columns


def _one_per_axis(key: Key, axes: int) -> list[SupportsIndex | slice]:
    given = key if isinstance(key, tuple) else (key,)
    indices = [index for index in given if not isinstance(index, EllipsisType)]
    if len(indices) > axes or len(given) > len(indices) + 1:
        raise IndexError(f"too many indices for {axes} axes")
    gap = next((place for place, index in enumerate(given) if index is ...), len(given))
    return indices[:gap] + [slice(None)] * (axes - len(indices)) + indices[gap:]
