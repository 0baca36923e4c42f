//! Which uploads and downloads can go as a pair, in one launch of a kernel that uses the bus both ways.

use std::ops::Range;
use std::rc::Rc;

use super::running::MAX_BOUNCED_BYTES;
use crate::gl::buffer::{Pinned, overlap};
use crate::gl::texture::Texture;
use crate::rect::Rect;

/// A smaller transfer gains less than the kernel's launch and barriers cost.
const MIN_BYTES: usize = 1 << 20;
/// A stream with three frames under way keeps up to six bounce buffers in use. With fewer, it would only wait for them.
const MAX_BOUNCED_UPLOAD_BYTES: usize = MAX_BOUNCED_BYTES / 6;

/// Whether an upload of this size gains enough from a partner to repay a copy into a bounce buffer.
pub(super) fn repays_bouncing(bytes: usize) -> bool {
    (MIN_BYTES..=MAX_BOUNCED_UPLOAD_BYTES).contains(&bytes)
}

/// A box of a texture, and its texels in pinned memory.
pub(crate) struct PinnedBox {
    pub(crate) texture: Rc<Texture>,
    pub(crate) rect: Rect,
    pub(crate) pinned: Pinned,
}

impl PinnedBox {
    /// Where its texels start, if the pinned buffer is seen as an array of them.
    pub(crate) fn first_texel(&self) -> u32 {
        self.pinned.offset / self.texture.cell.texel_bytes() as u32
    }

    fn bytes(&self) -> Range<usize> {
        let start = self.pinned.offset as usize;
        start..start + self.texture.stored_bytes(self.rect)
    }

    /// The kernel moves whole words.
    pub(super) fn suits_a_pair(&self) -> bool {
        self.bytes().len() >= MIN_BYTES
            && self.texture.cell.texel_bytes() >= 4
            && self.texture.has_bits()
            && self.bytes().start.is_multiple_of(self.texture.cell.texel_bytes())
            && self.pinned.buffer.bytes <= self.texture.gl.caps.info.max_buffer_bytes
    }

    pub(super) fn shares_memory_with(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.pinned.buffer, &other.pinned.buffer) && overlap(&self.bytes(), &other.bytes())
    }
}
