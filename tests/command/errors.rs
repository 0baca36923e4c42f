//! What the command makes of bad input, and of good input in odd files.

use crate::folder::{Folder, Outcome, SHADER, assert_has};

#[test]
fn an_error_starts_with_its_place_and_shows_the_line() {
    let folder = Folder::new();
    folder.write("lib/noise.glsl", "// Noise.\nfloat noise() { return sead; }\n");
    folder.write("extra.glsl", "#include \"lib/noise.glsl\"\n");
    for subcommand in ["compile", "reflect", "explain"] {
        let message = folder.gpcogl(&format!("{subcommand} scale.frag extra.glsl")).fails(1);
        assert!(message.starts_with("lib/noise.glsl:2: 'sead'"), "{message}");
        assert_eq!(message.lines().nth(1), Some("    float noise() { return sead; }"));
    }
}

#[test]
fn the_preprocessor_reports_only_the_mistake_that_stopped_it() {
    let folder = Folder::new();
    for (shader, cause) in [
        ("#version 300 es\n#include <gpcogl/double.glsl>", "GLSL ES has no doubles"),
        ("#if 1\n#defin N 1\n#endif", "invalid directive"),
        ("#if (1 +\n#endif", "bad expression"),
        ("#if 1", "missing #endif"),
    ] {
        folder.write("bad.frag", format!("{shader}\nvoid main() {{}}\n"));
        let message = folder.gpcogl("compile bad.frag").fails(1);
        let complaints: Vec<_> = message.lines().filter(|line| !line.starts_with(' ')).collect();
        assert!(matches!(complaints[..], [only] if only.contains(cause)), "{message}");
    }
}

#[test]
fn a_sampler_of_doubles_gets_the_advice_that_another_does() {
    let folder = Folder::new();
    for (sampler, read, advice) in [
        ("dsampler2DRect", "texelFetch(a, gl_FragCoord.xy)", "it takes integer coordinates"),
        ("dsampler2DRect", "texelFetch(a, ivec2(0), 0)", "a rectangle sampler takes no level"),
        ("dsampler2D", "texelFetch(a, ivec2(0))", "a 2D sampler needs a level"),
        ("dsampler3D", "texture(a, vec2(0))", "the coordinates have three components"),
    ] {
        folder.write("bad.frag", format!("#version 400\nuniform {sampler} a; void main() {{ {read}; }}"));
        assert_has(&folder.gpcogl("compile bad.frag").fails(1), advice);
    }
}

#[test]
fn each_failure_names_its_cause() {
    let folder = Folder::new();
    folder.glslang("-G --auto-map-locations --auto-map-bindings --glsl-version 330 -o scale.spv scale.frag");
    let mut module = folder.read("scale.spv");
    folder.write("cut.spv", &module[..module.len() / 8 * 4]);
    // The header's bound on ids.
    module[12..16].copy_from_slice(&2_u32.to_ne_bytes());
    folder.write("invalid.spv", module);
    folder.write("lost.glsl", "#include \"absent.glsl\"");
    folder.write("cycle.glsl", "#include \"cycle.glsl\"");
    folder.write("empty.glsl", "");
    for (arguments, cause) in [
        ("compile absent.frag", "cannot read absent.frag"),
        ("compile lost.glsl", "lost.glsl:1: cannot find the include file \"absent.glsl\""),
        ("compile cycle.glsl", "include cycle: cycle.glsl -> cycle.glsl"),
        ("compile empty.glsl", "no function main"),
        ("compile cut.spv", "truncated"),
        ("reflect cut.spv", "truncated"),
        ("compile invalid.spv", "invalid SPIR-V"),
        ("compile scale.frag scale.spv", "cannot also take a binary"),
        ("compile --target-env opencl2.0 scale.frag", "opencl2.0 cannot hold a fragment shader"),
        ("compile --target-env webgpu0 scale.frag", "webgpu0 was withdrawn"),
        ("compile --target-env webgpu0 scale.spv", "webgpu0 was withdrawn"),
    ] {
        assert_has(&folder.gpcogl(arguments).fails(1), cause);
    }
}

#[test]
fn odd_files_give_the_same_output_as_a_clean_one() {
    let folder = Folder::new();
    let emit = |name: &str| folder.gpcogl("compile --emit glsl --").arg(name).succeeds();
    let clean = emit("scale.frag");
    let windows = format!("\u{feff}// Échelle 倍率\n{SHADER}").replace('\n', "\r\n");
    for (name, contents) in [
        ("windows.frag", windows.clone().into_bytes()),
        ("utf16.frag", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("mes données/été 2.frag", SHADER.trim_end().into()),
        ("-\"\n#error broke out\n.frag", SHADER.into()),
    ] {
        folder.write(name, contents);
        assert_eq!(emit(name), clean, "{name}");
    }
}
