"""The command that the wheel installs, with Pillow and NumPy as the judges of its files."""

import io
import os
import pty
import select
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps
from support import assert_same, noise

import gpcogl

COMMAND = Path(sys.executable).with_name("gpcogl")
ORIENTATION = 0x0112
COPY = """#version 140
uniform SAMPLER a;
out TYPE result;
void main() { result = TYPE(texture(a, gl_FragCoord.xy)); }
"""


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path("copy.frag").write_text(COPY)


def copy(type: str, words: str, status: int = 0) -> str:
    """Runs a shader that copies cells of a GLSL type. It gives what went to stderr."""
    sampler = type[0] * (type[0] in "iud") + "sampler2DRect"
    command = [
        COMMAND,
        "run",
        "copy.frag",
        f"-DTYPE={type}",
        f"-DSAMPLER={sampler}",
        *words.split(),
    ]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (result.returncode, result.stdout) == (status, ""), result.stderr
    return result.stderr


def pixels(name: str, mode: str | None = None) -> Any:
    with Image.open(name) as picture:
        return np.asarray(ImageOps.exif_transpose(picture).convert(mode or picture.mode))


def smooth(height: int = 37, width: int = 51) -> Image.Image:
    """Colours that JPEG keeps well."""
    y, x = np.mgrid[:height, :width]
    return Image.fromarray(np.stack([4 * x, 6 * y, 250 - 2 * (x + y)], -1).astype(np.uint8))


def test_the_wheel_installs_the_command() -> None:
    printed = subprocess.check_output([COMMAND, "--version"], text=True)
    assert printed == f"gpcogl {gpcogl.__version__}\n"


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        *((mode, {}) for mode in ("1", "L", "LA", "P", "RGB", "RGBA")),
        ("P", {"bits": 4}),
        ("P", {"transparency": bytes(range(0, 160, 10))}),
        ("L", {"transparency": 60}),
    ],
    ids=str,
)
@pytest.mark.parametrize("type", ["vec4", "uvec4"])
def test_every_kind_of_png_reads_as_rgba(mode: str, options: dict[str, Any], type: str) -> None:
    picture = Image.fromarray(noise((9, 13, 4), np.uint8) * 2 + 30)
    picture = picture.convert("RGB").quantize(16) if mode == "P" else picture.convert(mode)
    picture.save("in.png", **options)
    copy(type, "a=in.png -o out.png")
    assert_same(pixels("out.png"), pixels("in.png", "RGBA"))


def test_the_outputs_type_gives_the_channels() -> None:
    x = np.asarray(smooth())
    smooth().save("in.png")
    for type, expected in [("float", x[..., 0]), ("vec2", x * np.uint8([1, 1, 0])), ("vec3", x)]:
        copy(type, "a=in.png -o out.png")
        assert_same(pixels("out.png"), expected)


def test_depths() -> None:
    deep = noise((5, 7), np.uint16) * 601
    Image.fromarray(deep).save("deep.png")
    copy("float", "a=deep.png -o out.png -o out.npy")
    assert_same(pixels("out.png"), deep)
    assert_same(np.load("out.npy"), deep / np.float32(65535))
    copy("float", "a=deep.png --depth 8 -o flat.png")
    assert_same(pixels("flat.png"), np.round(deep / 257).astype(np.uint8))
    copy("float", "a=flat.png --depth 16 -o out.png")
    assert_same(pixels("out.png"), pixels("flat.png") * np.uint16(257))


@pytest.mark.parametrize(("type", "dtype"), [("uvec3", np.uint32), ("ivec3", np.int32)])
def test_integer_shaders_have_a_pictures_own_numbers(type: str, dtype: Any) -> None:
    smooth().save("in.png")
    copy(type, "a=in.png -o out.npy -o out.png")
    assert_same(np.load("out.npy"), np.asarray(smooth(), dtype))
    assert_same(pixels("out.png"), np.asarray(smooth()))


def test_pictures_saturate() -> None:
    np.save("in.npy", [[-1, 1, 300]])
    for type, expected in [("int", [0, 1, 255]), ("float", [0, 255, 255])]:
        copy(type, "a=in.npy -o out.png")
        assert pixels("out.png").tolist() == [expected]


@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
@pytest.mark.parametrize("options", [{"subsampling": 0}, {}, {"progressive": True}], ids=str)
def test_jpeg(mode: str, options: dict[str, Any]) -> None:
    smooth().convert(mode).save("in.JPG", quality=95, **options)
    copy("vec3", "a=in.JPG -o out.png")
    np.testing.assert_allclose(pixels("out.png"), pixels("in.JPG", "RGB").astype(int), atol=4)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["in.jpg", "in.png"])
