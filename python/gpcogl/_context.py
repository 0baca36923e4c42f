"""Devices, and the contexts that make everything else."""

import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._arrays import Array, Box, zeros
from ._bindings import Buffer, Counter, buffer_contents
from ._builder import Builder
from ._cells import (
    HostArray,
    as_pairs,
    cell_type,
    checked_shape,
    default_format,
    format_of,
    host_dtype,
    sizes_of,
)
from ._current import FindFunction, current_functions
from ._errors import ArgumentError, CompileError, call_void, check, made
from ._kernel import Kernel
from ._library import CData, ffi, from_c, lib, relaying_warnings, to_c, to_c_int
from ._lifetime import Bound, Closable, Session
from ._recordings import Recording, record
from ._slices import Layout

# One line with no directive, statement or block in it.
_FILE_NAME = re.compile(r"[^\s#;{][^\n#;{]*")


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    path: str
    is_gpu: bool


@dataclass
class Timer:
    """`seconds` is the device's time, once the timer's `with` block has ended."""

    seconds: float = math.nan


def devices() -> list[Device]:
    """The devices that a context can be made on, GPUs first."""

    def describe(index: int) -> Device:
        info = ffi.new("gpcogl_device_t *")
        check(lib.gpcogl_device_info(index, info))
        return Device(index, from_c(info.name), from_c(info.path), bool(info.is_gpu))

    return [describe(index) for index in range(check(lib.gpcogl_device_count()))]


