//! The corpus's format. A case is a header line and the GLSL below it:
//!
//! ```text
//! == scaled_read 130,450 o:vec2 a:vec2 k:float=2|0.5
//! o = k * texture(a, XY).xy;
//! ```
//!
//! | word of the header | meaning |
//! | --- | --- |
//! | `130,300es` | the case runs once in each of these versions (330 if none is given) |
//! | `GL_ARB_gpu_shader5` | an extension to enable |
//! | `o:vec2` | an array and its cell type; the first is the output |
//! | `a:T` | the case runs once for each of the 12 types of 32 bits, with `T` defined as that type |
//! | `a:int:2d` | an input that is a 2D texture, not a rectangle |
//! | `a:int:3d` | a volume, which the driver has as a 3D texture. It draws an output slice by slice |
//! | `a:vec3:unorm8` | an array that the library keeps in this format |
//! | `a:vec2:linear` | an input that is blended. A driver's weights are exact only at coarse fractions of a cell |
//! | `a:int@7,H` | an input with a size of its own |
//! | `k:vec2=1,0.5` | a constant |
//! | `(s.x:int=3)` | an array or constant that the GLSL declares by itself |
//! | `~1e-5` | rounding-sensitive: the error allowed, relative to the larger of 1 and the result |
//! | `slow` | each variant gets a single call on a single tile |
//! | `tame` | a loop might not end on huge or non-finite floats, so the case gets none |
//!
//! Sizes and values may list alternatives with `|`, which successive calls take in turn. They are
//! made of numbers, the output's `W` and `H`, a volume's usual depth `D`, and reciprocals such as `1/W`. A value of `-`
//! leaves the constant out of that call.
//!
//! GLSL without a `main` is the body of one. `XY` is `gl_FragCoord.xy`, `CELL` is `ivec2(XY)`, `VOXEL` adds the
//! slice to that, and `NOISE(i)` is an int from 0 to 255 that differs from cell to cell without reading an array: a
//! kernel whose loops end on what it reads gets no variant with several cells per invocation.
//!
//! Floats in arrays are quarters from -8 to 8, so that sums and short products are exact in any order. Ints lie between
//! -100 and 100, and uints and unorms take any value. One more call has floats of every kind, and on those the variants
//! must only agree with the plain one.
//!
//! A case must not depend on what GLSL leaves undefined, with one exception: `texelFetch` outside the array gives
//! zeros, alpha aside. Rounding must never steer a branch or a coordinate.

use gpcogl::Format;

use crate::types::{Storage, Vector, Version};

/// Of a volume that is written.
pub const DEPTH: u32 = 11;

const MACROS: &str = "#define XY gl_FragCoord.xy
#define CELL ivec2(XY)
#define VOXEL ivec3(CELL, gl_Layer)
#define NOISE(i) (((CELL.x + 7 * (i) + 3) * (CELL.y + CELL.x + 61) >> 2) & 255)
";

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub version: Version,
    /// The shader, less its `#version` line.
    pub text: String,
    pub output: Vector,
    pub storage: Storage,
    pub is_volume: bool,
    pub inputs: Vec<Input>,
    pub constants: Vec<Constant>,
    pub tolerance: f32,
    pub is_slow: bool,
    pub is_tame: bool,
}

#[derive(Clone)]
pub struct Input {
    pub name: String,
    pub cell: Vector,
    pub storage: Storage,
    pub is_rectangle: bool,
    pub is_linear: bool,
    pub sizes: Series,
}

#[derive(Clone)]
pub struct Constant {
    pub name: String,
    pub column: Vector,
    pub values: Series,
}

impl Case {
    /// The text as the library gets it. The driver has no arrays of doubles, and so keeps those as floats.
    pub fn text_with_doubles(&self) -> String {
        self.text.replace("/*wide*/float", "double").replace("/*wide*/", "d")
    }

    /// The text as the driver gets it, whose `gl_Layer` would need a geometry shader.
    pub fn text_with_slice_uniform(&self) -> String {
        self.text.replace(MACROS, &format!("{MACROS}uniform int gl_Layer;\n")).replace("gl_Layer", "own_slice")
    }
}

/// Lists of numbers that calls take in turn, such as `W,H|7,5`.
#[derive(Clone)]
pub struct Series(String);

impl Series {
    /// The numbers for one turn, given the output's size.
    pub fn at(&self, turn: usize, size: (u32, u32)) -> Option<Vec<f64>> {
        let list = self.0.split('|').cycle().nth(turn)?;
        (list != "-").then(|| list.split(',').map(|term| evaluate(term, size)).collect())
    }
}

fn evaluate(term: &str, size: (u32, u32)) -> f64 {
    match (term, term.strip_prefix("1/")) {
        (_, Some(divisor)) => evaluate(divisor, size).recip(),
        ("W", _) => size.0.into(),
        ("H", _) => size.1.into(),
        ("D", _) => DEPTH.into(),
        _ => term.parse().unwrap_or_else(|_| panic!("bad number {term}")),
    }
}

