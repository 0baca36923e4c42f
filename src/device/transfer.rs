//! Moves cells between host memory and textures.
//!
//! A GPU copies by itself only from and to pinned memory. So a large transfer goes in bands through a ring of pinned
//! buffers: while the GPU moves one band, our threads copy the next. Memory from [`Transfers::allocate`] is pinned
//! itself, and needs no such copy. A software renderer, and a small transfer, go straight through the driver.

use std::collections::{BTreeMap, VecDeque};
use std::ptr::NonNull;
use std::rc::Rc;

use glow::{PixelPackData, PixelUnpackData};

use super::buffer::Mapped;
use super::gl::{Fence, Gl};
use super::repack::{cells_to_texels, texels_to_cells};
use super::texture::Texture;
use crate::error::{Result, error};
use crate::rect::Rect;

const RING_LENGTH: usize = 4;
const MAX_BAND_BYTES: usize = 16 << 20;
/// This holds the longest row.
const MIN_BAND_BYTES: usize = 1 << 20;
/// Below this, the driver's own path is quicker.
const MIN_STAGED_BYTES: usize = 128 << 10;
/// Three-component cells that go straight through the driver are repacked in bands that stay in the CPU's cache.
const REPACK_BYTES: usize = 512 << 10;

struct Stage {
    mapped: Mapped,
    /// Passes when the GPU is done with the buffer.
    in_use: Option<Fence>,
}

impl Stage {
    /// Waits for the GPU, and lends the memory.
    fn memory(&mut self, bytes: usize) -> &mut [u8] {
        self.in_use.take().inspect(Fence::wait);
        // SAFETY: the mapping lives as long as `self`, and the GPU is done with it until it is next bound.
        unsafe { &mut self.mapped.memory.as_mut()[..bytes] }
    }
}

enum HostMemory {
    Pinned(Mapped),
    Plain { _pages: memmap2::MmapMut },
}

pub(super) struct Transfers {
    gl: Rc<Gl>,
    /// Least recently used first.
    ring: VecDeque<Stage>,
    repacked: Vec<u8>,
    /// By address.
    host: BTreeMap<usize, HostMemory>,
}

impl Transfers {
    pub(super) fn new(gl: &Rc<Gl>) -> Self {
        Self { gl: gl.clone(), ring: VecDeque::new(), repacked: Vec::new(), host: BTreeMap::new() }
    }

    fn can_pin(&self) -> bool {
        self.gl.caps.info.is_gpu && self.gl.caps.persistent_mapping
    }

    /// Zeroed memory that lives until [`Self::free`] or the end of the context. It is pinned where that is possible.
    pub(super) fn allocate(&mut self, bytes: usize) -> Result<NonNull<u8>> {
        let pinned =
            i32::try_from(bytes).ok().filter(|_| self.can_pin()).and_then(|bytes| Mapped::new(&self.gl, bytes).ok());
        let (start, memory) = match pinned {
            Some(mut mapped) => {
                // SAFETY: the mapping is new, so nothing else uses it.
                unsafe { mapped.memory.as_mut() }.fill(0);
                (mapped.memory.cast(), HostMemory::Pinned(mapped))
            }
            None => {
                let mut pages = memmap2::MmapMut::map_anon(bytes)
                    .map_err(|cause| error!(Memory, "cannot allocate {bytes} bytes: {cause}"))?;
                (NonNull::from(&mut pages[..]).cast(), HostMemory::Plain { _pages: pages })
            }
        };
        self.host.insert(start.addr().get(), memory);
        Ok(start)
    }

    pub(super) fn free(&mut self, address: usize) -> Result<()> {
        self.host
            .remove(&address)
            .map(drop)
            .ok_or_else(|| error!(Argument, "this is not host memory of this context, or it was freed"))
    }

    /// The pinned allocation that the GPU can use in place of `cells`, and their offset in it.
    fn pinned(&self, texture: &Texture, cells: &[u8]) -> Option<(&Mapped, u32)> {
        let address = cells.as_ptr().addr();
        let (start, HostMemory::Pinned(mapped)) = self.host.range(..=address).next_back()? else { return None };
        let offset = address - start;
        let is_usable =
            offset + cells.len() <= mapped.memory.len() && offset.is_multiple_of(4) && texture.cell.components() != 3;
        (is_usable && cells.len() >= MIN_STAGED_BYTES).then_some((mapped, offset as u32))
    }

