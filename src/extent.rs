//! The size of an array or a box, and the place of a cell. Their methods work on every axis, so callers need not.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};

/// In the extent of a call with no destination, a side that is longer than any array's.
pub(crate) const ENDLESS: u32 = i32::MAX as u32;

/// A size in cells. It displays as `3 x 2`, or as `3 x 2 x 4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Extent {
    pub(crate) width: u32,
    pub(crate) height: u32,
    /// The slices of a volume. What is *flat* has no third axis and a depth of 0, and counts as one slice.
    pub(crate) depth: u32,
}

impl Extent {
    pub(crate) const CELL: Self = Self::new(1, 1);

    pub(crate) const fn new(width: u32, height: u32) -> Self {
        Self { width, height, depth: 0 }
    }

    pub(crate) const fn with_depth(self, depth: u32) -> Self {
        Self { depth, ..self }
    }

    /// For a depth that a caller gave, which must not pass for that of a flat array.
    pub(crate) fn of_volume(width: u32, height: u32, depth: u32) -> Result<Self> {
        ensure!(depth > 0, Argument, "the size {width} x {height} x 0 has no cells");
        Ok(Self { width, height, depth })
    }

    /// One slice of it.
    pub(crate) const fn flat(self) -> Self {
        self.with_depth(0)
    }

    pub(crate) fn is_volume(self) -> bool {
        self.depth > 0
    }

    pub(crate) fn slices(self) -> u32 {
        self.depth.max(1)
    }

    /// A square.
    pub(crate) const fn splat(side: u32) -> Self {
        Self::new(side, side)
    }

    /// The sides of a slice.
    pub(crate) fn by_axis(self) -> [u32; 2] {
        [self.width, self.height]
    }

    /// By axis, with one slice if it is flat.
    pub(crate) fn three_sides(self) -> [u32; 3] {
        [self.width, self.height, self.slices()]
    }

    /// With one cell along this axis.
    pub(crate) fn reduced(self, axis: usize) -> Self {
        [Self { width: 1, ..self }, Self { height: 1, ..self }, self.with_depth(1)][axis]
    }

    pub(crate) fn sides(self) -> impl Iterator<Item = u32> {
        self.by_axis().into_iter().chain(self.is_volume().then_some(self.depth))
    }

    pub(crate) fn cells(self) -> usize {
        (self.width as usize * self.height as usize).saturating_mul(self.slices() as usize)
    }

    pub(crate) fn map(self, side: impl Fn(u32) -> u32) -> Self {
        self.zip(self, |ours, _| side(ours))
    }

    /// Combines each of its sides with that of `other`.
    pub(crate) fn zip(self, other: Self, side: impl Fn(u32, u32) -> u32) -> Self {
        let depth = if self.is_volume() { side(self.depth, other.slices()) } else { 0 };
        Self { width: side(self.width, other.width), height: side(self.height, other.height), depth }
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {}", self.width, self.height)?;
        if self.is_volume() { write!(f, " x {}", self.depth) } else { Ok(()) }
    }
}

/// The place of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    pub(crate) x: u32,
    pub(crate) y: u32,
    pub(crate) z: u32,
}

impl Point {
    pub(crate) const ORIGIN: Self = Self::new(0, 0);

    pub(crate) const fn new(x: u32, y: u32) -> Self {
        Self { x, y, z: 0 }
    }

    pub(crate) const fn in_slice(self, z: u32) -> Self {
        Self { z, ..self }
    }

    /// Its place when cells are counted from `origin`.
    pub(crate) fn relative_to(self, origin: Self) -> Self {
        Self { x: self.x - origin.x, y: self.y - origin.y, z: self.z - origin.z }
    }

    /// As `3, 2`, or as `3, 2, 0` in a volume.
    pub(crate) fn spelled(self, is_in_volume: bool) -> String {
        let Self { x, y, z } = self;
        if is_in_volume { format!("{x}, {y}, {z}") } else { format!("{x}, {y}") }
    }
}
