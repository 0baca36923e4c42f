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

    /// Each component has `N` bytes.
    fn run_padded<const N: usize>(self, to: &mut [u8], from: &[u8], padding: [u8; N]) {
        match self.direction {
            Direction::Download => unpad::<N>(to, from),
            Direction::Upload if !self.streams => pad(to, from, padding),
            Direction::Upload => {
                let (blocks, tail) = from.as_chunks::<12>();
                let (to_blocks, to_tail) = to.split_at_mut(16 * blocks.len());
                stream_blocks(to_blocks, blocks, |cells| {
                    let mut texels = [0; 16];
                    pad(&mut texels, cells, padding);
                    texels
                });
                pad(to_tail, tail, padding);
            }
        }
    }
}

#[inline]
fn pad<const N: usize>(texels: &mut [u8], cells: &[u8], padding: [u8; N]) {
    for (texel, cell) in texels.chunks_exact_mut(4 * N).zip(cells.chunks_exact(3 * N)) {
        texel[..3 * N].copy_from_slice(cell);
        texel[3 * N..].copy_from_slice(&padding);
    }
}

fn unpad<const N: usize>(cells: &mut [u8], texels: &[u8]) {
    for (cell, texel) in cells.chunks_exact_mut(3 * N).zip(texels.chunks_exact(4 * N)) {
        cell.copy_from_slice(&texel[..3 * N]);
    }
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
