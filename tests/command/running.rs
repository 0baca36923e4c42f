//! Shaders whose results are known, and running them from source, from SPIR-V or from emitted GLSL.

use gpcogl::{Builder, CellType, Context, Rect, Settings};

use crate::folder::{Folder, Outcome};

// The sides are no powers of two, so normalised coordinates are not exact.
const WIDTH: i32 = 13;
const HEIGHT: i32 = 7;
const CELLS: u32 = (WIDTH * HEIGHT) as u32;
const GAIN: i32 = 3;
const TABLE: [i32; 4] = [11, 22, 33, 44];
const COUNTER_START: u32 = 1000;

/// A shader that takes the array `a` and the constant `gain`, and writes four floats.
pub struct Sample {
    pub name: &'static str,
    pub source: &'static str,
    cell: fn(i32, i32) -> [i32; 4],
    /// The words of the buffer at binding 0, and the counters at bindings 0 and 5, after the run.
    state: ([i32; 4], [u32; 2]),
}

const UNTOUCHED: ([i32; 4], [u32; 2]) = (TABLE, [COUNTER_START; 2]);

pub const READS: Sample = Sample {
    name: "reads",
    source: "#version 140
        uniform sampler2DRect a;
        uniform float gain;
        out vec4 o;
        float at(sampler2DRect cells, vec2 point) { return texture(cells, point).r; }
        void main() {
            ivec2 size = textureSize(a), cell = ivec2(gl_FragCoord.xy);
            o.x = gain * at(a, gl_FragCoord.xy + vec2(-2, 1)) + at(a, vec2(cell));
            o.y = texelFetch(a, size - 1 - cell).r + textureProj(a, vec3(2.0 * gl_FragCoord.xy, 2)).r;
            o.z = textureOffset(a, gl_FragCoord.xy, ivec2(1, -2)).r;
            o.w = texelFetchOffset(a, cell / 2, ivec2(2, 1)).r;
        }",
    cell: |x, y| {
        let reversed = a(WIDTH - 1 - x, HEIGHT - 1 - y);
        [GAIN * a(x - 2, y + 1) + a(x, y), reversed + a(x, y), a(x + 1, y - 2), a(x / 2 + 2, y / 2 + 1)]
    },
    state: UNTOUCHED,
};

pub const GATHER: Sample = Sample {
    name: "gather",
    source: "#version 400
        uniform sampler2DRect a;
        uniform float gain;
        out vec4 o;
        void main() {
            o = gain * textureGather(a, gl_FragCoord.xy + 0.25) + textureGatherOffset(a, vec2(3, 2), ivec2(1, 2));
        }",
    cell: |x, y| [(0, 1), (1, 1), (1, 0), (0, 0)].map(|(dx, dy)| GAIN * a(x + dx, y + dy) + a(3 + dx, 3 + dy)),
    state: UNTOUCHED,
};

/// Constants that no call sets are zero.
pub const CONSTANTS: Sample = Sample {
    name: "constants",
    source: "#version 330
        struct Light { vec3 colour; int steps[2]; };
        uniform Light light;
        uniform mat2 turn;
        uniform sampler2D spare;
        uniform sampler2DRect a;
        uniform float gain;
        out vec4 o;
        void main() { o = vec4(light.colour.z + gain, light.steps[1] + 1, turn[1].x + 2, texture(a, vec2(4, 5)).r); }",
    cell: |_, _| [GAIN, 1, 2, a(4, 5)],
    state: UNTOUCHED,
};

/// The 91 decrements give 999 down to 909, in any order. If they were off by one, an end would go unseen.
pub const STATE: Sample = Sample {
    name: "state",
    source: "#version 430
        uniform sampler2DRect a;
        uniform float gain;
        layout(std430, binding = 0) buffer Table { int first, last, values[]; };
        layout(binding = 0) uniform atomic_uint up;
        layout(binding = 5) uniform atomic_uint down;
        out vec4 o;
        void main() {
            uint before = atomicCounterIncrement(up);
            if (atomicCounter(up) <= before) discard;
            int left = int(atomicCounterDecrement(down));
            if (left == 999) first = left;
            if (left == 909) last = left;
            o = vec4(values[int(gl_FragCoord.x) % 2], values.length(), gain, texture(a, gl_FragCoord.xy).r);
        }",
    cell: |x, y| [TABLE[2 + x as usize % 2], 2, GAIN, a(x, y)],
    state: ([999, 909, TABLE[2], TABLE[3]], [COUNTER_START + CELLS, COUNTER_START - CELLS]),
};

