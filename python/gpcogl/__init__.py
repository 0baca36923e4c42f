"""Compute on any GPU through OpenGL, with NumPy arrays and GLSL fragment shaders."""

from ._arrays import Array, Box
from ._bindings import Buffer, Counter
from ._builder import Builder, target_envs, validate
from ._context import Context, Device, Timer, devices
from ._errors import (
    ArgumentError,
    BindingError,
    BoundsError,
    CompileError,
    DeviceError,
    Error,
    HandleError,
    InternalError,
    LimitError,
    OutOfMemoryError,
    UnsupportedError,
)
from ._kernel import Kernel, Resource
from ._library import ffi, from_c, lib
from ._recordings import Recording
from ._tickets import Ticket

__version__ = from_c(lib.gpcogl_version())

__all__ = [
    "ArgumentError",
    "Array",
    "BindingError",
    "BoundsError",
    "Box",
    "Buffer",
    "Builder",
    "CompileError",
    "Context",
    "Counter",
    "Device",
    "DeviceError",
    "Error",
    "HandleError",
    "InternalError",
    "Kernel",
    "LimitError",
    "OutOfMemoryError",
    "Recording",
    "Resource",
    "Ticket",
    "Timer",
    "UnsupportedError",
    "devices",
    "ffi",
    "lib",
    "target_envs",
    "validate",
]
