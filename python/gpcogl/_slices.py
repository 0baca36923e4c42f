"""Turns a NumPy index into a box, and its axes into the library's."""

import operator
from collections.abc import Iterable
from types import EllipsisType
from typing import NamedTuple, SupportsIndex, TypeAlias

from ._errors import ArgumentError
from ._library import to_c_int

Index: TypeAlias = SupportsIndex | slice | EllipsisType
Key: TypeAlias = Index | tuple[Index, ...]


class Span(NamedTuple):
    """Slices, rows or columns of an array. An integer index leaves one, and drops the axis."""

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


class Layout(NamedTuple):
    """A box's slices if it is of a volume, its rows and its columns, and the shape of one cell."""

    spans: tuple[Span, ...]
    cell: tuple[int, ...]

    @classmethod
    def of(cls, shape: tuple[int, ...], volume: bool) -> "Layout":
        axes = 3 if volume else 2
        return cls(tuple(Span(0, length) for length in shape[:axes]), shape[axes:])

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(span.length for span in self.spans if span.is_axis) + self.cell

    @property
    def sizes(self) -> tuple[int, ...]:
        """As the library takes them, columns first."""
        return tuple(span.length for span in reversed(self.spans))

    @property
    def has_slices(self) -> bool:
        """One slice that an integer chose is a 2D box."""
        return len(self.spans) == 3 and self.spans[0].is_axis

    @property
    def has_grid(self) -> bool:
        """Whether its rows and its columns are both axes."""
        return all(span.is_axis for span in self.spans[-2:])

    @property
    def box(self) -> tuple[int, ...]:
        """As the library takes it: x0, y0, z0, w, h, d. A 2D array is one slice."""
        slices, rows, columns = (Span(0, 1), *self.spans)[-3:]
        return columns.start, rows.start, slices.start, columns.length, rows.length, slices.length

    def alone(self) -> "Layout":
        """That of a whole array of the same shape. That may lack an axis, as a row does."""
        spans = self.spans if self.has_slices else self.spans[-2:]
        return self._replace(spans=tuple(span._replace(start=0) for span in spans))

    def _place_of(self, axis: int) -> int:
        """Among the spans, of an axis of the shape."""
        places = [place for place, span in enumerate(self.spans) if span.is_axis]
        axis, count = to_c_int(axis, "an axis", "int"), len(self.shape)
        if not -count <= axis < count:
            raise ArgumentError(f"the shape {self.shape} has no axis {axis}")
        if axis % count == len(places):
            raise ArgumentError(
                f"axis {axis} of the shape {self.shape} is that of a cell's components"
            )
        return places[axis % count]

    def bit_of(self, axis: int) -> int:
        """The library's name for an axis of the shape."""
        return 1 << (len(self.spans) - 1 - self._place_of(axis))

    def bits_of(self, axes: int | Iterable[int]) -> int:
        """The same for one axis or several."""
        bits = [self.bit_of(axis) for axis in (axes if isinstance(axes, Iterable) else [axes])]
        if not bits or len(set(bits)) < len(bits):
            raise ArgumentError(f"give one or more different axes, not {axes}")
        return sum(bits)

    def without(self, axis: int) -> "Layout":
        place = self._place_of(axis)
        return self._replace(spans=self.spans[:place] + self.spans[place + 1 :])

    def index_of(self, x: int, y: int, z: int) -> tuple[int, ...]:
        """In this box, of a cell of its array."""
        places = zip(self.spans, (z, y, x)[-len(self.spans) :], strict=True)
        index = tuple(place - span.start for span, place in places if span.is_axis)
        return index + (0,) * len(self.cell)

    def select(self, key: Key) -> "Layout":
        axes = [span for span in self.spans if span.is_axis] + [Span(0, n) for n in self.cell]
        indices = _one_per_axis(key, len(axes))
        chosen = [axis.select(index) for axis, index in zip(axes, indices, strict=True)]
        if self.cell and chosen[-1] != axes[-1]:
            raise IndexError("a box holds whole cells: take components from np.asarray(...)")
        return self._replace(spans=tuple(chosen.pop(0) if s.is_axis else s for s in self.spans))


def _one_per_axis(key: Key, axes: int) -> list[SupportsIndex | slice]:
    given = key if isinstance(key, tuple) else (key,)
    indices = [index for index in given if not isinstance(index, EllipsisType)]
    if len(indices) > axes or len(given) > len(indices) + 1:
        raise IndexError(f"too many indices for {axes} axes")
    gap = next((place for place, index in enumerate(given) if index is ...), len(given))
    return indices[:gap] + [slice(None)] * (axes - len(indices)) + indices[gap:]
