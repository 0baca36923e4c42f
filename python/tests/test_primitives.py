"""Sort, FFT, reductions along an axis and buffers on the device, against NumPy."""

import numpy as np
import pytest
from support import assert_same, noise

import gpcogl

HISTOGRAM = """#version 430
layout(std430) buffer Bins { uint bins[]; };
layout(std430) readonly buffer Data { uint data[]; };
void main() { atomicAdd(bins[data[int(gl_FragCoord.x)]], 1u); }"""


def test_a_sort_is_numpys_stable_one(ctx):
    host = noise((67, 131)) - 50
    host[::5, ::3], host[1::7], host[2, :9], host[3, :9] = np.nan, -0.0, np.inf, -np.inf
    numbers = np.arange(host.size, dtype=np.int32).reshape(host.shape)
    keys, values = ctx.array(host), ctx.array(numbers)
    keys.sort(values)
    order = np.argsort(host, axis=None, kind="stable")
    assert_same(values.get().ravel(), order.astype(np.int32))
    assert keys.get().tobytes() == host.ravel()[order].tobytes()
    values.sort()
    assert_same(values, numbers)


@pytest.mark.parametrize("axes", [None, (0,), (-2, 0), [1], 0, np.int64(-2)])
@pytest.mark.parametrize(("dtype", "bound"), [(np.float32, 1e-6), (np.float64, 2e-15)])
def test_an_fft_is_numpys(ctx, axes, dtype, bound):
    host = noise((3, 10, 41, 2), dtype) - 50
    numbers, places = host @ [1, 1j], None if axes is None else list(np.atleast_1d(axes) % 4)
    a = ctx.array(host, volume=True)
    out = ctx.zeros_like(a)
    a.fft(out, axes=axes)
    a.fft(a, inverse=True, axes=axes)
    for got, transform in ((out, np.fft.fftn), (a, np.fft.ifftn)):
        wanted = transform(numbers, axes=places)
        assert np.linalg.norm(got.get() @ [1, 1j] - wanted) < bound * np.linalg.norm(wanted)


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128, ">c8"])
def test_complex_numbers_are_uploaded_as_pairs(ctx, dtype):
    z = (noise((3, 5, 2)) @ [1, 1j]).astype(dtype).T
    a, b = ctx.array(z), ctx.zeros_like(z)
    b.put(z)
    assert a.dtype.itemsize == z.itemsize // 2
    assert np.array_equal(a.get() @ [1, 1j], z) and np.array_equal(b, a)


@pytest.mark.parametrize("axis", [0, 1, -2])
def test_reductions_and_scans_take_an_axis(ctx, axis):
    host = noise((5, 7, 9, 2), np.int32) << 24
    a = ctx.array(host, volume=True)
    assert_same(a.reduce(axis=axis), host.sum(axis))
    assert_same(a[1:, 2:6].reduce("max", axis=axis), host[1:, 2:6].max(axis))

    least, out = host.min(axis, keepdims=True), ctx.zeros_like(a)
    whole, corner = ctx.zeros_like(least, volume=True), out[tuple(map(slice, least.shape))]
    for target in (whole, corner):
        a.reduce_to(target, "min", axis=axis)
        assert_same(target, least)

    a.scan(out, axis=axis, exclusive=True)
    assert_same(out, host.cumsum(axis, np.int32) - host)


def test_a_box_that_lacks_an_axis_counts_the_rest(ctx):
    host = noise((5, 7, 9))
    a = ctx.array(host, volume=True)
    for key in (np.s_[:], np.s_[2], np.s_[1:, 3], np.s_[:, 2:5, 4], np.s_[1, 2:, 3]):
        part = host[key]
        assert_same(a[key].reduce(axis=-1), part.sum(-1))
        assert_same(a[key].reduce(dtype=np.float64, axis=0), part.sum(0, np.float64))
        assert a[key].argmin() == np.unravel_index(part.argmin(), part.shape)
        assert a[key].argmax() == np.unravel_index(part.argmax(), part.shape)


