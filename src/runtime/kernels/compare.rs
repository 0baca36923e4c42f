//! Compares two textures on the device.

use std::rc::Rc;

use super::builtin::Builtin;
use super::pass::{Kernels, Pass};
use crate::cell::{CellType, Scalar};
use crate::error::Result;
use crate::extent::Extent;
use crate::gl::texture::Texture;
use crate::rect::Rect;

/// Whether two textures with the same cells agree in every bit of a box.
pub(crate) fn are_equal(
    kernels: &Kernels,
    pair: [&Rc<Texture>; 2],
    rect: Rect,
) -> Result<bool> {
    let (flag, mut cell) = (kernels.pool.take(CellType::of(Scalar::Int, 1), Extent::CELL)?, [0xff; 4]);
    flag.clear()?;
    Pass { builtin: Builtin::Compare, inputs: &pair, output: Some(&flag), rect, source: rect, extra: [0; 4] }
        .run(kernels)?;
    kernels.download_scratch(flag, Rect::CELL, &mut cell)?;
    Ok(cell == [0; 4])
}
