//! Reduces a box to one cell: in one launch of a compute shader, or by draws that each shrink it. Their shapes depend
//! only on its size, so a float sum repeats bit for bit.

use std::ops::Mul;
use std::rc::Rc;

use super::{Builtin, Pass};
use crate::cell::Operation;
use crate::compiler::Variant;
use crate::error::Result;
use crate::extent::{Extent, Point};
use crate::gl::buffer::Buffer;
use crate::gl::texture::Texture;
use crate::id::ArrayId;
use crate::rect::Rect;
use crate::runtime::gpu::Gpu;
use crate::runtime::transfer::Region;
use crate::runtime::workshop::Workshop;

pub(super) fn variant(workshop: &Workshop) -> Variant {
    if workshop.uses_compute() { Variant::compute([32, 8], [1, 1]) } else { Variant::FRAGMENT }
}

/// The rows that an invocation fetches at once. A GPU hides its memory's latency behind them.
pub(super) fn rows_at_once(workshop: &Workshop) -> u32 {
    if workshop.computes_on_gpu() { 8 } else { 4 }
}

/// The terms that one invocation takes, across and down.
fn terms(size: Extent, group: Extent, workshop: &Workshop) -> Extent {
    let all = size.zip(group, u32::div_ceil);
    let all = Extent { height: all.height.next_multiple_of(rows_at_once(workshop)), ..all };
    let most = match all.cells() {
        ..=64 => all,
        // Smaller tiles give a mid-sized box enough groups to fill a GPU.
        ..=16384 if workshop.computes_on_gpu() => Extent::new(2, 8),
        _ => Extent::new(64 / all.height.min(16), 16),
    };
    all.zip(most, u32::min)
}

/// The kernel's buffer `Tiles`, with room for this many of the widest totals.
fn tile_totals(tiles: Rect, workshop: &mut Workshop) -> Result<Rc<Buffer>> {
    let bytes = (32 * (1 + tiles.cells())).next_power_of_two();
    if let Some(buffer) = workshop.tile_totals.as_ref().filter(|buffer| buffer.bytes >= bytes) {
        return Ok(buffer.clone());
    }
    let buffer = workshop.pool.making_room(|gl| Buffer::coherent(gl, bytes))?;
    let zero_the_count = || {
        buffer.write(0, &[0; 4]);
        Ok(())
    };
    workshop.gl.checked(|| "a reduction".into(), zero_the_count)?;
    Ok(workshop.tile_totals.insert(Rc::new(buffer)).clone())
}

pub(super) fn reduce(
    builtin: Builtin,
    mut source: Rc<Texture>,
    mut rect: Rect,
    dst: &Rc<Texture>,
    at: Point,
    workshop: &mut Workshop,
) -> Result<()> {
    let (group, mut is_scratch) = (variant(workshop).group.map_or(Extent::CELL, |[x, y]| Extent::new(x, y)), false);
    loop {
        let terms = terms(rect.size(), group, workshop);
        let tiles = rect.size().zip(terms.zip(group, u32::mul), u32::div_ceil);
        let totals = workshop.uses_compute().then(|| tile_totals(Rect::sized(tiles), workshop)).transpose()?;
        let results = if totals.is_some() { Rect::CELL } else { Rect::sized(tiles) };
        let is_last = results == Rect::CELL && !Rc::ptr_eq(&source, dst);
        let (output, at) = if is_last {
            (dst.clone(), at)
        } else {
            (workshop.pool.take_scratch(source.cell, results.size())?, Point::ORIGIN)
        };
        let covered = Rect::sized(tiles.zip(group, u32::mul)).at(at);
        let extra = [terms.width, terms.height, at.x, at.y];
        Pass { builtin, inputs: &[&source], output: Some(&output), rect: covered, source: rect, extra }.run_with(
            totals.map(|buffer| (buffer, true)).into_iter().collect(),
            [0, 0],
            workshop,
        )?;
        let used = std::mem::replace(&mut source, output);
        if std::mem::replace(&mut is_scratch, true) {
            workshop.pool.give_back(used);
        }
        if is_last {
            return Ok(());
        }
        rect = results;
    }
}

impl Gpu {
    pub(crate) fn reduce_to(&mut self, dst: ArrayId, at: Point, src: ArrayId, operation: Operation, rect: Rect) {
        let source = self.source(src);
        let _recorded = self.writing(dst, Rect::CELL, |gpu, texture| {
            reduce(Builtin::Reduce(operation), source?, rect, texture, at, &mut gpu.workshop)
        });
    }

    pub(crate) fn reduce(&mut self, src: ArrayId, operation: Operation, rect: Rect, cell: &mut [u8]) -> Result<()> {
        let source = self.source(src)?;
        let read = |gpu: &mut Self| {
            let workshop = &mut gpu.workshop;
            let result = workshop.pool.take(source.cell, Rect::CELL.size())?;
            reduce(Builtin::Reduce(operation), source, rect, &result, Point::ORIGIN, workshop)?;
            workshop
                .transfers
                .download(Region::Cells(&result, Rect::CELL), cell)
                .map(|()| workshop.pool.give_back(result))
        };
        self.reading(|gpu| gpu.array(src).fault.clone(), read)
    }
}