def test_pictures_are_turned_upright(name: str, orientation: int) -> None:
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    smooth().save(name, exif=exif, subsampling=0)
    upright = pixels(name).astype(int)
    copy("uvec3", f"a={name} --y-up -o out.png -o out.npy")
    np.testing.assert_allclose(pixels("out.png"), upright, atol=4)
    np.testing.assert_allclose(np.load("out.npy"), upright[::-1], atol=4)


@pytest.mark.parametrize("name", ["in.jpg", "in.png"])
def test_a_colour_profile_is_kept_where_it_fits(name: str) -> None:
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    smooth().save(name, icc_profile=profile)
    for type, expected in [("vec3", profile), ("float", None)]:
        copy(type, f"a={name} -o out.png -o out.jpg")
        for written in ("out.png", "out.jpg"):
            with Image.open(written) as picture:
                assert picture.info.get("icc_profile") == expected


@pytest.mark.parametrize(
    ("type", "mode"), [("float", "L"), ("vec3", "RGB"), ("vec4", "RGB"), ("uvec3", "RGB")]
)
def test_a_jpeg_is_written(type: str, mode: str) -> None:
    smooth().convert(mode).save("in.png")
    copy(type, "a=in.png -o fine.JPEG")
    copy(type, "a=in.png --emit jpeg --quality 20 -o coarse")
    for name, error in (("fine.JPEG", 5), ("coarse", 40)):
        with Image.open(name) as picture:
            assert (picture.format, picture.mode) == ("JPEG", mode)
        np.testing.assert_allclose(pixels(name), pixels("in.png").astype(int), atol=error)
    assert Path("coarse").stat().st_size < Path("fine.JPEG").stat().st_size


@pytest.mark.parametrize("order", ["<C", ">C", "<F", ">F"])
@pytest.mark.parametrize(
    "dtype", ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"]
)
def test_npy_in_any_type_and_order(dtype: str, order: Any) -> None:
    x = (noise((35, 6, 3)) - 50 * (dtype[0] != "u")).astype(order[0] + dtype, order[1])
    np.save("in.npy", x)
    copy("vec3", "a=in.npy -o out.npy")
    assert_same(np.load("out.npy"), x.astype(np.float32))


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f8", "i8"])
def test_doubles(dtype: str) -> None:
    x = np.asfortranarray(noise((3, 5, 2), np.float64) / 77, dtype)
    np.save("in.npy", x)
    copy("dvec2", "a=in.npy -o out.npy -o out.png")
    assert_same(np.load("out.npy"), x.astype(np.float64))
    assert np.abs(pixels("out.png")[..., :2] - 255 * x.astype(np.float64).clip(0, 1)).max() < 0.51


def test_a_picture_starts_a_run_in_doubles() -> None:
    smooth().convert("L").save("in.png")
    copy("double", "a=in.png --feed a --steps 3 -o out.png")
    assert_same(pixels("out.png"), pixels("in.png"))


def test_a_sampler_of_doubles_takes_only_a_grey_picture() -> None:
    smooth().save("colour.png")
    smooth().convert("L").save("grey.png")
    copy("double", "a=grey.png -o out.png")
    assert_same(pixels("out.png"), pixels("grey.png"))
    assert "only a grey picture" in copy("double", "a=colour.png -o out.png", 1)


def test_npy_shapes_and_integers() -> None:
    for x in (np.arange(5), noise((70, 3), np.int64).T, np.eye(3, dtype=bool)[..., None]):
        for type, dtype in [("int", np.int32), ("uint", np.uint32)]:
            np.save("in.npy", x)
            copy(type, "a=in.npy -o out.npy")
            assert_same(np.load("out.npy"), np.atleast_2d(x.squeeze()).astype(dtype))


@pytest.mark.parametrize(
    ("type", "x", "cause"),
    [
        ("int", np.ones((2, 2)), "it holds floats, but the shader reads int"),
        ("uint", np.array([[-1]]), "holds -1, which is out of range"),
        ("int", np.array([[2**31]]), "holds 2147483648, which is out of range"),
        ("float", np.array([[1e39]]), "out of range for the shader's float"),
        ("float", np.ones((2, 2), np.complex64), "c8"),
        ("float", np.ones(2, "f4,i4"), "its dtype is"),
        ("float", np.array([None]), "its dtype is"),
        ("float", np.ones((2, 2, 5)), "its shape is [2, 2, 5]"),
        ("float", np.ones((0, 3)), "no cells"),
        ("float", np.ones(()), "its shape is []"),
        ("float", np.ones((1, 200_000), np.uint8), "it is 200000x1, and this device takes"),
    ],
)
def test_npy_that_does_not_fit(type: str, x: Any, cause: str) -> None:
    np.save("in.npy", x)
    message = copy(type, "a=in.npy -o out.npy", 1)
    assert message.startswith("gpcogl: cannot read in.npy: ") and cause in message


