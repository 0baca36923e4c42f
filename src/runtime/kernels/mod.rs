//! The library's own kernels. They are GLSL that goes straight to the driver, because some need shared memory.

mod copy;
mod duplex;
mod reduce;
mod scan;
mod show;
mod source;
mod sum64;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::source::Source;
use super::call::Call;
use super::executable::Executable;
use super::transfer::Region;
use super::workshop::Workshop;
use crate::cell::{CellType, Operation, Scalar};
use crate::error::Result;
use crate::extent::{Extent, Point};
use crate::gl::buffer::Buffer;
use crate::gl::texture::Texture;
use crate::rect::Rect;

const WINDOW: CellType = CellType::of(Scalar::Float, 4);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Builtin {
    Reduce(Operation),
    Sum64,
    SegmentTotals(Operation),
    Scan(Operation),
    Copy,
    Clear,
    Compare,
    Duplex,
    Show,
}

pub(crate) type Builtins = FxHashMap<Source, Rc<Executable>>;

impl Builtin {
    fn operation(self) -> Option<Operation> {
        match self {
            Self::Reduce(operation) | Self::SegmentTotals(operation) | Self::Scan(operation) => Some(operation),
            Self::Sum64 => Some(Operation::Sum),
            _ => None,
        }
    }

    /// Whether a float must come through it exactly. GLSL may flush a subnormal or change a NaN, even in a mere move.
    fn needs_bits(self) -> bool {
        !matches!(self, Self::Clear | Self::Show) && (self == Self::Sum64 || self.operation() != Some(Operation::Sum))
    }
}

/// One launch of a built-in kernel.
pub(crate) struct Pass<'a> {
    pub(crate) builtin: Builtin,
    pub(crate) inputs: &'a [&'a Rc<Texture>],
    /// `None` draws to the window.
    pub(crate) output: Option<&'a Rc<Texture>>,
    /// The cells that are drawn, or that the work groups' tiles cover.
    pub(crate) rect: Rect,
    /// The uniform `box`.
    pub(crate) source: Rect,
    pub(crate) extra: [u32; 4],
}

impl Pass<'_> {
    pub(crate) fn run(self, workshop: &mut Workshop) -> Result<()> {
        self.run_with(Vec::new(), [0, 0], workshop)
    }

    /// The buffers are bound from 1 on. Each comes with whether the kernel writes it, and the element to start at.
    fn run_with(self, buffers: Vec<(Rc<Buffer>, bool)>, starts: [u32; 2], workshop: &mut Workshop) -> Result<()> {
        let Self { builtin, inputs, output, rect, source, extra } = self;
        let scalar = inputs.first().copied().or(output).expect("a pass has a texture").cell.scalar();
        // A kernel may name its second input and not need it. It still must not be the output.
        let textures = || inputs.iter().cycle().take(2).copied().chain(output);
        let as_bits = || textures().map(Texture::as_bits).collect::<Option<Vec<_>>>();
        let mut inputs = (builtin.needs_bits() && workshop.uses_compute())
            .then(as_bits)
            .flatten()
            .unwrap_or_else(|| textures().cloned().collect());
        let outputs: Vec<_> = output.and_then(|_| inputs.pop()).into_iter().collect();
        let [input, output_cell] =
            [inputs.first().unwrap_or_else(|| &outputs[0]).cell, outputs.first().map_or(WINDOW, |output| output.cell)]
                .map(|cell| if builtin == Builtin::Duplex { cell.stored() } else { cell });
        let key = Source { builtin, scalar, input, output: output_cell };
        if !workshop.builtins.contains_key(&key) {
            let executable = Executable::link(&workshop.gl, key.shader(workshop), None)?;
            workshop.builtins.insert(key, executable);
        }
        let identity = builtin.operation().map_or(0, |operation| operation.identity(key.identity_scalar(workshop)));
        let call = Call {
            inputs,
            outputs,
            buffers,
            parameters: [
                [source.x, source.y, source.width, source.height],
                extra,
                [identity; 4],
                [starts[0], starts[1], 0, 0],
            ]
            .concat(),
            rect,
            height: 0,
            shift: Point::ORIGIN,
            is_for_window: output.is_none(),
        };
        workshop.builtins[&key].clone().launch(&call, workshop)
    }
}

/// Whether two textures with the same cells agree in every bit of a box.
pub(crate) fn are_equal(pair: [&Rc<Texture>; 2], rect: Rect, workshop: &mut Workshop) -> Result<bool> {
    let (flag, mut cell) = (workshop.pool.take(CellType::of(Scalar::Int, 1), Extent::CELL)?, [0xff; 4]);
    flag.clear()?;
    Pass { builtin: Builtin::Compare, inputs: &pair, output: Some(&flag), rect, source: rect, extra: [0; 4] }
        .run(workshop)?;
    workshop.transfers.download(Region::Cells(&flag, Rect::CELL), &mut cell)?;
    workshop.pool.give_back(flag);
    Ok(cell == [0; 4])
}