    /// The rows of a staged band, once the ring is ready for it. `None` if the transfer should not be staged.
    fn staged_rows(&mut self, texture: &Texture, rect: Rect) -> Option<u32> {
        let bytes = Some(texture.stored_bytes(rect)).filter(|&bytes| bytes >= MIN_STAGED_BYTES && self.can_pin())?;
        let band = (bytes / 8).next_power_of_two().clamp(MIN_BAND_BYTES, MAX_BAND_BYTES);
        self.ring.retain(|stage| stage.mapped.memory.len() >= band);
        while self.ring.len() < RING_LENGTH {
            self.ring.push_front(Stage { mapped: Mapped::new(&self.gl, band as i32).ok()?, in_use: None });
        }
        Some(rows_within(texture, rect, band))
    }

    fn next_stage(&mut self) -> &mut Stage {
        self.ring.rotate_left(1);
        self.ring.back_mut().expect("the ring is full")
    }

    /// Is done with `cells` when it returns.
    pub(super) fn upload(&mut self, texture: &Texture, rect: Rect, cells: &[u8]) {
        let (gl, cell) = (self.gl.clone(), texture.cell);
        let bands = |rows: u32| rect.bands(rows).zip(cells.chunks(rows as usize * rect.width as usize * cell.bytes()));
        if let Some((mapped, offset)) = self.pinned(texture, cells) {
            mapped.bound_to(glow::PIXEL_UNPACK_BUFFER, || texture.write(rect, PixelUnpackData::BufferOffset(offset)));
            Fence::new(&gl).wait();
        } else if let Some(rows) = self.staged_rows(texture, rect) {
            for (band, cells) in bands(rows) {
                let stage = self.next_stage();
                cells_to_texels(stage.memory(texture.stored_bytes(band)), cells, cell);
                stage
                    .mapped
                    .bound_to(glow::PIXEL_UNPACK_BUFFER, || texture.write(band, PixelUnpackData::BufferOffset(0)));
                stage.in_use = Some(Fence::new(&gl));
            }
        } else if cell.components() == 3 {
            for (band, cells) in bands(rows_within(texture, rect, REPACK_BYTES)) {
                self.repacked.resize(texture.stored_bytes(band), 0);
                cells_to_texels(&mut self.repacked, cells, cell);
                texture.write(band, PixelUnpackData::Slice(Some(&self.repacked)));
            }
        } else {
            texture.write(rect, PixelUnpackData::Slice(Some(cells)));
        }
    }

    pub(super) fn download(&mut self, texture: &Texture, rect: Rect, cells: &mut [u8]) -> Result<()> {
        let (gl, cell) = (self.gl.clone(), texture.cell);
        let band_bytes = |rows: u32| rows as usize * rect.width as usize * cell.bytes();
        if let Some((mapped, offset)) = self.pinned(texture, cells) {
            mapped.bound_to(glow::PIXEL_PACK_BUFFER, || texture.read(rect, PixelPackData::BufferOffset(offset)))?;
            Fence::new(&gl).wait();
        } else if let Some(rows) = self.staged_rows(texture, rect) {
            let request = |stage: &mut Stage, band: Rect| {
                stage
                    .mapped
                    .bound_to(glow::PIXEL_PACK_BUFFER, || texture.read(band, PixelPackData::BufferOffset(0)))?;
                Ok(stage.in_use = Some(Fence::new(&gl)))
            };
            let mut ahead = rect.bands(rows);
            self.ring.iter_mut().zip(ahead.by_ref()).try_for_each(|(stage, band)| request(stage, band))?;
            for (band, cells) in rect.bands(rows).zip(cells.chunks_mut(band_bytes(rows))) {
                let stage = self.next_stage();
                texels_to_cells(cells, stage.memory(texture.stored_bytes(band)), cell);
                ahead.next().map_or(Ok(()), |band| request(stage, band))?;
            }
        } else if cell.components() == 3 {
            let rows = rows_within(texture, rect, REPACK_BYTES);
            for (band, cells) in rect.bands(rows).zip(cells.chunks_mut(band_bytes(rows))) {
                self.repacked.resize(texture.stored_bytes(band), 0);
                texture.read(band, PixelPackData::Slice(Some(&mut self.repacked)))?;
                texels_to_cells(cells, &self.repacked, cell);
            }
        } else {
            texture.read(rect, PixelPackData::Slice(Some(cells)))?;
        }
        Ok(())
    }
}

/// How many rows of `rect` fit in this many stored bytes.
fn rows_within(texture: &Texture, rect: Rect, bytes: usize) -> u32 {
    (bytes / texture.stored_bytes(Rect { height: 1, ..rect })).clamp(1, rect.height as usize) as u32
}
