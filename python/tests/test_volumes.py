"""Volumes, against NumPy and SciPy."""

import numpy as np
import pytest
from scipy import ndimage
from support import SCALE, assert_same, noise

import gpcogl

SHAPE = (5, 7, 9)

LAPLACE = """#version 130
uniform sampler3D a;
out float o;
float at(int x, int y, int z) { return texelFetch(a, ivec3(gl_FragCoord.xy, gl_Layer) + ivec3(x, y, z), 0).r; }
void main() {
    o = at(1, 0, 0) + at(-1, 0, 0) + at(0, 1, 0) + at(0, -1, 0) + at(0, 0, 1) + at(0, 0, -1) - 6.0 * at(0, 0, 0);
}"""

# `shift` and `turn` take a cell's x, y and z to a place in the source, where cell i lies at i.
WARP = """#version 130
uniform sampler3D a;
uniform mat3 turn;
uniform vec3 shift;
out float o;
void main() {
    vec3 place = turn * vec3(floor(gl_FragCoord.xy), gl_Layer) + shift;
    o = texture(a, (place + 0.5) / vec3(textureSize(a, 0))).r;
}"""

RESIZE = """#version 130
uniform sampler3D a;
uniform float slices;
in vec2 uv;
out float o;
void main() { o = texture(a, vec3(uv, (gl_Layer + 0.5) / slices)).r; }"""

MODES = {
    "clamp": "nearest",
    "zero": "grid-constant",
    "wrap": "grid-wrap",
    "mirror": "reflect",
    "reflect101": "mirror",
}

KEYS = [
    np.s_[...],
    np.s_[2],
    np.s_[-1, 1:4],
    np.s_[1:4, 2:, :-3],
    np.s_[:, 3],
    np.s_[:, :, 8],
    np.s_[1:, 2, 3],
    np.s_[4, 6, 8],
    np.s_[3:3],
]


@pytest.mark.parametrize("cell", [(), (1,), (3,)])
@pytest.mark.parametrize("dtype", [np.float32, np.uint8, np.int32])
def test_a_volume_has_its_shape_and_its_cells(ctx, cell, dtype):
    cells = noise(SHAPE + cell, dtype)
    volume = ctx.array(cells, dtype, volume=True)
    assert (volume.shape, len(volume), volume.is_volume) == (cells.shape, 5, True)
    assert_same(volume, cells)
    for zeros in (
        ctx.zeros(cells.shape, dtype, volume=True),
        ctx.zeros_like(volume),
        ctx.zeros_like(cells, dtype, volume=True),
    ):
        assert zeros.is_volume
        assert_same(zeros, np.zeros_like(cells))


def test_a_short_last_axis_is_columns_only_in_a_volume(ctx):
    cells = noise((5, 7, 3))
    flat, volume = ctx.array(cells), ctx.array(cells, volume=True)
    assert repr(flat) == "<gpcogl.Array (5, 7, 3) float32>"
    assert repr(volume) == "<gpcogl.Array (5, 7, 3) float32 volume>"
    assert repr(volume[1, 2:]) == "<gpcogl.Box (5, 3) float32 at [1, 2:7, 0:3]>"
    assert_same(flat.reduce(), cells.sum((0, 1)))
    assert volume.reduce() == cells.sum()
    assert ctx.array(volume).is_volume and ctx.zeros_like(flat, volume=True).is_volume
    assert ctx.array(flat, volume=True).reduce() == cells.sum()


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_slices_are_numpys(ctx, key):
    cells = noise((*SHAPE, 2))
    volume, part = ctx.array(cells, volume=True), cells[key].copy()
    assert_same(volume[key], part)
    assert_same(volume[key].get_async().wait(), part)
    if part.size:
        assert_same(volume[key].copy(), part)
        assert_same(volume[key].reduce("max"), part.reshape(-1, 2).max(0))
    volume[key] = cells[key] = part + 100
    assert_same(volume, cells)
    volume[key].put_async(part).wait()
    cells[key] = part
    assert_same(volume, cells)


