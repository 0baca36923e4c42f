//! Puts a built-in kernel's GLSL together, for the cells that it works on.

use super::builtin::{Builtin, Hardware};
use crate::cell::{CellType, Narrow, Operation, Scalar};
use crate::gl::context::Gl;

/// A kernel, with all else that decides its text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Source {
    pub(super) builtin: Builtin,
    /// What the array holds. The shader may see its floats as integers.
    pub(super) scalar: Scalar,
    /// The cells as the shader sees them.
    pub(super) input: CellType,
    pub(super) output: CellType,
    /// Whether each input, and the output, is a volume.
    pub(super) volumes: [bool; 3],
}

impl Source {
    fn is_float_extreme(self) -> bool {
        self.scalar == Scalar::Float && matches!(self.builtin.operation(), Some(Operation::Min | Operation::Max))
    }

    fn has_doubles(self) -> bool {
        [self.input, self.output].iter().any(|cell| cell.scalar() == Scalar::Double)
    }

    fn is_ranked(self, gl: &Gl) -> bool {
        self.is_float_extreme() && gl.caps.has_bit_casts()
    }

    /// The type whose identity is in the uniform `identity`.
    pub(super) fn identity_scalar(self, gl: &Gl) -> Scalar {
        if self.is_ranked(gl) { Scalar::Int } else { self.scalar }
    }

    pub(super) fn glsl(self, gl: &Gl, hardware: Hardware) -> String {
        use Builtin::*;
        let variant = hardware.variant(self.builtin);
        let body = match self.builtin {
            Reduce(_) | ReduceRuns(_) | Sum64 | Locate => include_str!("glsl/reduce.glsl"),
            ReduceLines(..) | Sum64Lines(_) | ScanLines(..) => include_str!("glsl/lines.glsl"),
            SegmentTotals(_) | Scan(_) => include_str!("glsl/scan.glsl"),
            Copy | Convert | Clear => include_str!("glsl/copy.glsl"),
            Compare => include_str!("glsl/compare.glsl"),
            Duplex => include_str!("glsl/duplex.glsl"),
            Show => include_str!("glsl/show.glsl"),
        };
        let mut defines = self.cell_defines(gl);
        defines.extend(self.volume_defines());
        defines.extend(self.format_defines());
        defines.extend(self.kernel_defines(gl, hardware));
        defines.push(format!("COMPUTE {}", u8::from(variant.group().is_some())));

        let version = gl.caps.glsl;
        let mut glsl = format!("#version {version}\n");
        glsl.extend((version < 330).then_some("#extension GL_ARB_shader_bit_encoding : enable\n"));
        glsl.extend((version < 400 && self.has_doubles()).then_some("#extension GL_ARB_gpu_shader_fp64 : require\n"));
        glsl.extend(variant.group().map(|[x, y]| format!("layout(local_size_x = {x}, local_size_y = {y}) in;\n")));
        glsl.extend(defines.iter().map(|define| format!("#define {define}\n")));
        glsl.push_str(include_str!("glsl/common.glsl"));
        glsl.push_str(include_str!("glsl/formats.glsl"));
        glsl.extend(self.builtin.operation().map(|_| include_str!("glsl/operation.glsl")));
        glsl.push_str(body);
        glsl
    }

    /// Those of `common.glsl`.
    fn cell_defines(self, gl: &Gl) -> Vec<String> {
        let Self { input, output, .. } = self;
        let of_floats = |cell: CellType, function| if cell.scalar() == Scalar::Float { function } else { "" };
        vec![
            format!("T {}", input.widened()),
            format!("OUTPUT {}", output.widened()),
            format!("T4 {}vec4", output.scalar().prefix()),
            format!("IDENTITY4 {}vec4", self.identity_scalar(gl).carrier().prefix()),
            format!("TEXEL {}vec4", output.scalar().carrier().prefix()),
            format!("COMPONENTS {}", &"rgba"[..input.components()]),
            format!("WIDEN(value) T4(value{})", [", 0, 0, 1", ", 0, 1", ", 1", ""][output.components() - 1]),
            format!("BITS {}", of_floats(input, "floatBitsToInt")),
            format!("FROM_BITS {}", of_floats(output, "intBitsToFloat")),
        ]
    }

    /// The type of each array, and how it is given a cell of the slice that is being worked on.
    fn volume_defines(self) -> Vec<String> {
        let [input, output] = [self.input, self.output].map(|cell| cell.scalar().carrier().prefix());
        let arrays = [
            ("input0", input, "sampler", "input"),
            ("input1", input, "sampler", "input"),
            ("output0", output, "image", "output"),
        ];
        let defines = arrays.into_iter().zip(self.volumes).flat_map(|((name, prefix, family, side), is_volume)| {
            let (suffix, at) =
                if is_volume { ("Array", format!("ivec3(cell, {side}_slice)")) } else { ("", "cell".into()) };
            [
                format!("{name}_TYPE {prefix}{family}2D{suffix}"),
                format!("{name}_AT(cell) {at}"),
                format!("{name}_IS_VOLUME {}", u8::from(is_volume)),
            ]
        });
        defines.collect()
    }

