import ctypes
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import SCALE, assert_same, noise, run_script

import gpcogl
from gpcogl import Context

EGL_PLATFORM_SURFACELESS, EGL_OPENGL_API = 0x31DD, 0x30A2
GL_TEXTURE_2D, GL_R32F, GL_RED, GL_FLOAT = 0x0DE1, 0x822E, 0x1903, 0x1406

FindFunction = Callable[[str], int]


@pytest.fixture
def find_gl() -> Iterator[FindFunction]:
    """Makes a GL context current, as an application would."""
    egl = ctypes.CDLL("libEGL.so.1")
    for function in (egl.eglGetPlatformDisplay, egl.eglCreateContext, egl.eglGetProcAddress):
        function.restype = ctypes.c_void_p
    display = ctypes.c_void_p(egl.eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS, None, None))
    assert egl.eglInitialize(display, None, None) and egl.eglBindAPI(EGL_OPENGL_API)
    context = ctypes.c_void_p(egl.eglCreateContext(display, None, None, None))
    assert egl.eglMakeCurrent(display, None, None, context)
    yield lambda name: egl.eglGetProcAddress(name.encode())
    egl.eglMakeCurrent(display, None, None, None)
    egl.eglDestroyContext(display, context)


def test_devices() -> None:
    device = gpcogl.devices()[0]
    for option in (device, 0, device.name):
        with Context(option) as ctx:
            assert ctx.renderer in repr(ctx)
            assert ctx.gl_version >= (3, 0) and ctx.array_max_active >= 16


def test_timer(ctx: Context) -> None:
    k, a = ctx.compile(SCALE), ctx.zeros((64, 64))
    with ctx.timer() as timer:
        k(a, a=a, gain=1)
        assert np.isnan(timer.seconds)
    assert np.isfinite(timer.seconds)


def test_adoption(find_gl: FindFunction) -> None:
    def gl(name: str, *arguments: Any) -> None:
        ctypes.CFUNCTYPE(None)(find_gl(name))(*arguments)

    x, texture = noise((3, 4)), ctypes.c_uint()
    gl("glGenTextures", 1, ctypes.byref(texture))
    gl("glBindTexture", GL_TEXTURE_2D, texture)
    gl("glTexImage2D", GL_TEXTURE_2D, 0, GL_R32F, 4, 3, 0, GL_RED, GL_FLOAT, x.ctypes)
    with Context.adopt(find_gl) as ctx:
        wrapped, out, seen = ctx.wrap(texture.value), ctx.zeros(x.shape), np.empty_like(x)
        assert_same(wrapped, x)
        ctx.compile(SCALE)(out, a=wrapped, gain=2)
        gl("glBindTexture", GL_TEXTURE_2D, out.texture())
        gl("glGetTexImage", GL_TEXTURE_2D, 0, GL_RED, GL_FLOAT, seen.ctypes)
        assert_same(seen, 2 * x)


def test_the_current_egl_context_is_found(find_gl: FindFunction) -> None:
    with Context.adopt() as ctx:
        a = ctx.array(noise((3, 4)))
        assert ctypes.CFUNCTYPE(ctypes.c_bool)(find_gl("glIsTexture"))(a.texture())
        assert_same(a, noise((3, 4)))


def test_the_current_glx_context_is_found() -> None:
    script = """
        import ctypes, gpcogl
        from ctypes import c_int, c_void_p
        x11, gl = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libGL.so.1")
        x11.XOpenDisplay.restype = gl.glXCreateNewContext.restype = c_void_p
        gl.glXChooseFBConfig.restype, gl.glXCreatePbuffer.restype = ctypes.POINTER(c_void_p), c_void_p
        display = c_void_p(x11.XOpenDisplay(None))
        config = c_void_p(gl.glXChooseFBConfig(display, 0, None, ctypes.byref(c_int()))[0])
        context = c_void_p(gl.glXCreateNewContext(display, config, 0x8014, None, 1))  # RGBA
        surface = c_void_p(gl.glXCreatePbuffer(display, config, (c_int * 5)(0x8040, 1, 0x8041, 1)))
        assert gl.glXMakeCurrent(display, surface, context)
        with gpcogl.Context.adopt() as ctx:
            a = ctx.array([[1, 2]])
            print(gl.glIsTexture(a.texture()) & 1, a)
    """
    assert run_script(script) == "1 [[1 2]]"


def test_adoption_needs_a_current_context(ctx: Context) -> None:
    with pytest.raises(gpcogl.DeviceError, match="is current"):
        Context.adopt()


def test_an_adopted_context_frees_on_its_own_thread(find_gl: FindFunction) -> None:
    with Context.adopt(find_gl) as ctx, ThreadPoolExecutor(1) as pool:
        arrays = [ctx.zeros((2, 2))]
        id = arrays[0].id
        pool.submit(arrays.clear).result()
        assert isinstance(pool.submit(ctx.finish).exception(), gpcogl.DeviceError)
        ctx.zeros((1, 1))
        assert gpcogl.lib.gpcogl_array_is_valid(ctx.pointer, id) == 0


def test_a_failing_lookup_is_raised() -> None:
    nothing: dict[str, int] = {}
    with pytest.raises(KeyError, match="glGetString"):
        Context.adopt(nothing.__getitem__)


def test_window() -> None:
    with Context.window((30, 40)) as ctx:
        size = ctx.buffer(0, np.zeros(2, np.int32))
        ctx.compile("""#version 430
            layout(std430, binding = 0) buffer Size { int rows, columns; };
            out vec4 colour;
            void main() {
                atomicMax(rows, int(gl_FragCoord.y) + 1);
                atomicMax(columns, int(gl_FragCoord.x) + 1);
                colour = vec4(1);
            }""")(None)
        ctx.flush()
        assert size.get().tolist() == [30, 40]


def test_another_library(tmp_path: Path) -> None:
    other = shutil.copy(Path(gpcogl.__file__).with_name("libgpcogl.so"), tmp_path)
    script = """
        import gpcogl
        print(*{line.split()[-1] for line in open("/proc/self/maps") if "libgpcogl" in line})
    """
    assert run_script(script, GPCOGL_LIBRARY=str(other)) == str(other)
