//! Cuts a box that is larger than any array, as that of a call with no destination may be, into launches.

use crate::compiler::Variant;
use crate::compiler::target::Far;
use crate::extent::Extent;
use crate::rect::Rect;
use crate::runtime::tuning::{PLAIN, ROW};

/// Within OpenGL's least limit on a launch's groups along one axis.
const GROUPS: u32 = 1 << 15;
/// A draw needs a texture of its size. Every device has these.
const DRAWN: Extent = Extent::new(1024, 1024).with_depth(256);

/// The compute shader that a kernel starts on. Most of a square group would be idle in a thin box.
pub(super) fn plain(far: Option<Far>) -> Variant {
    match far {
        Some(Far::Row) => ROW,
        Some(Far::Column) => Variant::compute([1, 256], [1, 1]),
        Some(Far::Block) | None => PLAIN,
    }
}

/// In memory order. Cuts lie at multiples of a piece's sides, so that no group's coordinates pass 2^31 - 1.
pub(super) fn pieces(rect: Rect, variant: Variant) -> impl Iterator<Item = Rect> {
    let (columns, rows) = variant.tile();
    let most = variant.group().map_or(DRAWN, |_| Extent::new(GROUPS * columns, GROUPS * rows).with_depth(GROUPS));
    let cuts = |start: u32, length: u32, most: u32| {
        let end = start + length;
        let firsts = (start - start % most..end).step_by(most as usize);
        firsts.map(move |first| (first.max(start), end.min(first + most) - first.max(start)))
    };
    cuts(rect.z, rect.size().slices(), most.depth).flat_map(move |(z, depth)| {
        cuts(rect.y, rect.height, most.height).flat_map(move |(y, height)| {
            let piece = move |(x, width)| Rect::new(x, y, width, height).in_slices(z, depth.min(rect.depth));
            cuts(rect.x, rect.width, most.width).map(piece)
        })
    })
}
