"""Loads the C library, and converts values for it. cffi releases the GIL during every call."""

import importlib
import operator
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, SupportsIndex, TypeAlias

CData: TypeAlias = Any

# The wheel's build writes this module from gpcogl.h.
ffi: Any = importlib.import_module("gpcogl._declarations").ffi


def _load() -> Any:
    path = os.environ.get("GPCOGL_LIBRARY") or str(Path(__file__).with_name("libgpcogl.so"))
    try:
        # Finalizers call into the library until the interpreter's very end.
        return ffi.dlopen(path, os.RTLD_NOW | os.RTLD_NODELETE)
    except OSError as error:
        raise ImportError(f"{error}. GPCOGL_LIBRARY may name another libgpcogl.so") from None


lib: Any = _load()
lib.gpcogl_set_log(ffi.NULL, ffi.NULL)  # the exceptions carry the messages


def to_c(text: str | None) -> CData:
    if text is None:
        return ffi.NULL
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    if "\0" in text:
        raise ValueError("a NUL character would cut the text short")
    return text.encode(errors="surrogateescape")


def from_c(text: CData) -> str:
    return str(ffi.string(text), errors="replace")


def to_c_int(value: SupportsIndex, what: str, c_type: str = "GLuint") -> int:
    """Refuses what cffi would, but names the argument."""
    if not hasattr(value, "__index__") or getattr(value, "shape", ()) != ():
        raise TypeError(f"{what} is an integer, not {type(value).__name__}")
    number = operator.index(value)
    if int(ffi.cast(c_type, number)) != number:
        raise OverflowError(f"{what} cannot be {number}")
    return number


def enum_value(prefix: str, name: str, names: tuple[str, ...]) -> int:
    """The C enumerator that one of `names` stands for."""
    if name not in names:
        raise ValueError(f"{name!r} is not one of {', '.join(names)}")
    return int(getattr(lib, prefix + name.upper()))


_logged_warnings: list[str] = []


def _keep_warning(_user: CData, level: int, message: CData) -> None:
    if level == lib.GPCOGL_LOG_WARNING:
        _logged_warnings.append(from_c(message))


_LOG: CData = ffi.callback("void(void *, int, const char *)", _keep_warning)


@contextmanager
def relaying_warnings() -> Iterator[None]:
    """Makes the library's warnings Python's. The log is otherwise off, as finalizers can outlive a callback."""
    lib.gpcogl_set_log(_LOG, ffi.NULL)
    try:
        yield
    finally:
        lib.gpcogl_set_log(ffi.NULL, ffi.NULL)
    while _logged_warnings:
        warnings.warn(_logged_warnings.pop(0), RuntimeWarning, stacklevel=5)
