"""Shaders and helpers that several topics use."""

import os
import subprocess
import sys
import textwrap
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

SCALE = """#version 130
uniform sampler2DRect a;
uniform float gain;
out float result;
void main() { result = gain * texture(a, gl_FragCoord.xy).r; }
"""


def noise(shape: tuple[int, ...], dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """Small whole numbers, whose sums and products are exact in every dtype."""
    return np.random.default_rng(shape).integers(0, 100, shape).astype(dtype)


def assert_same(actual: object, expected: NDArray[Any]) -> None:
    np.testing.assert_array_equal(np.asarray(actual), expected, strict=True)


def run_script(script: str, **environment: str) -> str:
    """What a new interpreter prints. It must succeed, with nothing on stderr."""
    result = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(script)],
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.strip()
