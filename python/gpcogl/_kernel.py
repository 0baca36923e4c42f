"""Compiled shaders."""

from dataclasses import dataclass
from typing import Any, NoReturn, TypeAlias

from numpy.typing import ArrayLike

from ._arrays import PLACE, Array, Box, not_an_array
from ._call import REFUSALS, Call
from ._cells import sizes_of
from ._errors import ArgumentError, BindingError, check, last_error, made
from ._library import ffi, from_c, lib, to_c
from ._lifetime import Owned, Session

Target: TypeAlias = Box | tuple[int, ...] | None

_CACHED_CALLS = 64
_ARGUMENT_KINDS = ("sampled_image", "plain_uniform", "uniform_buffer", "push_constant_buffer")
_compute = lib.gpcogl_compute_call3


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
    ) -> Any:
        """Queues a run of the shader for each cell of `target`, and returns that.

        That is an array or a box, a size (h, w) or (d, h, w) for a shader with no output, or None
        for the window. The arguments are inputs, further outputs, constants and buffers, by their
        GLSL names.
        """
        if unnamed:
            raise BindingError("after the target, arguments go by their GLSL names: k(out, a=a)")
        names = tuple(arguments)
        # While it is out of the cache, no other thread can fill the same lists.
        call = self._calls.pop(names, None) or self._new_call(names)
        place, session = (
            target._place if isinstance(target, Box) else _place_of(target),
            self._session,
        )
        try:
            call.fill(place, arguments.values())
        except REFUSALS:
            raise call.refusal(arguments) from None
        if place and _compute(session.pointer, call.pointer) < 0:
            raise last_error()
        self._calls[names] = call
        if session.recorders:
            session.hold(
                self, target, *(value for value in arguments.values() if isinstance(value, Owned))
            )
        return target

    def __repr__(self) -> str:
        def declared(kinds: tuple[str, ...]) -> str:
            found = (one for one in self.resources if one.kind in kinds)
            return ", ".join(map(_declaration, found))

        takes, gives = declared(_ARGUMENT_KINDS), declared(("stage_output",))
        return f"<gpcogl.Kernel ({takes}) -> ({gives})>"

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
        return Call(self.id, names, self._argument_type)

    def _argument_type(self, name: str) -> str:
        return from_c(
            made(lib.gpcogl_prog_argument_type(self._session.pointer, self.id, to_c(name)))
        )


def _declaration(resource: Resource) -> str:
    length = f"[{resource.count}]" if resource.count > 1 else ""
    return f"{resource.type} {resource.name}{length}"


def _place_of(target: tuple[int, ...] | None) -> bytes:
    """That of a call with no array. It is empty if there is no cell to compute."""
    if target is None:
        return bytes(PLACE.size)
    if not isinstance(target, tuple):
        raise TypeError(not_an_array("the target", target))
    if len(target) not in (2, 3):
        raise ArgumentError(f"a size is (h, w) or (d, h, w), not {target}")
    depth, height, width = (0, *sizes_of(target))[-3:]
    return b"" if 0 in target else PLACE.pack(0, 0, 0, 0, width, height, 0, depth)
