//! Hands the results of a work group's cells to other invocations of it, through shared memory.
//!
//! Cells share the most reads when an invocation computes a solid block of them. But a GPU stores at full speed only
//! when neighbouring invocations store neighbouring cells, in two rows at least: on an H100, twice as fast. So
//! each invocation computes a block, and then stores cells that lie a group's width and height apart.

use rspirv::spirv::Op;

use super::scratch::{self, Scratch};
use super::seat::Seat;
use super::shape::Tiling;
use crate::compiler::ir::{Code, Emit, Kind};
use crate::compiler::spirv::Id;

/// The banks of shared memory. Invocations that use one at the same time take turns.
const BANKS: u32 = 32;

impl Tiling {
    /// The gaps that a row needs, so that wide blocks do not start in the same few banks.
    fn gaps(self) -> u32 {
        if self.cells[0] > 2 { self.tile()[0].div_ceil(BANKS) } else { 0 }
    }

    /// The shared memory that relaying one component takes.
    pub(crate) fn relay_words(self) -> u32 {
        let [columns, rows] = self.tile();
        (columns + self.gaps()) * rows
    }
}

/// Replaces each of a cell's `scalars` by that of another cell of its tile, and returns where in the tile that lies.
/// No invocation may still be using the scratch.
pub(super) fn relay(code: &mut Code<'_>, seat: &Seat, scratch: Scratch, scalars: &mut [&mut Id]) -> [Id; 2] {
    let tiling = seat.tiling;
    let places = [0, 1].map(|axis| code.place(axis));
    let own = [0, 1].map(|axis| code.multiply_add(seat.local[axis], tiling.cells[axis], places[axis]));
    let other = [0, 1].map(|axis| code.multiply_add(places[axis], tiling.group[axis], seat.local[axis]));
    let [own_word, other_word] = [own, other].map(|[mut x, y]| {
        if tiling.gaps() > 0 {
            let gaps = code.with_int(Op::ShiftRightLogical, x, BANKS.ilog2() as i32);
            x = code.like(Op::IAdd, &[x, gaps]);
        }
        code.multiply_add(y, tiling.tile()[0] + tiling.gaps(), x)
    });

    let starts = (0..).step_by(tiling.relay_words() as usize);
    for (round, scalars) in scalars.chunks_mut((scratch.words / tiling.relay_words()) as usize).enumerate() {
        if round > 0 {
            code.op(Kind::Barrier, 0, &[]);
        }
        for (start, scalar) in starts.clone().zip(scalars.iter()) {
            let index = code.with_int(Op::IAdd, own_word, start);
            scratch::store(code, scratch.variable, index, **scalar);
        }
        code.op(Kind::Barrier, 0, &[]);
        for (start, scalar) in starts.clone().zip(scalars) {
            let (index, ty) = (code.with_int(Op::IAdd, other_word, start), code.module.type_of(**scalar));
            **scalar = scratch::load(code, scratch.variable, index, ty);
        }
    }
    other
}
