//! Copies and clears. GL's own go through the graphics engine, which on an H100 takes 30 times as long as a kernel.

use std::rc::Rc;

use super::builtin::Builtin;
use super::pass::{Kernels, Pass};
use crate::error::Result;
use crate::extent::Point;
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
