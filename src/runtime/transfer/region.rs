//! The device's end of a transfer.

use std::ops::Range;

use crate::cell::CellType;
use crate::error::Result;
use crate::gl::buffer::{Buffer, Direction, Pinned};
use crate::gl::fence::Fence;
use crate::gl::texture::Texture;
use crate::rect::Rect;

#[derive(Clone, Copy)]
pub(crate) enum Region<'a> {
    Cells(&'a Texture, Rect),
    /// A buffer, from this offset on.
    Bytes(&'a Buffer, usize),
}

impl Region<'_> {
    /// The cells that are copied. A buffer's bytes are copied as those of any cell that needs no repacking.
    pub(super) fn cell(self) -> CellType {
        if let Self::Cells(texture, _) = self { texture.cell } else { CellType::FLOAT }
    }

    /// The size in pinned memory of this many of the caller's bytes.
    pub(super) fn staged_bytes(self, host_bytes: usize) -> usize {
        host_bytes * self.cell().texel_bytes() / self.cell().bytes()
    }

    /// A band is a whole number of these, in the caller's bytes.
    pub(super) fn row_bytes(self) -> usize {
        if let Self::Cells(texture, rect) = self { rect.width as usize * texture.cell.bytes() } else { 4096 }
    }

    /// Has the GPU move a stretch of the caller's bytes between here and a pinned buffer. It does not wait.
    pub(super) fn exchange(self, stretch: Range<usize>, pinned: &Pinned, direction: Direction) -> Result<Fence> {
        match self {
            Self::Cells(texture, rect) => {
                let [first, end] = [stretch.start, stretch.end].map(|bytes| (bytes / self.row_bytes()) as u32);
                texture.exchange(rect.stretch(first..end), pinned, direction)
            }
            Self::Bytes(buffer, start) => Ok(buffer.exchange(start + stretch.start, stretch.len(), pinned, direction)),
        }
    }
}
