"""Storage buffers and atomic counters, which shaders find by their binding numbers or by name."""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._cells import HostArray, nearest_dtype, packed
from ._device_data import DeviceData
from ._errors import check, made
from ._library import ffi, lib, to_c_int
from ._lifetime import Bound, Owned, Session


def buffer_contents(data: ArrayLike, dtype: DTypeLike | None) -> HostArray:
    """Packed bytes for a new buffer. A 64-bit dtype is NumPy's default, so it must be asked for."""
    source = np.asarray(data, dtype)
    if dtype is None and source.dtype.kind in "iuf" and source.dtype.itemsize > 4:
        return packed(data, nearest_dtype(source.dtype))
    if source.dtype.hasobject:
        raise TypeError("a buffer cannot hold Python objects")
    return packed(source, source.dtype.newbyteorder("="))


class Buffer(DeviceData, Owned):
    """A storage buffer. It remembers the shape and dtype that it was made with."""

    def __init__(
        self, session: Session, bound: Bound, binding: int | None, contents: HostArray
    ) -> None:
        number = lib.GPCOGL_NO_BINDING if binding is None else to_c_int(binding, "a binding")
        memory = ffi.from_buffer(contents)
        id = made(lib.gpcogl_buffer_init(session.pointer, number, memory, contents.nbytes))
        super().__init__(session, id, lib.gpcogl_buffer_free)
        self.shape, self.dtype, self._bound = contents.shape, contents.dtype, bound
        if number != lib.GPCOGL_NO_BINDING:
            bound[number] = self._finalizer

    def __repr__(self) -> str:
        return f"<gpcogl.Buffer {self.shape} {self.dtype}{_bindings(self, self._bound)}>"

    def get(self, start: int = 0, count: int | None = None) -> HostArray:
        """Downloads `count` elements, or all from `start` on, as a flat array."""
        out = np.empty(max(self.size - start, 0) if count is None else count, self.dtype)
        check(lib.gpcogl_buffer_get(self._session.pointer, self.id, *self._range(out, start)))
        return out

    def put(self, data: ArrayLike, start: int = 0) -> None:
        """Writes elements, from the flat index `start` on. A box of its dtype stays on the device."""
        # Boxes know buffers, and not the other way round.
        copy = getattr(data, "_copy_to_buffer", None)
        if copy and copy(self, self._offset(start)):
            return
        source = packed(data, self.dtype)
        check(lib.gpcogl_buffer_put(self._session.pointer, self.id, *self._range(source, start)))

    def clear(self) -> None:
        """Sets every element to zero."""
        check(lib.gpcogl_buffer_clear(self._session.pointer, self.id))
        self._session.hold(self)

    def bind(self, binding: int) -> None:
        """Puts it on a further binding."""
        binding = to_c_int(binding, "a binding")
        check(lib.gpcogl_buffer_bind(self._session.pointer, self.id, binding))
        self._session.bind(self._bound, {binding: self._finalizer})
        self._session.hold(self)

    def _range(self, memory: HostArray, start: int) -> tuple[object, int, int]:
        return ffi.from_buffer(memory), self._offset(start), memory.nbytes

    def _offset(self, start: int) -> int:
        return to_c_int(start, "start", "GLintptr") * self.dtype.itemsize


class Counter(Owned):
    """An atomic counter."""

    def __init__(self, session: Session, bound: Bound, binding: int, value: int) -> None:
        binding, value = to_c_int(binding, "a binding"), to_c_int(value, "a counter")
        id = made(lib.gpcogl_actr_init(session.pointer, binding, value))
        super().__init__(session, id, lib.gpcogl_actr_free)
        self._bound = bound
        bound[binding] = self._finalizer

    def __repr__(self) -> str:
        return f"<gpcogl.Counter{_bindings(self, self._bound)}>"

    @property
    def value(self) -> int:
        value = ffi.new("GLuint *")
        check(lib.gpcogl_actr_read(self._session.pointer, self.id, value))
        return int(value[0])

    @value.setter
    def value(self, value: int) -> None:
        check(lib.gpcogl_actr_set(self._session.pointer, self.id, to_c_int(value, "a counter")))
        self._session.hold(self)


def _bindings(owned: Owned, bound: Bound) -> str:
    """Where it is, for a repr."""
    numbers = [str(number) for number, one in sorted(bound.items()) if one is owned._finalizer]
    return f" on binding {', '.join(numbers)}" if numbers else ""
