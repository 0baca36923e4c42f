//! Host memory that a context gives its caller. Where it is pinned, the device reads and writes it by itself.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use memmap2::MmapMut;

use crate::error::{Result, error};
use crate::gl::buffer::{Mapped, Pinned};

enum Allocation {
    Pinned(Mapped),
    Plain { _pages: MmapMut },
}

/// By address.
#[derive(Default)]
pub(super) struct Allocations(BTreeMap<usize, Allocation>);

impl Allocations {
    /// Zeros, in the pinned memory if there is any, and else in ordinary pages.
    pub(super) fn add(&mut self, length: usize, pinned: Option<Mapped>) -> Result<HostBytes> {
        let (memory, allocation) = match pinned {
            Some(mut mapped) => {
                // SAFETY: the mapping is new, so nothing else uses it.
                unsafe { mapped.memory.as_mut() }.fill(0);
                (mapped.memory, Allocation::Pinned(mapped))
            }
            None => {
                let mut pages = MmapMut::map_anon(length)
                    .map_err(|cause| error!(Memory, "cannot allocate {length} bytes: {cause}"))?;
                (NonNull::from(&mut pages[..]), Allocation::Plain { _pages: pages })
            }
        };
        let address = memory.as_ptr().expose_provenance();
        self.0.insert(address, allocation);
        Ok(HostBytes { address, length })
    }

    pub(super) fn free(&mut self, address: usize) -> Result<()> {
        let freed = self.0.remove(&address).map(drop);
        freed.ok_or_else(|| error!(Argument, "this is not host memory of this context, or it was freed"))
    }

    /// Where the device finds these bytes, if all lie in one pinned allocation, on a word's boundary.
    pub(super) fn find(&self, bytes: &[u8]) -> Option<Pinned> {
        let address = bytes.as_ptr().addr();
        let (start, Allocation::Pinned(mapped)) = self.0.range(..=address).next_back()? else { return None };
        let offset = address - start;
        (offset + bytes.len() <= mapped.memory.len() && offset.is_multiple_of(4)).then(|| mapped.at(offset))
    }
}

/// One allocation, as a slice. Its holder must not free it, or end the context, first.
pub(crate) struct HostBytes {
    address: usize,
    length: usize,
}

impl HostBytes {
    pub(crate) fn address(&self) -> usize {
        self.address
    }
}

impl Deref for HostBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the allocation is initialised and outlives this, its only handle.
        unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(self.address), self.length) }
    }
}

impl DerefMut for HostBytes {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `deref`.
        unsafe { std::slice::from_raw_parts_mut(std::ptr::with_exposed_provenance_mut(self.address), self.length) }
    }
}
