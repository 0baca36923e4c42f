//! The ways to run one kernel.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::extent::Extent;

/// One way to run a kernel. All variants of a kernel compute the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Variant {
    /// The size of a work group, or `None` on the fragment path.
    pub(crate) group: Option<[u32; 2]>,
    /// The cells that one invocation computes. Its rows are always neighbours.
    pub(crate) cells: [u32; 2],
    /// Whether its columns are neighbours too. Otherwise they lie a group's width apart.
    pub(crate) packed: bool,
    /// Whether packed cells pass their results through shared memory, so that neighbouring invocations store them.
    pub(crate) relay: bool,
    /// Whether neighbouring reads of one-component inputs are made four at a time.
    pub(crate) gather: bool,
    /// Whether loops are unrolled for the values that the constants have now.
    pub(crate) unroll: bool,
}

impl Variant {
    pub(crate) const FRAGMENT: Self =
        Self { group: None, cells: [1, 1], packed: false, relay: false, gather: false, unroll: false };

    pub(crate) const fn compute(group: [u32; 2], cells: [u32; 2]) -> Self {
        Self { group: Some(group), cells, ..Self::FRAGMENT }
    }

    pub(crate) const fn packed(self) -> Self {
        Self { packed: true, ..self }
    }

    pub(crate) const fn relayed(self) -> Self {
        Self { relay: true, ..self.packed() }
    }

    pub(crate) const fn gathering(self) -> Self {
        Self { gather: true, ..self }
    }

    pub(crate) const fn unrolled(self, unroll: bool) -> Self {
        Self { unroll, ..self }
    }

    /// The columns and rows that one work group covers. With several cells per invocation, no box may be smaller.
    pub fn tile(&self) -> (u32, u32) {
        let [columns, rows] = self.group.unwrap_or([1, 1]);
        (columns * self.cells[0], rows * self.cells[1])
    }

    pub(crate) fn has_one_cell(&self) -> bool {
        self.cells == [1, 1]
    }

    pub(crate) fn fits(&self, Extent { width, height }: Extent) -> bool {
        self.has_one_cell() || (self.tile().0 <= width && self.tile().1 <= height)
    }

    /// How far each of an invocation's cells lies from its first.
    pub(crate) fn offsets(&self) -> Vec<[i32; 2]> {
        let stride = if self.packed { 1 } else { self.group.map_or(1, |group| group[0]) };
        let row = |y: u32| (0..self.cells[0]).map(move |x| [(x * stride) as i32, y as i32]);
        (0..self.cells[1]).flat_map(row).collect()
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some([columns, rows]) = self.group else { return f.write_str("fragment") };
        write!(f, "{columns}x{rows} group, {}x{} cells", self.cells[0], self.cells[1])?;
        let features =
            [(self.packed, "packed"), (self.relay, "relayed"), (self.gather, "gathered"), (self.unroll, "unrolled")];
        features.iter().filter(|feature| feature.0).try_for_each(|feature| write!(f, ", {}", feature.1))
    }
}
