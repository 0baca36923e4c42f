//! The user's storage buffers.

use std::rc::Rc;

use super::table::Table;
use crate::error::Result;
use crate::gl::buffer::Buffer;
use crate::id::BufferId;
use crate::runtime::kernels::Kernels;
use crate::runtime::transfer::Region;

pub(crate) struct Buffers {
    pub(super) table: Table<BufferId, Rc<Buffer>>,
    kernels: Rc<Kernels>,
}

impl Buffers {
    pub(super) fn new(kernels: &Rc<Kernels>) -> Self {
        Self { table: Table::new(), kernels: kernels.clone() }
    }

    pub(crate) fn create(&mut self, id: BufferId, contents: &[u8]) -> Result<()> {
        let buffer = self.kernels.pool.making_room(|gl| Buffer::new(gl, contents.len()))?;
        self.kernels.transfers().upload(Region::Bytes(&buffer, 0), contents)?;
        self.table.insert(id, Rc::new(buffer));
        Ok(())
    }

    pub(crate) fn free(&mut self, id: BufferId) {
        self.table.remove(id);
    }

    /// A buffer that is to be read.
    pub(crate) fn source(&self, id: BufferId) -> Result<Rc<Buffer>> {
        self.table.trusted(id).cloned()
    }

    /// Runs `write`, which covers this many of the buffer's bytes, and records how that went.
    pub(crate) fn writing(
        &mut self,
        id: BufferId,
        bytes: usize,
        write: impl FnOnce(&Rc<Buffer>) -> Result<()>,
    ) -> Result<()> {
        let buffer = self.table.get(id);
        let outcome = write(buffer);
        self.table.wrote(id, bytes >= buffer.bytes, &outcome);
        outcome
    }

    pub(crate) fn put(&mut self, id: BufferId, offset: usize, bytes: &[u8]) -> Result<()> {
        let kernels = self.kernels.clone();
        self.writing(id, bytes.len(), |buffer| kernels.transfers().upload(Region::Bytes(buffer, offset), bytes))
    }
}
