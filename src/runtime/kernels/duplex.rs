//! An upload and a download at once.
//!
//! The bus carries both directions together, but NVIDIA's GL runs its own transfers one after the other. A kernel that
//! reads and writes the pinned memory itself does both in two thirds of their time.

use super::builtin::Builtin;
use super::pass::Pass;
use super::shelf::Kernels;
use crate::error::Result;
use crate::extent::Extent;
use crate::gl::context::Barrier;
use crate::gl::fence::Fence;
use crate::rect::Rect;
use crate::runtime::transfer::PinnedBox;

/// They keep 512 KiB of reads under way, which covers the bus's latency twice over.
const GROUPS: u32 = 128;

/// The two share neither texture nor memory. It does not wait.
pub(crate) fn duplex(kernels: &Kernels, up: &PinnedBox, down: &PinnedBox) -> Result<Fence> {
    let [from, to] = [up, down].map(PinnedBox::first_texel);
    Pass {
        builtin: Builtin::Duplex,
        inputs: &[&down.texture],
        output: Some(&up.texture),
        rect: Rect::sized(Extent::new(GROUPS * kernels.hardware.variant(Builtin::Duplex).tile().0, 1))
            .in_slices(up.rect.z, 0),
        source: down.rect,
        extra: [up.rect.x, up.rect.y, up.rect.width, up.rect.height],
    }
    .run_with(
        vec![(up.pinned.buffer.clone(), false), (down.pinned.buffer.clone(), true)],
        [from, to, up.rect.size().slices()],
        kernels,
    )?;
    kernels.gl.barrier(Barrier::Everything);
    Ok(Fence::new(&kernels.gl))
}
