//! Moves cells between host memory and textures, and bytes to and from buffers.
//!
//! On a GPU, pinned memory from [`Transfers::allocate`] is used as it is, and other memory goes through
//! [`Staging`]. A software renderer, and a small transfer, go straight through the driver.

pub(crate) mod host_memory;
pub(crate) mod in_flight;
pub(crate) mod parking;
pub(crate) mod repack;
pub(crate) mod staging;
pub(crate) mod takeoff;

use std::collections::BTreeMap;
use std::ptr::NonNull;
use std::rc::Rc;

use glow::{PixelPackData, PixelUnpackData};

use self::repack::{cells_to_texels, texels_to_cells};
use self::staging::{Remote, Staging};
use crate::error::{Result, error};
use crate::gl::buffer::{Mapped, Pinned};
use crate::gl::context::Gl;
use crate::settings::Settings;

/// Below these, the driver's own path is quicker.
const MIN_STAGED_BYTES: usize = 768 << 10;
const MIN_PINNED_BYTES: usize = 160 << 10;
/// Three-component cells that go straight through the driver are repacked in bands that stay in the CPU's cache.
const REPACK_BYTES: usize = 512 << 10;

enum HostMemory {
    Pinned(Mapped),
    Plain { _pages: memmap2::MmapMut },
}

pub(crate) struct Transfers {
    gl: Rc<Gl>,
    pub(crate) can_pin: bool,
    staging: Option<Staging>,
    repacked: Vec<u8>,
    /// By address.
    host: BTreeMap<usize, HostMemory>,
}

impl Transfers {
    pub(crate) fn new(gl: &Rc<Gl>, settings: &Settings) -> Self {
        let can_pin = (gl.caps.info.is_gpu || settings.staging) && gl.caps.persistent_mapping;
        Self { gl: gl.clone(), can_pin, staging: None, repacked: Vec::new(), host: BTreeMap::new() }
    }

    /// Zeroed memory that lives until [`Self::free`] or the end of the context. It is pinned where that is possible.
    pub(crate) fn allocate(&mut self, bytes: usize) -> Result<NonNull<u8>> {
        let pinned =
            i32::try_from(bytes).ok().filter(|_| self.can_pin).and_then(|bytes| Mapped::new(&self.gl, bytes).ok());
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

    pub(crate) fn free(&mut self, address: usize) -> Result<()> {
        self.host
            .remove(&address)
            .map(drop)
            .ok_or_else(|| error!(Argument, "this is not host memory of this context, or it was freed"))
    }

    /// Where the GPU finds `cells`, if it can use them as they are.
    pub(crate) fn pinned(&self, remote: Remote<'_>, cells: &[u8]) -> Option<Pinned> {
        if cells.len() < MIN_PINNED_BYTES || remote.staged_bytes(cells.len()) != cells.len() {
            return None;
        }
        let address = cells.as_ptr().addr();
        let (start, HostMemory::Pinned(buffer)) = self.host.range(..=address).next_back()? else { return None };
        let offset = address - start;
        (offset + cells.len() <= buffer.memory.len() && offset.is_multiple_of(4)).then(|| buffer.at(offset))
    }

    /// The staging ring, grown if need be. `None` if the transfer should not be staged, or no memory can be pinned.
    fn staging(&mut self, remote: Remote<'_>, cells: usize, is_upload: bool) -> Option<&mut Staging> {
        let bytes = remote.staged_bytes(cells);
        // To write one cell from ordinary memory, NVIDIA first makes a host copy of the whole texture.
        let at_stake = match remote {
            Remote::Cells(texture, _) if is_upload => texture.bytes(),
            _ => bytes,
        };
        let slot_bytes = (at_stake >= MIN_STAGED_BYTES && self.can_pin).then(|| Staging::slot_bytes_for(bytes))?;
        if self.staging.as_ref().is_none_or(|staging| staging.slot_bytes() < slot_bytes) {
            self.staging = Staging::new(&self.gl, slot_bytes).ok();
        }
        self.staging.as_mut()
    }

    /// Is done with `cells` when it returns.
    pub(crate) fn upload(&mut self, remote: Remote<'_>, cells: &[u8]) -> Result<()> {
        if let Some(pinned) = self.pinned(remote, cells) {
            return remote.exchange(0..cells.len(), &pinned, true).map(|fence| fence.wait());
        }
        if let Some(staging) = self.staging(remote, cells.len(), true) {
            return staging.upload(remote, cells);
        }
        match remote {
            Remote::Bytes(buffer, offset) => buffer.write(offset, cells),
            Remote::Cells(texture, rect) if !texture.cell.is_padded() => {
                texture.write(rect, PixelUnpackData::Slice(Some(cells)))
            }
            Remote::Cells(texture, rect) => {
                let rows = texture.rows_within(rect, REPACK_BYTES);
                for (band, cells) in
                    rect.bands(rows).zip(cells.chunks(cells.len() / rect.height as usize * rows as usize))
                {
                    self.repacked.resize(texture.stored_bytes(band), 0);
                    cells_to_texels(&mut self.repacked, cells, texture.cell);
                    texture.write(band, PixelUnpackData::Slice(Some(&self.repacked)));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn download(&mut self, remote: Remote<'_>, cells: &mut [u8]) -> Result<()> {
        if let Some(pinned) = self.pinned(remote, cells) {
            return remote.exchange(0..cells.len(), &pinned, false).map(|fence| fence.wait());
        }
        if let Some(staging) = self.staging(remote, cells.len(), false) {
            return staging.download(remote, cells);
        }
        match remote {
            Remote::Bytes(buffer, offset) => buffer.read(offset, cells),
            Remote::Cells(texture, rect) if !texture.cell.is_padded() => {
                texture.read(rect, PixelPackData::Slice(Some(cells)))?
            }
            Remote::Cells(texture, rect) => {
                let rows = texture.rows_within(rect, REPACK_BYTES);
                for (band, cells) in
                    rect.bands(rows).zip(cells.chunks_mut(cells.len() / rect.height as usize * rows as usize))
                {
                    self.repacked.resize(texture.stored_bytes(band), 0);
                    texture.read(band, PixelPackData::Slice(Some(&mut self.repacked)))?;
                    texels_to_cells(cells, &self.repacked, texture.cell);
                }
            }
        }
        Ok(())
    }
}
