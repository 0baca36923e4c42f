//! A schedule, as the API and the tuner see it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::shape::{Columns, Loops, Reads, Schedule, Sides, Sweep, Tiling};
use crate::extent::Extent;

/// A kernel that runs alone gains nothing from less.
const USUAL_ROOM: u32 = 32;

/// One way to run a kernel. All variants of a kernel compute the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Variant(pub(in crate::compiler) Schedule);

impl Variant {
    pub(crate) const FRAGMENT: Self = Self(Schedule::Rasterised);

    pub(crate) const fn compute(group: [u32; 2], cells: [u32; 2]) -> Self {
        Self(Schedule::Tiled(Tiling {
            group,
            cells,
            slices: 1,
            sweep: None,
            columns: Columns::Spread,
            reads: Reads::Fetched,
            loops: Loops::Kept,
            sides: Sides::Shared,
            room: USUAL_ROOM,
        }))
    }

    pub(crate) const fn packed(self) -> Self {
        Self(Schedule::Tiled(Tiling { columns: Columns::Packed, ..self.tiling() }))
    }

    pub(crate) const fn relayed(self) -> Self {
        Self(Schedule::Tiled(Tiling { columns: Columns::Relayed, ..self.tiling() }))
    }

    pub(crate) const fn gathering(self) -> Self {
        Self(Schedule::Tiled(Tiling { reads: Reads::Gathered, ..self.tiling() }))
    }

    pub(crate) const fn holding(self) -> Self {
        Self(Schedule::Tiled(Tiling { reads: Reads::Held, ..self.tiling() }))
    }

    pub(crate) const fn shuffling(self, lanes: u32) -> Self {
        Self(Schedule::Tiled(Tiling { sides: Sides::Shuffled(lanes), ..self.tiling() }))
    }

    pub(crate) const fn in_slices(self, slices: u32) -> Self {
        Self(Schedule::Tiled(Tiling { slices, ..self.tiling() }))
    }

    pub(crate) const fn sweeping(self, slices: u32, turns: u32) -> Self {
        Self(Schedule::Tiled(Tiling { sweep: Some(Sweep { slices, turns }), ..self.tiling() }))
    }

    pub(crate) const fn staged(self) -> Self {
        Self(Schedule::Tiled(Tiling { loops: Loops::Staged, ..self.packed().tiling() }))
    }

    pub(crate) const fn with_room(self, room: u32) -> Self {
        Self(Schedule::Tiled(Tiling { room, ..self.tiling() }))
    }

    pub(crate) const fn unrolled(self, unroll: bool) -> Self {
        if unroll { Self(Schedule::Tiled(Tiling { loops: Loops::Unrolled, ..self.tiling() })) } else { self }
    }

    pub(crate) const fn tiling(self) -> Tiling {
        self.0.tiling().expect("it is a compute shader")
    }

    /// The columns and rows that one work group covers. With several cells per invocation, no box may be smaller.
    pub fn tile(&self) -> (u32, u32) {
        self.0.tiling().map_or([1, 1], Tiling::tile).into()
    }

    /// The same, with its slices.
    pub(crate) fn extent(&self) -> Extent {
        Extent::new(self.tile().0, self.tile().1).with_depth(self.0.tiling().map_or(1, Tiling::depth))
    }

    /// The size of a work group, or `None` on the fragment path.
    pub(crate) fn group(&self) -> Option<[u32; 2]> {
        self.0.tiling().map(|tiling| tiling.group)
    }

    /// The columns and rows that one invocation computes.
    pub(crate) fn cells(&self) -> [u32; 2] {
        self.0.tiling().map_or([1, 1], |tiling| tiling.cells)
    }

    /// The number of its cells, in all its slices.
    pub(crate) fn block(&self) -> u32 {
        self.0.tiling().map_or(1, |Tiling { cells, slices, .. }| cells[0] * cells[1] * slices)
    }

    pub(crate) fn is_relayed(&self) -> bool {
        self.0.tiling().is_some_and(Tiling::is_relayed)
    }

    pub(crate) fn has_one_cell(&self) -> bool {
        self.0.tiling().is_none_or(Tiling::has_one_cell)
    }

    pub(crate) fn fits(&self, size: Extent) -> bool {
        self.has_one_cell() || self.extent().zip(size, u32::min) == self.extent()
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
