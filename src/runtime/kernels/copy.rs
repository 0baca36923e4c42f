//! Copies, clears and compares textures.
//!
//! GL's own copies and clears go through the graphics engine, which on an H100 takes 30 times as long as a kernel.

use std::rc::Rc;

use super::builtin::Builtin;
use super::pass::Pass;
use super::shelf::Kernels;
use crate::cell::{CellType, Scalar};
use crate::error::Result;
use crate::extent::{Extent, Point};
use crate::gl::texture::Texture;
use crate::rect::Rect;

/// Fewer cells than this would never repay compiling the kernel.
const MIN_KERNEL_CELLS: usize = 1 << 17;

fn prefers_kernel(kernels: &Kernels, rect: Rect) -> bool {
    kernels.copies_by_kernel && rect.cells() >= MIN_KERNEL_CELLS
}

/// Copies `rect` of another texture, and converts its cells if they have another type.
pub(crate) fn copy(kernels: &Kernels, dst: &Rc<Texture>, at: Point, source: &Rc<Texture>, rect: Rect) -> Result<()> {
    let builtin = if dst.cell == source.cell { Builtin::Copy } else { Builtin::Convert };
    if builtin == Builtin::Copy && !prefers_kernel(kernels, rect) {
        return dst.copy_from(at, source, rect);
    }
    let extra = [at.x, at.y, 0, 0];
    Pass { builtin, inputs: &[source], output: Some(dst), rect: rect.at(at), source: rect, extra }.run(kernels)
}

pub(crate) fn clear(kernels: &Kernels, texture: &Rc<Texture>) -> Result<()> {
    let rect = Rect::sized(texture.size);
    if !prefers_kernel(kernels, rect) {
        return texture.clear();
    }
    Pass { builtin: Builtin::Clear, inputs: &[], output: Some(texture), rect, source: rect, extra: [0; 4] }.run(kernels)
}

/// Whether two textures with the same cells agree in every bit of a box.
pub(crate) fn are_equal(kernels: &Kernels, pair: [&Rc<Texture>; 2], rect: Rect) -> Result<bool> {
    let (flag, mut cell) = (kernels.pool.take(CellType::of(Scalar::Int, 1), Extent::CELL)?, [0xff; 4]);
    flag.clear()?;
    Pass { builtin: Builtin::Compare, inputs: &pair, output: Some(&flag), rect, source: rect, extra: [0; 4] }
        .run(kernels)?;
    kernels.download_scratch(flag, Rect::CELL, &mut cell)?;
    Ok(cell == [0; 4])
}
