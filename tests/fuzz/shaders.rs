//! The sound shaders that mutation starts from.

use std::fs;
use std::path::Path;

use crate::types::Vector;
use crate::{case, options};

/// What the corpus and the benchmark lack: buffers, counters, blocks, several outputs, specialisation, doubles, a varying.
const RESOURCES: [&str; 4] = [
    "#version 430
struct Item { vec2 place; int count; };
layout(std430, binding = 1) buffer Items { uint total; Item items[]; };
layout(binding = 0) uniform atomic_uint tally[2];
out uint o;
void main() {
    int i = int(gl_FragCoord.x) % items.length();
    items[i].place += vec2(atomicAdd(total, 2u));
    if (items[i].count > 3) discard;
    o = atomicCounterIncrement(tally[0]) + atomicCounterDecrement(tally[1]) + atomicCounter(tally[0]);
}
",
    "#version 420
layout(std140) uniform Block { float gain; mat3 turn; ivec2 steps[3]; } block;
uniform sampler2D layers[2];
uniform float bias = 0.5;
layout(location = 0) out vec4 first;
layout(location = 1) out ivec2 rest[2];
void main() {
    first = textureGather(layers[1], gl_FragCoord.xy) * block.gain + bias;
    first.xyz *= block.turn;
    for (int i = 0; i < 2; i++) rest[i] = block.steps[i] + textureSize(layers[0], 0);
}
",
    "#version 450
layout(constant_id = 0) const int COUNT = 3;
layout(constant_id = 1) const bool DOUBLES = true;
const int LAST = COUNT - 1;
out float o;
void main() {
    double sums[COUNT];
    for (int i = 0; i < COUNT; i++) sums[i] = double(gl_FragCoord.y) * i;
    o = float(DOUBLES ? 2.0 * sums[LAST] : sums[0]);
}
",
    "#version 420
layout(binding = 1) uniform dsampler2D field;
uniform dsampler2DRect layers[2];
uniform dmat2 turn = dmat2(0.1lf);
in vec2 uv;
layout(location = 1) precise out dvec2 pair[2];
out double o;
double at(dsampler2DRect a) { return texelFetch(a, ivec2(gl_FragCoord.xy)).x; }
void main() {
    pair[1] = turn * texture(field, uv).xy;
    o = at(layers[0]) + at(layers[textureSize(field, 0).x % 2]);
}
",
];

pub fn all() -> Vec<String> {
    let cases: Vec<_> = texts_in("tests/differential/corpus").flat_map(|text| case::parse(&text)).collect();
    // A case that is repeated in many types and versions would crowd out the others, so one form of it is taken.
    let forms = cases.chunk_by(|a, b| a.name.split('/').next() == b.name.split('/').next());
    let cases = forms.enumerate().map(|(index, forms)| &forms[index % forms.len()]);
    let mut shaders: Vec<String> = cases.map(|case| case.version.heading(&case.text)).collect();
    shaders.extend(
        ["bench/kernels", "bench/whole_jobs"].into_iter().flat_map(texts_in).filter_map(|text| benchmark_shader(&text)),
    );
    // These are few, so they are repeated until they come up in one case of five.
    shaders.extend(RESOURCES.into_iter().chain([options::SHADER]).cycle().take(shaders.len() / 4).map(String::from));
    shaders
}

fn texts_in(folder: &str) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().map(|path| fs::read_to_string(path).unwrap())
}

/// A kernel's shader, which its C file spells with the header's macros and string literals.
fn benchmark_shader(c: &str) -> Option<String> {
    let (_, shader) = c.split_once("GPCOGL_SHADER_PROG(")?;
    let lines = shader.lines().skip(1).map(str::trim).take_while(|line| !line.starts_with('.'));
    let glsl = lines.filter_map(|line| match line.strip_prefix('"') {
        Some(literal) => Some(literal.rsplit_once('"')?.0.replace("\\n", "\n")),
        None => declaration(line),
    });
    Some(format!("#version 140\n{}", glsl.collect::<String>()))
}

/// The GLSL of a macro such as `GPCOGL_IN_2_INT32(name)`.
fn declaration(line: &str) -> Option<String> {
    let (head, name) = line.strip_suffix(')')?.split_once('(')?;
    let ["GPCOGL", role, components, scalar] = head.split('_').collect::<Vec<_>>()[..] else { return None };
    let scalar = Vector::named(&scalar.trim_end_matches("32").to_lowercase());
    let cell = Vector { components: components.parse().ok()?, ..scalar };
    Some(match role {
        "IN" => format!("uniform {}sampler2DRect {name};\n", cell.prefix()),
        "OUT" => format!("out {cell} {name};\n"),
        _ => format!("uniform {cell} {name};\n"),
    })
}
