"""Arrays on the device, and boxes of them."""

import struct
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._bindings import Buffer
from ._cells import Format, HostArray, Shape, as_pairs, cell_type, describe_cell, format_of
from ._device_data import DeviceData
from ._errors import ArgumentError, Error, check, last_error, made
from ._library import CData, enum_value, ffi, lib
from ._lifetime import Owned, Session
from ._slices import Key, Layout
from ._tickets import Start, Ticket

Op: TypeAlias = Literal["sum", "min", "max"]
Edge: TypeAlias = Literal["default", "clamp", "zero", "wrap", "mirror", "reflect101"]
Filter: TypeAlias = Literal["nearest", "linear"]

# The fields of a gpcogl_call3_t from `dst` on: an array's id, x0, y0, w and h, and then z0 and d.
_PADDING = ffi.sizeof("gpcogl_call_t") - ffi.offsetof("gpcogl_call_t", "h") - 4
PLACE = struct.Struct(f"=2I4i{_PADDING}x2i")


def _op_code(op: Op) -> int:
    return enum_value("GPCOGL_", op, get_args(Op))


class Box(DeviceData):
    """A block of an array's cells, made by slicing. It is a view, and keeps the array alive."""

    def __init__(self, owner: Owned, format: Format, layout: Layout) -> None:
        self._format, self.dtype = format, format.dtype
        self.shape: Shape = layout.shape
        self._owner, self._session, self._id = owner, owner._session, owner.id
        self._layout, self._cell, self._rect = layout, layout.cell, layout.box
        # To the library a size of 0 reaches to the edge, so an empty box must never get there.
        self._is_empty = 0 in self.shape

    @property
    def format(self) -> str:
        """The name of its dtype, or "unorm8" or "unorm16". As a dtype argument, it gives its like."""
        return self._format.name

    @property
    def is_volume(self) -> bool:
        """Whether its first axis is one of slices."""
        return self._layout.has_slices

    @property
    def _pointer(self) -> CData:
        return self._session.pointer

    @cached_property
    def _place(self) -> bytes:
        """As a kernel's target. It is empty if the box is."""
        x, y, z, w, h, d = self._rect
        return b"" if self._is_empty else PLACE.pack(*self._id.private_, x, y, w, h, z, d)

    def __repr__(self) -> str:
        """It never waits for the device."""
        part = f" at [{', '.join(map(str, self._layout.spans))}]"
        if isinstance(self, Array):
            part = " volume" if self.is_volume else ""
        state = ", closed" if self._is_closed() else ""
        return f"<gpcogl.{type(self).__name__} {self.shape} {self.format}{part}{state}>"

    def __str__(self) -> str:
        """The cells, as NumPy prints them, if they can be had."""
        try:
            return str(self.get())
        except Error:
            return repr(self)

    def _is_closed(self) -> bool:
        return bool(lib.gpcogl_array_is_valid(self._pointer, self._id) != 1)

    def __getitem__(self, key: Key) -> "Box":
        return Box(self._owner, self._format, self._layout.select(key))

    def __setitem__(self, key: Key, data: "Box | ArrayLike") -> None:
        self[key].put(data)

    def get(self, out: HostArray | None = None) -> HostArray:
        """Downloads the cells, into `out` if it is given."""
        out = self._destination(out)
        if not out.flags.carray:
            out[...] = self.get()
        elif download := self._download(lib.gpcogl_array_get_box3, out):
            check(download())
        return out

    def put(self, data: "Box | ArrayLike") -> None:
        """Writes the cells: from host data, which is broadcast, or on the device from a box or buffer."""
        if isinstance(data, Box):
            self._copy_from(data)
        elif isinstance(data, Buffer):
            self._fill_from(data)
        elif upload := self._upload(lib.gpcogl_array_put_box3, self._source(data)):
            check(upload())

    def copy(self) -> "Array":
        """A new array of the same cells, made on the device."""
        return self.astype(self.format)

    def astype(self, dtype: DTypeLike) -> "Array":
        """A new array of the values that a shader would see, as it would store them in `dtype`."""
        old, new = self._format, format_of(dtype)
        if (old.is_unorm and new.is_integer) or (old.is_integer and new.is_unorm):
            raise TypeError(
                f"unorms are from 0 to 1, so {old.name} to {new.name} would leave only 0 and 1. "
                "To keep the host's numbers, write ctx.array(a.get(), dtype)"
            )
        array = self._like(self._session, new)
        array._copy_from(self)
        return array

    def get_async(self, out: HostArray | None = None) -> Ticket:
        """Starts to download the cells as they are now. Leave `out` alone until it is done."""
        out = self._destination(out)
        if not out.flags.carray:
            raise ArgumentError("an asynchronous download needs a writable, C-contiguous `out`")
        return Ticket(self._session, self._download(lib.gpcogl_array_get_async_box3, out), out)

    def put_async(self, data: ArrayLike) -> Ticket:
        """Starts to write the cells. Leave `data` alone until it is done."""
        source = self._source(data)
        return Ticket(self._session, self._upload(lib.gpcogl_array_put_async_box3, source), source)

    def reduce(
        self, op: Op = "sum", dtype: DTypeLike | None = None, *, axis: int | None = None
    ) -> Any:
        """Combines the cells into one: a NumPy scalar, or an array of its components.

        With an `axis`, it combines each line along that, into a NumPy array that lacks the axis.
        As in NumPy, a sum of integers has 64 bits, and one of floats has if `dtype` says so.
        One of unorms is a float64, of their values from 0 to 1.
        """
        rect, code = self._reduced_rect(), _op_code(op)
        shape = self._cell if axis is None else self._layout.without(axis).shape
        kind = self.dtype.kind if self._format.is_integer else "f"
        wide = np.dtype(f"{kind}8") if op == "sum" else self.dtype
        usual = self.dtype if self.dtype.kind == "f" else wide
        result = np.empty(shape, usual if dtype is None else dtype)
        if result.dtype not in (self.dtype, wide):
            raise TypeError(f"the {op} of {self.format} cells cannot be {result.dtype}")
        code = code if result.dtype == self.dtype else lib.GPCOGL_SUM64
        memory = ffi.from_buffer(result)
        if axis is None:
            check(lib.gpcogl_array_reduce_box3(self._pointer, memory, self._id, code, *rect))
        else:
            whole, bit = self._whole(), self._layout.bit_of(axis)
            check(lib.gpcogl_array_reduce_along(self._pointer, memory, whole.id, code, bit))
        return result[()]

    def reduce_to(self, cell: "Box", op: Op = "sum", *, axis: int | None = None) -> None:
        """Combines the cells into one cell on the device, such as `totals[0, 3]`, with no wait.

        With an `axis`, `cell` is a box of this one's size, but for a length of 1 along that.
        """
        if not isinstance(cell, Box):
            raise TypeError(
                f"the cell is a box on the device, such as `totals[0, 3]`, not {type(cell).__name__}"
            )
        corner, size = cell._rect[:3], cell._rect[3:]
        pointer, rect, code = self._pointer, self._reduced_rect(), _op_code(op)
        if axis is not None:
            whole, bit = self._whole(), self._layout.bit_of(axis)
            cell._write(
                lambda id: lib.gpcogl_array_reduce_along_to(pointer, id, whole.id, code, bit)
            )
        elif size == (1, 1, 1):
            check(
                lib.gpcogl_array_reduce_to_box3(pointer, cell._id, *corner, self._id, code, *rect)
            )
        else:
            raise ArgumentError(f"a reduction gives one cell, not a box of shape {cell.shape}")
        self._session.hold(self, cell)

    def argmin(self) -> Shape:
        """The index of the first least cell. As in NumPy, a NaN wins."""
        return self._locate(lib.gpcogl_array_argmin)

    def argmax(self) -> Shape:
        """The index of the first greatest cell. As in NumPy, a NaN wins."""
        return self._locate(lib.gpcogl_array_argmax)

    def _locate(self, call: Callable[..., int]) -> Shape:
        xyz = ffi.new("GLint[3]")
        check(call(self._pointer, xyz, self._id, *self._reduced_rect()))
        return self._layout.index_of(*xyz)

    def _reduced_rect(self) -> tuple[int, ...]:
        if self._is_empty:
            raise ArgumentError("an empty box cannot be reduced")
        return self._rect

    def _destination(self, out: HostArray | None) -> HostArray:
        if out is None:
            return np.empty(self.shape, self.dtype)
        if not isinstance(out, np.ndarray):
            raise TypeError(f"out is a NumPy array, not {type(out).__name__}")
        if (out.shape, out.dtype) != (self.shape, self.dtype):
            raise ArgumentError(f"out is {out.shape} {out.dtype}, not {self.shape} {self.dtype}")
        return out

    def _source(self, data: ArrayLike) -> HostArray:
        source = self._format.packed(as_pairs(data) if self._cell == (2,) else data)
        if source.shape == self.shape:
            return source
        broadcast = np.empty(self.shape, self.dtype)
        broadcast[...] = source
        return broadcast

    def _download(self, call: Callable[..., int], out: HostArray) -> Start | None:
        if self._is_empty:
            return None
        return partial(call, self._pointer, ffi.from_buffer(out), self._id, *self._rect)

    def _upload(self, call: Callable[..., int], source: HostArray) -> Start | None:
        if self._is_empty:
            return None
        return partial(call, self._pointer, self._id, ffi.from_buffer(source), *self._rect)

    def _like(self, session: Session, format: Format) -> "Array":
        return zeros(session, format, self._layout.alone())

    def _whole(self) -> "Array":
        """For the calls that read only whole arrays."""
        return self if isinstance(self, Array) else self.copy()

    def _write(self, call: Callable[[CData], int]) -> None:
        """For the calls that write only whole arrays."""
        whole = self if isinstance(self, Array) else self._like(self._session, self._format)
        check(call(whole.id))
        self._session.hold(whole)
        if whole is not self:
            self._copy_from(whole)

    def _converts_on_device(self, session: Session, format: Format, volume: bool) -> bool:
        """Whether `astype` gives the array that would be made of its host data."""
        keeps_axes = self._layout.has_grid and self.is_volume == volume
        wraps = {self.format, format.name} == {"int32", "uint32"}
        obstacles = {
            "the box's axes would change their roles": not keeps_axes,
            "NumPy wraps between int32 and uint32, where astype saturates": wraps,
        }
        return self._copies_on_device(session, obstacles)

    def _obstacles(self, buffer: Buffer, offset: int) -> dict[str, bool]:
        """To a copy of its cells to or from that place in a buffer."""
        is_whole = offset % 4 == 0 and offset + self.nbytes <= buffer.nbytes // 4 * 4
        return {
            "the dtypes differ": buffer.dtype != self.dtype,
            "the box is empty": self._is_empty,
            "the device copies whole words, which must lie within the buffer": not is_whole,
        }

    def _fill_from(self, buffer: Buffer) -> None:
        """One of its size fills it in memory order, whatever its shape. Any other is broadcast."""
        is_broadcast = buffer.size != self.size
        obstacles = {"the sizes differ": is_broadcast, **self._obstacles(buffer, 0)}
        if self._copies_on_device(buffer._session, obstacles):
            self._write(lambda id: lib.gpcogl_array_from_buffer(self._pointer, id, buffer.id, 0))
            self._session.hold(buffer)
        else:
            source = self._format.packed(buffer)
            self.put(source if is_broadcast else source.reshape(self.shape))

    def _copy_to_buffer(self, buffer: Buffer, offset: int) -> bool:
        if can_copy := self._copies_on_device(buffer._session, self._obstacles(buffer, offset)):
            whole = self._whole()
            check(lib.gpcogl_array_to_buffer(self._pointer, buffer.id, offset, whole.id))
            self._session.hold(whole, buffer)
        return can_copy

    def _copy_from(self, source: "Box") -> None:
        corner, size = self._rect[:3], self._rect[3:]
        if source._rect[3:] != size:
            raise ArgumentError(f"cannot copy {source._spelled()} cells to {self._spelled()}")
        if not self._is_empty:
            context = self._pointer
            check(lib.gpcogl_array_copy_box3(context, self._id, *corner, source._id, *source._rect))
            self._session.hold(self, source)

    def _spelled(self) -> str:
        *_, w, h, d = self._rect
        return f"{d} slices of " * self.is_volume + f"{h} rows of {w}"


