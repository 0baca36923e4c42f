from typing import Any

import numpy as np
import pytest
from support import SCALE, assert_same, noise

import gpcogl
from gpcogl import Context

KEYS = [
    np.s_[...],
    np.s_[1:3],
    np.s_[2:, :-1],
    np.s_[-2:99, 3:4],
    np.s_[3],
    np.s_[:, -2],
    np.s_[2, 4],
    np.s_[1, ...],
    np.s_[2:2],
    np.s_[:, 5:1],
]


@pytest.mark.parametrize("dtype", [np.float32, np.int32, np.uint32])
@pytest.mark.parametrize("cell", [(), (1,), (2,), (3,), (4,)])
def test_every_cell_type(ctx: Context, dtype: Any, cell: tuple[int, ...]) -> None:
    x = noise((5, 7, *cell), dtype)
    a = ctx.array(x)
    assert (a.shape, a.dtype) == (x.shape, x.dtype)
    assert_same(a, x)
    a.clear()
    assert_same(a, np.zeros_like(x))
    assert_same(ctx.zeros(x.shape, dtype), np.zeros_like(x))


def test_any_layout(ctx: Context) -> None:
    x = noise((6, 8, 3))
    unaligned = np.frombuffer(b"\0" + x.tobytes(), np.float32, offset=1).reshape(x.shape)
    repeated = np.broadcast_to(x[0], x.shape)
    swapped = x.astype(">f4")
    for view in (np.asfortranarray(x), x[::2, ::-1], x[..., 1].T, unaligned, repeated, swapped):
        expected = view.astype(np.float32)
        assert_same(ctx.array(view), expected)
        a = ctx.zeros(view.shape)
        a.put(view)
        assert_same(a.get(np.empty(view.shape, np.float32, order="F")), expected)


@pytest.mark.parametrize(
    ("narrow", "wide"), [("f2", "f4"), ("i1", "i4"), ("i2", "i4"), ("u1", "u4"), ("?", "u4")]
)
def test_narrow_dtypes_are_widened(ctx: Context, narrow: str, wide: str) -> None:
    x = noise((3, 4), narrow)
    assert_same(ctx.array(x), x.astype(wide))
    floats = ctx.zeros(x.shape)
    floats.put(x)
    assert_same(floats, x.astype(np.float32))


@pytest.mark.parametrize(("wide", "cast"), [("f8", "float32"), ("i8", "int32"), ("u8", "uint32")])
def test_wide_dtypes_are_refused_with_their_cast(ctx: Context, wide: str, cast: str) -> None:
    x = noise((3, 4), wide)
    uploads = [ctx.zeros(x.shape, cast).put, lambda x: ctx.buffer(0, x)]
    for upload in uploads + [ctx.array] * (wide != "f8"):
        with pytest.raises(TypeError, match=rf"astype\(np\.{cast}\)"):
            upload(x)
    assert_same(ctx.array(x, cast), x.astype(cast))


@pytest.mark.parametrize(
    ("dtype", "value"),
    [
        ("i4", 0.5),
        ("u4", -1),
        ("i4", 2**31),
        ("f4", np.int32(1)),
        ("f4", [np.ones(2)]),
        ("f4", "1"),
    ],
)
def test_lossy_assignments_are_refused(ctx: Context, dtype: str, value: Any) -> None:
    with pytest.raises(TypeError, match="could lose data"):
        ctx.zeros((2, 2), dtype)[...] = value


@pytest.mark.parametrize("shape", [(4,), (2, 2, 5), (2, 2, 2, 2), (0, 3), (-1, 3)])
def test_bad_shapes(ctx: Context, shape: tuple[int, ...]) -> None:
    with pytest.raises(gpcogl.ArgumentError):
        ctx.zeros(shape)


def test_host_arrays_must_fit(ctx: Context) -> None:
    a = ctx.zeros((2, 3))
    for out in (np.empty((3, 2), np.float32), np.empty((2, 3), np.int32)):
        with pytest.raises(gpcogl.ArgumentError):
            a.get(out)
    with pytest.raises(ValueError, match="read-only"):
        a.get(np.frombuffer(bytes(24), np.float32).reshape(2, 3))
    with pytest.raises(ValueError, match="broadcast"):
        a.put(noise((3, 2)))


