import copy
from pathlib import Path

import numpy as np
import pytest
from support import SCALE, assert_same, noise

import gpcogl
from gpcogl import Builder, Context


def test_sources_options_and_copies(ctx: Context, tmp_path: Path) -> None:
    (tmp_path / "twice.glsl").write_text("int twice(int x) { return 2 * x; }\n")
    base = Builder().prelude("#version 130\nout int r;").source_file(tmp_path / "twice.glsl")
    base.source("void main() { r = ON ? twice(A) + B : 0; }").options("-D B=100").define("ON", True)
    out = ctx.zeros((1, 2), np.int32)
    for column, builder in enumerate([copy.copy(base), Builder(base)]):
        builder.define("A", column + 3).build(ctx)(out[0, column])
    assert out.get().tolist() == [[106, 108]]
    assert "B=100" in base.get_options() and "A=" not in base.get_options()
    assert "twice(int x)" in base.get_source()


def test_emitted_forms(ctx: Context) -> None:
    builder, x = Builder().source(SCALE), noise((3, 4))
    for again in (Builder().binary(builder.spirv()), Builder().source(builder.glsl())):
        a = ctx.array(x)
        again.build(ctx)(a, a=a, gain=3)
        assert_same(a, 3 * x)
    assert "OpEntryPoint Fragment" in builder.spirv_text()
    listed = {(resource.kind, resource.name) for resource in builder.resources()}
    assert listed >= {("sampled_image", "a"), ("plain_uniform", "gain")}


def test_validation() -> None:
    assert {"opengl4.5", "vulkan1.2"} <= set(gpcogl.target_envs())
    spirv = Builder().source(SCALE).options("--target-env vulkan1.2").spirv()
    gpcogl.validate(spirv, "vulkan1.2")
    for module, target in ((spirv, "vulkan1.0"), (spirv[:-8], "vulkan1.2")):
        with pytest.raises(gpcogl.Error):
            gpcogl.validate(module, target)
