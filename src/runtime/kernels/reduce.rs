//! Reduces a box to one cell: in one launch of a compute shader, or by draws that each shrink it. Their shapes depend
//! only on its size, so a float sum repeats bit for bit.

use std::ops::Mul;
use std::rc::Rc;

use super::builtin::{Builtin, Hardware};
use super::pass::Pass;
use super::shelf::Kernels;
use crate::cell::{CellType, Operation, Scalar};
use crate::error::Result;
use crate::extent::{Extent, Point};
use crate::gl::buffer::Buffer;
use crate::gl::texture::Texture;
use crate::rect::Rect;

/// What a reduction reads.
pub(crate) enum Terms {
    Cells(Rc<Texture>),
    /// For a whole array: the total of each run of rows. The result has the same bits.
    Totals(Rc<Texture>),
}

/// The terms that one invocation takes, across and down one slice.
fn terms(size: Extent, group: Extent, hardware: Hardware) -> Extent {
    let all = size.zip(group, u32::div_ceil);
    let all = Extent { height: all.height.next_multiple_of(hardware.rows_at_once()), ..all };
    let most = match all.cells() {
        ..=64 => all,
        // Smaller tiles give a mid-sized box enough groups to fill a GPU.
        ..=16384 if hardware.computes_on_gpu => Extent::new(2, 8),
        _ => Extent::new(64 / all.height.min(16), 16),
    };
    all.flat().zip(most, u32::min)
}

/// The kernel's buffer `Tiles`, with room for this many of the widest totals.
fn tile_totals(kernels: &Kernels, tiles: Rect) -> Result<Rc<Buffer>> {
    let bytes = (32 * (1 + tiles.cells())).next_power_of_two();
    if let Some(buffer) = kernels.tile_totals.borrow().as_ref().filter(|buffer| buffer.bytes >= bytes) {
        return Ok(buffer.clone());
    }
    let buffer = kernels.pool.making_room(|gl| Buffer::coherent(gl, bytes))?;
    let zero_the_count = || {
        buffer.write(0, &[0; 4]);
        Ok(())
    };
    kernels.gl.checked(|| "a reduction".into(), zero_the_count)?;
    Ok(kernels.tile_totals.borrow_mut().insert(Rc::new(buffer)).clone())
}

/// `wanted` is the cell that is to be located.
pub(super) fn reduce_with(
    kernels: &Kernels,
    mut builtin: Builtin,
    mut wanted: Option<&Rc<Texture>>,
    mut source: Rc<Texture>,
    mut rect: Rect,
    dst: &Rc<Texture>,
    at: Point,
) -> Result<()> {
    let (group, mut is_scratch) =
        (kernels.hardware.variant(builtin).group().map_or(Extent::CELL, |[x, y]| Extent::new(x, y)), false);
    loop {
        let terms = terms(rect.size(), group, kernels.hardware);
        let tiles = rect.size().zip(terms.zip(group, u32::mul), u32::div_ceil);
        let totals = kernels.hardware.uses_compute.then(|| tile_totals(kernels, Rect::sized(tiles))).transpose()?;
        // Draws shrink each slice of a volume to one cell, and then put those in a row.
        let is_by_slices = totals.is_none() && source.size.is_volume();
        let tiles = if is_by_slices && tiles.flat() == Extent::CELL { Extent::new(tiles.slices(), 1) } else { tiles };
        let results = if totals.is_some() { Rect::CELL } else { Rect::sized(tiles) };
        let is_last = results == Rect::CELL && !is_by_slices && !Rc::ptr_eq(&source, dst);
        let (output, at) = if is_last {
            (dst.clone(), at)
        } else {
            (kernels.pool.take_scratch(dst.cell.widened(), results.size())?, Point::ORIGIN)
        };
        let covered = Rect::sized(tiles.zip(group, u32::mul)).at(at);
        let extra = [terms.width, terms.height, at.x, at.y];
        let inputs = &[&source, wanted.unwrap_or(&source)];
        Pass { builtin, inputs, output: Some(&output), rect: covered, source: rect, extra }.run_with(
            totals.map(|buffer| (buffer, true)).into_iter().collect(),
            [0; 3],
            kernels,
        )?;
        let used = std::mem::replace(&mut source, output);
        if std::mem::replace(&mut is_scratch, true) {
            kernels.pool.give_back(used);
        }
        if is_last {
            return Ok(());
        }
        rect = results;
        if wanted.take().is_some() {
            builtin = Builtin::Reduce(Operation::Min);
        }
    }
}

/// Leaves the result in a cell of `dst`.
pub(crate) fn reduce(
    kernels: &Kernels,
    operation: Operation,
    terms: Terms,
    rect: Rect,
    dst: &Rc<Texture>,
    at: Point,
) -> Result<()> {
    match terms {
        Terms::Cells(source) => reduce_with(kernels, Builtin::Reduce(operation), None, source, rect, dst, at),
        Terms::Totals(totals) => {
            let reduced = reduce_with(kernels, Builtin::ReduceRuns(operation), None, totals.clone(), rect, dst, at);
            kernels.pool.release(totals);
            reduced
        }
    }
}

pub(crate) fn reduce_to_host(
    kernels: &Kernels,
    operation: Operation,
    terms: Terms,
    rect: Rect,
    cell: &mut [u8],
) -> Result<()> {
    let (Terms::Cells(source) | Terms::Totals(source)) = &terms;
    let result = kernels.pool.take(source.cell, Extent::CELL)?;
    reduce(kernels, operation, terms, rect, &result, Point::ORIGIN)?;
    kernels.download_scratch(result, Rect::CELL, cell)
}

/// Where the first least or greatest cell of a box is. One reduction finds its value, and another its index.
pub(crate) fn locate(kernels: &Kernels, operation: Operation, source: Rc<Texture>, rect: Rect) -> Result<[u32; 3]> {
    let (Extent { width, height, .. }, mut index) = (source.size, 0u32);
    let extreme = kernels.pool.take(source.cell, Extent::CELL)?;
    let found = kernels.pool.take(CellType::of(Scalar::Uint, 1), Extent::CELL)?;
    reduce(kernels, operation, Terms::Cells(source.clone()), rect, &extreme, Point::ORIGIN)?;
    reduce_with(kernels, Builtin::Locate, Some(&extreme), source, rect, &found, Point::ORIGIN)?;
    kernels.pool.give_back(extreme);
    kernels.download_scratch(found, Rect::CELL, bytemuck::bytes_of_mut(&mut index))?;
    Ok([index % width, index / width % height, index / width / height])
}
