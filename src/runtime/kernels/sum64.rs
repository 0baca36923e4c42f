//! Sums into 64 bits a component. A device with compute shaders has doubles too. For any other, the host adds.

use std::rc::Rc;

use super::builtin::Builtin;
use super::copy::copy;
use super::reduce::{Terms, reduce_to_host, reduce_with};
use super::shelf::Kernels;
use crate::cell::{CellType, Operation, Scalar};
use crate::error::Result;
use crate::extent::{Extent, Point};
use crate::gl::texture::Texture;
use crate::rect::Rect;
use crate::runtime::transfer::Region;

/// The host takes this much at a time.
const BAND_BYTES: usize = 4 << 20;

pub(crate) fn sum64(kernels: &Kernels, source: Rc<Texture>, rect: Rect, totals: &mut [u8]) -> Result<()> {
    if source.cell.scalar() == Scalar::Double {
        return reduce_to_host(kernels, Operation::Sum, Terms::Cells(source), rect, totals);
    }
    if !kernels.hardware.uses_compute {
        return on_host(kernels, &source, rect, totals);
    }
    let result = kernels.pool.take(CellType::of(Scalar::Uint, 2), Extent::new(4, 1))?;
    let wanted = Rect::sized(Extent::new(source.cell.components() as u32, 1));
    reduce_with(kernels, Builtin::Sum64, None, source, rect, &result, Point::ORIGIN)?;
    kernels.download_scratch(result, wanted, totals)
}

fn on_host(kernels: &Kernels, source: &Rc<Texture>, rect: Rect, totals: &mut [u8]) -> Result<()> {
    let (scalar, count) = (source.cell.scalar(), source.cell.components());
    let (mut floats, mut integers, mut words) = ([-0f64; 4], [0i64; 4], Vec::<u32>::new());
    for band in rect.bands(source.rows_within(rect, BAND_BYTES)) {
        words.resize(band.cells() * count, 0);
        download_widened(kernels, source, band, bytemuck::cast_slice_mut(&mut words))?;
        for component in 0..count {
            let terms = words[component..].iter().step_by(count);
            match scalar {
                Scalar::Float => floats[component] += terms.map(|&word| f64::from(f32::from_bits(word))).sum::<f64>(),
                Scalar::Int => integers[component] += terms.map(|&word| i64::from(word as i32)).sum::<i64>(),
                _ => integers[component] += terms.map(|&word| i64::from(word)).sum::<i64>(),
            }
        }
    }
    let sums = if scalar == Scalar::Float { bytemuck::bytes_of(&floats) } else { bytemuck::bytes_of(&integers) };
    totals.copy_from_slice(&sums[..totals.len()]);
    Ok(())
}

fn download_widened(kernels: &Kernels, source: &Rc<Texture>, rect: Rect, cells: &mut [u8]) -> Result<()> {
    if source.cell.narrow().is_none() {
        return kernels.transfers().download(Region::Cells(source, rect), cells);
    }
    let wide = kernels.pool.take_scratch(source.cell.widened(), rect.size())?;
    copy(kernels, &wide, Point::ORIGIN, source, rect)?;
    kernels.download_scratch(wide, rect.at(Point::ORIGIN), cells)
}
