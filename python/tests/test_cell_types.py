from typing import Any

import numpy as np
import pytest
from support import SCALE, assert_same, noise

from gpcogl import Context

HOST = {
    "unorm8": np.uint8,
    "unorm16": np.uint16,
    "float16": np.float16,
    "uint8": np.uint8,
    "uint16": np.uint16,
    "int16": np.int16,
}


@pytest.mark.parametrize("format", HOST)
@pytest.mark.parametrize("cell", [(), (2,), (3,), (4,)])
def test_narrow_types_keep_host_data(ctx: Context, format: str, cell: tuple[int, ...]) -> None:
    x = noise((5, 7, *cell), HOST[format])
    a = ctx.array(x, format if "unorm" in format else HOST[format])
    assert (a.format, a.dtype, a.nbytes) == (format, x.dtype, x.nbytes)
    assert format in repr(a)
    a[1:4, 2:5] = x[1:4, 2:5] = x[:3, :3] + 1
    a[0] = x[0] = 7
    for same in (a, a.copy(), ctx.array(a), a.get_async().wait()):
        assert_same(same, x)
    assert a[1].copy().format == ctx.array(a).format == ctx.zeros_like(a).format == format
    assert ctx.host_zeros(a.shape, a.format).dtype == x.dtype
    with Context() as other:
        assert other.array(a).format == format


@pytest.mark.parametrize("format", ["unorm8", "unorm16"])
def test_a_shader_sees_unorms_from_0_to_1(ctx: Context, format: str) -> None:
    most = np.iinfo(HOST[format]).max
    x = np.linspace(0, most, 35).astype(HOST[format]).reshape(5, 7)
    a, scale = ctx.array(x, format), ctx.compile(SCALE)
    assert_same(scale(ctx.zeros(x.shape), a=a, gain=1), x / np.float32(most))
    assert_same(scale(a, a=a, gain=3), np.minimum(3.0 * x, most).astype(x.dtype))


def test_unorms_do_not_pass_for_integers_or_take_floats(ctx: Context) -> None:
    x = noise((3, 4), np.uint8)
    picture = ctx.array(x, "unorm8")
    for mistake in (lambda: picture.astype(picture.dtype), lambda: ctx.array(x).astype("unorm8")):
        with pytest.raises(TypeError, match="only 0 and 1"):
            mistake()
    for upload in (picture.put, lambda x: ctx.array(x, "unorm8")):
        with pytest.raises(TypeError, match=r'astype\("unorm8"\)'):
            upload(x / np.float32(255))
    assert_same(ctx.array(x / np.float32(255)).astype("unorm8"), x)
    assert_same(picture.astype("unorm16"), x * np.uint16(257))


@pytest.mark.parametrize(
    ("format", "other"), [("unorm16", "u1"), ("unorm8", "u2"), ("unorm8", "?")]
)
def test_unorms_take_no_data_of_another_scale(ctx: Context, format: str, other: str) -> None:
    x = np.ones((3, 4), other)
    for upload in (ctx.zeros(x.shape, format).put, lambda x: ctx.array(x, format)):
        with pytest.raises(TypeError, match="stands for 1"):
            upload(x)
    swapped = x.astype(np.dtype(HOST[format]).newbyteorder())
    assert_same(ctx.array(swapped, format), x.astype(HOST[format]))


@pytest.mark.parametrize("old", ["f8", "f4", "f2", "i4", "i2", "u4", "u2", "u1"])
@pytest.mark.parametrize("new", ["f8", "f4", "f2", "i4", "i2", "u4", "u2", "u1"])
def test_astype_is_numpys_in_range(ctx: Context, old: str, new: str) -> None:
    x = (noise((5, 7, 2)) * 1.75).astype(old)
    a = ctx.array(x, old)
    assert_same(a[1:, 2].astype(new), x[1:, 2].astype(new))
    assert_same(ctx.array(a, new), x.astype(new))


def test_out_of_range(ctx: Context) -> None:
    x = np.int32([[-1, 300]])
    assert_same(ctx.array(x).astype(np.uint8), np.uint8([[0, 255]]))
    assert_same(ctx.array(ctx.array(x), np.uint32), x.astype(np.uint32))


@pytest.mark.parametrize("format", HOST)
def test_reductions_of_narrow_types(ctx: Context, format: Any) -> None:
    x = noise((40, 9, 3), HOST[format])
    a = ctx.array(x, format)
    assert_same(a.reduce("max"), x.max((0, 1)))
    if "unorm" in format:
        np.testing.assert_allclose(a.reduce("sum"), x.sum((0, 1)) / np.iinfo(x.dtype).max, 1e-6)
    elif format == "float16":
        assert_same(a.reduce("sum"), x.sum((0, 1), np.float32).astype(np.float16))
    else:
        assert_same(a.reduce("sum"), x.sum((0, 1)))


@pytest.mark.parametrize("cell", [(), (2,)])
def test_doubles_stay_doubles(ctx: Context, cell: tuple[int, ...]) -> None:
    x = noise((5, 7, *cell), np.float64) + 2**-40
    a = ctx.array(x.astype(">f8"))
    a[1:3, 2] = x[1:3, 2] = 2**-30 + 1
    assert_same(a, x)
    assert_same(ctx.zeros_like(x), np.zeros_like(x))
    assert_same(a.reduce("sum"), x.sum((0, 1)))
    assert_same(a[1:].reduce("min"), x[1:].min((0, 1)))


def test_what_is_no_array_of_doubles(ctx: Context) -> None:
    assert_same(ctx.array([[0.1]]), np.float32([[0.1]]))
    with pytest.raises(TypeError, match=r"1 or 2 of float64.*astype\(np\.float32\)"):
        ctx.array(np.zeros((2, 2, 3)))
    with pytest.raises(TypeError, match="double"):
        ctx.compile(SCALE)(ctx.zeros((2, 2)), a=ctx.array(np.zeros((2, 2))), gain=1)


def test_double_constants(ctx: Context) -> None:
    k = ctx.compile("""#version 400
        uniform dsampler2DRect a;
        uniform float gain;
        uniform double dt, w[2];
        uniform dvec3 v;
        uniform dmat3x2 m;
        out dvec2 result;
        void main() { result = gain * dt * texture(a, gl_FragCoord.xy).xy + m * v + w[1]; }""")
    x, m, v = (np.random.default_rng(0).random(shape) for shape in [(3, 4, 2), (2, 3), 3])
    a = ctx.array(x)
    k(a, gain=2, dt=0.1, m=m, v=v, w=[0, 1 / 3], a=a)
    np.testing.assert_allclose(a, 0.2 * x + m @ v + 1 / 3, rtol=1e-14)
    with pytest.raises(TypeError, match=r"'dt' \(double\) takes a number"):
        k(a, a=a, dt="1")
