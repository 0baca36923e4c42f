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


@pytest.mark.parametrize("old", ["f4", "f2", "i4", "i2", "u4", "u2", "u1"])
@pytest.mark.parametrize("new", ["f4", "f2", "i4", "i2", "u4", "u2", "u1"])
def test_astype_is_numpys_in_range(ctx: Context, old: str, new: str) -> None:
    x = (noise((5, 7, 3)) * 1.75).astype(old)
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
