"""`make check` puts the pages and the examples beside the tests."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from support import run_script

import gpcogl

HERE = Path(__file__).parent


def code_blocks(page: str) -> list[tuple[str, str]]:
    text = (HERE / page).read_text()
    return re.findall(r"^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def colours(path: Path) -> Any:
    with Image.open(path) as picture:
        return np.asarray(picture) / 255


def test_every_code_block() -> None:
    blocks = code_blocks("python.md")
    assert {language for language, _ in blocks} == {"python"}
    assert run_script("\n".join(code for _, code in blocks)) == ""


def test_the_ports_from_moderngl_and_cuda() -> None:
    blocks = [code for language, code in code_blocks("porting.md") if language == "python"]
    assert len(blocks) == 2 and run_script("\n".join(blocks)) == ""


def test_the_port_from_shadertoy(tmp_path: Path) -> None:
    shutil.copy(HERE / "coffee.jpg", tmp_path)
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    for language, code in code_blocks("porting.md"):
        if language == "glsl":
            (tmp_path / code.split()[1]).write_text(code)  # its first line names it
        elif language == "sh":
            subprocess.run(
                code, shell=True, check=True, cwd=tmp_path, env={**os.environ, "PATH": path}
            )

    photo, drawn = colours(HERE / "coffee.jpg"), colours(tmp_path / "out.png")
    height, width, _ = photo.shape
    for row in range(0, height, 17):
        v = 1 - (row + 0.5) / height
        x = np.arange(width) + width * 0.02 * np.sin(30 * v + 0.5)
        green = np.interp(x, np.arange(width), photo[row, :, 1], period=width)
        assert np.abs(drawn[row, :, 1] - v * green).max() < 3 / 255


def test_the_photograph_is_drawn_in_ink(tmp_path: Path) -> None:
    files = (HERE / "coffee.jpg", tmp_path / "out.png", HERE / "coffee_ink.jpg")
    subprocess.run([sys.executable, HERE / "ink.py", *files[:2]], check=True)
    photo, drawn, shown = map(colours, files)

    padded = np.pad(photo, [(1, 1), (1, 1), (0, 0)], "edge")
    slopes = np.dstack([padded[1:-1, 2:] - padded[1:-1, :-2], padded[2:, 1:-1] - padded[:-2, 1:-1]])
    t = np.clip((1.8 * np.linalg.norm(slopes, axis=2, keepdims=True) - 0.1) / 0.9, 0, 1)
    expected = (0.3 + 0.7 * np.sqrt(photo)) * (1 - 0.85 * t * t * (3 - 2 * t))
    assert np.abs(drawn - expected).max() < 0.51 / 255
    assert np.abs(drawn - shown).mean() < 0.03  # the page's picture is a JPEG of it


def test_the_page_on_primitives() -> None:
    blocks = code_blocks("primitives.md")
    shaders = [f"ctx.compile({code!r})" for language, code in blocks if language == "glsl"]
    script = [code for language, code in blocks if language == "python"]
    assert run_script("\n".join(script + shaders)) == ""


def test_the_cell_list_finds_the_forces_of_all_pairs(ctx: gpcogl.Context, tmp_path: Path) -> None:
    example = runpy.run_path(str(HERE / "particles.py"))
    world, side = example["World"](ctx), example["SIDE"]
    before = world.particles.get().reshape(-1, 4).astype(np.float64)
    world.step(0, jostle=0)
    after = world.particles.get().reshape(-1, 4)
    assert np.array_equal(np.sort(after[:, 3]), before[:, 3])

    def the_short_way(offsets: Any) -> Any:
        return offsets - side * np.round(offsets / side)

    for moved in after[::7]:
        own = before[int(moved[3])]
        offsets = the_short_way(before[:, :2] - own[:2])
        apart, liking = np.hypot(*offsets.T), np.where(before[:, 2] == own[2], 0.5, -0.5)
        pull = (liking * (1 - apart) * apart - 6 * np.maximum(0.42 - apart, 0)) * (apart < 1)
        force = (pull / np.maximum(apart, 1e-6)) @ offsets
        assert np.abs(the_short_way(moved[:2] - own[:2]) - 0.08 * force).max() < 1e-4

    # The two kinds, of two colours, have unmixed: places that lie half a square apart seldom differ.
    example["main"](tmp_path / "out.png", steps=100)
    picture = colours(tmp_path / "out.png")
    kinds = (picture[..., 0] > 0.8).astype(int) - (picture[..., 2] > 0.8)
    pairs = kinds * np.roll(kinds, 7, 1)
    assert np.sum(pairs > 0) > 10 * np.sum(pairs < 0)