/// The input's cell that is nearest to x, y.
fn a(x: i32, y: i32) -> i32 {
    1 + x.clamp(0, WIDTH - 1) + 100 * y.clamp(0, HEIGHT - 1)
}

fn cells() -> impl Iterator<Item = (i32, i32)> {
    (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (x, y)))
}

pub fn context() -> Context {
    Context::new(Settings { cache: false, fragment_only: false, ..Settings::from_env() }).expect("an OpenGL device")
}

impl Sample {
    /// A folder with the source in `sample.frag`.
    pub fn folder(&self) -> Folder {
        let folder = Folder::new();
        folder.write("sample.frag", self.source);
        folder
    }

    /// `shader` is GLSL or SPIR-V that was made from this sample, in the way that `how` says.
    #[track_caller]
    pub fn check_runs(&self, context: &Context, shader: &[u8], how: &str) {
        let label = format!("{} {how}", self.name);
        self.run(context, shader, &label).unwrap_or_else(|error| panic!("{label}: {error}"));
    }

    fn run(&self, context: &Context, shader: &[u8], label: &str) -> gpcogl::Result<()> {
        let program = Builder::new().file_contents(self.name, shader)?.build(context)?;
        let input: Vec<f32> = cells().map(|(x, y)| a(x, y) as f32).collect();
        let input = context.array_init(CellType::FLOAT, &input, WIDTH as u32, HEIGHT as u32)?;
        let output = context.array_create(CellType::new(gpcogl::Scalar::Float, 4)?, WIDTH as u32, HEIGHT as u32)?;
        let table = context.buffer_init(0, &TABLE)?;
        let (up, down) = (context.counter_init(0, COUNTER_START)?, context.counter_init(5, COUNTER_START)?);
        context.compute(program, Some(output), Rect::ALL, [("a", input.into()), ("gain", (GAIN as f32).into())])?;

        let (mut results, mut words) = (vec![[0.0_f32; 4]; CELLS as usize], [0; 4]);
        context.array_get(&mut results, output, Rect::ALL)?;
        for ((x, y), result) in cells().zip(results) {
            assert_eq!(result, (self.cell)(x, y).map(|value| value as f32), "{label}: cell {x}, {y}");
        }
        context.buffer_get(table, &mut words, 0)?;
        assert_eq!((words, [context.counter_get(up)?, context.counter_get(down)?]), self.state, "{label}");
        assert!(context.explain(program)?.starts_with("path: compute\n"), "{label}");
        Ok(())
    }
}

#[test]
fn opengl_spirv_from_glslang_runs_like_source() {
    let context = context();
    for sample in [READS, GATHER, CONSTANTS, STATE] {
        let folder = sample.folder();
        sample.check_runs(&context, sample.source.as_bytes(), "as source");
        for options in ["", "-g", "--target-env spirv1.3"] {
            folder.glslang(&format!("-G {options} --aml --amb --glsl-version 450 -o sample.spv sample.frag"));
            sample.check_runs(&context, &folder.read("sample.spv"), &format!("from glslang -G {options}"));
        }
    }
}

#[test]
fn vulkan_spirv_from_glslang_runs_like_source() {
    let sample = Sample {
        name: "vulkan",
        source: "#version 450
            layout(binding = 1) uniform sampler2D a;
            layout(push_constant) uniform Constants { float gain; };
            layout(std430, binding = 0) readonly buffer Table { int values[4]; };
            layout(location = 0) out vec4 o;
            void main() {
                o = vec4(gain * texelFetch(a, ivec2(gl_FragCoord.xy), 0).r, values[2], gl_FragCoord.xy - 0.5);
            }",
        cell: |x, y| [GAIN * a(x, y), TABLE[2], x, y],
        state: UNTOUCHED,
    };
    let (context, folder) = (context(), sample.folder());
    let variant = |file: &str| {
        let explanation = folder.gpcogl(&format!("explain --target-env vulkan1.2 {file}")).succeeds();
        explanation.lines().take(4).collect::<Vec<_>>().join("\n")
    };
    for target in ["vulkan1.0", "vulkan1.1", "vulkan1.2"] {
        folder.glslang(&format!("-V --target-env {target} -o sample.spv sample.frag"));
        sample.check_runs(&context, &folder.read("sample.spv"), target);
    }
    assert_eq!(variant("sample.spv"), variant("sample.frag"));
}
