"""A constant's GLSL type, and how a Python value becomes its words."""

import re
import struct
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ._library import CData, ffi, lib

Setter = Callable[[Any], object]

_GLSL_TYPE = re.compile(r"float|int|uint|bool|[iub]?vec([2-4])|mat([2-4])(?:x([2-4]))?")
_TAG_LETTERS = {"f": "F", "v": "F", "m": "F", "i": "I", "u": "U", "b": "U"}
_STRUCT_CODES = {"F": "f", "I": "i", "U": "I"}


@dataclass(frozen=True)
class ConstantType:
    """The C API sets one scalar, vector or column at a time. Here that is called a piece."""

    glsl: str
    rows: int
    columns: int | None  # of a matrix
    length: int | None  # of an array

    @staticmethod
    def parse(glsl: str, length: int | None) -> "ConstantType | None":
        """None for a type that is no scalar, vector or matrix."""
        match = _GLSL_TYPE.fullmatch(glsl)
        if match is None:
            return None
        components, columns, rows = (int(group) if group else None for group in match.groups())
        return ConstantType(glsl, components or rows or columns or 1, columns, length)

    def __str__(self) -> str:
        return self.glsl + (f"[{self.length}]" if self.length else "")

    def subscripted(self) -> "ConstantType":
        """An array's element, or a matrix's column."""
        if self.length:
            return replace(self, length=None)
        return replace(self, glsl=f"vec{self.rows}", columns=None)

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

    def setter(self, words: CData) -> Setter:
        """A function that checks a value and writes its pieces, one after another, to `words`."""
        code = _STRUCT_CODES[_TAG_LETTERS[self.glsl[0]]]
        # struct refuses a wrong count, a fraction for an integer, and a number out of range.
        pack = partial(struct.Struct(f"={len(words)}{code}").pack_into, ffi.buffer(words), 0)
        shape, is_bool = self.shape, self.glsl[0] == "b"

        def set_from_numpy(value: Any) -> None:
            numbers = np.asarray(value)
            if numbers.shape != shape or numbers.dtype.kind not in "biuf":
                raise TypeError(f"it takes numbers of shape {shape}")
            numbers = numbers.swapaxes(-1, -2) if self.columns else numbers
            pack(*(numbers != 0 if is_bool else numbers).ravel().tolist())

        if is_bool or len(shape) > 1:
            return set_from_numpy
        return (lambda value: pack(*value)) if shape else pack
