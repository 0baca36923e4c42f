//! Strings of options, sound and not.

use fastrand::Rng;
use gpcogl::TargetEnv;

use crate::pick;

/// Uses the names that [`mutated`] defines and enters.
pub const SHADER: &str = "#version 330
#ifndef A
#define A 2
#endif
#ifndef F
#define F(x) x
#endif
uniform sampler2DRect a;
out mediump float o;
bool is_odd(int n) { return (n & 1) == 1; }
void other() { o = texelFetch(a, ivec2(A)).x; }
void main() { o = gl_FragCoord.x > 1.0 && is_odd(A) ? float(F(3)) : texture(a, gl_FragCoord.xy).x; }
";

#[rustfmt::skip]
const SOUND: &[&str] = &[
    "-O0", "-O0", "-O2", "-g", "--checked", "--high-precision", "--precision-qualifiers", "--no-short-circuit",
    "--minify-names", "--minify-code", "--target-env spv1.5", "--target-env vulkan1.1", "--target-env opengl4.0",
];

#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "-DA", "-D A=3", "-DA=", "-DA=A", "'-DF(x)=(x + A)'", "'-DF(x, y)=x ## y'", "'-DF()=1'", "-Dmain=other", "-Do=gl_FragColor",
    "-D__LINE__=1", "-DGL_ES", "-Ddefined", "-Dfloat=int", "-I lib", "-Ilib/deep", "-I ''", "-I=", "-O", "-O 1", "-O3", "--entry other",
    "--entry=main", "--entry is_odd", "--entry o", "--extension GL_ARB_gpu_shader5=enable", "--extension all=warn",
    "--extension=GL_none=require", "--no-preprocess", "--", "-", "--help", "-gO2",
];

#[rustfmt::skip]
const SPLINTERS: &[&str] = &[
    " ", "'", "\"", "\\", "\\\\", "=", "-", "(", ")", ",", "#", "##", "/*", "*/", "//", "\n", "\r", "\t", "\0", "\x0c", "\x7f", "$", "é",
    "\u{feff}", "\u{2028}", "0", "99999999999", "A", "_", "''", "\\ ", "\\\n", ";", "}",
];

/// Up to three options that suit any shader.
pub fn sound(random: &mut Rng) -> String {
    (0..random.usize(..4)).map(|_| *pick(random, SOUND)).collect::<Vec<_>>().join(" ")
}

pub fn mutated(random: &mut Rng) -> String {
    let mut text = sound(random);
    for _ in 0..random.usize(1..4) {
        text += &match random.u8(..8) {
            0 => format!(" --target-env {}", random.choice(TargetEnv::all()).unwrap()),
            1 => format!(" -D'A={}{}'", pick(random, SPLINTERS), pick(random, SPLINTERS)),
            _ => format!(" {}", pick(random, OTHERS)),
        };
    }
    for _ in 0..random.usize(..3) {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        let end = text.floor_char_boundary(start + random.usize(..3));
        text.replace_range(start..end, pick::<&str>(random, SPLINTERS));
    }
    text
}
