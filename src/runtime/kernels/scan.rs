//! Scans. `glsl/scan.glsl` describes the two passes of one over all cells in memory order.

use std::rc::Rc;

use super::builtin::Builtin;
use super::lines::scan_lines;
use super::pass::Pass;
use super::shelf::Kernels;
use crate::cell::Operation;
use crate::error::Result;
use crate::extent::Extent;
use crate::gl::texture::Texture;
use crate::rect::Rect;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scan {
    pub(crate) operation: Operation,
    /// With none, it goes over all cells.
    pub(crate) axis: Option<usize>,
    pub(crate) is_exclusive: bool,
}

/// `dst` is another texture.
pub(crate) fn scan(kernels: &Kernels, scan: Scan, source: &Rc<Texture>, dst: &Rc<Texture>) -> Result<()> {
    match scan.axis {
        Some(axis) => scan_lines(kernels, scan.operation, axis, scan.is_exclusive, source, dst),
        None => in_memory_order(kernels, scan, source, dst, source.size),
    }
}

/// Scans the first `size` cells.
fn in_memory_order(kernels: &Kernels, scan: Scan, source: &Rc<Texture>, dst: &Rc<Texture>, size: Extent) -> Result<()> {
    let Scan { operation, is_exclusive, .. } = scan;
    let (rect, across) = (Rect::sized(size), size.width.div_ceil(kernels.hardware.segment()));
    let segments = across * rect.rows();
    // Rows as long as a segment at least, so that the list's own list is shorter.
    let list_width = segments.min(segments.isqrt().next_multiple_of(256));
    let list = Extent::new(list_width, segments.div_ceil(list_width));
    let extra = [across, list_width, is_exclusive.into(), 0];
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
    in_memory_order(kernels, Scan { is_exclusive: false, ..scan }, &totals, &scanned, list)?;
    last_pass(&[source, &scanned])?;
    [totals, scanned].into_iter().for_each(|texture| kernels.pool.give_back(texture));
    Ok(())
}
