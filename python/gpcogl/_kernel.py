"""Compiled shaders."""

import struct
from dataclasses import dataclass
from typing import NoReturn, TypeAlias

from numpy.typing import ArrayLike

from ._arrays import Array, Box, not_an_array
from ._call import Call
from ._cells import sizes_of
from ._errors import ArgumentError, BindingError, check, last_error, made
from ._library import NO_ARRAY, CData, ffi, from_c, lib, to_c
from ._lifetime import Owned, Session

Target: TypeAlias = Box | tuple[int, int] | None

_CACHED_CALLS = 64
_compute, _compute_box = lib.gpcogl_acompute, lib.gpcogl_acompute_box


@dataclass(frozen=True)
class Resource:
    """One global declaration of a shader, as in gpcogl_resource_t."""

    kind: str
    name: str
    type: str
    binding: int
    location: int
    count: int
    size: int
    is_used: bool


class Kernel(Owned):
    """A compiled shader. `resources` lists what it declares."""

    def __init__(self, session: Session, id: int, bindings: object) -> None:
        super().__init__(session, made(id), lib.gpcogl_prog_free)
        self._bindings = bindings  # the context's buffers and counters must last as long as this
        self._calls: dict[tuple[str, ...], Call] = {}
        check(lib.gpcogl_prog_require_constants(session.pointer, id))
        count = check(lib.gpcogl_prog_resource_count(session.pointer, id))
        self.resources = tuple(map(self._resource, range(count)))

    def __call__(
        self, target: Target, /, *unnamed: NoReturn, **arguments: Array | ArrayLike
    ) -> None:
        """Queues a run of the shader for each cell of `target`.

        That is an array or a box, a size (h, w) for a shader with no output, or None for the
        window. The arguments are inputs, further outputs and constants, by their GLSL names.
        """
        if unnamed:
            raise BindingError("after the target, arguments go by their GLSL names: k(out, a=a)")
        names = tuple(arguments)
        # While it is out of the cache, no other thread can fill the same lists.
        call = self._calls.pop(names, None) or self._new_call(names)
        setters, index = call.setters, 0
        try:
            for value in arguments.values():
                setters[index](value)
                index += 1
        except (AttributeError, OverflowError, TypeError, ValueError, struct.error):
            raise call.refusal(names[index], value) from None
        if type(target) is Array:
            status = _compute(self._session.pointer, self.id, target.id, *call.lists)
        elif box := _box_of(target):
            status = _compute_box(self._session.pointer, self.id, *box, *call.lists)
        else:
            return
        if status < 0:
            raise last_error()
        self._calls[names] = call

    def explain(self) -> str:
        """How the latest call ran and why, and the GLSL that the driver got."""
        return from_c(made(lib.gpcogl_prog_explain(self._session.pointer, self.id)))

    def _resource(self, index: int) -> Resource:
        found = ffi.new("gpcogl_resource_t *")
        check(lib.gpcogl_prog_resource(self._session.pointer, self.id, index, found))
        kind, name, type = map(from_c, (found.kind, found.name, found.type))
        numbers = (found.binding, found.location, found.count, found.size)
        return Resource(kind, name, type, *numbers, is_used=bool(found.is_used))

    def _new_call(self, names: tuple[str, ...]) -> Call:
        if len(self._calls) >= _CACHED_CALLS:
            self._calls.clear()
        return Call(names, self._argument_type)

    def _argument_type(self, name: str) -> str:
        return from_c(
            made(lib.gpcogl_prog_argument_type(self._session.pointer, self.id, to_c(name)))
        )


def _box_of(target: Target) -> tuple[CData, ...] | None:
    """The array and box of a compute call, or None if there is no cell to compute."""
    if isinstance(target, Box):
        return None if target._is_empty else (target._id, *target._rect)
    if target is None:
        return (NO_ARRAY, 0, 0, 0, 0)
    if not isinstance(target, tuple):
        raise TypeError(not_an_array("the target", target))
    if len(target) != 2:
        raise ArgumentError(f"a size is (h, w), not {target}")
    height, width = sizes_of(target)
    return None if 0 in target else (NO_ARRAY, 0, 0, width, height)
