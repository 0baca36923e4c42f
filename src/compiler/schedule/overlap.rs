//! Lays the tiles of a fused launch over its arrays.
//!
//! A tile knows nothing of what other tiles compute. So each step that reads neighbours spoils the cells along its
//! sides, and those *margins* are not stored: tiles overlap by them. A tile never crosses an edge of the array, unless
//! that wraps. An edge rule is then a rule at the side of the tile, and costs nothing.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use serde::{Deserialize, Serialize};

use super::relay::relay;
use super::scratch::Scratch;
use super::seat::Seat;
use super::shape::{Columns, Tiling};
use crate::cell::{CellType, Edge};
use crate::compiler::ir::{Code, Emit, Kind, Parameter};
use crate::compiler::lower::periodic;
use crate::compiler::spirv::{Id, Number};

/// How tiles meet the two edges of an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Border {
    /// No cell needs another along it, so the last tile simply sticks out.
    #[default]
    Open,
    /// The first and last tiles end at the edges.
    Bounded,
    /// Tiles go on at the other edge.
    Periodic,
}

/// By axis, at the low side and at the high one.
pub(crate) type Margins = [[u32; 2]; 2];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Overlap {
    pub(crate) size: [u32; 2],
    pub(crate) borders: [Border; 2],
    /// After one turn, after two, and so on.
    pub(crate) margins: Vec<Margins>,
    /// The fewest cells between a tile's margins, on each axis.
    pub(crate) least_kept: [u32; 2],
}

impl Overlap {
    /// The margins and the number of tiles on each axis, if such tiles can make this many turns.
    pub(crate) fn lay(&self, tile: [u32; 2], turns: usize) -> Option<(Margins, [u32; 2])> {
        let margins = self.margins.get(turns - 1)?;
        let [across, down] = [0, 1].map(|axis| {
            let (size, side, least) = (self.size[axis], tile[axis], self.least_kept[axis]);
            let kept = side.checked_sub(margins[axis].iter().sum()).filter(|&kept| kept >= least && side < size);
            match self.borders[axis] {
                Border::Open => Some(([0, 0], size.div_ceil(side))),
                _ if side == size && side >= least => Some(([0, 0], 1)),
                Border::Bounded => kept.map(|kept| (margins[axis], 1 + (size - side).div_ceil(kept))),
                Border::Periodic => kept.map(|kept| (margins[axis], size.div_ceil(kept))),
            }
        });
        across.zip(down).map(|(across, down)| ([across.0, down.0], [across.1, down.1]))
    }

    /// Writes the code that finds an invocation's place. Also returns the coordinates of each of its cells.
    pub(in crate::compiler) fn seat(&self, code: &mut Code<'_>, tiling: Tiling) -> (Seat, [Id; 2]) {
        let seat = Seat::new(code, tiling, |code, axis, group| {
            let (side, [low, high]) = (code.module.int(tiling.tile()[axis] as i32), self.margins_of(code, axis));
            let kept = [low, high].into_iter().fold(side, |rest, margin| code.like(Op::ISub, &[rest, margin]));
            let start = code.like(Op::IMul, &[group, kept]);
            if self.borders[axis] != Border::Bounded {
                return code.like(Op::ISub, &[start, low]);
            }
            let last = code.module.int((self.size[axis] - tiling.tile()[axis]) as i32);
            code.like(Glsl::SMin, &[start, last])
        });
        let cell = [0, 1].map(|axis| {
            let cell = code.scalar(Kind::Cell(axis), Number::Int, &[seat.first_cell[axis]]);
            let size = code.module.int(self.size[axis] as i32);
            if self.borders[axis] == Border::Periodic { periodic::place(code, cell, size, Edge::Wrap) } else { cell }
        });
        (seat, cell)
    }

    fn margins_of(&self, code: &mut Code<'_>, axis: usize) -> [Id; 2] {
        [0, 1].map(|side| match self.borders[axis] {
            Border::Open => code.module.int(0),
            _ => code.parameter(Parameter::Margin { axis, side }),
        })
    }

    /// Writes the code that stores the components of each output, from the `first` on, for the cells between the margins.
    /// GL drops a store outside the array. No invocation may still be using the scratch.
    pub(in crate::compiler) fn store(
        &self,
        code: &mut Code<'_>,
        (seat, scratch): (&Seat, Scratch),
        first: u32,
        mut outputs: Vec<(CellType, Vec<Id>)>,
    ) {
        let within = match seat.tiling.columns {
            Columns::Relayed => {
                let mut scalars: Vec<_> = outputs.iter_mut().flat_map(|(_, components)| components).collect();
                relay(code, seat, scratch, &mut scalars)
            }
            _ => [0, 1].map(|axis| {
                let (first, place) = (code.like(Op::ISub, &[seat.first_cell[axis], seat.tile[axis]]), code.place(axis));
                code.like(Op::IAdd, &[first, place])
            }),
        };
        let at = [0, 1].map(|axis| code.like(Op::IAdd, &[seat.tile[axis], within[axis]]));
        let axes = [0, 1].into_iter().filter(|&axis| self.borders[axis] != Border::Open);
        let tests: Vec<Id> = axes.map(|axis| self.is_kept(code, seat, axis, within[axis])).collect();
        let is_kept = code.all(tests);
        code.when(is_kept, |code| {
            (first..)
                .zip(&outputs)
                .for_each(|(output, (cell, components))| code.store_cell(output, *cell, components, at));
        });
    }

    fn is_kept(&self, code: &mut Code<'_>, seat: &Seat, axis: usize, within: Id) -> Id {
        let (side, zero, mut margins) = (seat.tiling.tile()[axis], code.module.int(0), self.margins_of(code, axis));
        if self.borders[axis] == Border::Bounded {
            for (margin, corner) in margins.iter_mut().zip([0, self.size[axis] - side]) {
                let is_at_edge = code.compare(Op::IEqual, seat.tile[axis], corner as i32);
                *margin = code.select(is_at_edge, zero, *margin);
            }
        }
        let side = code.module.int(side as i32);
        let kept = margins.into_iter().fold(side, |rest, margin| code.like(Op::ISub, &[rest, margin]));
        let past_low = code.like(Op::ISub, &[within, margins[0]]);
        code.scalar(Op::ULessThan, Number::Bool, &[past_low, kept])
    }
}