@pytest.mark.parametrize("shape", [(5, 7), (5, 7, 3)])
@pytest.mark.parametrize("key", KEYS, ids=str)
def test_boxes_follow_numpy(ctx: Context, shape: tuple[int, ...], key: Any) -> None:
    x = noise(shape)
    a = ctx.array(x)
    assert_same(a[key], x[key])
    for value in (x[key] + 100, 0.25):
        a[key] = x[key] = value
        assert_same(a.get_async().wait(), x)
    assert_same(a[key].get_async().wait(), x[key])


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_a_box_as_the_target(ctx: Context, key: Any) -> None:
    x = noise((5, 7))
    a = ctx.array(x)
    ctx.compile(SCALE)(a[key], a=a, gain=-3)
    x[key] *= -3
    assert_same(a, x)


def test_boxes_of_boxes(ctx: Context) -> None:
    x = noise((6, 8, 2))
    assert_same(ctx.array(x)[1:, 2:][1:3, -2:], x[1:, 2:][1:3, -2:])
    assert_same(ctx.array(x)[:, 3][2:4, :], x[:, 3][2:4, :])


@pytest.mark.parametrize(
    "key", [np.s_[::2], np.s_[::-1], 5, -6, np.s_[..., 0], np.s_[0, 0, :, 0], [0], None, True]
)
def test_what_is_no_box(ctx: Context, key: Any) -> None:
    with pytest.raises(IndexError):
        ctx.zeros((5, 7, 2))[key]


def test_copies_on_the_device(ctx: Context) -> None:
    x = noise((5, 7, 2), np.int32)
    a = ctx.array(x)
    a[1:, 2:] = a[:-1, :-2]
    x[1:, 2:] = x[:-1, :-2]
    a[:0] = a[2:2]
    assert_same(a, x)
    with pytest.raises(gpcogl.ArgumentError, match="cannot copy"):
        a[:3] = a[:2]


@pytest.mark.parametrize(("op", "ufunc"), [("sum", np.add), ("min", np.fmin), ("max", np.fmax)])
def test_reduce_and_scan(ctx: Context, op: Any, ufunc: np.ufunc) -> None:
    x = noise((9, 11, 2))
    a, totals, scanned = ctx.array(x), ctx.zeros((2, 3, 2)), ctx.zeros(x.shape)
    assert_same(a[2:5, 1:].reduce(op), ufunc.reduce(x[2:5, 1:], (0, 1)))
    a.reduce_to(totals[1, 2], op)
    assert_same(totals[1, 2], ufunc.reduce(x, (0, 1)))
    a.scan(scanned, op)
    assert_same(scanned, ufunc.accumulate(x.reshape(-1, 2)).reshape(x.shape))
    with pytest.raises(gpcogl.ArgumentError, match="empty"):
        a[3:3].reduce(op)
    with pytest.raises(gpcogl.ArgumentError, match="one cell"):
        a.reduce_to(totals, op)


@pytest.mark.parametrize(
    ("edge", "mode"),
    [
        ("clamp", "edge"),
        ("zero", "constant"),
        ("wrap", "wrap"),
        ("mirror", "symmetric"),
        ("reflect101", "reflect"),
    ],
)
def test_edges(ctx: Context, edge: Any, mode: Any) -> None:
    x = noise((4, 5))
    a, out = ctx.array(x), ctx.zeros((8, 9))
    a.set_edge(edge)
    ctx.compile(SCALE.replace(".xy", ".xy - 2.0"))(out, a=a, gain=1)
    assert_same(out, np.pad(x, 2, mode))


def test_filters(ctx: Context) -> None:
    x = noise((4, 5))
    a, out = ctx.array(x), ctx.zeros((4, 4))
    shift = ctx.compile(SCALE.replace(".xy", ".xy + vec2(0.25, 0)"))
    a.set_filter("linear")
    assert_same(shift(out, a=a, gain=4), 3 * x[:, :-1] + x[:, 1:])
    a.set_filter("nearest")
    assert_same(shift(out, a=a, gain=1), x[:, :-1])
    with pytest.raises(ValueError, match="nearest, linear"):
        a.set_filter("cubic")  # type: ignore[arg-type]
    with pytest.raises(gpcogl.ArgumentError, match="int"):
        a.astype(np.int32).set_filter("linear")