/// Reads the cases of a file. What stands before the first header is a comment.
pub fn parse(text: &str) -> Vec<Case> {
    let mut cases = Vec::new();
    for entry in text.split("\n== ").skip(1) {
        let (header, glsl) = entry.split_once('\n').expect("GLSL below the header");
        if header.contains(":T") {
            for cell in Vector::all() {
                let header = header.replace(":T", &format!(":{cell}"));
                let header = header.replacen(' ', &format!("/{cell} "), 1);
                cases.extend(in_each_version(&header, &format!("#define T {cell}\n"), glsl));
            }
        } else {
            cases.extend(in_each_version(header, "", glsl));
        }
    }
    cases
}

fn in_each_version(header: &str, macros: &str, glsl: &str) -> Vec<Case> {
    let (name, words) = header.split_once(' ').expect("words after the name");
    let (versions, words) = match words.split_once(' ') {
        Some(split) if words.starts_with(|c: char| c.is_ascii_digit()) => split,
        _ => ("330", words),
    };
    let mut header = Header::default();
    words.split(' ').for_each(|word| header.read(word));
    let case = |version_name| {
        let version = Version::named(version_name);
        Case {
            name: format!("{name}/{version_name}"),
            version,
            text: header.preamble(version) + macros + &with_main(glsl.trim_end()),
            output: header.output.expect("an output"),
            storage: header.storage,
            is_volume: header.is_volume,
            inputs: header.inputs.clone(),
            constants: header.constants.clone(),
            tolerance: header.tolerance,
            is_slow: header.is_slow,
            is_tame: header.is_tame,
        }
    };
    versions.split(',').map(case).collect()
}

fn with_main(glsl: &str) -> String {
    if glsl.contains("void main(") { format!("{glsl}\n") } else { format!("void main() {{\n{glsl}\n}}\n") }
}

#[derive(Default)]
struct Header {
    extensions: Vec<String>,
    declarations: String,
    output: Option<Vector>,
    storage: Storage,
    is_volume: bool,
    inputs: Vec<Input>,
    constants: Vec<Constant>,
    tolerance: f32,
    is_slow: bool,
    is_tame: bool,
}

impl Header {
    fn read(&mut self, word: &str) {
        if word == "slow" {
            self.is_slow = true;
        } else if word == "tame" {
            self.is_tame = true;
        } else if word.starts_with("GL_") {
            self.extensions.push(word.into());
        } else if let Some(tolerance) = word.strip_prefix('~') {
            self.tolerance = tolerance.parse().expect("a tolerance");
        } else if word.starts_with('(') {
            self.bind(word.trim_matches(['(', ')']));
        } else {
            let declaration = self.bind(word);
            self.declarations += &declaration;
        }
    }

    /// Adds an array or a constant, and returns its declaration.
    fn bind(&mut self, word: &str) -> String {
        let (name, rest) = word.split_once(':').expect("name:type");
        if let Some((type_name, values)) = rest.split_once('=') {
            self.constants.push(Constant {
                name: name.into(),
                column: column_of(type_name),
                values: Series(values.into()),
            });
            return format!("uniform {type_name} {name};\n");
        }
        let is_volume = rest.contains(":3d");
        let (kind, sizes) = rest.split_once('@').unwrap_or((rest, if is_volume { "W,H,D" } else { "W,H" }));
        let options: Vec<&str> = kind.split(':').collect();
        let (cell, storage) = (Vector::named(options[0]), Storage::among(&options));
        let wide = if storage.0 == Some(Format::Float64) { "/*wide*/" } else { "" };
        if self.output.is_none() {
            (self.output, self.storage, self.is_volume) = (Some(cell), storage, is_volume);
            return format!("out {wide}{cell} {name};\n");
        }
        let (is_rectangle, is_linear) = (!options.contains(&"2d") && !is_volume, options.contains(&"linear"));
        self.inputs.push(Input {
            name: name.into(),
            cell,
            storage,
            is_rectangle,
            is_linear,
            sizes: Series(sizes.into()),
        });
        let shape = if is_rectangle {
            "2DRect"
        } else if is_volume {
            "3D"
        } else {
            "2D"
        };
        format!("uniform {wide}{}sampler{shape} {name};\n", cell.prefix())
    }

    fn preamble(&self, version: Version) -> String {
        let mut extensions: Vec<&str> = self.extensions.iter().map(String::as_str).collect();
        if version.number < 140 && self.inputs.iter().any(|input| input.is_rectangle) {
            extensions.push("GL_ARB_texture_rectangle");
            if version.number == 130 {
                // Integer rectangles come from here.
                extensions.push("GL_EXT_gpu_shader4");
            }
        }
        let mut text = String::new();
        for extension in extensions {
            text += &format!("#extension {extension} : enable\n");
        }
        if version.is_es() {
            for kind in ["float", "int", "sampler2D", "isampler2D", "usampler2D", "sampler3D"] {
                text += &format!("precision highp {kind};\n");
            }
        }
        text + MACROS + &self.declarations
    }
}

/// The type in which a constant is passed: bools as ints, and matrices column by column.
fn column_of(type_name: &str) -> Vector {
    if type_name.starts_with("mat") {
        Vector::named(&format!("vec{}", &type_name[type_name.len() - 1..]))
    } else {
        Vector::named(&type_name.replace("bool", "int").replace("bvec", "ivec"))
    }
}
