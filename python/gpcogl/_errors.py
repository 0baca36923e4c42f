"""An exception for each error code, and the checks that raise them."""

import re
from collections.abc import Callable
from typing import ClassVar, TypeVar

from ._library import CData, ffi, from_c, lib

T = TypeVar("T")

# A message starts with the name of the C function that failed.
_FUNCTION = re.compile(r"^(gpcogl_\w+|compute): ")


class Error(Exception):
    """A call failed. `code` is its gpcogl_error_t."""

    code: ClassVar[int]


class ArgumentError(Error, ValueError):
    """A size or value makes no sense."""

    code = lib.GPCOGL_E_ARGUMENT


class HandleError(Error):
    """An object was closed, or belongs to another context."""

    code = lib.GPCOGL_E_HANDLE


class CompileError(Error):
    """The shader does not compile."""

    code = lib.GPCOGL_E_COMPILE


class BindingError(Error, TypeError):
    """The names, types or bindings of a call do not fit the shader."""

    code = lib.GPCOGL_E_BINDING


class OutOfMemoryError(Error, MemoryError):
    """The host or the device is out of memory."""

    code = lib.GPCOGL_E_MEMORY


class LimitError(Error):
    """A limit of the library or of the device was passed."""

    code = lib.GPCOGL_E_LIMIT


class UnsupportedError(Error):
    """The device or the library cannot do this."""

    code = lib.GPCOGL_E_UNSUPPORTED


class DeviceError(Error):
    """There is no usable device, it was lost, or the process has forked."""

    code = lib.GPCOGL_E_DEVICE


class BoundsError(Error, IndexError):
    """A checked kernel read outside an array or buffer."""

    code = lib.GPCOGL_E_BOUNDS


class InternalError(Error):
    """A fault in the library or in the driver."""

    code = lib.GPCOGL_E_INTERNAL


_BY_CODE = {kind.code: kind for kind in Error.__subclasses__()}


def last_error() -> Error:
    """The exception for this thread's last failed call."""
    kind = _BY_CODE.get(lib.gpcogl_error(), InternalError)
    message = from_c(lib.gpcogl_error_message())
    return kind(message if kind is CompileError else _FUNCTION.sub("", message))


def check(status: int) -> int:
    """For calls that fail with -1."""
    if status < 0:
        raise last_error()
    return status


def made(result: T) -> T:
    """For calls that fail with 0 or NULL."""
    if not result:
        raise last_error()
    return result


def call_void(function: Callable[[CData], None], context: CData) -> None:
    """For calls that have no result, and no argument that could be wrong."""
    # Success leaves the thread's error code as it was, so set one that `function` cannot give.
    lib.gpcogl_array_clear(ffi.NULL, lib.gpcogl_no_array)
    function(context)
    if lib.gpcogl_error() != ArgumentError.code:
        raise last_error()
