//! The library's own kernels. They are GLSL that goes straight to the driver, because some need shared memory.

mod copy;
mod duplex;
mod reduce;
mod scan;

use std::rc::Rc;

use rustc_hash::FxHashMap;

pub(super) use self::duplex::Route;
use super::buffer::Buffer;
use super::call::Call;
use super::executable::Executable;
use super::staging::Remote;
use super::texture::Texture;
use super::workshop::Workshop;
use crate::cell::{CellType, Operation, Scalar};
use crate::compiler::interface::Uniform;
use crate::compiler::{Number, Shader, Variant};
use crate::error::Result;
use crate::rect::Rect;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Builtin {
    Reduce(Operation),
    SegmentTotals(Operation),
    Scan(Operation),
    Copy,
    Clear,
    Compare,
    /// With the texels of the upload.
    Duplex(CellType),
    Show,
}

pub(super) type Builtins = FxHashMap<(Builtin, CellType), Rc<Executable>>;

impl Builtin {
    fn operation(self) -> Option<Operation> {
        match self {
            Self::Reduce(operation) | Self::SegmentTotals(operation) | Self::Scan(operation) => Some(operation),
            _ => None,
        }
    }

    fn shader(self, cell: CellType, workshop: &Workshop) -> Shader {
        let (variant, body) = match self {
            Self::Reduce(_) => (reduce::variant(workshop), include_str!("reduce.glsl")),
            Self::SegmentTotals(_) | Self::Scan(_) => (scan::variant(workshop), include_str!("scan.glsl")),
            Self::Copy | Self::Clear => (Variant::compute([16, 16], [2, 1]), include_str!("copy.glsl")),
            Self::Compare => (Variant::compute([32, 8], [1, 1]), include_str!("compare.glsl")),
            Self::Duplex(_) => (duplex::VARIANT, include_str!("duplex.glsl")),
            Self::Show => (Variant::FRAGMENT, include_str!("show.glsl")),
        };
        let (cell, output) = if let Self::Duplex(up) = self { (cell.stored(), up) } else { (cell, cell) };
        let (scalar, count, prefix) = (cell.scalar(), cell.components(), cell.scalar().prefix());
        let is_float = scalar == Scalar::Float;
        let mut defines = vec![
            format!("COMPUTE {}", u8::from(variant.group.is_some())),
            format!("T {cell}"),
            format!("T4 {}vec4", if self == Self::Show { "" } else { output.scalar().prefix() }),
            format!("SAMPLER {prefix}sampler2D"),
            format!("IMAGE {}image2D", output.scalar().prefix()),
            format!("COMPONENTS {}", &"rgba"[..count]),
            format!("WIDEN(value) T4(value{})", [", 0, 0, 1", ", 0, 1", ", 1", ""][output.components() - 1]),
        ];
        if let Some(operation) = self.operation() {
            defines.push(format!("OPERATION(a, b) {}", ["(a + b)", "min(a, b)", "max(a, b)"][operation as usize]));
            defines.push(format!("SPREADS_NAN {}", u8::from(is_float && operation != Operation::Sum)));
        }
        defines.extend(match self {
            Self::SegmentTotals(_) | Self::Scan(_) => {
                vec![
                    format!("TOTALS {}", u8::from(matches!(self, Self::SegmentTotals(_)))),
                    format!("SEGMENT {}", scan::segment(workshop)),
                ]
            }
            Self::Compare => vec![format!("BITS {}", if is_float { "floatBitsToUint" } else { "" })],
            Self::Show => {
                vec![format!("WHITE {}", if is_float { "1.0" } else { "255.0" }), format!("IS_GREY {}", count == 1)]
            }
            Self::Copy | Self::Clear => vec![format!("CLEAR {}", u8::from(self == Self::Clear))],
            Self::Duplex(_) => vec![
                format!("OUTPUT {output}"),
                format!("UP_PER_TURN {}", 4 / output.components()),
                format!("DOWN_PER_TURN {}", 4 / count),
            ],
            Self::Reduce(_) => vec![
                format!("ROWS {}", reduce::rows_at_once(workshop)),
                format!("READER_FENCES {}", u8::from(!workshop.gl.caps.quirks.coherent_needs_no_fence)),
            ],
        });

        let mut glsl = format!("#version {}\n", workshop.gl.caps.glsl);
        glsl.extend(variant.group.map(|[x, y]| format!("layout(local_size_x = {x}, local_size_y = {y}) in;\n")));
        glsl.extend(defines.iter().map(|define| format!("#define {define}\n")));
        glsl.extend([include_str!("common.glsl"), body]);
        let uniforms =
            [("box", Number::Int), ("extra", Number::Int), ("identity", scalar.into()), ("starts", Number::Int)]
                .into_iter()
                .zip((0..).step_by(4));
        let uniforms = uniforms.map(|((name, number), offset)| Uniform {
            name: name.into(),
            number,
            rows: 4,
            columns: 1,
            count: 1,
            offset,
        });
        Shader { uniforms: uniforms.collect(), inputs: 2, ..Shader::new(variant, glsl) }
    }
}