@pytest.mark.parametrize(
    "x", [np.full((512, 512), 60000, np.uint16), np.full((9, 9, 3), -(2**31), np.int32)]
)
def test_a_sum_of_integers_is_numpys(ctx: Context, x: Any) -> None:
    assert_same(ctx.array(x).reduce("sum"), x.sum((0, 1)))


def test_a_sum_takes_a_dtype(ctx: Context) -> None:
    floats, integers = np.float32([[2**24, 1, 1, 1]]), np.int32([[2**31 - 1, 1]])
    assert_same(ctx.array(floats).reduce("sum", np.float64), floats.sum(dtype=np.float64))
    assert_same(ctx.array(integers).reduce("sum", np.int32), integers.sum(dtype=np.int32))


@pytest.mark.parametrize("shape", [(5, 7), (5, 7, 1), (5, 7, 3)])
@pytest.mark.parametrize("key", KEYS, ids=str)
def test_attributes_follow_numpy(ctx: Context, shape: tuple[int, ...], key: Any) -> None:
    x = noise(shape)
    box, part = ctx.array(x)[key], x[key]
    assert (box.ndim, box.size, box.nbytes) == (part.ndim, part.size, part.nbytes)
    assert str(box) == str(part) and box
    if part.ndim:
        assert len(box) == len(part)
    else:
        with pytest.raises(TypeError, match="len"):
            len(box)


@pytest.mark.parametrize("shape", [(5, 7), (5, 7, 1), (5, 7, 3)])
@pytest.mark.parametrize("key", KEYS[:-2], ids=str)
def test_copy_and_zeros_like(ctx: Context, shape: tuple[int, ...], key: Any) -> None:
    x = noise(shape, np.int32)
    a = ctx.array(x)
    copy = a[key].copy()
    a.clear()
    assert isinstance(copy, gpcogl.Array)
    assert_same(copy, x[key])
    assert_same(ctx.zeros_like(copy), np.zeros_like(x[key]))
    assert_same(ctx.zeros_like(copy, np.float32), np.zeros_like(x[key], np.float32))


def test_zeros_like_host_data(ctx: Context) -> None:
    x = noise((2, 3, 4), np.uint8)
    assert_same(ctx.zeros_like(x), np.zeros_like(ctx.array(x)))


def test_an_array_of_an_array_stays_on_the_device(ctx: Context) -> None:
    x = noise((5, 7))
    a = ctx.array(x)
    with ctx.record() as step:  # which refuses every transfer
        whole, part = ctx.array(a), ctx.array(a[1:, 2:])
    step()
    a.clear()
    assert_same(whole, x)
    assert_same(part, x[1:, 2:])
    with Context() as other:
        assert_same(other.array(whole), x)


def test_reprs(ctx: Context) -> None:
    a = ctx.zeros((4, 5, 2), np.int32)
    assert repr(a) == "<gpcogl.Array (4, 5, 2) int32>"
    assert repr(a[1:3, -1]) == "<gpcogl.Box (2, 2) int32 at [1:3, 4]>"
    a.close()
    assert repr(a) == str(a) == "<gpcogl.Array (4, 5, 2) int32, closed>"
    kernel = ctx.compile(SCALE.replace("gain;", "gain[2];").replace("gain *", "gain[1] *"))
    assert repr(kernel) == "<gpcogl.Kernel (float gain[2], sampler2DRect a) -> (float result)>"
    with ctx.buffer(3, noise((2, 3))) as buffer, ctx.counter(1) as counter:
        assert repr(buffer) == "<gpcogl.Buffer (2, 3) float32 on binding 3>"
        assert (len(buffer), buffer.ndim, buffer.size, buffer.nbytes) == (2, 2, 6, 24)
        assert repr(counter) == "<gpcogl.Counter on binding 1>"
