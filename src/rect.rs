//! A box of cells.

use std::fmt;
use std::ops::Range;

use crate::error::{Result, ensure};
use crate::extent::{Extent, Point};

/// A box of cells, from `x`, `y` at its top left. A width, height or depth of 0 reaches to the array's edge.
// Once it is resolved, a depth of 0 is that of a flat extent: one slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Rect {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// The first slice of a volume.
    pub z: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// The number of slices. A 2D array counts as one.
    pub depth: u32,
}

impl Rect {
    /// The whole of any array.
    pub const ALL: Self = Self::new(0, 0, 0, 0);
    pub(crate) const CELL: Self = Self::sized(Extent::CELL);

    /// The box of `width` by `height` cells that starts at `x`, `y`. In a volume it covers every slice.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, z: 0, width, height, depth: 0 }
    }

    /// The same columns and rows in `depth` slices, from `z` on.
    pub const fn in_slices(self, z: u32, depth: u32) -> Self {
        Self { z, depth, ..self }
    }

    pub(crate) const fn sized(Extent { width, height, depth }: Extent) -> Self {
        Self::new(0, 0, width, height).in_slices(0, depth)
    }

    pub(crate) fn origin(self) -> Point {
        Point::new(self.x, self.y).in_slice(self.z)
    }

    pub(crate) fn size(self) -> Extent {
        Extent::new(self.width, self.height).with_depth(self.depth)
    }

    pub(crate) fn slices(self) -> Range<u32> {
        self.z..self.z + self.size().slices()
    }

    /// Those of all its slices.
    pub(crate) fn rows(self) -> u32 {
        self.height * self.size().slices()
    }

    /// The size of the smallest array that holds it.
    pub(crate) fn reach(self) -> Extent {
        Extent::new(self.x + self.width, self.y + self.height).with_depth(self.z + self.depth)
    }

    pub(crate) fn cells(self) -> usize {
        self.size().cells()
    }

    /// The box of the same size that starts at this cell.
    pub(crate) fn at(self, Point { x, y, z }: Point) -> Self {
        Self { x, y, z, ..self }
    }

    /// The nearest box of the same size in an array that is large enough for it.
    pub(crate) fn moved_into(self, array: Extent) -> Self {
        let corner = Point::new(self.x.min(array.width - self.width), self.y.min(array.height - self.height));
        self.at(corner.in_slice(self.z.min(array.slices() - self.size().slices())))
    }

    /// The boxes that hold a stretch of its [`rows`](Self::rows): the end of a slice, whole ones, the start of another.
    pub(crate) fn stretch(self, Range { mut start, end }: Range<u32>) -> impl Iterator<Item = Self> + Clone {
        std::iter::from_fn(move || {
            let (slice, row, left) = (start / self.height, start % self.height, end - start);
            let (height, slices) = (left.min(self.height - row), if row == 0 { left / self.height } else { 0 }.max(1));
            start += height * slices;
            let piece = Self { y: self.y + row, height, ..self }.in_slices(self.z + slice, slices.min(self.depth));
            (left > 0).then_some(piece)
        })
    }

    /// The box cut into bands of at most `rows` rows, in memory order.
    pub(crate) fn bands(self, rows: u32) -> impl Iterator<Item = Self> + Clone {
        let end = self.rows();
        (0..end).step_by(rows as usize).flat_map(move |start| self.stretch(start..end.min(start.saturating_add(rows))))
    }

    /// This box in an array of the given size, with each 0 replaced by the distance to the edge. It is flat if that is.
    pub(crate) fn within(self, array @ Extent { width: columns, height: rows, depth }: Extent) -> Result<Self> {
        let fits = |start: u32, length: u32, limit: u32| start < limit && length <= limit - start;
        ensure!(
            fits(self.x, self.width, columns)
                && fits(self.y, self.height, rows)
                && fits(self.z, self.depth, array.slices()),
            Argument,
            "the box {self} is outside the array of {array} cells"
        );
        let or_rest = |length: u32, rest: u32| if length == 0 { rest } else { length.min(rest) };
        let (width, height) = (or_rest(self.width, columns - self.x), or_rest(self.height, rows - self.y));
        Ok(Self { width, height, depth: or_rest(self.depth, depth - self.z), ..self })
    }

    /// The box of as many cells that starts at `at` in another array. One slice may go to or from a flat array.
    pub(crate) fn placed(self, at: Point, array: Extent) -> Result<Self> {
        let depth = if array.is_volume() || self.depth > 1 { self.size().slices() } else { 0 };
        Self { depth, ..self.at(at) }.within(array)
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.size(), self.origin().spelled(self.depth > 0 || self.z > 0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_hold_each_row_once_in_memory_order() {
        let rows_of = |it: Rect| it.slices().flat_map(move |z| (it.y..it.y + it.height).map(move |y| (y, z)));
        for (rect, rows) in [0, 1, 7]
            .into_iter()
            .flat_map(|depth| (1..40).map(move |rows| (Rect::new(1, 2, 3, 5).in_slices(depth, depth), rows)))
        {
            assert!(rect.bands(rows).flat_map(rows_of).eq(rows_of(rect)), "{rect} by {rows}");
            assert!(rect.bands(rows).all(|band| (1..=rows).contains(&band.rows())));
        }
    }
}