def test_buffers_go_by_name_and_stay_on_the_device_in_a_recording(ctx):
    host = noise((300, 400), np.uint32)
    cells, counts = ctx.array(host), ctx.zeros((10, 12), np.uint32)
    count, bins = ctx.compile(HISTOGRAM), ctx.buffer(None, np.ones(100, np.uint32))
    data = ctx.buffer(None, np.zeros(host.size, np.uint32))
    with ctx.record() as step:
        bins.clear()
        data.put(cells[:100])
        data.put(cells[100:], start=host[:100].size)
        count((1, host.size), Bins=bins, Data=data)
        counts[:, 2:] = bins
    del data, bins  # the recording holds them
    step(2)
    assert_same(counts[:, 2:].get().ravel(), np.bincount(host.ravel()).astype(np.uint32))


@pytest.mark.parametrize(
    ("shape", "given", "kept"),
    [((2, 4), np.uint8, np.uint8), ((2, 3), np.uint8, np.uint8), ((3, 3), np.int16, np.int32)],
)
def test_a_flat_buffer_fills_an_array_of_its_size_by_either_way(ctx, shape, given, kept):
    host, cells = np.arange(np.prod(shape), dtype=given), ctx.zeros(shape, kept)
    cells.put(ctx.buffer(None, host))
    assert_same(cells.get(), host.reshape(shape).astype(kept))


def test_what_the_device_cannot_copy_goes_through_the_host(ctx):
    host = noise((1, 5), np.uint8)
    small, wide = ctx.buffer(None, np.zeros(6, np.uint8)), ctx.buffer(None, np.zeros(5, np.float32))
    small.put(ctx.array(host, np.uint8), start=1)
    wide.put(ctx.array(host, np.uint8))
    rows = ctx.zeros((3, 5))
    rows.put(wide)
    assert_same(small.get(1), host[0])
    assert_same(rows, np.tile(host, (3, 1)).astype(np.float32))


def test_mistakes_are_named(ctx):
    a, count = ctx.zeros((4, 6, 2)), ctx.compile(HISTOGRAM)
    for call, error, words in (
        (lambda: a.reduce(axis=3), gpcogl.ArgumentError, "no axis 3"),
        (lambda: a.fft(a, axes=(-1,)), gpcogl.ArgumentError, "components"),
        (lambda: a.fft(a, axes=(0, 0)), gpcogl.ArgumentError, "different axes"),
        (lambda: a.fft(a, axes=()), gpcogl.ArgumentError, "one or more"),
        (lambda: a.fft(a, [1]), TypeError, "positional"),
        (lambda: a.fft(a, axes=1.0), TypeError, "an axis is an integer, not float"),
        (lambda: a.reduce(axis=(0, 1)), TypeError, "an axis is an integer, not tuple"),
        (lambda: a.fft(a[1:]), TypeError, "whole gpcogl.Array"),
        (lambda: a.scan(a, axis=1.0), TypeError, "integer"),
        (lambda: a.reduce_to(a[:1], axis=1), gpcogl.ArgumentError, "gives 1 x 4"),
        (lambda: a.sort(), gpcogl.ArgumentError, "not vec2"),
        (lambda: a.sort(np.zeros((4, 6))), TypeError, "ctx.array"),
        (lambda: a[:0].argmin(), gpcogl.ArgumentError, "empty"),
        (lambda: count((1, 1), Bins=a), gpcogl.BindingError, "'Bins' .* gpcogl.Buffer"),
    ):
        with pytest.raises(error, match=words):
            call()


def test_a_block_with_no_buffer_is_told_to_take_one_by_name():
    with gpcogl.Context() as ctx:  # which has nothing on any binding
        words = ctx.buffer(None, np.zeros(1, np.uint32))
        with pytest.raises(gpcogl.BindingError, match="'Data'.* Pass one by that name"):
            ctx.compile(HISTOGRAM)((1, 1), Bins=words)
        pair = ctx.compile("#version 430\nbuffer B { uint n; } b[2]; void main() { b[1].n = 1u; }")
        with pytest.raises(gpcogl.BindingError, match=r"'B\[1\]'.* Pass one by that name"):
            pair((1, 1), **{"B[0]": words})
