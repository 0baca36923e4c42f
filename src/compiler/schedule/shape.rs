//! How a kernel's cells are laid over the device. It changes no result.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Schedule {
    /// A fragment for each cell.
    Rasterised,
    /// A work group for each tile of cells.
    Tiled(Tiling),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Tiling {
    /// The invocations of a work group.
    pub(crate) group: [u32; 2],
    /// The cells of one invocation. Its rows are always neighbours.
    pub(crate) cells: [u32; 2],
    /// In a volume, the neighbouring slices in which it has such cells.
    pub(crate) slices: u32,
    pub(crate) sweep: Option<Sweep>,
    pub(crate) columns: Columns,
    pub(crate) reads: Reads,
    pub(crate) loops: Loops,
    pub(crate) sides: Sides,
    /// The words of shared memory that an invocation should make do with, so that enough groups run at once.
    pub(crate) room: u32,
}

/// A fused launch whose tiles move through a volume, a slice at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Sweep {
    /// Those that a work group stores.
    pub(crate) slices: u32,
    /// The shader has code for each, and can make no other number.
    pub(crate) turns: u32,
}

/// Where an invocation's columns lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Columns {
    /// A group's width apart.
    Spread,
    /// Side by side.
    Packed,
    /// Side by side, but the results pass through shared memory, so that neighbouring invocations store them.
    Relayed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Reads {
    Fetched,
    /// Neighbouring reads of a one-component input are made four at a time.
    Gathered,
    /// So too, but each cell of a fused launch fetches only itself, and has the rest from its neighbours.
    Held,
}

/// What becomes of the loops that a call's constants bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Loops {
    Kept,
    /// For the values that the constants have now.
    Unrolled,
    /// The reads that cells share in them pass through shared memory.
    Staged,
}

/// How blocks pass cells to those on their left and right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Sides {
    /// Through shared memory in a fused launch, and otherwise not at all.
    Shared,
    /// Each row of the group lies within a subgroup, which has so many invocations.
    Shuffled(u32),
}

impl Tiling {
    pub(crate) fn invocations(self) -> u32 {
        self.group[0] * self.group[1]
    }

    pub(crate) fn is_relayed(self) -> bool {
        self.columns == Columns::Relayed
    }

    pub(crate) fn has_one_cell(self) -> bool {
        (self.cells, self.slices) == ([1, 1], 1)
    }

    /// Whether its ways go together, for a kernel that runs alone. Invocations that work with each other must all be
    /// in the box, and have neighbouring columns. A staged loop's tables have one slice.
    pub(super) fn is_coherent(self) -> bool {
        let (is_staged, is_block) =
            (self.loops == Loops::Staged, self.columns != Columns::Spread && !self.has_one_cell());
        (is_block || !is_staged && self.sides == Sides::Shared) && !(is_staged && self.slices > 1)
    }

    /// The slices that a work group covers.
    pub(crate) fn depth(self) -> u32 {
        self.sweep.map_or(self.slices, |sweep| sweep.slices)
    }

    pub(crate) fn tile(self) -> [u32; 2] {
        [0, 1].map(|axis| self.group[axis] * self.cells[axis])
    }
}

impl Schedule {
    pub(crate) const fn tiling(self) -> Option<Tiling> {
        if let Self::Tiled(tiling) = self { Some(tiling) } else { None }
    }

    pub(crate) fn reads(self) -> Reads {
        self.tiling().map_or(Reads::Fetched, |tiling| tiling.reads)
    }

    pub(crate) fn is_shuffled(self) -> bool {
        self.tiling().is_some_and(|tiling| tiling.sides != Sides::Shared)
    }

    /// How far each of an invocation's cells lies from its first.
    pub(crate) fn offsets(self) -> Vec<[i32; 3]> {
        let Some(Tiling { group, cells, slices, columns, .. }) = self.tiling() else { return vec![[0; 3]] };
        let stride = if columns == Columns::Spread { group[0] } else { 1 };
        let rows = (0..slices).flat_map(|z| (0..cells[1]).map(move |y| (y, z)));
        rows.flat_map(|(y, z)| (0..cells[0]).map(move |x| [x * stride, y, z].map(|offset| offset as i32))).collect()
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Tiling { group, cells, slices, sweep, columns, reads, loops, sides, .. }) = self.tiling() else {
            return f.write_str("fragment");
        };
        let ways = [
            ["", ", packed", ", packed, relayed"][columns as usize],
            ["", ", gathered", ", held"][reads as usize],
            if sides == Sides::Shared { "" } else { ", shuffled" },
            ["", ", unrolled", ", staged"][loops as usize],
        ];
        let slices = if slices > 1 { format!("x{slices}") } else { String::new() };
        write!(f, "{}x{} group, {}x{}{slices} cells{}", group[0], group[1], cells[0], cells[1], ways.concat())?;
        sweep.map_or(Ok(()), |sweep| write!(f, ", swept through {} slices", sweep.slices))
    }
}
