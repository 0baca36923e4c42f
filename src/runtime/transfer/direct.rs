//! Transfers that go straight through the driver.

use super::region::Region;
use super::repack::Repack;
use crate::error::Result;
use crate::gl::buffer::Direction;
use crate::gl::texture::Texture;
use crate::rect::Rect;

/// Padded cells are repacked in bands that stay in the CPU's cache.
const BAND_BYTES: usize = 512 << 10;

#[derive(Default)]
pub(super) struct Direct {
    /// Room for one band.
    texels: Vec<u8>,
}

impl Direct {
    pub(super) fn upload(&mut self, region: Region<'_>, mut cells: &[u8]) {
        match region {
            Region::Bytes(buffer, offset) => buffer.write(offset, cells),
            Region::Cells(texture, rect) if !texture.cell.is_padded() => texture.write(rect, cells),
            Region::Cells(texture, rect) => {
                for (band, bytes) in bands(texture, rect) {
                    let cells = cells.split_off(..bytes).expect("the size was checked");
                    self.texels.resize(texture.stored_bytes(band), 0);
                    Repack::new(texture.cell, Direction::Upload).run(&mut self.texels, cells);
                    texture.write(band, &self.texels);
                }
            }
        }
    }

    pub(super) fn download(&mut self, region: Region<'_>, mut cells: &mut [u8]) -> Result<()> {
        match region {
            Region::Bytes(buffer, offset) => buffer.read(offset, cells),
            Region::Cells(texture, rect) if !texture.cell.is_padded() => texture.read(rect, cells)?,
            Region::Cells(texture, rect) => {
                for (band, bytes) in bands(texture, rect) {
                    let cells = cells.split_off_mut(..bytes).expect("the size was checked");
                    self.texels.resize(texture.stored_bytes(band), 0);
                    texture.read(band, &mut self.texels)?;
                    Repack::new(texture.cell, Direction::Download).run(cells, &self.texels);
                }
            }
        }
        Ok(())
    }
}

/// The bands of a box, each with the number of the caller's bytes in it.
fn bands(texture: &Texture, rect: Rect) -> impl Iterator<Item = (Rect, usize)> {
    rect.bands(texture.rows_within(rect, BAND_BYTES)).map(|band| (band, band.cells() * texture.cell.bytes()))
}
