//! Lays the tiles of a fused launch over its arrays.
//!
//! A tile knows nothing of what other tiles compute. So each step that reads neighbours spoils the cells along its
//! sides, and those *margins* are not stored: tiles overlap by them. A tile never crosses an edge of the array, unless
//! that wraps. An edge rule is then a rule at the side of the tile, and costs nothing.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use serde::{Deserialize, Serialize};

use super::group::relay::relay;
use super::group::scratch::Scratch;
use super::seat::Seat;
use super::shape::{Columns, Tiling};
use crate::cell::{CellType, Edge};
use crate::compiler::ir::{Code, Coordinates, Emit, Kind, Parameter};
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
    /// A flat array has one slice.
    pub(crate) size: [u32; 3],
    pub(crate) borders: [Border; 3],
    /// After one turn, after two, and so on.
    pub(crate) margins: Vec<Margins>,
    /// The fewest cells between a tile's margins, on each axis.
    pub(crate) least_kept: [u32; 2],
}

impl Overlap {
    /// Whether no cell needs another.
    pub(crate) fn is_open(&self) -> bool {
        self.borders == [Border::Open; 3]
    }

    /// Whether some cell needs one of another slice.
    pub(crate) fn needs_sweep(&self) -> bool {
        self.borders[2] != Border::Open
    }

    /// The margins and the number of tiles on each axis, if such tiles can make this many turns.
    pub(crate) fn lay(&self, tiling: Tiling, turns: usize) -> Option<(Margins, [u32; 3])> {
        let has_code_for_them = tiling.sweep.is_none_or(|sweep| sweep.turns as usize == turns);
        let (margins, tile) = (self.margins.get(turns - 1).filter(|_| has_code_for_them)?, tiling.tile());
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
        let layers = self.size[2].div_ceil(tiling.depth());
        across.zip(down).map(|(across, down)| ([across.0, down.0], [across.1, down.1, layers]))
    }

    /// Writes the code that finds an invocation's place. Also returns the coordinates of each of its cells,
    /// on so many `axes`. Those of a sweep are in the first slice that it stores.
    pub(in crate::compiler) fn seat(&self, code: &mut Code<'_>, tiling: Tiling, axes: usize) -> (Seat, Coordinates) {
        let seat = Seat::new(code, tiling, |code, axis, group| {
            let (side, [low, high]) = (code.module.int(tiling.tile()[axis] as i32), self.margins_of(code, axis));
            let kept = between(code, side, [low, high]);
            let start = code.like(Op::IMul, &[group, kept]);
            if self.borders[axis] != Border::Bounded {
                return code.like(Op::ISub, &[start, low]);
            }
            let last = code.module.int((self.size[axis] - tiling.tile()[axis]) as i32);
            code.like(Glsl::SMin, &[start, last])
        });
        let cell = (0..axes).map(|axis| {
            let first = seat.first_cell.get(axis).copied().unwrap_or_else(|| seat.slices_before(code));
            let cell = code.scalar(Kind::Cell(axis), Number::Int, &[first]);
            if axis < 2 { self.wrapped(code, axis, cell) } else { cell }
        });
        (seat, cell.collect())
    }

    /// The cell that a coordinate stands for.
    pub(in crate::compiler) fn wrapped(&self, code: &mut Code<'_>, axis: usize, at: Id) -> Id {
        let size = code.module.int(self.size[axis] as i32);
        if self.borders[axis] == Border::Periodic { periodic::place(code, at, size, Edge::Wrap) } else { at }
    }

    fn margins_of(&self, code: &mut Code<'_>, axis: usize) -> [Id; 2] {
        [0, 1].map(|side| match self.borders[axis] {
            Border::Open => code.module.int(0),
            _ => code.parameter(Parameter::Margin { axis, side }),
        })
    }

    /// Writes the code that stores the components of each output, from the `first` on, for the cells between the margins.
    /// In a volume they go to this `slice`, if a condition holds.
    /// GL drops a store outside the array. No invocation may still be using the scratch.
    pub(in crate::compiler) fn store(
        &self,
        code: &mut Code<'_>,
        (seat, scratch): (&Seat, Scratch),
        (slice, condition): (Option<Id>, Option<Id>),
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
        let at: Coordinates =
            [0, 1].map(|axis| code.like(Op::IAdd, &[seat.tile[axis], within[axis]])).into_iter().chain(slice).collect();
        let axes = [0, 1].into_iter().filter(|&axis| self.borders[axis] != Border::Open);
        let tests: Vec<Id> = axes.map(|axis| self.is_kept(code, seat, axis, within[axis])).chain(condition).collect();
        let is_kept = code.all(tests);
        code.when(is_kept, |code| {
            (first..)
                .zip(&outputs)
                .for_each(|(output, (cell, components))| code.store_cell(output, *cell, components, &at));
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
        let kept = between(code, side, margins);
        let past_low = code.like(Op::ISub, &[within, margins[0]]);
        code.scalar(Op::ULessThan, Number::Bool, &[past_low, kept])
    }
}

/// The cells of a tile's side that lie between its margins.
fn between(code: &mut Code<'_>, side: Id, margins: [Id; 2]) -> Id {
    margins.into_iter().fold(side, |rest, margin| code.like(Op::ISub, &[rest, margin]))
}
