"""A constant's GLSL type, and how a Python value becomes its words."""

import math
import re
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._bindings import Buffer
from ._library import CData, lib

_GLSL_TYPE = re.compile(r"([a-z]+(?:([2-4])(?:x([2-4]))?)?)(?:\[(\d+)\])?")
_TAG_LETTERS = {"f": "F", "v": "F", "m": "F", "i": "I", "u": "U", "b": "U", "d": "D"}
_STRUCT_CODES = {"F": "f", "I": "i", "U": "I", "D": "d"}
_FLOATS = ("a number that fits a float32", "numbers that fit a float32")
_KINDS = {
    **dict.fromkeys("fvm", _FLOATS),
    "d": ("a number", "numbers"),
    "i": ("an integer that fits an int32", "integers that fit an int32"),
    "u": ("an integer that fits a uint32", "integers that fit a uint32"),
    "b": ("True or False", "truth values"),
}


@dataclass(frozen=True)
class ConstantType:
    """The C API sets one scalar, vector or column at a time. Here that is called a piece."""

    glsl: str
    rows: int
    columns: int | None  # of a matrix
    length: int | None  # of an array

    @classmethod
    def parse(cls, text: str) -> "ConstantType":
        """Takes the library's name for it, such as "mat2x3[4]"."""
        ((glsl, first, second, length),) = _GLSL_TYPE.findall(text)
        columns = int(first) if "mat" in glsl else None
        return cls(glsl, int(second or first or 1), columns, int(length) if length else None)

    def __str__(self) -> str:
        return self.glsl + (f"[{self.length}]" if self.length else "")

    @property
    def wanted(self) -> str:
        """What it takes, in words."""
        one, many = _KINDS[self.glsl[0]]
        if len(self.shape) > 1:
            return f"{many} in the shape {self.shape}"
        return f"a sequence of {self.shape[0]} {many}" if self.shape else one

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of its value. A matrix is (rows, columns), so GLSL's m * v is NumPy's m @ v."""
        sizes = (self.length, self.rows if self.rows > 1 else None, self.columns)
        return tuple(size for size in sizes if size)

    @property
    def tag(self) -> CData:
        return getattr(lib, f"GPCOGL_C_{self.rows}{_TAG_LETTERS[self.glsl[0]]}")

    def piece_names(self, name: str) -> list[str]:
        names = [name]
        for size in filter(None, (self.length, self.columns)):
            names = [f"{whole}[{index}]" for whole in names for index in range(size)]
        return names

    @property
    def layout(self) -> str:
        """Its words, for `struct`. That refuses a fraction for an integer, and a number out of range."""
        return f"{math.prod(self.shape)}{_STRUCT_CODES[_TAG_LETTERS[self.glsl[0]]]}"

    @property
    def piece_bytes(self) -> int:
        return self.rows * struct.calcsize(self.layout[-1])

    @property
    def is_scalar(self) -> bool:
        """Whether `struct` takes its value as it is."""
        return not self.shape and self.glsl != "bool"

    def spreader(self) -> Callable[[Any], Sequence[Any]]:
        """For any other, a function that checks a value's shape and gives its numbers, piece by piece."""
        shape, is_bool = self.shape, self.glsl[0] == "b"
        shapes = (shape, shape[1:]) if self.length == 1 else (shape,)

        def spread_by_numpy(value: Any) -> Sequence[Any]:
            numbers = np.asarray(value)
            if numbers.shape not in shapes or numbers.dtype.kind not in "biuf":
                raise TypeError
            numbers = numbers.swapaxes(-1, -2) if self.columns else numbers
            return (numbers != 0 if is_bool else numbers).ravel().tolist()  # type: ignore[no-any-return]

        def spread_sequence(value: Any) -> Sequence[Any]:
            numbers = tuple(value)
            if len(numbers) != shape[0]:
                raise TypeError
            return numbers

        is_plain = len(shape) == 1 and not is_bool and self.length != 1
        return spread_sequence if is_plain else spread_by_numpy


class BufferType(ConstantType):
    """A buffer is passed as a constant is: its id, with a tag of its own."""

    wanted = "a gpcogl.Buffer"
    tag = lib.GPCOGL_C_BUFFER
    layout = "I"
    is_scalar = False

    def spreader(self) -> Callable[[Any], Sequence[Any]]:
        def spread(value: Any) -> Sequence[Any]:
            if not isinstance(value, Buffer):
                raise TypeError
            return (value.id,)

        return spread
