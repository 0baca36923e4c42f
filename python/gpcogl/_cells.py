"""Between NumPy's dtypes and shapes and the library's cell types."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import ArgumentError, check
from ._library import ffi, from_c, lib, to_c_int

Shape: TypeAlias = tuple[int, ...]
DType: TypeAlias = np.dtype[Any]
HostArray: TypeAlias = NDArray[Any]


class Shaped:
    """What NumPy derives from a shape and a dtype."""

    shape: Shape
    dtype: DType

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        """Its bytes on the host."""
        return self.size * self.dtype.itemsize

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("one number has no len()")
        return self.shape[0]

    def __bool__(self) -> bool:
        """True at any length, as an object is."""
        return True


def _host_cell(code: int) -> tuple[DType, int]:
    info = ffi.new("gpcogl_cell_info_t *")
    check(lib.gpcogl_cell_info(code, info))
    return np.dtype(from_c(info.host_type)), info.components


# The dtype and the components of each cell type.
_HOST_CELLS: dict[int, tuple[DType, int]] = {
    code: _host_cell(code)
    for name, code in ffi.typeof("gpcogl_cell_type_t").relements.items()
    if name != "GPCOGL_CT_max"
}
_CELL_TYPES = {cell: code for code, cell in sorted(_HOST_CELLS.items())}
_DTYPE_OF_KIND = {"f": "float32", "i": "int32", "u": "uint32", "b": "uint32"}


def sizes_of(shape: Sequence[int], c_type: str = "GLsizei") -> Shape:
    if not np.iterable(shape):
        raise TypeError(f"a shape is a tuple, such as (h, w), not {shape!r}")
    return tuple(to_c_int(size, "a size", c_type) for size in shape)


def checked_shape(shape: Sequence[int]) -> Shape:
    sizes = sizes_of(shape)
    if len(sizes) < 2 or sizes[2:] not in ((), (1,), (2,), (3,), (4,)):
        raise ArgumentError(f"a shape is (h, w), or (h, w, n) with n from 1 to 4, not {sizes}")
    return sizes


def cell_type(dtype: DTypeLike, cell: Shape) -> int:
    key = (np.dtype(dtype), math.prod(cell))
    if key not in _CELL_TYPES:
        *others, last = (f"np.{known}" for known, components in _CELL_TYPES if components == 1)
        raise TypeError(f"cells hold {', '.join(others)} or {last}, not {key[0]}")
    return _CELL_TYPES[key]


def describe_cell(code: int) -> tuple[DType, Shape]:
    """The dtype of a cell type, and the shape of one cell."""
    dtype, components = _HOST_CELLS[code]
    return dtype, (components,) if components > 1 else ()


def nearest_dtype(dtype: DType) -> DType:
    return np.dtype(_DTYPE_OF_KIND.get(dtype.kind, "float32"))


def packed(data: ArrayLike, dtype: DType) -> HostArray:
    """`data` as packed rows of `dtype`, copied only if need be. A cast that loses data is refused.

    Python's own numbers have no dtype. They take this one, if they are of its kind and in range.
    """
    source = np.asarray(data)
    if not np.can_cast(source.dtype, dtype) and not _are_plain_numbers_of(data, source, dtype):
        raise TypeError(
            f"{source.dtype} to {dtype} could lose data. If that is meant, write "
            + (f"x.astype(np.{dtype})" if hasattr(data, "astype") else f"np.array(x, np.{dtype})")
        )
    return np.require(source, dtype, ("C", "A"))


def _are_plain_numbers_of(data: ArrayLike, source: HostArray, dtype: DType) -> bool:
    def is_plain(value: object) -> bool:
        if isinstance(value, (list, tuple)):
            return all(map(is_plain, value))
        return type(value) in (bool, int, float)

    if source.dtype.kind not in "iuf" or not is_plain(data):
        return False
    if source.dtype.kind == "f":
        return dtype.kind == "f"
    return bool(np.array_equal(source.astype(dtype), source))
