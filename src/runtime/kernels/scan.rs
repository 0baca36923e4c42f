//! An inclusive scan over all cells in memory order. `scan.glsl` describes the two passes.

use std::rc::Rc;

use super::{Builtin, Pass};
use crate::cell::Operation;
use crate::compiler::Variant;
use crate::error::Result;
use crate::extent::Extent;
use crate::gl::texture::Texture;
use crate::id::ArrayId;
use crate::rect::Rect;
use crate::runtime::gpu::Gpu;
use crate::runtime::workshop::Workshop;

pub(super) fn variant(workshop: &Workshop) -> Variant {
    if workshop.uses_compute() { Variant::compute([32, 4], [8, 1]) } else { Variant::FRAGMENT }
}

/// The cells of a segment. A fragment shader has no shared memory, so each cell adds up its own part of one.
pub(super) fn segment(workshop: &Workshop) -> u32 {
    if workshop.uses_compute() { variant(workshop).tile().0 } else { 8 }
}

/// Scans the first `size` cells of `source` into `dst`, which is another texture.
fn scan(
    operation: Operation,
    source: &Rc<Texture>,
    dst: &Rc<Texture>,
    size: Extent,
    workshop: &mut Workshop,
) -> Result<()> {
    let (rect, across) = (Rect::sized(size), size.width.div_ceil(segment(workshop)));
    let segments = across * size.height;
    // Rows as long as a segment at least, so that the list's own list is shorter.
    let list_width = segments.min(segments.isqrt().next_multiple_of(256));
    let (list, extra) = (Extent::new(list_width, segments.div_ceil(list_width)), [across, list_width, 0, 0]);
    let last_pass = |inputs: &[&Rc<Texture>], workshop: &mut Workshop| {
        Pass { builtin: Builtin::Scan(operation), inputs, output: Some(dst), rect, source: rect, extra }.run(workshop)
    };
    if segments == 1 {
        return last_pass(&[source], workshop);
    }
    let (totals, scanned) =
        (workshop.pool.take_scratch(source.cell, list)?, workshop.pool.take_scratch(source.cell, list)?);
    let covered = if workshop.uses_compute() { rect } else { Rect::sized(list) };
    Pass {
        builtin: Builtin::SegmentTotals(operation),
        inputs: &[source],
        output: Some(&totals),
        rect: covered,
        source: rect,
        extra,
    }
    .run(workshop)?;
    // The list's last row may end in stale cells. They come after every cell that is used.
    scan(operation, &totals, &scanned, list, workshop)?;
    last_pass(&[source, &scanned], workshop)?;
    [totals, scanned].into_iter().for_each(|texture| workshop.pool.give_back(texture));
    Ok(())
}

impl Gpu {
    pub(crate) fn scan(&mut self, dst: ArrayId, src: ArrayId, operation: Operation) {
        let (source, rect) = (self.source(src), Rect::sized(self.array(src).value.size));
        let _recorded = self.writing(dst, rect, |gpu, texture| {
            let source = source?;
            if src != dst {
                return scan(operation, &source, texture, rect.size(), &mut gpu.workshop);
            }
            let mut scratch = gpu.workshop.pool.take(source.cell, source.size)?;
            scan(operation, &source, &scratch, rect.size(), &mut gpu.workshop)?;
            gpu.take_cells(dst, &mut scratch, rect, rect)?;
            gpu.workshop.pool.give_back(scratch);
            Ok(())
        });
    }
}
