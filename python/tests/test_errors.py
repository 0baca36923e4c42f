import pickle
from collections.abc import Iterator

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
    gpcogl.Builder().options("--checked").source(source).build(ctx)(out, a=ctx.zeros((2, 2)))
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
        ctx.zeros((1, 1), float)
    with pytest.raises(TypeError, match="pickled"):
        pickle.dumps(ctx.zeros((1, 1)))


def test_a_missing_library() -> None:
    script = """
        try:
            import gpcogl
        except ImportError as error:
            print(error)
    """
    assert "absent.so" in run_script(script, GPCOGL_LIBRARY="./absent.so")
