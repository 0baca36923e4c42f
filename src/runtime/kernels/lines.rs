//! Reduces or scans each line of an array along one axis, in one launch of `glsl/lines.glsl`.
//!
//! The launch's shape depends only on the array's size, so a float sum repeats bit for bit.

use std::rc::Rc;

use super::builtin::{Builtin, Hardware, Lines};
use super::pass::Pass;
use super::shelf::Kernels;
use crate::cell::{Operation, Scalar};
use crate::error::Result;
use crate::extent::Extent;
use crate::gl::buffer::Buffer;
use crate::gl::texture::Texture;
use crate::rect::Rect;
use crate::runtime::transfer::Region;

/// The largest groups. A scan needs more shared memory for each invocation.
const REDUCING_GROUP: u32 = 1024;
const SCANNING_GROUP: u32 = 256;

/// Fewer lines get more invocations each, and fewer share a group, so that the device is still full.
fn shape(size: Extent, axis: usize, largest_group: u32, hardware: Hardware) -> Lines {
    let length = size.three_sides()[axis];
    let all_lines = size.cells() as u32 / length;
    let (wanted, group, apart) = match hardware.computes_on_gpu {
        true if axis == 2 => (1 << 18, 256, 32),
        true => (1 << 18, 256, (all_lines / 128).next_power_of_two().clamp(2, [4, 8][axis])),
        false => (1 << 8, 64, [1, 8, 16][axis]),
    };
    // Neighbours along a row read together. And an invocation's loop stays short, for its sum's sake and llvmpipe's.
    let least = (length / 1024).max(if axis == 0 { 16 } else { 1 });
    let parts = (wanted / all_lines).max(least).min(length.div_ceil(8));
    let parts = parts.next_power_of_two().min(largest_group / apart);
    let lines = (group / parts).max(apart);
    Lines { axis, parts, lines, apart: if axis == 0 { apart } else { lines.min(apart.max(16)) } }
}

fn run(
    kernels: &Kernels,
    (builtin, axis, largest_group): (impl FnOnce(Lines) -> Builtin, usize, u32),
    source: &Rc<Texture>,
    output: Option<&Rc<Texture>>,
    totals: Option<Rc<Buffer>>,
    is_exclusive: bool,
) -> Result<()> {
    let (size, lines) = (source.size, shape(source.size, axis, largest_group, kernels.hardware));
    let covered = match axis {
        0 => Extent { width: size.height * lines.parts, height: 1, ..size },
        1 => Extent { width: size.width * lines.parts, height: 1, ..size },
        _ => Extent::new(2 * size.width * lines.parts, size.height.div_ceil(2)),
    };
    let (rect, extra) = (Rect::sized(covered), [is_exclusive.into(), 0, 0, 0]);
    let pass = Pass { builtin: builtin(lines), inputs: &[source], output, rect, source: Rect::sized(size), extra };
    pass.run_with(totals.map(|buffer| (buffer, true)).into_iter().collect(), [0; 3], kernels)
}

/// `dst` has one cell for each line.
pub(crate) fn reduce_lines(
    kernels: &Kernels,
    operation: Operation,
    axis: usize,
    source: &Rc<Texture>,
    dst: &Rc<Texture>,
) -> Result<()> {
    run(kernels, (|lines| Builtin::ReduceLines(operation, lines), axis, REDUCING_GROUP), source, Some(dst), None, false)
}

/// With no operation, it sums into 64 bits a component.
pub(crate) fn reduce_lines_to_host(
    kernels: &Kernels,
    operation: Option<Operation>,
    axis: usize,
    source: &Rc<Texture>,
    cells: &mut [u8],
) -> Result<()> {
    let Some(operation) = operation.or((source.cell.scalar() == Scalar::Double).then_some(Operation::Sum)) else {
        let totals = kernels.pool.scratch_buffer(0, cells.len())?;
        run(kernels, (Builtin::Sum64Lines, axis, REDUCING_GROUP), source, None, Some(totals.clone()), false)?;
        return kernels.transfers().download(Region::Bytes(&totals, 0), cells);
    };
    let result = kernels.pool.take(source.cell, source.size.reduced(axis))?;
    reduce_lines(kernels, operation, axis, source, &result)?;
    let whole = Rect::sized(result.size);
    kernels.download_scratch(result, whole, cells)
}

pub(super) fn scan_lines(
    kernels: &Kernels,
    operation: Operation,
    axis: usize,
    is_exclusive: bool,
    source: &Rc<Texture>,
    dst: &Rc<Texture>,
) -> Result<()> {
    run(
        kernels,
        (|lines| Builtin::ScanLines(operation, lines), axis, SCANNING_GROUP),
        source,
        Some(dst),
        None,
        is_exclusive,
    )
}
