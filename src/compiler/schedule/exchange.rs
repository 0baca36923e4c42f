//! Gives a cell a scalar of another cell of its tile. Within an invocation's block that costs nothing. The block's
//! *rim*, which other invocations need, passes through shared memory.
//!
//! The rim lies there as two strips: some whole columns of the block, and some whole rows. Each has a word for every
//! invocation side by side. Where sides are [shuffled](super::group::shuffle), there are only the rows.

use rspirv::spirv::Op;

use super::group::scratch;
use super::group::shuffle::shuffle;
use super::shape::{Sides, Tiling};
use super::walk::Walk;
use crate::cell::Edge;
use crate::compiler::ir::{Emit, Inst, Reach, Rim};
use crate::compiler::spirv::{Id, Number};

impl Rim {
    /// Widens it for a read.
    pub(crate) fn cover(&mut self, reach: Reach) {
        for (axis, depths) in self.depths.iter_mut().enumerate() {
            let (far, distance) = (usize::from(reach.offset[axis] < 0), reach.offset[axis].unsigned_abs());
            // At the side of the tile, a read that leaves it comes back to the block's own side.
            let near = reach.turned_back(axis);
            (depths[far], depths[1 - far]) = (depths[far].max(distance), depths[1 - far].max(near));
        }
    }

    /// The columns and the rows that are in the strips. If every column is, no row needs to be.
    fn lines(self, Tiling { cells, sides, .. }: Tiling) -> [u32; 2] {
        let [columns, rows] = [0, 1].map(|axis| cells[axis].min(self.depths[axis].map(u32::from).iter().sum()));
        let columns = if sides == Sides::Shared { columns } else { 0 };
        [columns, if columns == cells[0] { 0 } else { rows }]
    }

    /// By axis, about how many cells an invocation takes from others.
    pub(crate) fn borrowed(self, Tiling { cells, .. }: Tiling) -> [u32; 2] {
        [0, 1].map(|axis| u32::from(self.depths[axis][0] + self.depths[axis][1]) * cells[1 - axis])
    }

    pub(crate) fn words(self, tiling: Tiling) -> u32 {
        let lines = self.lines(tiling);
        lines[0] * line_words(tiling, 0) + lines[1] * line_words(tiling, 1)
    }
}

/// The words of one column or one row of all blocks. The spare word keeps an invocation at the tile's side, which reads
/// its own block, out of its neighbour's bank.
fn line_words(tiling: Tiling, axis: usize) -> u32 {
    tiling.cells[1 - axis] * tiling.invocations() + 1
}

/// A cell's place on one axis: its invocation's in the group, and its own in the block.
#[derive(Clone, Copy)]
struct Spot {
    invocation: Id,
    cell: Id,
}

/// A `Share` or a `Borrow`, with the values of its arguments.
#[derive(Clone, Copy)]
struct Loan {
    rim: Rim,
    edges: [Edge; 2],
    /// As the code for one cell names it.
    scalar: Id,
    scratch: Id,
    /// The word of that from which rims are counted.
    base: Id,
    local: [Id; 2],
    /// The cell's own, among its invocation's.
    slice: i32,
}

impl Loan {
    /// For a cell that needs no edge rule on this axis.
    fn within_tile(mut self, axis: usize) -> Self {
        self.edges[axis] = Edge::Default;
        self
    }
}

