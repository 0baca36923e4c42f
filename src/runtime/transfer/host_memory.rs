//! Host memory of a context, as a slice.

use std::ops::{Deref, DerefMut};

/// One allocation from [`crate::runtime::Gpu::allocate_host_memory`]. Its holder must not free it, or end the context, first.
pub(crate) struct HostBytes {
    pub(crate) address: usize,
    pub(crate) length: usize,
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
