//! Copies between the caller's cells and a texture's texels, which differ only where a cell is padded.

use crate::cell::CellType;
use crate::gl::buffer::Direction;
use crate::os::streaming::{stream, stream_blocks};

/// One kind of copy. An upload makes texels of cells, and a download makes cells of texels.
#[derive(Clone, Copy)]
pub(super) struct Repack {
    cell: CellType,
    direction: Direction,
    streams: bool,
}

impl Repack {
    pub(super) fn new(cell: CellType, direction: Direction) -> Self {
        Self { cell, direction, streams: false }
    }

    /// Writes past the CPU's caches: for more than they hold, and for a GPU, which fetches from them slowly.
    pub(super) fn streaming(self) -> Self {
        Self { streams: true, ..self }
    }

    /// The size of one cell as it is written, and as it is read.
    pub(super) fn cell_bytes(self) -> [usize; 2] {
        match self.direction {
            Direction::Upload => [self.cell.texel_bytes(), self.cell.bytes()],
            Direction::Download => [self.cell.bytes(), self.cell.texel_bytes()],
        }
    }

    pub(super) fn run(self, to: &mut [u8], from: &[u8]) {
        match *self.cell.padding() {
            [] if self.streams => stream(to, from),
            [] => to.copy_from_slice(from),
            [a] => self.run_padded(to, from, [a]),
            [a, b] => self.run_padded(to, from, [a, b]),
            [a, b, c, d] => self.run_padded(to, from, [a, b, c, d]),
            _ => unreachable!("a texel has at most 16 bytes"),
        }
    }

    /// Each component has `N` bytes. A block of 12 bytes of cells is one of 16 bytes of texels.
    fn run_padded<const N: usize>(self, to: &mut [u8], from: &[u8], padding: [u8; N]) {
        if self.direction == Direction::Download {
            let ((blocks, tail), (to_blocks, to_tail)) = (from.as_chunks(), to.as_chunks_mut());
            to_blocks.iter_mut().zip(blocks).for_each(|(cells, texels)| *cells = unpadded::<N>(texels));
            return to_tail.copy_from_slice(&unpadded::<N>(&filled_up(tail))[..to_tail.len()]);
        }
        let (blocks, tail) = from.as_chunks();
        let (to_blocks, to_tail) = to.split_at_mut(16 * blocks.len());
        let block = |cells: &[u8; 12]| padded(cells, padding);
        match self.streams {
            true => stream_blocks(to_blocks, blocks, block),
            false => to_blocks.as_chunks_mut().0.iter_mut().zip(blocks).for_each(|(to, cells)| *to = block(cells)),
        }
        to_tail.copy_from_slice(&block(&filled_up(tail))[..to_tail.len()]);
    }
}

#[inline]
fn filled_up<const LENGTH: usize>(start: &[u8]) -> [u8; LENGTH] {
    let mut block = [0; LENGTH];
    block[..start.len()].copy_from_slice(start);
    block
}

/// The bits of the cell at this place in a block, whose cells start `stride` components apart.
#[inline]
fn cell_in<const N: usize>(block: u128, place: usize, stride: usize) -> u128 {
    block >> (8 * N * stride * place) & ((1 << (24 * N)) - 1)
}

/// Shifting a whole block is several times as fast as copying three bytes at a time.
#[inline]
fn padded<const N: usize>(cells: &[u8; 12], padding: [u8; N]) -> [u8; 16] {
    let [cells, padding] = [filled_up(cells), filled_up(&padding)].map(u128::from_le_bytes);
    let texel = |place: usize| (cell_in::<N>(cells, place, 3) | padding << (24 * N)) << (32 * N * place);
    (0..4 / N).fold(0, |texels, place| texels | texel(place)).to_le_bytes()
}

#[inline]
fn unpadded<const N: usize>(texels: &[u8; 16]) -> [u8; 12] {
    let cell = |place: usize| cell_in::<N>(u128::from_le_bytes(*texels), place, 4) << (24 * N * place);
    filled_up(&(0..4 / N).fold(0, |cells, place| cells | cell(place)).to_le_bytes()[..12])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_type_becomes_its_texel_and_comes_back() {
        for (cell, streams) in CellType::all().flat_map(|cell| [(cell, false), (cell, true)]) {
            let cells: Vec<u8> = (0..37 * cell.bytes()).map(|index| index as u8).collect();
            let expected: Vec<u8> = cells.chunks(cell.bytes()).flat_map(|own| [own, cell.padding()].concat()).collect();
            let (mut aligned, mut back) = ([0u128; 37], vec![0; cells.len()]);
            let texels = &mut bytemuck::cast_slice_mut(&mut aligned)[..37 * cell.texel_bytes()];
            Repack { cell, direction: Direction::Upload, streams }.run(texels, &cells);
            assert_eq!(texels, expected, "{cell}");
            Repack { cell, direction: Direction::Download, streams }.run(&mut back, texels);
            assert_eq!(back, cells, "{cell}");
        }
    }
}
