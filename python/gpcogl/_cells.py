"""Between NumPy's dtypes and shapes and the library's cell types."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import ArgumentError, check
from ._library import ffi, from_c, lib, to_c_int

Shape: TypeAlias = tuple[int, ...]
DType: TypeAlias = np.dtype[Any]
HostArray: TypeAlias = NDArray[Any]


class Format(NamedTuple):
    """How an array keeps its components: a name such as "unorm8", and their dtype on the host."""

    name: str
    dtype: DType

    @property
    def is_unorm(self) -> bool:
        """Whether the host's integers stand for fractions."""
        return self.name != self.dtype.name

    @property
    def is_integer(self) -> bool:
        """To a shader."""
        return self.dtype.kind != "f" and not self.is_unorm

    def packed(self, data: ArrayLike) -> HostArray:
        """As `packed` below, but a unorm takes no other dtype: a cast would change a picture's brightness."""
        if self.is_unorm:
            given = np.asarray(data).dtype
            if given.kind == "f":
                raise TypeError(
                    f"{self.name} takes {self.dtype} data, not floats. "
                    f'For values from 0 to 1, write ctx.array(x).astype("{self.name}")'
                )
            if given.type is not self.dtype.type and not _is_plain(data):
                raise TypeError(
                    f"{self.name} takes {self.dtype} data, not {given}. "
                    f"Scale it so that {np.iinfo(self.dtype).max} stands for 1, and then cast it"
                )
        return packed(data, self.dtype)


def _cell_of(code: int) -> tuple[Format, int]:
    info = ffi.new("gpcogl_cell_info_t *")
    check(lib.gpcogl_cell_info(code, info))
    return Format(from_c(info.name), np.dtype(from_c(info.host_type))), info.components


# The format and the components of each cell type.
_CELLS: dict[int, tuple[Format, int]] = {
    code: _cell_of(code)
    for name, code in ffi.typeof("gpcogl_cell_type_t").relements.items()
    if name != "GPCOGL_CT_max"
}
_CELL_TYPES = {cell: code for code, cell in sorted(_CELLS.items())}
_UNORMS = {format.name: format for format, _ in _CELL_TYPES if format.is_unorm}
_FORMATS = {format.dtype: format for format, _ in _CELL_TYPES if not format.is_unorm}
_DTYPE_OF_KIND = {"f": "float32", "i": "int32", "u": "uint32", "b": "uint32"}


def sizes_of(shape: Sequence[int], c_type: str = "GLsizei") -> Shape:
    if not np.iterable(shape):
        raise TypeError(f"a shape is a tuple, such as (h, w), not {shape!r}")
    return tuple(to_c_int(size, "a size", c_type) for size in shape)


def checked_shape(shape: Sequence[int], volume: bool) -> Shape:
    sizes, axes = sizes_of(shape), "d, h, w" if volume else "h, w"
    if len(sizes) < 2 + volume or sizes[2 + volume :] not in ((), (1,), (2,), (3,), (4,)):
        advice = ". For a volume, pass volume=True" if len(sizes) in (3, 4) and not volume else ""
        raise ArgumentError(
            f"a shape is ({axes}), or ({axes}, n) with n from 1 to 4, not {sizes}{advice}"
        )
    return sizes


def _unorm(dtype: DTypeLike) -> Format | None:
    return _UNORMS.get(dtype) if isinstance(dtype, str) else None


def host_dtype(dtype: DTypeLike) -> DType:
    unorm = _unorm(dtype)
    return unorm.dtype if unorm else np.dtype(dtype)


def format_of(dtype: DTypeLike) -> Format:
    """The one that a dtype argument names."""
    if format := _unorm(dtype) or _FORMATS.get(np.dtype(dtype)):
        return format
    *others, last = [f"np.{known}" for known in _FORMATS] + [f'"{name}"' for name in _UNORMS]
    raise TypeError(f"cells hold {', '.join(others)} or {last}, not {np.dtype(dtype)}")


def default_format(data: ArrayLike, source: HostArray) -> Format:
    """For host data that is given with no dtype. `source` is NumPy's array of it."""
    is_double = source.dtype.type is np.float64 and not _is_plain(data)
    return _FORMATS[np.dtype(np.float64) if is_double else nearest_dtype(source.dtype)]


def cell_type(format: Format, cell: Shape) -> int:
    code = _CELL_TYPES.get((format, math.prod(cell)))
    if code is None:
        raise TypeError(
            f"a cell holds 1 or 2 of {format.name}, not {math.prod(cell)}. "
            "If floats will do, write x.astype(np.float32)"
        )
    return code


def describe_cell(code: int) -> tuple[Format, Shape]:
    """The format of a cell type, and the shape of one cell."""
    format, components = _CELLS[code]
    return format, (components,) if components > 1 else ()


def as_pairs(data: ArrayLike) -> ArrayLike:
    """NumPy's complex numbers get a last axis of their two parts. Other data stays as it is."""
    if isinstance(data, np.ndarray) and data.dtype.kind == "c":
        return np.ascontiguousarray(data).view(data.real.dtype).reshape(*data.shape, 2)
    return data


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


def _is_plain(value: object) -> bool:
    """Whether it is only Python's own numbers."""
    if isinstance(value, (list, tuple)):
        return all(map(_is_plain, value))
    return type(value) in (bool, int, float)


def _are_plain_numbers_of(data: ArrayLike, source: HostArray, dtype: DType) -> bool:
    if source.dtype.kind not in "iuf" or not _is_plain(data):
        return False
    if source.dtype.kind == "f":
        return dtype.kind == "f"
    return bool(np.array_equal(source.astype(dtype), source))
