//! What is known of each array, and the checks on its boxes.

use crate::cell::{CellType, Edge, Filter, Reading};
use crate::error::{Result, ensure};
use crate::extent::{Extent, Point};
use crate::rect::Rect;

#[derive(Clone, Copy)]
pub(crate) struct ArrayShape {
    pub(crate) cell: CellType,
    pub(crate) size: Extent,
    pub(crate) edge: Edge,
    pub(crate) filter: Filter,
}

impl ArrayShape {
    pub(crate) fn new(cell: CellType, size: Extent) -> Self {
        Self { cell, size, edge: Edge::Default, filter: Filter::Nearest }
    }

    pub(crate) fn reading(self) -> Reading {
        Reading { format: self.cell.format(), edge: self.edge, filter: self.filter }
    }

    pub(crate) fn bytes_in(self, rect: Rect) -> usize {
        rect.cells() * self.cell.bytes()
    }

    pub(crate) fn bytes(self) -> usize {
        self.bytes_in(Rect::sized(self.size))
    }

    /// Where a copy of `rect` starts, if it fits. With no `z`, it must have as many slices as this array.
    pub(crate) fn corner_for(self, rect: Rect, [x, y]: [u32; 2], z: Option<u32>) -> Result<Point> {
        let (slices, own, corner) =
            (rect.size().slices(), self.size.slices(), Point::new(x, y).in_slice(z.unwrap_or(0)));
        ensure!(
            z.is_some() || slices >= own,
            Argument,
            "{slices} of the destination's {own} slices would be written. Say where, with the call's 3D form"
        );
        rect.placed(corner, self.size).map(|_| corner)
    }

    /// The box with its zeros resolved, if it is inside the array and has this many bytes.
    pub(crate) fn host_rect(self, rect: Rect, bytes: usize) -> Result<Rect> {
        let rect = rect.within(self.size)?;
        let needed = self.bytes_in(rect);
        ensure!(bytes == needed, Argument, "{} cells of {} are {needed} bytes, not {bytes}", rect.size(), self.cell);
        Ok(rect)
    }
}
