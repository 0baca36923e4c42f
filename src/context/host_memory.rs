//! Host memory that a device can reach by itself.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Context, State};
use crate::error::{Result, ensure};
use crate::runtime::{Gpu, HostBytes};

/// Bytes whose transfers skip the staging copy. They start as zeros, and are aligned for any cell.
///
/// They keep the device open until they are dropped, so any lifetime will do.
pub struct HostMemory<'a> {
    state: Arc<Mutex<State>>,
    bytes: HostBytes,
    lifetime: PhantomData<&'a ()>,
}

impl Context {
    /// Allocates host memory that is pinned, where the device gains by that.
    ///
    /// ```
    /// # use gpcogl::{CellType, Context, Rect, Settings};
    /// let context = Context::new(Settings::from_env())?;
    /// let array = context.array_init(CellType::FLOAT, &[1.5f32; 64 * 64], 64, 64)?;
    /// let download = context.array_get_async(context.host_alloc(4 * 64 * 64)?, array, Rect::ALL)?;
    /// assert_eq!(download.wait()?[..4], 1.5f32.to_ne_bytes());
    /// # Ok::<(), gpcogl::Error>(())
    /// ```
    pub fn host_alloc(&self, bytes: usize) -> Result<HostMemory<'static>> {
        Ok(HostMemory { bytes: self.host_bytes(bytes)?, state: self.state.clone(), lifetime: PhantomData })
    }

    /// Memory that lasts until [`Self::host_free`], or the end of the context.
    pub(crate) fn host_bytes(&self, bytes: usize) -> Result<HostBytes> {
        ensure!(bytes > 0, Argument, "the size of host memory must be at least 1 byte");
        self.call(|_| Ok(|gpu: &mut Gpu| gpu.allocate_host_memory(bytes)))
    }

    pub(crate) fn host_free(&self, address: usize) -> Result<()> {
        free(&self.state, address)
    }
}

fn free(state: &Mutex<State>, address: usize) -> Result<()> {
    State::call(state, |_| Ok(|gpu: &mut Gpu| gpu.free_host_memory(address)))
}

impl AsRef<[u8]> for HostMemory<'_> {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl AsMut<[u8]> for HostMemory<'_> {
    fn as_mut(&mut self) -> &mut [u8] {
        self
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
        // If this fails, the memory goes with the device.
        let _ = free(&self.state, self.bytes.address());
    }
}