class Context(Closable):
    """One device, and the arrays, kernels, buffers and counters on it."""

    def __init__(self, device: Device | int | str | None = None) -> None:
        """`device` may also be "gpu", "cpu", a DRM path, or part of a name."""
        option = device.index if isinstance(device, Device) else device
        self._open(lib.gpcogl_gli_make_context, to_c(None if option is None else str(option)))

    @classmethod
    def window(cls, shape: tuple[int, int]) -> "Context":
        """A context with a debug window of (h, w) pixels, where `flush` shows the last output."""
        height, width = sizes_of(shape)
        return cls.__new__(cls)._open(lib.gpcogl_gli_make_context_window, width, height)

    @classmethod
    def adopt(cls, get_proc_address: FindFunction | None = None) -> "Context":
        """Works inside this thread's current GL context. Use it only while that one is current.

        A context that neither EGL nor GLX made needs its own `get_proc_address`.
        """
        address_of = get_proc_address or current_functions()
        failures: list[BaseException] = []
        find = ffi.callback(
            "void *(*)(const char *)",
            lambda name: ffi.cast("void *", address_of(from_c(name)) or 0),
            onerror=lambda _kind, failure, _traceback: failures.append(failure),
        )
        try:
            return cls.__new__(cls)._open(lib.gpcogl_adopt_context, find, is_adopted=True)
        finally:
            if failures:
                raise failures[0]

    def _open(self, make: CData, *arguments: object, is_adopted: bool = False) -> "Context":
        context = ffi.new("gpcogl_t *")
        self._session = Session(context, is_adopted)
        with relaying_warnings():
            check(make(context, *arguments))
        self._buffers: Bound = {}
        self._counters: Bound = {}
        self.vendor = from_c(context.gl_vendor)
        self.renderer = from_c(context.renderer_vendor)
        self.gl_version: tuple[int, int] = (context.glver_major, context.glver_minor)
        self.array_max_size: int = context.array_max_size
        self.array_max_active: int = context.array_max_active
        self.array_max_depth: int = check(lib.gpcogl_array_max_depth(context))
        return self

    def __repr__(self) -> str:
        return f"<gpcogl.Context on {self.renderer}{', closed' if self.closed else ''}>"

    @property
    def pointer(self) -> CData:
        """The `gpcogl_t *`, for calls through `gpcogl.lib`."""
        return self._session.pointer

    @property
    def closed(self) -> bool:
        return self._session.is_closed

    def close(self) -> None:
        """Waits for transfers, and frees all that is in the context. Host arrays stay usable."""
        self._session.close()

    def compile(
        self, source: str | os.PathLike[str], defines: Mapping[str, str | float] | None = None
    ) -> Kernel:
        """Compiles a GLSL fragment shader: its text, or a `Path`. A `Builder` takes more options."""
        builder = Builder()
        for name, value in (defines or {}).items():
            builder.define(name, value)
        if isinstance(source, os.PathLike):
            return builder.source_file(source).build(self)
        try:
            return builder.source(source).build(self)
        except CompileError as error:
            if not _FILE_NAME.fullmatch(source):
                raise
            advice = f"a str is the shader's text. To read a file, pass pathlib.Path({source!r})"
            raise CompileError(advice) from error

    def _kernel(self, id: int) -> Kernel:
        return Kernel(self._session, id, (self._buffers, self._counters))

    def zeros(
        self, shape: Sequence[int], dtype: DTypeLike = np.float32, *, volume: bool = False
    ) -> Array:
        """Wherever cells are made, `dtype` may also be "unorm8" or "unorm16".

        A `volume` has slices as its first axis: (d, h, w) or (d, h, w, n).
        """
        layout = Layout.of(checked_shape(shape, volume), volume)
        return zeros(self._session, format_of(dtype), layout)

    def zeros_like(
        self, other: Box | ArrayLike, dtype: DTypeLike | None = None, *, volume: bool = False
    ) -> Array:
        """Zeros in the shape of an array, a box or host data, of the type that `array` would give."""
        if isinstance(other, Box):
            format = format_of(other.format if dtype is None else dtype)
            if other.is_volume or not volume:
                return other._like(self._session, format)
            return self.zeros(other.shape, format.name, volume=True)
        other = as_pairs(other)
        like = np.asarray(other)
        dtype = default_format(other, like).name if dtype is None else dtype
        return self.zeros(like.shape, dtype, volume=volume)

    def array(
        self, data: Box | ArrayLike, dtype: DTypeLike | None = None, *, volume: bool = False
    ) -> Array:
        """A new array of host data, or a copy on the device.

        It is cast to `dtype` if that is given, and else only without loss. A copy of a volume is one.
        """
        if isinstance(data, Box):
            dtype = data.format if dtype is None else dtype
            volume = volume or (data.is_volume and data._layout.has_grid)
            if data._converts_on_device(self._session, format_of(dtype), volume):
                return data.astype(dtype)
        data = as_pairs(data)
        if dtype is None:
            source = np.asarray(data)
            format = default_format(data, source)
        else:
            format = format_of(dtype)
            source = np.asarray(data, None if format.is_unorm else format.dtype)
        layout = Layout.of(checked_shape(source.shape, volume), volume)
        cell = cell_type(format, layout.cell)
        cells = format.packed(source if source.dtype == format.dtype else data)
        init = lib.gpcogl_array_init_3d if volume else lib.gpcogl_array_init
        id = init(self.pointer, cell, ffi.from_buffer(cells), *layout.sizes)
        return Array(self._session, id, layout)

    def wrap(self, texture: int) -> Array:
        """In an adopted context, makes an array of the application's texture, with no copy."""
        return Array(
            self._session, lib.gpcogl_array_wrap(self.pointer, to_c_int(texture, "a texture"))
        )

    def host_zeros(self, shape: Sequence[int], dtype: DTypeLike = np.float32) -> HostArray:
        """A NumPy array whose transfers skip the staging copy."""
        sizes = sizes_of(shape, "GLsizeiptr")
        if min(sizes, default=1) < 1:
            raise ArgumentError(f"host memory cannot have the shape {sizes}")
        dtype = host_dtype(dtype)
        size = math.prod(sizes) * dtype.itemsize
        memory = made(self._session.allocate_host(size))
        return np.frombuffer(ffi.buffer(memory, size), dtype).reshape(sizes)

    def buffer(
        self, binding: int | None, data: ArrayLike, dtype: DTypeLike | None = None
    ) -> Buffer:
        """Makes a storage buffer of the elements of `data`, and puts it on a binding, if given."""
        return Buffer(self._session, self._buffers, binding, buffer_contents(data, dtype))

    def counter(self, binding: int, value: int = 0) -> Counter:
        """Makes an atomic counter, and puts it on a binding."""
        return Counter(self._session, self._counters, binding, value)

    def record(self) -> AbstractContextManager[Recording]:
        """Checks and keeps this thread's calls in a `with` block, and does not run them."""
        return record(self._session, self._buffers)

    def flush(self) -> None:
        """Starts all queued work. With a window, it shows the last output."""
        call_void(lib.gpcogl_flush, self.pointer)

    def finish(self) -> None:
        """Waits for all queued work. Results never need this, but timings do."""
        call_void(lib.gpcogl_finish, self.pointer)

    @contextmanager
    def timer(self) -> Iterator[Timer]:
        """Times the work of a `with` block on the device, and waits for it. Timers do not nest."""
        timer, seconds = Timer(), ffi.new("double *")
        check(lib.gpcogl_timer_start(self.pointer))
        yield timer
        check(lib.gpcogl_timer_stop(self.pointer, seconds))
        timer.seconds = seconds[0]
