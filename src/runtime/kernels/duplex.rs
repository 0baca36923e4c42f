//! An upload and a download at once.
//!
//! The bus carries both directions together, but NVIDIA's GL runs its own transfers one after the other. A kernel that
//! reads and writes the pinned memory itself does both in two thirds of their time.

use std::rc::Rc;

use super::{Builtin, Pass};
use crate::compiler::Variant;
use crate::error::Result;
use crate::extent::Extent;
use crate::gl::buffer::{Pinned, overlap};
use crate::gl::context::{Barrier, Fence};
use crate::gl::texture::Texture;
use crate::rect::Rect;
use crate::runtime::workshop::Workshop;

pub(super) const VARIANT: Variant = Variant::compute([256, 1], [1, 1]);
/// They keep 512 KiB of reads under way, which covers the bus's latency twice over.
const GROUPS: u32 = 128;
/// A smaller transfer gains less than the kernel's launch and barriers cost.
const MIN_BYTES: usize = 1 << 20;

/// A box of a texture, and its texels in pinned memory.
pub(crate) struct Route {
    pub(crate) texture: Rc<Texture>,
    pub(crate) rect: Rect,
    pub(crate) pinned: Pinned,
}

impl Route {
    pub(crate) fn shares_memory_with(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|route| {
            let start = route.pinned.offset as usize;
            start..start + route.texture.stored_bytes(route.rect)
        });
        Rc::ptr_eq(&self.pinned.buffer, &other.pinned.buffer) && overlap(&ours, &theirs)
    }

    fn texel_bytes(&self) -> u32 {
        self.texture.cell.texel_bytes() as u32
    }
}

impl Workshop {
    /// Whether a transfer of this size gains from going with one the other way.
    pub(crate) fn gains_from_duplex(&self, bytes: usize) -> bool {
        (self.gl.caps.quirks.transfers_take_turns || self.settings.staging) && self.uses_compute() && bytes >= MIN_BYTES
    }

    pub(crate) fn suits_duplex(&self, route: &Route) -> bool {
        self.gains_from_duplex(route.texture.stored_bytes(route.rect))
            && route.pinned.offset.is_multiple_of(route.texel_bytes())
            && route.pinned.buffer.bytes <= self.gl.caps.info.max_buffer_bytes
    }

    /// Both routes suit it, and they share neither texture nor memory. It does not wait.
    pub(crate) fn duplex(&mut self, up: &Route, down: &Route) -> Result<Fence> {
        let [from, to] = [up, down].map(|route| route.pinned.offset / route.texel_bytes());
        Pass {
            builtin: Builtin::Duplex,
            inputs: &[&down.texture],
            output: Some(&up.texture),
            rect: Rect::sized(Extent::new(GROUPS * VARIANT.tile().0, 1)),
            source: down.rect,
            extra: [up.rect.x, up.rect.y, up.rect.width, up.rect.height],
        }
        .run_with(
            vec![(up.pinned.buffer.clone(), false), (down.pinned.buffer.clone(), true)],
            [from, to],
            self,
        )?;
        self.gl.barrier(Barrier::Everything);
        Ok(Fence::new(&self.gl))
    }
}
