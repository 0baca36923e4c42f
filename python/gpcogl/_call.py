"""The C arguments of a kernel call. They are built once for a set of names, then refilled."""

import reprlib
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from ._arrays import Array, Box, not_an_array
from ._constants import BufferType, ConstantType
from ._errors import BindingError
from ._library import CData, ffi, to_c

# What `Call.fill` raises for a value that does not fit.
REFUSALS = (AttributeError, OverflowError, TypeError, ValueError, struct.error)

Fill = Callable[[bytes, Iterable[Any]], None]

_PLACE_AT, _IDS_AT = ffi.offsetof("gpcogl_call_t", "dst"), ffi.sizeof("gpcogl_call3_t")
_ID_BYTES = ffi.sizeof("gpcogl_array_id_t")


@lru_cache(maxsize=256)
def _filler(is_array: tuple[bool, ...], is_scalar: tuple[bool, ...]) -> Callable[..., Fill]:
    """Writes the function that packs such values, since a loop over them would double a call's time."""
    places = range(len(is_array))
    ids = [f"v{place}._packed_id" for place in places if is_array[place]]
    numbers = [
        f"v{place}" if is_scalar[place] else f"*spread[{place}](v{place})"
        for place in places
        if not is_array[place]
    ]
    names: dict[str, Any] = {}
    source = f"""def filler(pack, spread):
        def fill(place, values):
            [{", ".join(f"v{place}" for place in places)}] = values
            pack({", ".join(["place", *ids, *numbers])})
        return fill"""
    exec(source, names)  # noqa: S102 - none of it is the user's text
    return names["filler"]  # type: ignore[no-any-return]


class Call:
    """A `gpcogl_call3_t` at `pointer`, followed by the ids and the constants that its lists point to.

    `fill(place, values)` writes all that differs between two calls.
    """

    def __init__(self, program: int, names: Sequence[str], type_of: Callable[[str], str]) -> None:
        glsl = {name: type_of(name) for name in names}
        arrays = [name for name in names if glsl[name] == "array"]
        self._types = {
            name: (BufferType if glsl[name] == "buffer" else ConstantType).parse(glsl[name])
            for name in names
            if glsl[name] != "array"
        }
        head = f"={_IDS_AT - _PLACE_AT}s" + f"{_ID_BYTES}s" * len(arrays)
        layout = struct.Struct(head + "".join(type.layout for type in self._types.values()))

        self._storage: list[CData] = []
        memory = ffi.cast("char *", self._keep("uint64_t[]", (_PLACE_AT + layout.size + 7) // 8))
        self.pointer = ffi.cast("gpcogl_call3_t *", memory)
        call = self.pointer.call
        call.pid = program
        call.src_name = self._list("char", map(self._text, arrays))
        call.src_aid = ffi.cast("gpcogl_array_id_t *", memory + _IDS_AT)
        self._list_constants(memory + _PLACE_AT + struct.calcsize(head))

        types = [self._types.get(name) for name in names]
        filler = _filler(
            tuple(type is None for type in types),
            tuple(bool(type and type.is_scalar) for type in types),
        )
        pack = partial(layout.pack_into, ffi.buffer(memory + _PLACE_AT, layout.size), 0)
        self.fill = filler(pack, [type and type.spreader() for type in types])

    def refusal(self, arguments: Mapping[str, object]) -> BindingError:
        """The error for values that `fill` did not take."""
        for name, value in arguments.items():
            if name not in self._types:
                if not isinstance(value, Array):
                    return BindingError(not_an_array(repr(name), value))
            elif not _fits(self._types[name], value):
                return _wrong_value(name, self._types[name], value)
        return BindingError("a constant was given a value that changed while it was read")

    def _list_constants(self, words: CData) -> None:
        tags, names, values = [], [], []
        for name, type in self._types.items():
            for piece in type.piece_names(name):
                tags.append(type.tag)
                names.append(self._text(piece))
                values.append(words)
                words += type.piece_bytes
        self.pointer.call.const_type = self._list("char", tags)
        self.pointer.call.const_name = self._list("char", names)
        self.pointer.call.const_val = self._list("void", values)

    def _list(self, c_type: str, pointers: Iterable[CData]) -> CData:
        return self._keep(f"const {c_type} *[]", [*pointers, ffi.NULL])

    def _text(self, text: str) -> CData:
        return self._keep("char[]", to_c(text))

    def _keep(self, c_type: str, value: object) -> CData:
        self._storage.append(ffi.new(c_type, value))
        return self._storage[-1]


def _fits(type: ConstantType, value: object) -> bool:
    try:
        struct.pack(f"={type.layout}", *([value] if type.is_scalar else type.spreader()(value)))
    except REFUSALS:
        return False
    return True


def _wrong_value(name: str, type: ConstantType, value: object) -> BindingError:
    shape = getattr(value, "shape", ())
    given = (
        f"an array of shape {shape} and dtype {getattr(value, 'dtype', '?')}"
        if shape
        else reprlib.repr(value)
    )
    place = " on the device" if isinstance(value, Box) else ""
    return BindingError(f"{name!r} ({type}) takes {type.wanted}, not {given}{place}")
