"""The C argument lists of a kernel call. They are built once for a set of names, then refilled."""

import reprlib
from collections.abc import Callable, Sequence

from ._arrays import Array, Box, not_an_array
from ._constants import ConstantType, Setter
from ._errors import BindingError
from ._library import CData, ffi, to_c


class Call:
    """`setters` runs beside the names. They fill `lists`, the last five arguments of a compute."""

    def __init__(self, keys: Sequence[str], type_of: Callable[[str], str]) -> None:
        self.setters: list[Setter] = []
        self._types: dict[str, ConstantType] = {}
        self._ids = ffi.new("gpcogl_array_id_t[]", len(keys))
        self._storage: list[CData] = []
        self._array_names: list[CData] = []
        self._constants: list[tuple[CData, CData, CData]] = []
        for name in keys:
            type = type_of(name)
            self.setters.append(
                self._array(name) if type == "array" else self._constant(name, type)
            )
        tags, names, values = zip(*self._constants, (ffi.NULL,) * 3, strict=True)
        self.lists = (
            ffi.new("const char *[]", [*self._array_names, ffi.NULL]),
            self._ids,
            ffi.new("const char *[]", tags),
            ffi.new("const char *[]", names),
            ffi.new("const void *[]", values),
        )

    def refusal(self, name: str, value: object) -> BindingError:
        """The error for a value that its setter did not take."""
        if name not in self._types:
            return BindingError(not_an_array(repr(name), value))
        type, shape = self._types[name], getattr(value, "shape", ())
        given = (
            f"an array of shape {shape} and dtype {getattr(value, 'dtype', '?')}"
            if shape
            else reprlib.repr(value)
        )
        place = " on the device" if isinstance(value, Box) else ""
        return BindingError(f"{name!r} ({type}) takes {type.wanted}, not {given}{place}")

    def _array(self, name: str) -> Setter:
        ids, index = self._ids, len(self._array_names)
        self._array_names.append(self._keep("char[]", to_c(name)))

        def set_array(array: Array) -> None:
            ids[index] = array.id

        return set_array

    def _constant(self, name: str, glsl: str) -> Setter:
        type = self._types[name] = ConstantType.parse(glsl)
        return type.setter(self._add_pieces(type.piece_names(name), type.tag, type.rows))

    def _add_pieces(self, names: list[str], tag: CData, components: int) -> CData:
        words = self._keep("uint32_t[]", len(names) * components)
        for index, name in enumerate(names):
            piece = (tag, self._keep("char[]", to_c(name)), words + index * components)
            self._constants.append(piece)
        return words

    def _keep(self, c_type: str, value: object) -> CData:
        self._storage.append(ffi.new(c_type, value))
        return self._storage[-1]
