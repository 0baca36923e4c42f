//! Mutates GLSL by tokens, lines and bytes.

use fastrand::Rng;

use crate::pick;

/// Words that can often stand in for one another, so that the shader still compiles.
#[rustfmt::skip]
const FAMILIES: &[&str] = &[
    "+ - * / % & | ^ << >>", "< > <= >= == !=", "&& || ^^", "= += -= *= /= %= <<= |=", "++ --",
    "float int uint bool double", "vec2 ivec2 uvec2 bvec2 dvec2", "vec3 ivec3 uvec3 bvec3 dvec3",
    "vec4 ivec4 uvec4 bvec4 dvec4 mat2", "mat2 mat3 mat4 mat2x3 mat4x2 dmat3",
    "sampler2D sampler2DRect isampler2D usampler2DRect sampler3D sampler2DShadow samplerBuffer sampler2DArray image2D",
    "dsampler2D dsampler2DRect usampler2D sampler2DRect",
    "texture texelFetch textureProj textureSize textureGather texture2D texture2DRect textureLod textureOffset",
    "uniform in out inout const buffer varying shared precise flat", "break continue return discard", "if while switch",
    "min max mod pow step atan dot distance ldexp modf frexp", "abs sign floor fract sqrt length dFdx fwidth isnan",
    "gl_FragCoord gl_FragColor gl_FragData[1] gl_Color gl_TexCoord[0] gl_PointCoord.xyxy", "x y z w r xy yx xx xyz xyzw",
    "100 110 120 130 140 150 330 400 420 430 450 460", "std140 std430 packed row_major", "location binding index component offset",
];

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "-1", "2", "31", "32", "33", "255", "4096", "65536", "1000000", "2147483647", "-2147483648", "0x80000000",
    "4294967295u", "99999999999", "0.0", "-0.0", "1e38", "1e999", "1e-45", "(0.0 / 0.0)", "(1 / 0)", "1.0lf", "09", "0x", "1e",
    "(-2147483648 / -1)", "(-2147483648 % -1)", "(1 % 0)", "(1 << 40)", "int(1e30)", "int[](1, 2)[1]", "int[1000000](0)[0]", "mat2(1)[1][1]",
    "(true ? 1 : 2)", "(1, 2)", "int(gl_FragCoord.x)", "gl_FragCoord.y", "gl_FragCoord.length()", "gl_SampleMaskIn[0]", "gl_MaxDrawBuffers",
];

/// A `@` stands for a token of the shader.
#[rustfmt::skip]
const LINES: &[&str] = &[
    "#version 450", "#version 300 es", "#version", "# version 120 // old", "#version 150 compatibility", "#line 2147483647",
    "#line 0 7", "#line -1", "#line 5 \"other\"", "#line @", "#extension all : warn", "#extension GL_ARB_gpu_shader5 : enable",
    "#extension @ : @", "#extension GL_EXT_shader_explicit_arithmetic_types : enable", "#pragma optimize(off)", "#pragma once",
    "#pragma STDGL invariant(all)", "#pragma use_storage_buffer", "#pragma use_variable_pointers", "#pragma use_vulkan_memory_model",
    "#include \"absent.glsl\"", "#include <@>", "#include", "#error @", "#", "#if 0", "#if @ @ @", "#if defined(@)\n#endif",
    "#if -2147483648 / -1\n#endif", "#ifdef @", "#else", "#elif 1", "#endif", "#undef @", "#define @", "#define @ @", "#define @ @ @ @",
    "#define @(x) x ## @", "#define @(x, y) y x", "#define @(x) #x", "#define @ @ ## @", "#define @ __LINE__", "#define @(", "/*", "*/", "// \\",
    "return;", "discard;", "break;", "continue;", "if (gl_FragCoord.x > 3.0) return;", "if (gl_FragCoord.y > 3.0) discard;",
    "if (gl_FragCoord.x > 5.0) break;", "if (gl_FragCoord.y > 5.0) continue;", "if (true)", "if (false)", "for (;;)", "for (;;) {}",
    "for (int n = 0; n < 3; n++)", "while (gl_FragCoord.x < 0.0)", "do { @; } while (false);", "switch (1) { default: }",
    "switch (int(gl_FragCoord.x)) { case 0: return; case 1: default: discard; }", "case 9:", "default:", "@;", "@ = @;", "@++;", "@[@];",
    "@.length();", "float @[@];", "precise", "invariant @;", "precision lowp float;", "layout(location = @)", "layout(binding = @)",
    "layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;", "layout(early_fragment_tests) in;", "gl_FragDepth = 1.0;",
    "uniform @ extra[@];", "uniform struct { @ x; } extra;", "uniform Extra { @ extra[]; };", "out @ extra;", "in @ extra;", "void main();",
    "struct Empty {};", "uniform Extra { @ extra; } extras[@][2];", "buffer Extra { @ extra[]; } extras[];", "shared @ extra;",
    "@ extra[2147483647];", "@ extra[][] = {{@}, {@}};", "const @ extra = @(@);", "@ extra(@ x[]) { return x; }", "subroutine void @();",
    "layout(constant_id = 9) const int extra = @;", "layout(binding = 0, offset = @) uniform atomic_uint extra[@];",
];

