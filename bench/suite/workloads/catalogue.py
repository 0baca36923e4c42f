"""Each workload is one kernel on one array: as a shader, as CUDA, and as a formula on whole arrays."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from suite.jobs.expressions import total
from suite.jobs.job import MOST_SHRUNKEN_STEPS
from suite.jobs.whole_arrays import Array, Library


@dataclass(frozen=True)
class Workload:
    name: str
    shape: tuple[int, ...]
    dtype: Literal["uint8", "float32", "float64"]  # bytes are an RGB frame, from the host and back
    glsl: str
    cuda: str  # it has `a` and `result`, the cell `x`, `y` and `z`, the sides `W`, `H` and `D`, and `at`
    formula: Callable[[Library, Array], Array]
    steps: int = 1  # each takes the result of the one before
    is_local: bool = True  # whether a step reads only a cell's neighbours. Otherwise it is filtered

    @property
    def is_frame(self) -> bool:
        return self.dtype == "uint8"

    @property
    def sides(self) -> tuple[int, ...]:
        return self.shape[:2] if self.is_frame else self.shape

    def shrunken(self, factor: int) -> "Workload":
        shape = (*(side // factor for side in self.sides), *self.shape[len(self.sides) :])
        steps = self.steps if factor == 1 else min(self.steps, MOST_SHRUNKEN_STEPS)
        return replace(self, shape=shape, steps=steps)

    def data(self) -> Array:
        generator = np.random.default_rng(1)
        if self.is_frame:
            return generator.integers(0, 256, self.shape, np.uint8)
        return generator.random(self.shape, np.float32).astype(self.dtype, copy=False)


def around(library: Library, a: Array, axes: int) -> Array:
    """The sum of the nearest cells. Of the ways to write it, indexing is the rivals' fastest."""

    def shifted(axis: int, by: int) -> Array:
        index = library.module.clip(
            library.indices(range(a.shape[axis])) + by, 0, a.shape[axis] - 1
        )
        return a[(*[slice(None)] * axis, index)]

    return total(shifted(axis, by) for axis in range(axes) for by in (1, -1))


def sharpen(library: Library, frame: Array) -> Array:
    a = library.cast(frame, "float")
    sharp = library.module.clip(5.0 * a - around(library, a, 2), 0, 255)
    return library.as_type_of(sharp, frame)


def diffuse(library: Library, a: Array) -> Array:
    return a + 0.125 * (around(library, a, a.ndim) - 2 * a.ndim * a)


def warp(library: Library, a: Array) -> Array:
    module, (height, width) = library.module, a.shape
    x = library.cast(library.indices(range(width)), "float")[None, :] + 0.5 - width / 2
    y = library.cast(library.indices(range(height)), "float")[:, None] + 0.5 - height / 2

    def neighbours(place: Array, side: int) -> list[tuple[Array, Array]]:
        low = module.floor(place)
        weights = (1 - (place - low), place - low)
        return [
            (module.clip(library.cast(low, "int") + i, 0, side - 1), weights[i]) for i in (0, 1)
        ]

    return total(
        a[row, column] * (across * down)
        for column, across in neighbours(0.875 * x - 0.25 * y + (width - 1) / 2, width)
        for row, down in neighbours(0.25 * x + 0.875 * y + (height - 1) / 2, height)
    )


SHARPEN = Workload(
    "sharpen",
    (2160, 3840, 3),
    "uint8",
    """#version 330
    uniform sampler2DRect a;
    out vec3 result;
    vec3 at(int x, int y) { return texture(a, gl_FragCoord.xy + vec2(x, y)).rgb; }
    void main() { result = 5.0 * at(0, 0) - (at(1, 0) + at(-1, 0) + at(0, 1) + at(0, -1)); }""",
    """for (int c = 0; c < 3; c++) {
        auto near = [&](int i, int j) { return float(a[3 * at(x + i, y + j) + c]); };
        float sharp = 5.0f * near(0, 0) - (near(1, 0) + near(-1, 0) + near(0, 1) + near(0, -1));
        result[3 * at(x, y) + c] = min(max(sharp, 0.0f), 255.0f);
    }""",
    sharpen,
)
DOUBLES = Workload(
    "heat-doubles",
    (4096, 4096),
    "float64",
    """#version 400
    uniform dsampler2DRect a;
    out double result;
    double at(int x, int y) { return texture(a, gl_FragCoord.xy + vec2(x, y)).r; }
    void main() {
        result = at(0, 0) + 0.125 * (at(1, 0) + at(-1, 0) + at(0, 1) + at(0, -1) - 4.0 * at(0, 0));
    }""",
    """double around = a[at(x + 1, y)] + a[at(x - 1, y)] + a[at(x, y + 1)] + a[at(x, y - 1)];
    result[at(x, y)] = a[at(x, y)] + 0.125 * (around - 4.0 * a[at(x, y)]);""",
    diffuse,
    steps=96,
)
VOLUME = Workload(
    "volume-pass",
    (512, 512, 512),
    "float32",
    """#version 330
    uniform sampler3D a;
    out float result;
    float at(int x, int y, int z) {
        ivec3 cell = ivec3(gl_FragCoord.xy, gl_Layer) + ivec3(x, y, z);
        return texelFetch(a, clamp(cell, ivec3(0), textureSize(a, 0) - 1), 0).r;
    }
    void main() {
        float around = at(1, 0, 0) + at(-1, 0, 0) + at(0, 1, 0) + at(0, -1, 0) + at(0, 0, 1) + at(0, 0, -1);
        result = at(0, 0, 0) + 0.125 * (around - 6.0 * at(0, 0, 0));
    }""",
    """float around = a[at(x + 1, y, z)] + a[at(x - 1, y, z)] + a[at(x, y + 1, z)] + a[at(x, y - 1, z)] +
                   a[at(x, y, z + 1)] + a[at(x, y, z - 1)];
    result[at(x, y, z)] = a[at(x, y, z)] + 0.125f * (around - 6.0f * a[at(x, y, z)]);""",
    diffuse,
)
WARP = Workload(
    "warp",
    (8192, 8192),
    "float32",
    """#version 330
    uniform sampler2DRect a;
    out float result;
    void main() {
        vec2 middle = 0.5 * vec2(textureSize(a));
        result = texture(a, mat2(0.875, 0.25, -0.25, 0.875) * (gl_FragCoord.xy - middle) + middle).r;
    }""",
    """float u = x + 0.5f - W / 2.0f, v = y + 0.5f - H / 2.0f;
    float column = 0.875f * u - 0.25f * v + (W - 1) / 2.0f, row = 0.25f * u + 0.875f * v + (H - 1) / 2.0f;
    int i = floorf(column), j = floorf(row);
    float s = column - i, t = row - j;
    result[at(x, y)] = (1 - t) * ((1 - s) * a[at(i, j)] + s * a[at(i + 1, j)]) +
                       t * ((1 - s) * a[at(i, j + 1)] + s * a[at(i + 1, j + 1)]);""",
    warp,
    is_local=False,
)

WORKLOADS = {
    workload.name: workload
    for workload in (SHARPEN, DOUBLES, VOLUME, replace(VOLUME, name="volume-steps", steps=48), WARP)
}
