//! Copies between an array and a buffer, in which cells lie as they do in host memory, and clears a buffer.

use std::rc::Rc;

use super::builtin::Packing;
use super::copy::copy;
use super::grid::{Grid, ports};
use super::shelf::Kernels;
use crate::cell::CellType;
use crate::error::Result;
use crate::extent::{Extent, Point};
use crate::gl::buffer::Buffer;
use crate::gl::texture::Texture;
use crate::rect::Rect;
use crate::runtime::transfer::Region;

/// A smaller transfer would not repay the launch that packs its cells.
const MIN_PACKED_BYTES: usize = 1 << 20;
/// The pool's buffer that transfers use.
const TRANSFER_SLOT: usize = 3;

const GROUP: u32 = 256;
/// The words or cells that an invocation has under way at once.
const EACH: u32 = 4;

/// Has `work` use the texture's view as integers, or else that of a scratch texture, which it gets as well.
fn with_bits(
    kernels: &Kernels,
    texture: &Rc<Texture>,
    work: impl FnOnce(Rc<Texture>, Option<&Rc<Texture>>) -> Result<()>,
) -> Result<()> {
    let aside = (!texture.has_bits()).then(|| kernels.pool.take(texture.cell, texture.size)).transpose()?;
    work(aside.as_ref().unwrap_or(texture).bits()?, aside.as_ref())?;
    aside.into_iter().for_each(|texture| kernels.pool.give_back(texture));
    Ok(())
}

pub(crate) fn pack(kernels: &Kernels, array: &Rc<Texture>, buffer: &Rc<Buffer>, offset: usize) -> Result<()> {
    let (cell, size) = (array.cell, array.size);
    with_bits(kernels, array, |bits, aside| {
        aside.map_or(Ok(()), |aside| copy(kernels, aside, Point::ORIGIN, array, Rect::sized(size)))?;
        let bytes = size.cells() * cell.bytes();
        let grid = Grid { inputs: vec![bits], ..grid(buffer, true, size, [offset, bytes.div_ceil(4), bytes]) };
        launch(kernels, Packing::Pack(cell, size.is_volume()), grid)
    })
}

pub(crate) fn unpack(kernels: &Kernels, array: &Rc<Texture>, buffer: &Rc<Buffer>, offset: usize) -> Result<()> {
    let (cell, size) = (array.cell, array.size);
    with_bits(kernels, array, |bits, aside| {
        let grid = Grid { outputs: vec![bits], ..grid(buffer, false, size, [offset, size.cells(), 0]) };
        launch(kernels, Packing::Unpack(cell, size.is_volume()), grid)?;
        aside.map_or(Ok(()), |aside| copy(kernels, array, Point::ORIGIN, aside, Rect::sized(size)))
    })
}

pub(crate) fn clear_buffer(kernels: &Kernels, buffer: &Rc<Buffer>) -> Result<()> {
    // No shader reaches the bytes after the last whole word.
    let (words, rest) = (buffer.bytes / 4, buffer.bytes % 4);
    if rest > 0 {
        buffer.write(4 * words, &[0; 4][..rest]);
    }
    launch(kernels, Packing::Clear, grid(buffer, true, Extent::CELL, [0, words, 0]))
}

/// The buffer through which a transfer of these cells is to go, if that spares the bus their padding.
fn detour(kernels: &Kernels, array: &Texture, rect: Rect) -> Option<Rc<Buffer>> {
    let most = kernels.gl.caps.info.max_buffer_bytes.min(kernels.pool.max_buffer_bytes());
    let bytes = (rect.cells() * array.cell.bytes()).next_multiple_of(4);
    let is_padded = array.cell.is_padded() && rect.size() == array.size && array.has_bits();
    let pays = kernels.copies_by_kernel && is_padded && (MIN_PACKED_BYTES..=most).contains(&bytes);
    pays.then(|| kernels.pool.scratch_buffer(TRANSFER_SLOT, bytes).ok()).flatten()
}

pub(crate) fn upload(kernels: &Kernels, array: &Rc<Texture>, rect: Rect, cells: &[u8]) -> Result<()> {
    if let Some(buffer) = detour(kernels, array, rect) {
        kernels.transfers().upload(Region::Bytes(&buffer, 0), cells)?;
        if unpack(kernels, array, &buffer, 0).is_ok() {
            return Ok(());
        }
    }
    kernels.transfers().upload(Region::Cells(array, rect), cells)
}

pub(crate) fn download(kernels: &Kernels, array: &Rc<Texture>, rect: Rect, cells: &mut [u8]) -> Result<()> {
    match detour(kernels, array, rect).filter(|buffer| pack(kernels, array, buffer, 0).is_ok()) {
        Some(buffer) => kernels.transfers().download(Region::Bytes(&buffer, 0), cells),
        None => kernels.transfers().download(Region::Cells(array, rect), cells),
    }
}

fn launch(kernels: &Kernels, packing: Packing, grid: Grid) -> Result<()> {
    let link = || kernels.link_grid(GROUP, &packing.head(), include_str!("glsl/packing.glsl"));
    kernels.launch_grid(&*kernels.packers.get_or_link(packing, link)?, grid)
}

/// `items` are the words or cells to write.
fn grid(buffer: &Rc<Buffer>, is_written: bool, size: Extent, [offset, items, bytes]: [usize; 3]) -> Grid {
    let given = [offset / 4, items, bytes, 0].map(|number| number as u32);
    let groups = given[1].div_ceil(GROUP * EACH).max(1);
    Grid { groups, inputs: Vec::new(), outputs: Vec::new(), buffers: vec![(buffer.clone(), is_written)], size, given }
}

impl Packing {
    fn head(self) -> String {
        let (cell, is_volume) = match self {
            Self::Pack(cell, is_volume) | Self::Unpack(cell, is_volume) => (cell, is_volume),
            Self::Clear => (CellType::FLOAT, false),
        };
        let (bits, mut padding) = (cell.as_bits(), [0u32; 4]);
        let lane = bits.bytes() / bits.components();
        for (place, &byte) in (cell.bytes()..).zip(cell.padding()) {
            padding[place / lane] |= u32::from(byte) << (8 * (place % lane));
        }
        let (piece, padding) = (lane.min(1 << cell.bytes().trailing_zeros()), padding.map(|word| format!("{word}u")));
        let defines = [
            format!("READS_ARRAY {}", u8::from(matches!(self, Self::Pack(..)))),
            format!("WRITES_ARRAY {}", u8::from(matches!(self, Self::Unpack(..)))),
            format!("CELL_BYTES {}u", cell.bytes()),
            format!("LANE {lane}u"),
            format!("PIECE {piece}u"),
            format!("EACH {EACH}u"),
            format!("PADDING uvec4({})", padding.join(", ")),
            format!("TEXEL {}vec4", bits.scalar().prefix()),
        ];
        defines.map(|define| format!("#define {define}\n")).concat() + &ports(&[bits], is_volume)
    }
}
