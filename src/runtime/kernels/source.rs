//! Puts a built-in kernel's GLSL together, for the cells that it works on.

use super::{Builtin, duplex, reduce, scan};
use crate::cell::{CellType, Operation, Scalar};
use crate::compiler::interface::Uniform;
use crate::compiler::{Number, Shader, Variant};
use crate::runtime::workshop::Workshop;

/// A kernel, with all else that decides its text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Source {
    pub(super) builtin: Builtin,
    /// What the array holds. The shader may see its floats as integers.
    pub(super) scalar: Scalar,
    /// The cells as the shader sees them.
    pub(super) input: CellType,
    pub(super) output: CellType,
}

impl Source {
    fn is_float_extreme(self) -> bool {
        self.scalar == Scalar::Float && matches!(self.builtin.operation(), Some(Operation::Min | Operation::Max))
    }

    fn is_ranked(self, workshop: &Workshop) -> bool {
        self.is_float_extreme() && workshop.gl.caps.has_bit_casts()
    }

    /// The type of the uniform `identity`.
    pub(super) fn identity_scalar(self, workshop: &Workshop) -> Scalar {
        if self.is_ranked(workshop) { Scalar::Int } else { self.scalar }
    }

    pub(super) fn shader(self, workshop: &Workshop) -> Shader {
        use Builtin::*;
        let (variant, body) = match self.builtin {
            Reduce(_) | Sum64 => (reduce::variant(workshop), include_str!("reduce.glsl")),
            SegmentTotals(_) | Scan(_) => (scan::variant(workshop), include_str!("scan.glsl")),
            Copy | Clear => (Variant::compute([16, 16], [2, 1]), include_str!("copy.glsl")),
            Compare => (Variant::compute([32, 8], [1, 1]), include_str!("compare.glsl")),
            Duplex => (duplex::VARIANT, include_str!("duplex.glsl")),
            Show => (Variant::FRAGMENT, include_str!("show.glsl")),
        };
        let mut defines = self.cell_defines(workshop);
        defines.extend(self.kernel_defines(workshop));
        defines.push(format!("COMPUTE {}", u8::from(variant.group.is_some())));

        let version = workshop.gl.caps.glsl;
        let mut glsl = format!("#version {version}\n");
        glsl.extend((version < 330).then_some("#extension GL_ARB_shader_bit_encoding : enable\n"));
        glsl.extend(variant.group.map(|[x, y]| format!("layout(local_size_x = {x}, local_size_y = {y}) in;\n")));
        glsl.extend(defines.iter().map(|define| format!("#define {define}\n")));
        glsl.push_str(include_str!("common.glsl"));
        glsl.extend(self.builtin.operation().map(|_| include_str!("operation.glsl")));
        glsl.push_str(body);

        let identity = self.identity_scalar(workshop).into();
        let uniforms = [("box", Number::Int), ("extra", Number::Int), ("identity", identity), ("starts", Number::Int)];
        let uniforms = uniforms.into_iter().zip((0..).step_by(4)).map(|((name, number), offset)| Uniform {
            name: name.into(),
            number,
            rows: 4,
            columns: 1,
            count: 1,
            offset,
        });
        Shader { uniforms: uniforms.collect(), inputs: 2, ..Shader::new(variant, glsl) }
    }

    /// Those of `common.glsl`.
    fn cell_defines(self, workshop: &Workshop) -> Vec<String> {
        let Self { input, output, .. } = self;
        let of_floats = |cell: CellType, function| if cell.scalar() == Scalar::Float { function } else { "" };
        vec![
            format!("T {input}"),
            format!("T4 {}vec4", output.scalar().prefix()),
            format!("IDENTITY4 {}vec4", self.identity_scalar(workshop).prefix()),
            format!("SAMPLER {}sampler2D", input.scalar().prefix()),
            format!("IMAGE {}image2D", output.scalar().prefix()),
            format!("COMPONENTS {}", &"rgba"[..input.components()]),
            format!("WIDEN(value) T4(value{})", [", 0, 0, 1", ", 0, 1", ", 1", ""][output.components() - 1]),
            format!("BITS {}", of_floats(input, "floatBitsToInt")),
            format!("FROM_BITS {}", of_floats(output, "intBitsToFloat")),
        ]
    }

    fn kernel_defines(self, workshop: &Workshop) -> Vec<String> {
        use Builtin::*;
        let Self { builtin, scalar, input, output } = self;
        let (count, flag) = (input.components(), |name: &str, is_set: bool| format!("{name} {}", u8::from(is_set)));
        let mut defines = match builtin {
            Reduce(_) | Sum64 => vec![
                format!("ROWS {}", reduce::rows_at_once(workshop)),
                flag("ON_GPU", workshop.computes_on_gpu()),
                flag("READER_FENCES", !workshop.gl.quirks.coherent_needs_no_fence),
            ],
            SegmentTotals(_) | Scan(_) => {
                vec![
                    flag("TOTALS", matches!(builtin, SegmentTotals(_))),
                    format!("SEGMENT {}", scan::segment(workshop)),
                ]
            }
            Copy | Clear => vec![flag("CLEAR", builtin == Clear)],
            Compare => Vec::new(),
            Duplex => vec![
                format!("OUTPUT {output}"),
                format!("UP_PER_TURN {}", 16 / output.bytes()),
                format!("DOWN_PER_TURN {}", 16 / input.bytes()),
            ],
            Show => vec![
                format!("WHITE {}", if scalar == Scalar::Float { "1.0" } else { "255.0" }),
                format!("IS_GREY {}", count == 1),
            ],
        };
        if let Some(operation) = builtin.operation() {
            defines.extend([
                format!("OPERATION(a, b) {}", ["(a + b)", "min(a, b)", "max(a, b)"][operation as usize]),
                flag("IS_WIDE", builtin == Sum64),
                flag("IS_FLOAT", scalar == Scalar::Float),
                flag("IS_RANKED", self.is_ranked(workshop)),
                flag("SPREADS_NAN", self.is_float_extreme()),
                format!("RANKS {}", CellType::of(Scalar::Int, count as u8)),
                format!("WORDS {}", CellType::of(Scalar::Uint, count as u8)),
                format!("DOUBLES {}", ["double", "dvec2", "dvec3", "dvec4"][count - 1]),
                format!("PADDING {}", ", 0".repeat(4 - count)),
            ]);
        }
        defines
    }
}
