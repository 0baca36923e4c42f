"""`make check` puts the pages and the examples beside the tests."""

import io
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from support import run_script

HERE = Path(__file__).parent


def code_blocks(page: str) -> list[tuple[str, str]]:
    text = (HERE / page).read_text()
    return re.findall(r"^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def test_every_code_block() -> None:
    blocks = code_blocks("python.md")
    assert {language for language, _ in blocks} == {"python"}
    assert run_script("\n".join(code for _, code in blocks)) == ""


def test_the_photograph_is_drawn_in_ink(tmp_path: Path) -> None:
    files = (HERE / "coffee.jpg", tmp_path / "out.png", HERE / "coffee_ink.jpg")
    subprocess.run([sys.executable, HERE / "ink.py", *files[:2]], check=True)
    photo, drawn, shown = (np.asarray(Image.open(io.BytesIO(f.read_bytes()))) / 255 for f in files)

    padded = np.pad(photo, [(1, 1), (1, 1), (0, 0)], "edge")
    slopes = np.dstack([padded[1:-1, 2:] - padded[1:-1, :-2], padded[2:, 1:-1] - padded[:-2, 1:-1]])
    t = np.clip((1.8 * np.linalg.norm(slopes, axis=2, keepdims=True) - 0.1) / 0.9, 0, 1)
    expected = (0.3 + 0.7 * np.sqrt(photo)) * (1 - 0.85 * t * t * (3 - 2 * t))
    assert np.abs(drawn - expected).max() < 0.51 / 255
    assert np.abs(drawn - shown).mean() < 0.03  # the page's picture is a JPEG of it
