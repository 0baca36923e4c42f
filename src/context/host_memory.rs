//! Host memory that a device can reach by itself.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use parking_lot::Mutex;

use super::connection::Connection;
use crate::error::Result;
use crate::runtime::{Executor, HostBytes};

/// Bytes whose transfers skip the staging copy. They start as zeros, and are aligned for any cell.
///
/// They keep the device open until they are dropped, so any lifetime will do.
pub struct HostMemory<'a> {
    connection: Arc<Mutex<Connection>>,
    bytes: HostBytes,
    lifetime: PhantomData<&'a ()>,
}

impl HostMemory<'_> {
    pub(super) fn new(connection: Arc<Mutex<Connection>>, bytes: HostBytes) -> Self {
        Self { connection, bytes, lifetime: PhantomData }
    }
}

pub(super) fn free(connection: &Mutex<Connection>, address: usize) -> Result<()> {
    Connection::call(connection, |_| Ok(|executor: &mut Executor| executor.free_host_memory(address)))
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
        let _ = free(&self.connection, self.bytes.address());
    }
}