/// One launch of a built-in kernel.
pub(super) struct Pass<'a> {
    pub(super) builtin: Builtin,
    pub(super) inputs: &'a [&'a Rc<Texture>],
    /// `None` draws to the window.
    pub(super) output: Option<&'a Rc<Texture>>,
    /// The cells that are drawn, or that the work groups' tiles cover.
    pub(super) rect: Rect,
    /// The uniform `box`.
    pub(super) source: Rect,
    pub(super) extra: [u32; 4],
}

impl Pass<'_> {
    pub(super) fn run(self, workshop: &mut Workshop) -> Result<()> {
        self.run_with(Vec::new(), [0, 0], workshop)
    }

    /// The buffers are bound from 1 on. Each comes with whether the kernel writes it, and the element to start at.
    fn run_with(self, buffers: Vec<(Rc<Buffer>, bool)>, starts: [u32; 2], workshop: &mut Workshop) -> Result<()> {
        let Self { builtin, inputs, output, rect, source, extra } = self;
        let key @ (_, cell) = (builtin, inputs.first().copied().or(output).expect("a pass has a texture").cell);
        if !workshop.builtins.contains_key(&key) {
            let executable = Executable::link(&workshop.gl, builtin.shader(cell, workshop), None)?;
            workshop.builtins.insert(key, executable);
        }
        let identity = builtin.operation().map_or(0, |operation| operation.identity(cell.scalar()));
        let call = Call {
            // A kernel may name its second input and not need it. It still must not be the output.
            inputs: inputs.iter().cycle().take(2).map(|&input| input.clone()).collect(),
            outputs: output.into_iter().cloned().collect(),
            buffers,
            parameters: [
                [source.x, source.y, source.width, source.height],
                extra,
                [identity; 4],
                [starts[0], starts[1], 0, 0],
            ]
            .concat(),
            rect,
            shift: [0, 0],
            is_for_window: output.is_none(),
        };
        workshop.builtins[&key].clone().launch(&call, workshop)
    }
}

/// Whether two textures with the same cells agree in every bit of a box.
pub(super) fn are_equal(pair: [&Rc<Texture>; 2], rect: Rect, workshop: &mut Workshop) -> Result<bool> {
    let (flag, mut cell) = (workshop.pool.take(pair[0].cell, [1, 1])?, vec![0xff; pair[0].cell.bytes()]);
    flag.clear()?;
    Pass { builtin: Builtin::Compare, inputs: &pair, output: Some(&flag), rect, source: rect, extra: [0; 4] }
        .run(workshop)?;
    workshop.transfers.download(Remote::Cells(&flag, Rect::CELL), &mut cell)?;
    workshop.pool.give_back(flag);
    Ok(cell.iter().all(|&byte| byte == 0))
}
