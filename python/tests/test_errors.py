import pickle
import re
from collections.abc import Iterator

import numpy as np
import pytest
from support import SCALE, run_script

import gpcogl
from gpcogl import Context


@pytest.fixture(autouse=True)
def nothing_is_printed(capfd: pytest.CaptureFixture[str]) -> Iterator[None]:
    yield
    assert tuple(capfd.readouterr()) == ("", "")


def test_every_code_has_its_exception() -> None:
    codes = gpcogl.ffi.typeof("gpcogl_error_t").elements.keys() - {gpcogl.lib.GPCOGL_OK}
    assert {kind.code for kind in gpcogl.Error.__subclasses__()} == codes


def test_failures_carry_the_message(ctx: Context) -> None:
    with pytest.raises(gpcogl.CompileError, match=r"shader:2: .*missing"):
        ctx.compile("#version 130\nvoid main() { missing(); }")
    with pytest.raises(gpcogl.LimitError, match=str(ctx.array_max_size)):
        ctx.zeros((1, ctx.array_max_size + 1))
    with pytest.raises(gpcogl.DeviceError, match="no such thing"):
        Context("no such thing")
    with pytest.raises(gpcogl.UnsupportedError, match="adopted"):
        ctx.zeros((1, 1)).texture()
    with Context() as other, pytest.raises(gpcogl.HandleError, match="another context"):
        ctx.compile(SCALE)(ctx.zeros((1, 1)), a=other.zeros((1, 1)))


def test_a_late_failure_is_raised_by_the_download(ctx: Context) -> None:
    source = SCALE.replace("texture(a, gl_FragCoord.xy)", "texelFetch(a, ivec2(9))")
    out = ctx.zeros((2, 2))
    checked = gpcogl.Builder().options("--checked").source(source).build(ctx)
    checked(out, a=ctx.zeros((2, 2)), gain=1)
    ticket = out.get_async()
    for download in (out.get, ticket.wait, ticket.wait):
        with pytest.raises(gpcogl.BoundsError):
            download()


def test_what_never_reaches_the_library(ctx: Context) -> None:
    with pytest.raises(ValueError, match="NUL"):
        ctx.compile(SCALE + "\0 more")
    with pytest.raises(ValueError, match="sum, min, max"):
        ctx.zeros((1, 1)).reduce("mean")  # type: ignore[arg-type]
    with pytest.raises(TypeError, match="float32"):
        ctx.zeros((1, 1), int)
    with pytest.raises(TypeError, match="pickled"):
        pickle.dumps(ctx.zeros((1, 1)))


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        ("k(a, a=x, gain=1)", "'a' takes a gpcogl.Array, not ndarray. Upload it with ctx.array"),
        ("k(a, a=[[1.0]], gain=1)", "ctx.array"),
        ("k(a, a=2, gain=1)", "'a' takes a gpcogl.Array, not int$"),
        ("k(a, a=a[1:], gain=1)", "whole gpcogl.Array"),
        ("k(a, a=buffer, gain=1)", "not Buffer"),
        ("k(x, a=a, gain=1)", "the target takes a gpcogl.Array"),
        ("k(a=a, gain=1)", "target"),
        ("k(None, a=a, gain=1)", "no array to write.*'result'"),
        ("k((2, 2), a=a, gain=1)", "no array to write.*'result'"),
        ("k(a, a, 1)", "by their GLSL names"),
        ("k(a, a=a, gain=1, result=a)", "goes to the call's target"),
        ("k(a, a=a)", "never set: float gain"),
        ("k(a, a=a, gain=x)", r"takes a number.*not an array of shape \(2, 2\)"),
        ("k(a, a=a, gain=a)", "takes a number.*on the device"),
        ("count((1, 1), v=[1, 2])", r"takes a sequence of 3 integers.*not \[1, 2\]"),
        ("count((1, 1), v=[1, 2, 3], B=x)", "takes a gpcogl.Buffer"),
        ("count((1, 1), v=[1, 2, 3], bins=x)", "by its block's name, 'B'"),
        ("count(None, v=[1, 2, 3])", "width and height"),
        ("count((1.5, 1), v=[1, 2, 3])", "a size is an integer"),
        ("a.scan(x)", "out takes a gpcogl.Array"),
        ("a.scan(ctx.zeros((1, 1)))", "^the destination has the size"),
        ("a.reduce_to(x)", "a box on the device"),
        ("a.reduce('max', np.float64)", "cannot be float64"),
        ("a.get(a)", "out is a NumPy array"),
        ("ctx.zeros(4)", "a shape is a tuple"),
        ("ctx.zeros((2**40, 1))", "a size cannot be"),
        ("ctx.buffer(x, 0)", "a binding is an integer"),
        ("ctx.counter(0, -1)", "a counter cannot be -1"),
    ],
)
def test_a_slip_is_explained_in_the_terms_of_python(ctx: Context, slip: str, advice: str) -> None:
    x = np.zeros((2, 2), np.float32)
    count = ctx.compile("""#version 430
        layout(std430, binding = 2) buffer B { int bins[]; };
        uniform ivec3 v;
        void main() { bins[0] = v.x; }""")
    with ctx.buffer(2, x) as buffer, pytest.raises(Exception, match=advice) as raised:
        k, a = ctx.compile(SCALE), ctx.array(x)
        eval(slip, {"np": np, "ctx": ctx, "k": k, "count": count, "a": a, "x": x, "buffer": buffer})
    assert not re.search(r"gpcogl_|GPCOGL_|\b(dst|src|compute:)|pack|cdata", str(raised.value))


def test_a_missing_library() -> None:
    script = """
        try:
            import gpcogl
        except ImportError as error:
            print(error)
    """
    assert "absent.so" in run_script(script, GPCOGL_LIBRARY="./absent.so")
