//! A box of cells.

use std::fmt;

use crate::error::{Result, ensure};
use crate::extent::{Extent, Point};

/// A box of cells, from `x`, `y` at its top left. A width or height of 0 reaches to the array's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Rect {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Rect {
    /// The whole of any array.
    pub const ALL: Self = Self::new(0, 0, 0, 0);
    pub(crate) const CELL: Self = Self::sized(Extent::CELL);

    /// The box of `width` by `height` cells that starts at `x`, `y`.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    pub(crate) const fn sized(Extent { width, height }: Extent) -> Self {
        Self::new(0, 0, width, height)
    }

    pub(crate) fn origin(self) -> Point {
        Point::new(self.x, self.y)
    }

    pub(crate) fn size(self) -> Extent {
        Extent::new(self.width, self.height)
    }

    /// The size of the smallest array that holds it.
    pub(crate) fn reach(self) -> Extent {
        Extent::new(self.x + self.width, self.y + self.height)
    }

    pub(crate) fn cells(self) -> usize {
        self.size().cells()
    }

    /// The box of the same size that starts at `x`, `y`.
    pub(crate) fn at(self, Point { x, y }: Point) -> Self {
        Self { x, y, ..self }
    }

    /// The nearest box of the same size in an array that is large enough for it.
    pub(crate) fn moved_into(self, array: Extent) -> Self {
        self.at(Point::new(self.x.min(array.width - self.width), self.y.min(array.height - self.height)))
    }

    /// The box cut into bands of at most `rows` rows, from the top.
    pub(crate) fn bands(self, rows: u32) -> impl Iterator<Item = Self> + Clone {
        let end = self.y + self.height;
        (self.y..end).step_by(rows as usize).map(move |y| Self { y, height: rows.min(end - y), ..self })
    }

    /// This box in an array of the given size, with each 0 replaced by the distance to the edge.
    pub(crate) fn within(self, array @ Extent { width: columns, height: rows }: Extent) -> Result<Self> {
        let fits = |start: u32, length: u32, limit: u32| start < limit && length <= limit - start;
        ensure!(
            fits(self.x, self.width, columns) && fits(self.y, self.height, rows),
            Argument,
            "the box {self} is outside the array of {array} cells"
        );
        let or_rest = |length: u32, rest: u32| if length == 0 { rest } else { length };
        Ok(Self { width: or_rest(self.width, columns - self.x), height: or_rest(self.height, rows - self.y), ..self })
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.size(), self.origin())
    }
}
