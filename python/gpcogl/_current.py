"""Finds the GL context that the application has made current."""

import ctypes
import os
from collections.abc import Callable
from typing import TypeAlias

from ._errors import DeviceError

FindFunction: TypeAlias = Callable[[str], int | None]

# Each library, with its functions that give the current context and a GL function's address.
_LIBRARIES = (
    ("libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"),
    ("libGLX.so.0", "glXGetCurrentContext", "glXGetProcAddressARB"),
    ("libGL.so.1", "glXGetCurrentContext", "glXGetProcAddressARB"),
)


def current_functions() -> FindFunction:
    for file, *names in _LIBRARIES:
        try:
            library = ctypes.CDLL(file, os.RTLD_NOLOAD)
        except OSError:
            continue  # it is not loaded, so it has made no context
        current, address_of = (library[name] for name in names)
        current.restype = address_of.restype = ctypes.c_void_p
        if current():
            break
    else:
        raise DeviceError("no OpenGL context of EGL or GLX is current on this thread")
    return lambda name: address_of(name.encode())
