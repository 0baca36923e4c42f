import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import SCALE, assert_same, noise

import gpcogl
from gpcogl import Context

M23, M22S = noise((3, 2)), noise((2, 2, 2))
STRUCT = "struct S { int n; vec2 x; mat2 m; uint w[2]; }; uniform S s[2];"


def evaluate(ctx: Context, declaration: str, expression: str, arguments: dict[str, Any]) -> Any:
    source = f"#version 430\n{declaration}\nout vec4 r;\nvoid main() {{ r = vec4({expression}); }}"
    out = ctx.zeros((1, 1, 4))
    ctx.compile(source)(out, **arguments)
    return out[0, 0].get().tolist()


@pytest.mark.parametrize(
    ("declaration", "expression", "arguments", "expected"),
    [
        ("uniform float c;", "c", {"c": 2}, [2] * 4),
        ("uniform float c;", "c", {"c": np.float64(0.5)}, [0.5] * 4),
        ("uniform int c;", "c", {"c": np.int64(-3)}, [-3] * 4),
        ("uniform uint c;", "c >> 30", {"c": 2**32 - 1}, [3] * 4),
        ("uniform bool c, d;", "c, d, 0, 0", {"c": True, "d": np.False_}, [1, 0, 0, 0]),
        ("uniform bvec4 c;", "c", {"c": [0, 0.5, True, -2]}, [0, 1, 1, 1]),
        ("uniform ivec4 c;", "c", {"c": np.arange(4)}, [0, 1, 2, 3]),
        ("uniform vec2 c; uniform uvec2 d;", "c, d", {"d": (3, 4), "c": [1, 2]}, [1, 2, 3, 4]),
        ("uniform int w[3];", "w[0], w[1], w[2], 0", {"w": range(5, 8)}, [5, 6, 7, 0]),
        ("uniform int v[1], w[1];", "v[0], w[0], 0, 0", {"v": 5, "w": [6]}, [5, 6, 0, 0]),
        ("uniform vec2 w[2];", "w[0], w[1]", {"w": [[1, 2], [3, 4]]}, [1, 2, 3, 4]),
        ("uniform vec2 w[2];", "w[0], w[1]", {"w[1]": (3, 4)}, [0, 0, 3, 4]),
        ("uniform mat2x3 m;", "m * vec2(2, 5), 0", {"m": M23}, [*M23 @ [2, 5], 0]),
        ("uniform mat2x3 m;", "m[1], 0", {"m[1]": (1, 2, 3)}, [1, 2, 3, 0]),
        ("uniform mat2 m[2];", "m[1]", {"m": M22S}, [*M22S[1].T.flat]),
        ("uniform mat2 m[2];", "m[1]", {"m[1]": M22S[0]}, [*M22S[0].T.flat]),
        ("uniform mat2 m[2];", "m[1]", {"m[1][1]": (3, 4)}, [0, 0, 3, 4]),
        ("uniform int w[2][2];", "w[1][0], w[1][1], 0, 0", {"w[1]": (3, 4)}, [3, 4, 0, 0]),
        (STRUCT, "s[1].n, s[0].x, 0", {"s[1].n": -7, "s[0].x": (1, 2)}, [-7, 1, 2, 0]),
        (STRUCT, "s[1].m", {"s[1].m": [[1, 2], [3, 4]]}, [1, 3, 2, 4]),
        (STRUCT, "s[0].w[1], s[1].w[1], 0, 0", {"s[0].w": (1, 2), "s[1].w[1]": 9}, [2, 9, 0, 0]),
        ("uniform float target, self;", "target + self", {"target": 1, "self": 2}, [3] * 4),
    ],
)
def test_constants_take_the_declared_type(
    ctx: Context, declaration: str, expression: str, arguments: dict[str, Any], expected: Any
) -> None:
    assert evaluate(ctx, declaration, expression, arguments) == expected


@pytest.mark.parametrize(
    ("glsl", "value"),
    [
        ("int", 1.5),
        ("int", np.float32(1.5)),
        ("int", 2**31),
        ("uint", -1),
        ("float", "1"),
        ("float", 1e60),
        ("float", None),
        ("bool", "false"),
        ("vec3", (1, 2)),
        ("vec2", 1),
        ("ivec2", np.array([0.5, 1])),
        ("mat2x3", M23.T),
    ],
)
def test_values_that_do_not_fit(ctx: Context, glsl: str, value: Any) -> None:
    with pytest.raises(gpcogl.BindingError, match=rf"'c' \({glsl}\)"):
        evaluate(ctx, f"uniform {glsl} c;", "0", {"c": value})


def test_a_long_value_does_not_make_up_for_a_short_one(ctx: Context) -> None:
    with pytest.raises(gpcogl.BindingError, match=r"'c' \(vec2\)"):
        evaluate(ctx, "uniform vec2 c, d;", "c, d", {"c": (1, 2, 3), "d": (4,)})


def test_a_constant_must_be_set_once(ctx: Context) -> None:
    k, a = ctx.compile(SCALE), ctx.array([[3]], np.float32)
    with pytest.raises(gpcogl.BindingError, match="float gain"):
        k(a, a=a)
    k(a, a=a, gain=2)
    k(a, a=a)
    assert a[0, 0].get() == 12
    assert evaluate(ctx, "uniform float c = 5.0, unused;", "c", {}) == [5] * 4


