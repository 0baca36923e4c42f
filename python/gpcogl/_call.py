"""The C argument lists of a kernel call. They are built once for a set of names, then refilled."""

from collections.abc import Callable, Mapping

from ._arrays import Array, Box
from ._constants import ConstantType, Setter
from ._errors import BindingError
from ._library import CData, ffi, lib, to_c


class Call:
    """`setters` runs beside the names. They fill `lists`, the last five arguments of a compute."""

    def __init__(
        self, arguments: Mapping[str, object], type_of: Callable[[str], ConstantType | None]
    ) -> None:
        self.setters: list[Setter] = []
        self._types: dict[str, ConstantType] = {}
        self._ids = ffi.new("gpcogl_array_id_t[]", len(arguments))
        self._storage: list[CData] = []
        self._array_names: list[CData] = []
        self._constants: list[tuple[CData, CData, CData]] = []
        for name, value in arguments.items():
            is_array = isinstance(value, Box)
            self.setters.append(self._array(name) if is_array else self._constant(name, type_of))
        tags, names, values = zip(*self._constants, (ffi.NULL,) * 3, strict=True)
        self.lists = (
            ffi.new("const char *[]", [*self._array_names, ffi.NULL]),
            self._ids,
            ffi.new("const char *[]", tags),
            ffi.new("const char *[]", names),
            ffi.new("const void *[]", values),
        )

    def refusal(self, name: str, value: object, cause: Exception) -> BindingError:
        """The error for a value that its setter did not take."""
        if name in self._types:
            return BindingError(f"{name!r} ({self._types[name]}) cannot be {value!r}: {cause}")
        return BindingError(f"{name!r} takes a whole gpcogl.Array, not {type(value).__name__}")

    def _array(self, name: str) -> Setter:
        ids, index = self._ids, len(self._array_names)
        self._array_names.append(self._keep("char[]", to_c(name)))

        def set_array(array: Array) -> None:
            ids[index] = array.id

        return set_array

    def _constant(self, name: str, type_of: Callable[[str], ConstantType | None]) -> Setter:
        type = type_of(name)
        if type is None:
            # Let the library say what is wrong with the name. The empty one makes sure it fails.
            self._add_pieces([name, ""], lib.GPCOGL_C_1F, 1)
            return lambda value: None
        self._types[name] = type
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
