//! The size of an array or a box, and the place of a cell. Their methods work on every axis, so callers need not.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A size in cells. It displays as `3 x 2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Extent {
    pub(crate) width: u32,
    pub(crate) height: u32,
}

impl Extent {
    pub(crate) const CELL: Self = Self::new(1, 1);

    pub(crate) const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// The same length along every axis.
    pub(crate) const fn splat(side: u32) -> Self {
        Self::new(side, side)
    }

    pub(crate) fn by_axis(self) -> [u32; 2] {
        [self.width, self.height]
    }

    pub(crate) fn sides(self) -> impl Iterator<Item = u32> {
        self.by_axis().into_iter()
    }

    pub(crate) fn cells(self) -> usize {
        self.sides().map(|side| side as usize).product()
    }

    pub(crate) fn longest_side(self) -> u32 {
        self.sides().fold(0, u32::max)
    }

    pub(crate) fn map(self, side: impl Fn(u32) -> u32) -> Self {
        self.zip(self, |ours, _| side(ours))
    }

    /// Combines each side with that of `other`.
    pub(crate) fn zip(self, other: Self, side: impl Fn(u32, u32) -> u32) -> Self {
        Self::new(side(self.width, other.width), side(self.height, other.height))
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {}", self.width, self.height)
    }
}

/// The place of a cell. It displays as `3, 2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    pub(crate) x: u32,
    pub(crate) y: u32,
}

impl Point {
    pub(crate) const ORIGIN: Self = Self::new(0, 0);

    pub(crate) const fn new(x: u32, y: u32) -> Self {
        Self { x, y }
    }

    pub(crate) fn map(self, coordinate: impl Fn(u32) -> u32) -> Self {
        Self::new(coordinate(self.x), coordinate(self.y))
    }

    /// Its place when cells are counted from `origin`.
    pub(crate) fn relative_to(self, origin: Self) -> Self {
        Self::new(self.x - origin.x, self.y - origin.y)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.x, self.y)
    }
}