def test_a_refused_call_changes_nothing(ctx: Context) -> None:
    x = noise((3, 4))
    k, a, out = ctx.compile(SCALE), ctx.array(x), ctx.zeros(x.shape)
    refused: list[dict[str, Any]] = [
        {"a": x, "gain": 9},
        {"a": a[1:], "gain": 9},
        {"a": a, "gain": a},
        {"a": a, "gain": 9, "other": 1},
        {"a": a, "gain[1]": 9},
        {"gain": 9},
    ]
    for arguments in refused:
        k(out, a=a, gain=2)
        for _ in ("with cached lists", "with new ones"):
            with pytest.raises(gpcogl.BindingError):
                k(out, **arguments)
        k(out, a=a)
        assert_same(out, 2 * x)
    with pytest.raises(TypeError, match="ndarray"):
        k(x, a=a)  # type: ignore[arg-type]


def test_several_outputs_and_reflection(ctx: Context) -> None:
    k = ctx.compile("""#version 330
        layout(location = 0) out int column;
        layout(location = 1) out int row;
        uniform vec3 unused[2];
        void main() { column = int(gl_FragCoord.x); row = int(gl_FragCoord.y); }""")
    columns, rows = ctx.zeros((3, 5), np.int32), ctx.zeros((3, 5), np.int32)
    k(columns, row=rows)
    assert_same([rows, columns], np.indices((3, 5), np.int32))
    unused = next(resource for resource in k.resources if resource.name == "unused")
    described = (unused.kind, unused.type, unused.count, unused.size, unused.is_used)
    assert described == ("plain_uniform", "vec3", 2, 12, False)
    assert "void main" in k.explain()


def test_threads_share_a_kernel(ctx: Context) -> None:
    k, one = ctx.compile(SCALE), ctx.array([[1]], np.float32)

    def fill(first: int) -> gpcogl.Array:
        out = ctx.zeros((1, 200))
        for column in range(200):
            k(out[0, column], a=one, gain=first + column)
        return out

    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(fill, range(0, 800, 200)))
    assert_same(rows, np.arange(800, dtype=np.float32).reshape(4, 1, 200))


def test_buffers_and_counters(ctx: Context) -> None:
    k = ctx.compile("""#version 430
        layout(std430, binding = 3) buffer In { float source[]; };
        layout(std430, binding = 4) buffer Out { float doubled[]; };
        layout(binding = 3) uniform atomic_uint cells;
        void main() {
            int index = int(gl_FragCoord.y) * 4 + int(gl_FragCoord.x);
            doubled[index] = 2.0 * source[index];
            atomicCounterIncrement(cells);
        }""")
    x = noise((3, 4))
    ctx.buffer(3, np.asfortranarray(x))  # only its binding keeps it
    with ctx.buffer(9, np.zeros_like(x)) as doubled, ctx.counter(3, 5) as cells:
        doubled.bind(4)
        k((3, 4))
        k((0, 4))
        assert_same(doubled, 2 * x)
        assert cells.value == 5 + x.size
        cells.value = 1
        assert cells.value == 1
        doubled.put([-1, -2], start=5)
        assert doubled.get(4, 3).tolist() == [2 * x[1, 0], -1, -2]
        with pytest.raises(gpcogl.ArgumentError, match="outside"):
            doubled.put(x, start=1)
    with pytest.raises(gpcogl.BindingError, match="binding 4"):
        k((3, 4))


def test_a_buffer_of_records(ctx: Context) -> None:
    records = np.array([(1.5, 2), (3.5, 4)], [("mass", "f4"), ("id", "i4")])
    ctx.buffer(7, records)
    declaration = "struct R { float m; int id; }; layout(std430, binding = 7) buffer B { R b[]; };"
    assert evaluate(ctx, declaration, "b[0].m, b[0].id, b[1].m, b[1].id", {}) == [1.5, 2, 3.5, 4]


def test_a_call_returns_its_target(ctx: Context) -> None:
    x = noise((3, 4))
    k, a = ctx.compile(SCALE), ctx.array(x)
    box = a[:0]
    assert k(box, a=a, gain=1) is box
    assert_same(k(ctx.zeros_like(a), a=k(a, a=a, gain=2), gain=3), 6 * x)


def test_compile_takes_a_path_and_defines(ctx: Context, tmp_path: Path) -> None:
    source = "#version 130\nout int result;\nvoid main() { result = ON ? TWICE(N) : 0; }"
    defines = {"N": 21, "ON": True, "TWICE(x)": "(2 * (x))"}
    (tmp_path / "body.glsl").write_text(source)
    (tmp_path / "main.frag").write_text('#include "body.glsl"')
    for shader in (source, tmp_path / "main.frag"):
        assert ctx.compile(shader, defines)(ctx.zeros((1, 1), np.int32)).get() == 42
    with pytest.raises(gpcogl.CompileError, match=r"body\.glsl:3"):
        ctx.compile(tmp_path / "main.frag")
    with pytest.raises(gpcogl.ArgumentError, match=r"absent\.frag"):
        ctx.compile(tmp_path / "absent.frag")


def test_a_file_name_in_a_str_is_told_to_be_a_path(ctx: Context) -> None:
    for name in ("blur.frag", "my shaders/blur (2)"):
        with pytest.raises(gpcogl.CompileError, match=re.escape(f"pathlib.Path({name!r})")):
            ctx.compile(name)
    with pytest.raises(gpcogl.CompileError, match="shader:1: .*missing"):
        ctx.compile("void main() { missing(); }")
