//! Hands the results of a work group's cells to other invocations of it, through shared memory.
//!
//! Cells share the most reads when an invocation computes a solid block of them. But a GPU stores at full speed only
//! when neighbouring invocations store neighbouring cells, in two rows at least: on an H100, twice as fast. So
//! each invocation computes a block, and then stores cells that lie far apart.
//!
//! The more shared memory a group takes, the fewer groups run at once. So the blocks pass in *bands* of a few rows of
//! one slice.

use rspirv::spirv::Op;

use super::scratch::{self, Scratch};
use crate::compiler::ir::{Code, Emit, Kind};
use crate::compiler::schedule::seat::Seat;
use crate::compiler::schedule::shape::Tiling;
use crate::compiler::spirv::Id;

/// The banks of shared memory. Invocations that use one at the same time take turns.
const BANKS: u32 = 32;
/// So many invocations store side by side, and the next ones in the row below.
const STORED_RUN: u32 = 16;

impl Tiling {
    /// The gaps that a row needs, so that wide blocks do not start in the same few banks.
    fn gaps(self) -> u32 {
        if self.cells[0] > 2 { self.tile()[0].div_ceil(BANKS) } else { 0 }
    }

    fn band_words(self, rows: u32) -> u32 {
        (self.tile()[0] + self.gaps()) * self.group[1] * rows
    }

    /// The rows of a band: the most that fit in so many words, but two at least.
    fn band_rows(self, words: u32) -> u32 {
        let halves = std::iter::successors(Some(self.cells[1]), |&rows| rows.is_multiple_of(4).then_some(rows / 2));
        halves.reduce(|rows, half| if self.band_words(rows) <= words { rows } else { half }).expect("there is one")
    }

    /// The shared memory for relaying these scalars of each cell. It is more than `words` only if no band fits.
    pub(crate) fn relay_words(self, scalars: u32, words: u32) -> u32 {
        let band = self.band_words(self.band_rows(words));
        band * (words / band).max(1).min(scalars)
    }
}

/// Replaces each of a cell's `scalars` by that of another cell of its tile, and returns where in the tile that lies.
/// No invocation may still be using the scratch.
pub(in crate::compiler) fn relay(
    code: &mut Code<'_>,
    seat: &Seat,
    scratch: Scratch,
    scalars: &mut [&mut Id],
) -> [Id; 2] {
    let (tiling, rows) = (seat.tiling, seat.tiling.band_rows(scratch.words));
    let [column, row] = [0, 1].map(|axis| code.place(axis));
    let ([band, row], [x, y]) = (code.divide(row, rows), seat.local);
    let own = [code.multiply_add(x, tiling.cells[0], column), code.multiply_add(y, rows, row)];
    let other = stored_cell(code, seat, rows, [column, row]);
    let [own_word, other_word] = [own, other].map(|[mut x, y]| {
        if tiling.gaps() > 0 {
            let gaps = code.with_int(Op::ShiftRightLogical, x, BANKS.ilog2() as i32);
            x = code.like(Op::IAdd, &[x, gaps]);
        }
        code.multiply_add(y, tiling.tile()[0] + tiling.gaps(), x)
    });

    let (words, bands, slice) = (tiling.band_words(rows), tiling.cells[1] / rows, code.place(2));
    let turn = code.multiply_add(slice, bands, band);
    // A launch that stores only totals or fringes has no scalars, and no room for any.
    let (starts, at_once) = ((0..).step_by(words as usize), (scratch.words / words).max(1));
    for (chunk, scalars) in scalars.chunks_mut(at_once as usize).enumerate() {
        for number in 0..(bands * tiling.slices) as i32 {
            if (chunk, number) != (0, 0) {
                code.op(Kind::Barrier, 0, &[]);
            }
            let is_in_band = code.compare(Op::IEqual, turn, number);
            code.when(is_in_band, |code| {
                for (start, scalar) in starts.clone().zip(scalars.iter()) {
                    let index = code.with_int(Op::IAdd, own_word, start);
                    scratch::store(code, scratch.variable, index, **scalar);
                }
            });
            code.op(Kind::Barrier, 0, &[]);
            for (start, scalar) in starts.clone().zip(scalars.iter_mut()) {
                let (index, ty) = (code.with_int(Op::IAdd, other_word, start), code.module.type_of(**scalar));
                let relayed = scratch::load(code, scratch.variable, index, ty);
                **scalar = code.select(is_in_band, relayed, **scalar);
            }
        }
    }
    if bands == 1 {
        return other;
    }
    let [block, row] = code.divide(other[1], rows);
    let row = code.multiply_add(band, rows, row);
    [other[0], code.multiply_add(block, tiling.cells[1], row)]
}

/// The cell of a band that is stored by the one at this place of its invocation's part.
fn stored_cell(code: &mut Code<'_>, seat: &Seat, rows: u32, [column, row]: [Id; 2]) -> [Id; 2] {
    let (Tiling { group, cells, .. }, [x, y]) = (seat.tiling, seat.local);
    let runs = Some(group[0] / STORED_RUN).filter(|&runs| runs * STORED_RUN == group[0] && rows.is_multiple_of(runs));
    let runs = runs.unwrap_or(1);
    // The invocations are taken as a narrower and taller group, which moves over the band.
    let ([run, x], width) =
        (if runs > 1 { code.divide(x, STORED_RUN) } else { [code.module.int(0), x] }, group[0] / runs);
    let (y, count) = (code.multiply_add(y, runs, run), code.multiply_add(row, cells[0], column));
    let [down, across] = code.divide(count, runs * cells[0]);
    [code.multiply_add(across, width, x), code.multiply_add(down, runs * group[1], y)]
}
