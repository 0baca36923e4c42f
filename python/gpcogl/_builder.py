"""Shaders with options, several sources or SPIR-V. Only building needs a device."""

import itertools
import json
import os
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from ._errors import check, made
from ._kernel import Kernel, Resource
from ._library import CData, ffi, from_c, lib, to_c

if TYPE_CHECKING:
    from ._context import Context


class Builder:
    """A shader in the making. The methods that add to it return it, so that they chain."""

    def __init__(self, original: "Builder | None" = None) -> None:
        """An empty builder, or an independent copy of `original`."""
        new = lib.gpcogl_builder_clone(original.pointer) if original else lib.gpcogl_builder_new()
        self.pointer: CData = ffi.gc(made(new), lib.gpcogl_builder_free)
        # A text that the builder lends may go when another thread asks for the same one.
        self._lending = threading.Lock()

    def __copy__(self) -> "Builder":
        return Builder(self)

    def define(self, name: str, value: str | float = 1) -> "Builder":
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return self._add(lib.gpcogl_builder_define, to_c(name), to_c(text))

    def options(self, options: str) -> "Builder":
        """Adds options, from a string that is split as a shell would."""
        return self._add(lib.gpcogl_builder_options, to_c(options))

    def prelude(self, text: str) -> "Builder":
        return self._add(lib.gpcogl_builder_prelude, to_c(text))

    def source(self, text: str) -> "Builder":
        return self._add(lib.gpcogl_builder_source, to_c(text))

    def source_file(self, path: str | os.PathLike[str]) -> "Builder":
        return self._add(lib.gpcogl_builder_source_file, to_c(os.fspath(path)))

    def binary(self, spirv: bytes) -> "Builder":
        """Sets a SPIR-V module as the whole shader."""
        module = ffi.from_buffer(spirv)
        return self._add(lib.gpcogl_builder_binary, module, len(module))

    def get_options(self) -> str:
        return self._text(lib.gpcogl_builder_get_options)

    def get_source(self) -> str:
        return self._text(lib.gpcogl_builder_get_source)

    def spirv(self) -> bytes:
        return self._emit(lib.GPCOGL_SPIRV)

    def spirv_text(self) -> str:
        return self._emit(lib.GPCOGL_SPIRV_TEXT).decode(errors="replace")

    def glsl(self) -> str:
        return self._emit(lib.GPCOGL_GLSL).decode(errors="replace")

    def resources(self) -> tuple[Resource, ...]:
        listed = json.loads(self._emit(lib.GPCOGL_RESOURCES_JSON))
        return tuple(Resource(**fields) for fields in listed)

    def build(self, context: "Context") -> Kernel:
        return context._kernel(lib.gpcogl_builder_build(self.pointer, context.pointer))

    def _add(self, function: Callable[..., int], *arguments: object) -> "Builder":
        check(function(self.pointer, *arguments))
        return self

    def _text(self, function: Callable[[CData], CData]) -> str:
        with self._lending:
            return from_c(made(function(self.pointer)))

    def _emit(self, format: int) -> bytes:
        size = ffi.new("size_t *")
        with self._lending:
            start = made(lib.gpcogl_builder_emit(self.pointer, format, size))
            return bytes(ffi.buffer(start, size[0]))


def target_envs() -> list[str]:
    """The names that --target-env and `validate` take."""
    names = itertools.takewhile(bool, map(lib.gpcogl_target_env, itertools.count()))
    return [from_c(name) for name in names]


def validate(spirv: bytes, target_env: str | None = None) -> None:
    """Raises unless a SPIR-V module obeys the rules of `target_env` (by default opengl4.5)."""
    module = ffi.from_buffer(spirv)
    check(lib.gpcogl_validate(module, len(module), to_c(target_env)))