#[rustfmt::skip]
const BYTES: &[&[u8]] = &[
    b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\r", b"\r\n", b"\n", b"\\\n", b"\\\r\n", b"\\", b"\0", b"\x0c", b"\x1a", b"\xc3\xa9",
    b"\xc3", b"\"", b"'", b"/**/", b"/*\n*/", b"//", b"#", b"##", b"(", b")", b"{", b"}", b"[]", b"[2]", b",",
];

pub fn mutated(shaders: &[String], random: &mut Rng) -> Vec<u8> {
    let mut text = pick(random, shaders).clone();
    for _ in 0..*pick(random, &[1, 1, 1, 2, 2, 4]) {
        text =
            if random.bool() { with_token_changed(&text, random) } else { with_line_changed(&text, shaders, random) };
    }
    encoded(text, random)
}

/// Runs of word characters, runs of operators and single other characters. Together they are the whole text.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let is_operator = |byte: &u8| b"+-*/%&|^<>=!".contains(byte);
    let chunks = text.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b) || is_operator(a) && is_operator(b));
    chunks.filter_map(|chunk| str::from_utf8(chunk).ok()).collect()
}

fn any_word<'a>(tokens: &[&'a str], random: &mut Rng) -> &'a str {
    let words: Vec<_> = tokens.iter().filter(|token| token.starts_with(char::is_alphanumeric)).collect();
    random.choice(words).map_or("", |word| word)
}

fn with_token_changed(text: &str, random: &mut Rng) -> String {
    let mut tokens = tokens(text);
    let family_of = |token: &str| FAMILIES.iter().find(|family| family.split(' ').any(|member| member == token));
    let is_number = |token: &str| token.starts_with(|first: char| first.is_ascii_digit());
    let way = random.u8(..8);
    let suits = |token: &str| match way {
        0..3 => family_of(token).is_some(),
        3..5 => is_number(token),
        _ => !token.trim().is_empty(),
    };
    let places: Vec<usize> = (0..tokens.len()).filter(|&place| suits(tokens[place])).collect();
    let Some(place) = random.choice(places) else { return text.into() };
    let old = tokens[place];
    let new = match way {
        0..3 => *pick(random, &family_of(old).unwrap().split(' ').collect::<Vec<_>>()),
        3..5 => *pick(random, NUMBERS),
        5 => "",
        _ => any_word(&tokens, random),
    };
    if random.u8(..4) == 0 {
        tokens.iter_mut().filter(|token| **token == old).for_each(|token| *token = new);
    }
    tokens[place] = new;
    tokens.concat()
}

fn with_line_changed(text: &str, shaders: &[String], random: &mut Rng) -> String {
    let mut lines: Vec<String> = text.split('\n').map(String::from).collect();
    // Code is mostly at the end, below the declarations.
    let mut any_place = || random.usize(..lines.len()).max(random.usize(..lines.len()));
    let (place, other) = (any_place(), any_place());
    match random.u8(..10) {
        0 => _ = lines.remove(place),
        1 => lines.swap(place, other),
        2 => lines.insert(place, lines[other].clone()),
        3 => {
            let donor: Vec<&str> = pick(random, shaders).lines().collect();
            let spliced = donor[random.usize(..donor.len())..].iter().take(random.usize(1..5));
            lines.splice(place..place, spliced.map(|&line| line.into()));
        }
        _ => {
            let (tokens, mut line) = (tokens(text), String::from(*pick(random, LINES)));
            while line.contains('@') {
                line = line.replacen('@', any_word(&tokens, random), 1);
            }
            lines.insert(place, line);
        }
    }
    lines.join("\n")
}

fn encoded(text: String, random: &mut Rng) -> Vec<u8> {
    let mut bytes = match random.u8(..24) {
        0 => text.replace('\n', "\r\n").into_bytes(),
        1 => text.replace('\n', "\r").into_bytes(),
        2 => format!("\u{feff}{text}").into_bytes(),
        3 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.into_bytes(),
    };
    while random.u8(..6) == 0 {
        let place = random.usize(..=bytes.len());
        match random.u8(..8) {
            0 => bytes.truncate(place),
            1 => bytes.insert(place, random.u8(..)),
            _ => _ = bytes.splice(place..place, pick(random, BYTES).iter().copied()),
        }
    }
    bytes
}
