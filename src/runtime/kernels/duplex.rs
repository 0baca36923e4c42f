//! An upload and a download at once.
//!
//! The bus carries both directions together, but NVIDIA's GL runs its own transfers one after the other. A kernel that
//! reads and writes the pinned memory itself does both in two thirds of their time.

use super::{Builtin, Pass};
use crate::compiler::Variant;
use crate::error::Result;
use crate::extent::Extent;
use crate::gl::context::Barrier;
use crate::gl::fence::Fence;
use crate::rect::Rect;
use crate::runtime::transfer::PinnedBox;
use crate::runtime::workshop::Workshop;

pub(super) const VARIANT: Variant = Variant::compute([256, 1], [1, 1]);
/// They keep 512 KiB of reads under way, which covers the bus's latency twice over.
const GROUPS: u32 = 128;

impl Workshop {
    /// The two share neither texture nor memory. It does not wait.
    pub(crate) fn duplex(&mut self, up: &PinnedBox, down: &PinnedBox) -> Result<Fence> {
        let [from, to] = [up, down].map(PinnedBox::first_texel);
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
