//! What is known of each array, and the checks on its size.

use crate::cell::{CellType, Edge, Filter, Reading};
use crate::error::{Result, ensure};
use crate::extent::Extent;
use crate::gl::DeviceInfo;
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

    /// The box with its zeros resolved, if it is inside the array and has this many bytes.
    pub(crate) fn host_rect(self, rect: Rect, bytes: usize) -> Result<Rect> {
        let rect = rect.within(self.size)?;
        let needed = self.bytes_in(rect);
        ensure!(bytes == needed, Argument, "{} cells of {} are {needed} bytes, not {bytes}", rect.size(), self.cell);
        Ok(rect)
    }
}

/// Fails unless an array can have this size.
pub(crate) fn check_size(info: &DeviceInfo, width: u32, height: u32) -> Result<()> {
    let limit = info.max_size;
    ensure!(width > 0 && height > 0, Argument, "the size {width} x {height} has no cells");
    ensure!(
        width.max(height) <= limit,
        Limit,
        "the size {width} x {height} is above this device's array_max_size of {limit}"
    );
    Ok(())
}