def test_one_slice_is_a_2d_box(ctx):
    cells = noise(SHAPE)
    volume = ctx.array(cells, volume=True)
    picture = volume[3].copy()
    volume[0] = ctx.compile(SCALE)(picture, a=picture, gain=2)
    volume[3:] = volume[1:3]
    cells[0], cells[3:] = 2 * cells[3], cells[1:3]
    assert not picture.is_volume
    assert_same(volume, cells)
    assert_same(ctx.array(volume[:, 2]), cells[:, 2])


def test_reductions_and_scans_cover_all_slices(ctx):
    cells = noise(SHAPE, np.int32)
    volume, totals = ctx.array(cells, volume=True), ctx.zeros((2, 1, 1), np.int32, volume=True)
    assert_same(volume[1:].reduce(), cells[1:].sum())
    volume.reduce_to(totals[1, 0, 0], "max")
    assert totals.get().ravel().tolist() == [0, cells.max()]
    volume.scan(volume)
    assert_same(volume, cells.cumsum(dtype=np.int32).reshape(SHAPE))


@pytest.mark.parametrize("edge", MODES)
def test_a_stencil_in_place_equals_scipys(ctx, edge):
    cells, laplace = noise(SHAPE), ctx.compile(LAPLACE)
    volume = ctx.array(cells, volume=True)
    volume.set_edge(edge)
    for key in (np.s_[...], np.s_[1:4, 2:, :-1], np.s_[4]):
        laplace(volume[key], a=volume)
        cells[key] = ndimage.laplace(cells, mode=MODES[edge])[key]
    assert_same(volume, cells)


@pytest.mark.parametrize("edge", MODES)
def test_a_trilinear_warp_equals_scipys(ctx, edge):
    cells = noise(SHAPE)
    volume = ctx.array(cells, volume=True)
    volume.set_edge(edge)
    volume.set_filter("linear")
    turn = np.float32([[0.9, 0.3, -0.2], [-0.3, 0.8, 0.1], [0.2, -0.1, 0.7]])
    shift = np.float32([-1.3, 0.6, -0.9])
    got = ctx.compile(WARP)(ctx.zeros((11, 12, 13), volume=True), a=volume, turn=turn, shift=shift)
    expected = ndimage.affine_transform(
        cells, turn[::-1, ::-1], shift[::-1], got.shape, order=1, mode=MODES[edge]
    )
    np.testing.assert_allclose(got, expected, atol=1e-3)


@pytest.mark.parametrize("shape", [(13, 17, 20), (3, 4, 5)])
def test_a_trilinear_resize_equals_scipys(ctx, shape):
    cells = noise(SHAPE, np.uint8)
    volume = ctx.array(cells, "unorm8", volume=True)
    volume.set_filter("linear")
    got = ctx.compile(RESIZE)(ctx.zeros(shape, volume=True), a=volume, slices=shape[0])
    factors = np.divide(shape, SHAPE)
    expected = ndimage.zoom(cells / 255, factors, order=1, mode="nearest", grid_mode=True)
    np.testing.assert_allclose(got, expected, atol=1e-6)


def test_a_shader_with_no_output_takes_a_size_of_three(ctx):
    counts = ctx.buffer(0, np.zeros(4, np.int32))
    ctx.compile("""#version 430
        layout(std430, binding = 0) buffer B { int counts[]; };
        void main() { atomicAdd(counts[gl_Layer], 1); }""")((3, 5, 7))
    assert np.asarray(counts).tolist() == [35, 35, 35, 0]


def test_mistakes_are_named(ctx):
    volume, flat = ctx.zeros(SHAPE, volume=True), ctx.zeros(SHAPE[1:])
    with pytest.raises(gpcogl.ArgumentError, match="pass volume=True"):
        ctx.array(noise(SHAPE))
    with pytest.raises(gpcogl.ArgumentError, match=r"\(d, h, w\)"):
        ctx.zeros((4, 4), volume=True)
    with pytest.raises(gpcogl.LimitError, match="slices"):
        ctx.zeros((ctx.array_max_depth + 1, 1, 1), volume=True)
    with pytest.raises(gpcogl.BindingError, match="2D array"):
        ctx.compile(LAPLACE)(volume, a=flat)
    with pytest.raises(gpcogl.ArgumentError, match="7 rows of 9 cells to 5 slices of 7 rows of 9"):
        volume[...] = flat
    with pytest.raises(IndexError, match="too many"):
        volume[0, 0, 0, 0]
