//! Transfers that are done with the caller's memory when they return. Each takes the quickest way that is open to it.

use std::rc::Rc;

use super::direct::Direct;
use super::host_memory::{Allocations, HostBytes};
use super::region::Region;
use super::staged::Staging;
use crate::error::Result;
use crate::gl::buffer::{Direction, Mapped, Pinned};
use crate::gl::context::Gl;
use crate::settings::Settings;

/// Below these, the driver's own path is quicker.
const MIN_STAGED_BYTES: usize = 768 << 10;
const MIN_PINNED_BYTES: usize = 160 << 10;

/// Whether transfers go through pinned memory at all.
pub(super) fn can_pin(gl: &Gl, settings: &Settings) -> bool {
    (gl.caps.info.is_gpu || settings.staging) && gl.caps.persistent_mapping
}

pub(crate) struct Transfers {
    gl: Rc<Gl>,
    can_pin: bool,
    direct: Direct,
    staging: Option<Staging>,
    host_memory: Allocations,
}

impl Transfers {
    pub(crate) fn new(gl: &Rc<Gl>, settings: &Settings) -> Self {
        let (direct, staging, host_memory) = Default::default();
        Self { gl: gl.clone(), can_pin: can_pin(gl, settings), direct, staging, host_memory }
    }

    /// Zeroed memory that lives until [`Self::free`] or the end of the context. It is pinned where that is possible.
    pub(crate) fn allocate(&mut self, bytes: usize) -> Result<HostBytes> {
        let pinnable = i32::try_from(bytes).ok().filter(|_| self.can_pin);
        self.host_memory.add(bytes, pinnable.and_then(|bytes| Mapped::new(&self.gl, bytes).ok()))
    }

    /// No asynchronous transfer may still be using it.
    pub(crate) fn free(&mut self, address: usize) -> Result<()> {
        self.host_memory.free(address)
    }

    pub(crate) fn upload(&mut self, region: Region<'_>, cells: &[u8]) -> Result<()> {
        if let Some(pinned) = self.pinned(region, cells) {
            return region.exchange(0..cells.len(), &pinned, Direction::Upload).map(|fence| fence.wait());
        }
        if let Some(staging) = self.staging(region, cells.len(), Direction::Upload) {
            return staging.upload(region, cells);
        }
        self.direct.upload(region, cells);
        Ok(())
    }

    pub(crate) fn download(&mut self, region: Region<'_>, cells: &mut [u8]) -> Result<()> {
        if let Some(pinned) = self.pinned(region, cells) {
            return region.exchange(0..cells.len(), &pinned, Direction::Download).map(|fence| fence.wait());
        }
        if let Some(staging) = self.staging(region, cells.len(), Direction::Download) {
            return staging.download(region, cells);
        }
        self.direct.download(region, cells)
    }

    /// Where the GPU finds `cells`, if it can use them as they are.
    pub(super) fn pinned(&self, region: Region<'_>, cells: &[u8]) -> Option<Pinned> {
        (cells.len() >= MIN_PINNED_BYTES && !region.cell().is_padded()).then(|| self.host_memory.find(cells))?
    }

    /// The staging ring, grown if need be. `None` if the transfer should not be staged, or no memory can be pinned.
    fn staging(&mut self, region: Region<'_>, host_bytes: usize, direction: Direction) -> Option<&mut Staging> {
        let bytes = region.staged_bytes(host_bytes);
        // To write one cell from ordinary memory, NVIDIA first makes a host copy of the whole texture.
        let at_stake = match (region, direction) {
            (Region::Cells(texture, _), Direction::Upload) => texture.bytes(),
            _ => bytes,
        };
        let slot_bytes = (at_stake >= MIN_STAGED_BYTES && self.can_pin).then(|| Staging::slot_bytes_for(bytes))?;
        if self.staging.as_ref().is_none_or(|staging| staging.slot_bytes() < slot_bytes) {
            self.staging = Staging::new(&self.gl, slot_bytes).ok();
        }
        self.staging.as_mut()
    }
}
