//! An inclusive scan over all cells in memory order. `glsl/scan.glsl` describes the two passes.

use std::rc::Rc;

use super::builtin::Builtin;
use super::pass::{Kernels, Pass};
use crate::cell::Operation;
use crate::error::Result;
use crate::extent::Extent;
use crate::gl::texture::Texture;
use crate::rect::Rect;

/// Scans the first `size` cells of `source` into `dst`, which is another texture.
pub(crate) fn scan(
    kernels: &Kernels,
    operation: Operation,
    source: &Rc<Texture>,
    dst: &Rc<Texture>,
    size: Extent,
) -> Result<()> {
    let (rect, across) = (Rect::sized(size), size.width.div_ceil(kernels.hardware.segment()));
    let segments = across * rect.rows();
    // Rows as long as a segment at least, so that the list's own list is shorter.
    let list_width = segments.min(segments.isqrt().next_multiple_of(256));
    let (list, extra) = (Extent::new(list_width, segments.div_ceil(list_width)), [across, list_width, 0, 0]);
    let last_pass = |inputs: &[&Rc<Texture>]| {
        Pass { builtin: Builtin::Scan(operation), inputs, output: Some(dst), rect, source: rect, extra }.run(kernels)
    };
    if segments == 1 {
        return last_pass(&[source]);
    }
    let scratch = || kernels.pool.take_scratch(source.cell.widened(), list);
    let (totals, scanned) = (scratch()?, scratch()?);
    let covered = if kernels.hardware.uses_compute { rect } else { Rect::sized(list) };
    Pass {
        builtin: Builtin::SegmentTotals(operation),
        inputs: &[source],
        output: Some(&totals),
        rect: covered,
        source: rect,
        extra,
    }
    .run(kernels)?;
    // The list's last row may end in stale cells. They come after every cell that is used.
    scan(kernels, operation, &totals, &scanned, list)?;
    last_pass(&[source, &scanned])?;
    [totals, scanned].into_iter().for_each(|texture| kernels.pool.give_back(texture));
    Ok(())
}