impl Walk<'_> {
    fn tiling(&self) -> Tiling {
        self.schedule.tiling().expect("only a work group has shared memory")
    }

    fn loan(&mut self, cell: usize, rim: Rim, edges: [Edge; 2], inst: &Inst) -> Loan {
        let [scratch, base, x, y] = [1, 2, 3, 4].map(|arg| inst.args.get(arg).map_or(0, |&arg| self.value(cell, arg)));
        Loan { rim, edges, scalar: inst.args[0], scratch, base, local: [x, y], slice: self.cells.all[cell].offset[2] }
    }

    /// Puts the rim of every block into shared memory.
    pub(super) fn share(&mut self, rim: Rim, inst: &Inst) {
        let (cells, lines) = (self.tiling().cells, rim.lines(self.tiling()));
        for cell in self.cells.active.clone() {
            let (place, loan) = (self.cells.all[cell].offset, self.loan(cell, rim, Default::default(), inst));
            let spots = [0, 1].map(|axis| self.spot(axis, loan.local[axis], place[axis], Edge::Default).0);
            for axis in [0, 1].into_iter().filter(|&axis| lines[axis] > 0) {
                let [low, high] = rim.depths[axis].map(i32::from);
                if place[axis] < low || place[axis] >= cells[axis] as i32 - high {
                    let (index, value) = (self.index(loan, axis, spots), self.value(cell, loan.scalar));
                    scratch::store(&mut self.values, loan.scratch, index, value);
                }
            }
        }
    }

    /// The scalar of the cell at `reach` from this one.
    pub(super) fn borrow(&mut self, cell: usize, rim: Rim, reach: Reach, inst: &Inst) -> Id {
        let (own, loan) = (self.cells.all[cell].offset, self.loan(cell, rim, [reach.edges[0], reach.edges[1]], inst));
        self.scalar_at([0, 1].map(|axis| own[axis] + i32::from(reach.offset[axis])), loan)
    }

    /// That of the cell at `place` from the start of this invocation's block.
    fn scalar_at(&mut self, place: [i32; 2], loan: Loan) -> Id {
        if let Some(other) = self.cells.all.iter().position(|other| other.offset == [place[0], place[1], loan.slice]) {
            return self.value(other, loan.scalar);
        }
        let (tiling, ty) = (self.tiling(), self.values.module.type_of(loan.scalar));
        let is_in_a_column = (0..tiling.cells[0] as i32).contains(&place[0]);
        if !is_in_a_column && let Sides::Shuffled(lanes) = tiling.sides {
            return self.shuffled(place, loan, lanes as i32);
        }
        let spots = [0, 1].map(|axis| self.spot(axis, loan.local[axis], place[axis], loan.edges[axis]));
        let strip = usize::from(is_in_a_column && loan.rim.lines(tiling)[1] > 0);
        let (index, values) = (self.index(loan, strip, spots.map(|(spot, _)| spot)), &mut self.values);
        let scalar = *self.borrowed.entry(index).or_insert_with(|| scratch::load(values, loan.scratch, index, ty));
        let (is_inside, zero) = (values.all(spots.into_iter().flat_map(|spot| spot.1)), values.module.zero(ty));
        values.select(is_inside, scalar, zero)
    }

    /// The scalar of the cell at a column outside this invocation's block.
    fn shuffled(&mut self, [column, row]: [i32; 2], loan: Loan, lanes: i32) -> Id {
        let tiling = self.tiling();
        let [group, cells, side] = [tiling.group, tiling.cells, tiling.tile()].map(|sides| sides[0] as i32);
        let (blocks, within) = (column.div_euclid(cells), loan.within_tile(0));
        let offered = self.scalar_at([column.rem_euclid(cells), row], within);
        let mut scalar = self.shuffle(offered, blocks.rem_euclid(group), loan.local, lanes);
        // For a few invocations, the read leaves the tile. Each has its own cell that the edge rule names.
        for invocation in (0..group).filter(|invocation| !(0..group).contains(&(invocation + blocks))) {
            let (start, at) = (invocation * cells, invocation * cells + column);
            let named = match loan.edges[0] {
                Edge::Default | Edge::Wrap => break,
                edge if let Some(named) = edge.cell_at(at, side) => self.scalar_at([named - start, row], within),
                _ => self.values.module.zero(self.values.module.type_of(scalar)),
            };
            let is_that_one = self.values.compare(Op::IEqual, loan.local[0], invocation);
            scalar = self.values.select(is_that_one, named, scalar);
        }
        scalar
    }

    /// What the invocation so far to the right offers. Rows wrap.
    fn shuffle(&mut self, offered: Id, ahead: i32, local: [Id; 2], lanes: i32) -> Id {
        let (group, code) = (self.tiling().group[0] as i32, &mut self.values);
        let inst = shuffle(code, offered, ahead, local, [group, lanes]);
        // All invocations come here together, so the same arguments give the same result.
        code.written.get(&inst).unwrap_or_else(|| {
            let scalar = code.write(inst.clone());
            code.written.insert(inst, scalar);
            scalar
        })
    }

    /// The cell that lies at `place` from the start of this invocation's block. Where the array has zeros around it,
    /// also whether there is one.
    fn spot(&mut self, axis: usize, local: Id, place: i32, edge: Edge) -> (Spot, Option<Id>) {
        let (tiling, code) = (self.tiling(), &mut self.values);
        let [group, cells, side] = [tiling.group, tiling.cells, tiling.tile()].map(|sides| sides[axis] as i32);
        let cell = code.module.int(place.rem_euclid(cells));
        if (0..cells).contains(&place) {
            return (Spot { invocation: local, cell }, None);
        }
        let blocks = code.with_int(Op::IAdd, local, place.div_euclid(cells));
        if !matches!(edge, Edge::Clamp | Edge::Mirror | Edge::Reflect101) {
            let ahead = code.with_int(Op::IAdd, local, place.div_euclid(cells).rem_euclid(group));
            let is_inside = (edge == Edge::Zero).then(|| code.compare(Op::ULessThan, blocks, group));
            return (Spot { invocation: code.with_int(Op::UMod, ahead, group), cell }, is_inside);
        }
        let start = code.with_int(Op::IMul, local, cells);
        let (at, end) = (code.with_int(Op::IAdd, start, place), if place < 0 { 0 } else { side - 1 });
        let outside = match edge {
            Edge::Clamp => code.module.int(end),
            _ => {
                let doubled = code.module.int(2 * end + if edge == Edge::Mirror { place.signum() } else { 0 });
                code.scalar(Op::ISub, Number::Int, &[doubled, at])
            }
        };
        let is_inside = code.compare(Op::ULessThan, blocks, group);
        let at = code.select(is_inside, at, outside);
        let cell = if cells == 1 { cell } else { code.with_int(Op::UMod, at, cells) };
        (Spot { invocation: code.with_int(Op::UDiv, at, cells), cell }, None)
    }

    /// The word that holds a cell, in the strip of columns or in that of rows.
    fn index(&mut self, Loan { rim, base, .. }: Loan, axis: usize, spots: [Spot; 2]) -> Id {
        let (tiling, code) = (self.tiling(), &mut self.values);
        let (lines, mut line) = (rim.lines(tiling), spots[axis].cell);
        let left_out = tiling.cells[axis] - lines[axis];
        if left_out > 0 {
            let is_low = code.compare(Op::SLessThan, line, rim.depths[axis][0].into());
            let high = code.with_int(Op::ISub, line, left_out as i32);
            line = code.select(is_low, line, high);
        }
        let index = code.multiply_add(spots[1].invocation, tiling.group[0], spots[0].invocation);
        let index = code.multiply_add(line, line_words(tiling, axis), index);
        let index = code.multiply_add(spots[1 - axis].cell, tiling.invocations(), index);
        let index = code.like(Op::IAdd, &[index, base]);
        code.with_int(Op::IAdd, index, (rim.start + axis as u32 * lines[0] * line_words(tiling, 0)) as i32)
    }
}