    /// Those of `formats.glsl`.
    fn format_defines(self) -> Vec<String> {
        let read = match self.input.narrow() {
            Some(Narrow::Unorm(bits)) => {
                let ([high, low], steps) = (Narrow::step(bits), (1 << bits) - 1);
                format!("from_unorm(texel, {steps}.0, {:e}, {:e})", f64::from(high), f64::from(low))
            }
            None if self.input.scalar() == Scalar::Double => format!("from_words(texel, {})", self.input.components()),
            Some(Narrow::Half | Narrow::Between(..)) | None => "texel".into(),
        };
        let is_sum = self.builtin.operation() == Some(Operation::Sum);
        let stored = match self.output.narrow() {
            Some(Narrow::Unorm(bits)) => format!("to_unorm(value, {}.0)", (1 << bits) - 1),
            Some(Narrow::Half) => "to_half(value)".into(),
            Some(Narrow::Between(least, most)) if is_sum => {
                format!("((value - T4({least})) & T4({})) + T4({least})", most - least)
            }
            Some(Narrow::Between(least, most)) => format!("clamp(value, T4({least}), T4({most}))"),
            None if self.output.scalar() == Scalar::Double => "to_words(value)".into(),
            None => "value".into(),
        };
        // A scan's second input has its totals, which are never narrow.
        let second = if matches!(self.builtin, Builtin::Scan(_)) && !self.has_doubles() { "texel" } else { &read };
        vec![
            format!("input0_READ(texel) {read}"),
            format!("input1_READ(texel) {second}"),
            format!("STORED(value) {stored}"),
            format!("HAS_DOUBLES {}", u8::from(self.has_doubles())),
            format!("STORES_HALVES {}", u8::from(self.output.narrow() == Some(Narrow::Half))),
        ]
    }

    /// A cell of the input as one of the output, by way of four components.
    fn conversion(self) -> String {
        use Scalar::*;
        let converted = match (self.input.scalar(), self.output.scalar()) {
            (Float | Double, Int) => "to_int(value)",
            (Float | Double, Uint) => "to_uint(value)",
            (Int, Uint) => "T4(max(value, 0))",
            (Uint, Int) => "T4(min(value, 0x7fffffffu))",
            _ => "T4(value)",
        };
        format!("CONVERTED(value) {converted}.{}", &"rgba"[..self.output.components()])
    }

    fn kernel_defines(self, gl: &Gl, hardware: Hardware) -> Vec<String> {
        use Builtin::*;
        let Self { builtin, scalar, input, output, .. } = self;
        let (count, flag) = (input.components(), |name: &str, is_set: bool| format!("{name} {}", u8::from(is_set)));
        let mut defines = match builtin {
            Reduce(_) | ReduceRuns(_) | Sum64 | Locate => vec![
                format!("ROWS {}", hardware.rows_at_once()),
                flag("HAS_RUNS", matches!(builtin, ReduceRuns(_))),
                flag("READER_FENCES", !gl.quirks.coherent_needs_no_fence),
            ],
            SegmentTotals(_) | Scan(_) => {
                vec![flag("TOTALS", matches!(builtin, SegmentTotals(_))), format!("SEGMENT {}", hardware.segment())]
            }
            ReduceLines(_, lines) | Sum64Lines(lines) | ScanLines(_, lines) => vec![
                format!("AXIS {}", lines.axis),
                format!("PARTS {}", lines.parts),
                format!("APART {}", lines.apart),
                // A step's results may have to fit in shared memory.
                format!("EACH {}", if input.widened().bytes() > 4 { 4 } else { 8 }),
                format!("COUNT {count}"),
                flag("SCANS", matches!(builtin, ScanLines(..))),
            ],
            Copy | Convert | Clear => vec![flag("CLEAR", builtin == Clear), self.conversion()],
            Compare => Vec::new(),
            Duplex => {
                vec![format!("UP_PER_TURN {}", 16 / output.bytes()), format!("DOWN_PER_TURN {}", 16 / input.bytes())]
            }
            Show => vec![
                format!("WHITE {}", if matches!(scalar, Scalar::Float | Scalar::Double) { "1.0" } else { "255.0" }),
                format!("IS_GREY {}", count == 1),
            ],
        };
        if let Some(operation) = builtin.operation() {
            defines.extend([
                format!("OPERATION(a, b) {}", ["(a + b)", "min(a, b)", "max(a, b)"][operation as usize]),
                flag("ON_GPU", hardware.computes_on_gpu),
                flag("IS_WIDE", builtin.is_wide()),
                flag("LOCATES", builtin == Locate),
                flag("IS_FLOAT", scalar == Scalar::Float),
                flag("IS_RANKED", self.is_ranked(gl)),
                flag("SPREADS_NAN", self.is_float_extreme()),
                format!("RANKS {}", CellType::of(Scalar::Int, count as u8)),
                format!("WORDS {}", CellType::of(Scalar::Uint, count as u8)),
                format!("DOUBLES {}", CellType::of(Scalar::Double, count as u8)),
                format!("PADDING {}", ", 0".repeat(4 - count)),
            ]);
        }
        defines
    }
}