class Array(Box, Owned):
    """Cells on the device, which a context makes: (h, w), a volume of (d, h, w), or either with n last."""

    def __init__(self, session: Session, id: CData, layout: Layout | None = None) -> None:
        if not any(id.private_):
            raise last_error()
        # Boxes hold the owner and not the array, so that there is no cycle to delay freeing.
        owner = Owned(session, id, lib.gpcogl_array_free)
        self.id, self._finalizer = id, owner._finalizer
        self._packed_id = struct.pack("=2I", *id.private_)
        format, cell = describe_cell(check(lib.gpcogl_array_get_type(session.pointer, id)))
        if layout is None:
            size = ffi.new("GLint[2]")
            check(lib.gpcogl_array_get_size(session.pointer, size + 1, size, id))
            depth = check(lib.gpcogl_array_get_depth(session.pointer, id))
            layout = Layout.of((depth, *size, *cell) if depth else (*size, *cell), depth > 0)
        super().__init__(owner, format, layout)

    @property
    def closed(self) -> bool:
        return self._is_closed()

    def clear(self) -> None:
        """Sets every cell to zero."""
        check(lib.gpcogl_array_clear(self._pointer, self.id))
        self._session.hold(self)

    def set_edge(self, edge: Edge) -> None:
        """Sets what later calls read outside this array."""
        code = enum_value("GPCOGL_EDGE_", edge, get_args(Edge))
        check(lib.gpcogl_array_set_edge(self._pointer, self.id, code))
        self._session.hold(self)

    def set_filter(self, filter: Filter) -> None:
        """Sets what later calls read between its cells through `texture`."""
        code = enum_value("GPCOGL_FILTER_", filter, get_args(Filter))
        check(lib.gpcogl_array_set_filter(self._pointer, self.id, code))
        self._session.hold(self)

    def scan(
        self, out: "Array", op: Op = "sum", *, axis: int | None = None, exclusive: bool = False
    ) -> None:
        """Writes the running totals to `out`, which may be `self`: along an axis, or in memory order.

        An `exclusive` scan leaves each cell out of its own total.
        """
        bit = lib.GPCOGL_ALL_AXES if axis is None else self._layout.bit_of(axis)
        kind = lib.GPCOGL_EXCLUSIVE if exclusive else lib.GPCOGL_INCLUSIVE
        ids = (_id_of("out", out), self.id)
        check(lib.gpcogl_array_scan_along(self._pointer, *ids, _op_code(op), bit, kind))
        self._session.hold(self, out)

    def sort(self, values: "Array | None" = None) -> None:
        """Sorts all cells in memory order, and moves those of `values` with them.

        It is stable, and NaNs go last. Unlike NumPy's, it does not sort each row by itself.
        """
        carried = lib.gpcogl_no_array if values is None else _id_of("values", values)
        check(lib.gpcogl_array_sort(self._pointer, self.id, carried))
        self._session.hold(self, values)

    def fft(
        self, out: "Array", *, inverse: bool = False, axes: int | Iterable[int] | None = None
    ) -> None:
        """Writes what `np.fft.fftn` or `ifftn` would give to `out`, which may be `self`.

        The last axis holds the real and the imaginary part. By default, `axes` are all the others.
        """
        bits = lib.GPCOGL_ALL_AXES if axes is None else self._layout.bits_of(axes)
        direction = lib.GPCOGL_INVERSE if inverse else lib.GPCOGL_FORWARD
        ids = (_id_of("out", out), self.id)
        check(lib.gpcogl_array_fft(self._pointer, *ids, bits, direction))
        self._session.hold(self, out)

    def texture(self) -> int:
        """In an adopted context, the name of its texture. It is good until the array is next written."""
        return int(made(lib.gpcogl_array_texture(self._pointer, self.id)))


def zeros(session: Session, format: Format, layout: Layout) -> Array:
    create = lib.gpcogl_array_create_3d if layout.has_slices else lib.gpcogl_array_create
    id = create(session.pointer, cell_type(format, layout.cell), *layout.sizes)
    array = Array(session, id, layout)
    session.hold(array)
    return array


def _id_of(what: str, array: object) -> CData:
    if not isinstance(array, Array):
        raise TypeError(not_an_array(what, array))
    return array.id


def not_an_array(what: str, value: object) -> str:
    """Says what to do about a value that was given in place of an Array."""
    kind = type(value).__name__
    if isinstance(value, Box):
        return f"{what} takes a whole gpcogl.Array, not a {kind}. Copy the box to an array first"
    is_host_data = isinstance(value, (list, tuple)) or getattr(value, "ndim", 0) > 0
    advice = ". Upload it with ctx.array(...)" if is_host_data else ""
    return f"{what} takes a gpcogl.Array, not {kind}{advice}"
