//! Host memory that a device can reach by itself.

use std::ops::{Deref, DerefMut};

use super::Context;
use crate::device::{Gpu, HostBytes};
use crate::error::{Result, ensure};

/// Bytes whose transfers skip the staging copy. They start as zeros, and are aligned for any cell.
pub struct HostMemory<'a> {
    context: &'a Context,
    bytes: HostBytes,
}

impl Context {
    /// Allocates host memory that is pinned, where the device gains by that.
    pub fn host_alloc(&self, bytes: usize) -> Result<HostMemory<'_>> {
        ensure!(bytes > 0, Argument, "the size of host memory must be at least 1 byte");
        Ok(HostMemory { context: self, bytes: self.call(|_| Ok(|gpu: &mut Gpu| gpu.allocate_host_memory(bytes)))? })
    }

    /// Frees memory whose [`HostMemory`] is gone.
    pub(crate) fn host_free(&self, address: usize) -> Result<()> {
        self.call(|_| Ok(|gpu: &mut Gpu| gpu.free_host_memory(address)))
    }
}

impl Deref for HostMemory<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl DerefMut for HostMemory<'_> {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }
}

impl Drop for HostMemory<'_> {
    fn drop(&mut self) {
        // This fails only once the device is gone, and the memory with it.
        let _ = self.context.host_free(self.bytes.address());
    }
}
