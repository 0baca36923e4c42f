//! The user's storage buffers.

use std::cell::RefCell;
use std::rc::Rc;

use super::table::Table;
use crate::error::Result;
use crate::gl::buffer::Buffer;
use crate::id::BufferId;
use crate::runtime::pool::Pool;
use crate::runtime::transfer::{Region, Transfers};

pub(crate) struct Buffers {
    pub(super) table: Table<BufferId, Rc<Buffer>>,
    pool: Rc<Pool>,
    transfers: Rc<RefCell<Transfers>>,
}

impl Buffers {
    pub(super) fn new(pool: &Rc<Pool>, transfers: &Rc<RefCell<Transfers>>) -> Self {
        Self { table: Table::new(), pool: pool.clone(), transfers: transfers.clone() }
    }

    pub(crate) fn create(&mut self, id: BufferId, contents: &[u8]) -> Result<()> {
        let buffer = self.pool.making_room(|gl| Buffer::new(gl, contents.len()))?;
        self.transfers.borrow_mut().upload(Region::Bytes(&buffer, 0), contents)?;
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

    pub(crate) fn put(&mut self, id: BufferId, offset: usize, bytes: &[u8]) -> Result<()> {
        let buffer = self.table.get(id);
        let outcome = self.transfers.borrow_mut().upload(Region::Bytes(buffer, offset), bytes);
        self.table.wrote(id, bytes.len() == buffer.bytes, &outcome);
        outcome
    }
}