@pytest.mark.parametrize("kind", ["png", "jpeg", "progressive", "npy"])
def test_a_truncated_file_leaves_the_earlier_output(kind: str) -> None:
    whole = io.BytesIO()
    if kind == "npy":
        np.save(whole, smooth())
    else:
        smooth().save(whole, "png" if kind == "png" else "jpeg", progressive=kind == "progressive")
    Path("out.png").write_text("earlier")
    for length in (6, 30, whole.tell() // 2, whole.tell() - 20):
        Path("in").write_bytes(whole.getvalue()[:length])
        assert "cannot read in: the file is truncated" in copy("vec3", "a=in -o out.png", 1)
    assert Path("out.png").read_text() == "earlier"
    assert {path.name for path in Path().iterdir()} == {"copy.frag", "in", "out.png"}


def test_a_damaged_png() -> None:
    smooth().save("in.png")
    damaged = bytearray(Path("in.png").read_bytes())
    damaged[len(damaged) // 2] ^= 1
    Path("in.png").write_bytes(damaged)
    assert "in.png: the PNG is damaged" in copy("vec3", "a=in.png -o out.png", 1)


def test_a_long_run_shows_progress_on_a_terminal() -> None:
    terminal, stderr = pty.openpty()
    words = "-DTYPE=float -DSAMPLER=sampler2DRect --size 64x64 --feed a --steps 9000000000 -o u.npy"
    with subprocess.Popen(
        [COMMAND, "run", "copy.frag", *words.split()],
        stderr=stderr,
        env={**os.environ, "TERM": "xterm"},
    ) as run:
        shown = b""
        while b"left" not in shown and select.select([terminal], [], [], 120)[0]:
            shown += os.read(terminal, 4096)
        run.kill()
    os.close(terminal)
    os.close(stderr)
    assert b" of 9,000,000,000 steps" in shown


FLIP = """#version 140
uniform SAMPLER a;
out TYPE result;
void main() { result = TYPE(texelFetch(a, ivec3(gl_FragCoord.xy, textureSize(a, 0).z - 1 - gl_Layer), 0)); }
"""


def flip(type: str, words: str, status: int = 0, shader: str = FLIP) -> str:
    """As `copy`, for a shader that reverses the slices of a volume."""
    Path("copy.frag").write_text(shader)
    return copy(type, f"{words} -DSAMPLER={type[0] * (type[0] in 'iud')}sampler3D", status)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize(
    ("type", "shape", "dtype", "written"),
    [
        ("float", (37, 5, 3), "<f4", np.float32),
        ("vec3", (2, 5, 7, 3), "u1", np.float32),
        ("ivec2", (3, 4, 5, 2), ">i2", np.int32),
        ("double", (3, 4, 5), ">f8", np.float64),
    ],
)
def test_a_sampler3d_reads_a_npy_as_a_volume(
    type: str, shape: tuple[int, ...], dtype: str, written: Any, order: Any
) -> None:
    cells = np.asarray(noise(shape, dtype), order=order)
    np.save("in.npy", cells)
    flip(type, "a=in.npy -o out.npy")
    assert_same(np.load("out.npy"), cells[::-1].astype(written))


def test_the_output_is_a_volume_if_its_size_or_the_shader_says_so() -> None:
    cells = noise((4, 5, 6))
    np.save("in.npy", cells)
    flip("float", "a=in.npy --feed a --steps 3 -o out.npy")
    assert_same(np.load("out.npy"), cells[::-1])
    flip("float", "a=in.npy --size 3x2x2 -o out.npy")
    assert_same(np.load("out.npy"), cells[:1:-1, :2, :3])
    flip("float", "a=in.npy -o out.npy", shader=FLIP.replace("gl_Layer", "1"))
    assert_same(np.load("out.npy"), cells[2])


def test_a_raw_frame_may_be_a_volume() -> None:
    cells = noise((2, 4, 5, 6, 3), np.uint8)
    cells.tofile("in.raw")
    flip("vec3", "a=in.raw --raw bgr24 --raw-size 6x5x4 --y-up -o out.raw")
    assert_same(np.fromfile("out.raw", np.uint8).reshape(cells.shape), cells[:, ::-1])


def test_what_is_no_volume_is_refused() -> None:
    np.save("flat.npy", noise((5, 6)))
    np.save("deep.npy", noise((4, 5, 6)))
    np.save("long.npy", noise((9000, 1, 1)))
    smooth().save("in.png")
    assert "A sampler3D reads a volume" in copy("float", "a=deep.npy -o out.npy", 1)
    assert "a volume is [d, h, w]" in flip("float", "a=flat.npy -o out.npy", 1)
    assert "the shader reads a volume" in flip("float", "a=in.png -o out.npy", 1)
    assert "more slices than" in flip("float", "a=long.npy -o out.npy", 1)
    assert "no picture holds" in flip("float", "a=deep.npy -o out.png", 1)
    assert "starts as 6x5x4" in flip("float", "a=deep.npy --feed a --size 6x5 -o out.npy", 1)
    assert not list(Path().glob("out.*"))
