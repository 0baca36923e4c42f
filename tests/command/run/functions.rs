//! The functions that the front end adds to GLSL, where rounding or overflow could show.

use std::array;

use crate::folder::Folder;

/// As floats, 1/41 of the way along a row of 41 is still in its first cell, and 1 more than 0.99999994 is 2.
#[test]
fn an_offset_on_a_sampler_of_doubles_is_in_whole_cells() {
    let folder = Folder::new();
    folder.write_floats("a.npy", "41,", &array::from_fn::<_, 41, _>(|x| x as f32));
    for (sampler, read, expected) in [
        ("dsampler2D", "textureOffset(a, vec2(0), ivec2(1, 0))", 1.0),
        ("dsampler2D", "textureLodOffset((a), vec2(0), 0, ivec2(2, 0))", 2.0),
        ("dsampler2DRect", "textureOffset(a, vec2(0.99999994, 0), ivec2(1, 0))", 1.0),
        // GLSL itself takes neither of these offsets.
        ("dsampler2DRect", "textureOffset(a, vec2(0.5), ivec2(40, 0))", 40.0),
        ("dsampler2DRect", "textureOffset(a, vec2(0.5), ivec2(gl_FragCoord.x + 3, 0))", 3.0),
    ] {
        folder.shader(&format!("uniform {sampler} a; out float o; void main() {{ o = float({read}.x); }}"));
        assert_eq!(folder.result("a=a.npy --size 1x1"), [expected], "{read}");
    }
}

#[test]
fn complex_functions_take_the_greatest_floats() {
    let folder = Folder::new();
    folder.write_floats("z.npy", "1, 1, 2", &[f32::MAX, f32::MAX]);
    let (size, angle) = (f64::from(f32::MAX) * 2f64.sqrt(), 1f64.atan());
    let root = [(angle / 2.0).cos(), (angle / 2.0).sin()].map(|part| part * size.sqrt());
    for (value, expected) in [
        ("clog(z)", [size.ln(), angle]),
        ("csqrt(z)", root),
        ("cpow(z, vec2(0.5, 0))", root),
        ("cdiv(z, z * vec2(1, 0.5))", [1.2, 0.4]),
        ("vec2(cabs(z * vec2(0.6, 0.45)))", [0.75 * f64::from(f32::MAX); 2]),
    ] {
        folder.shader(&format!(
            "#include <gpcogl/complex.glsl>
             uniform sampler2DRect a; out vec2 o; void main() {{ vec2 z = texture(a, vec2(0)).xy; o = {value}; }}"
        ));
        let result = folder.result("a=z.npy");
        let is_close = |part: usize| (f64::from(result[part]) / expected[part] - 1.0).abs() < 1e-4;
        assert!(is_close(0) && is_close(1), "{value} gives {result:?}, not {expected:?}");
    }
}
