//! Atomic counters. Each is a word of the state buffer.

use std::ops::Range;
use std::rc::Rc;

use super::table::Table;
use crate::error::{Result, error};
use crate::id::CounterId;
use crate::runtime::launcher::StateBuffer;

pub(crate) struct Counters {
    /// Each counter's place.
    pub(super) table: Table<CounterId, u32>,
    buffer: Option<Rc<StateBuffer>>,
    freed: Vec<u32>,
    unused: Range<u32>,
}

impl Counters {
    pub(super) fn new(buffer: Option<Rc<StateBuffer>>) -> Self {
        Self { table: Table::new(), buffer, freed: Vec::new(), unused: StateBuffer::COUNTER_PLACES }
    }

    fn buffer(&self) -> &StateBuffer {
        self.buffer.as_ref().expect("the device has counters")
    }

    pub(crate) fn create(&mut self, id: CounterId, value: u32) -> Result<()> {
        let too_many = || error!(Limit, "a context has at most {} counters", StateBuffer::COUNTER_PLACES.len());
        self.table.insert(id, self.freed.pop().or_else(|| self.unused.next()).ok_or_else(too_many)?);
        self.set(id, value);
        Ok(())
    }

    pub(crate) fn free(&mut self, id: CounterId) {
        self.freed.extend(self.table.remove(id));
    }

    /// The place of a counter that is to be read.
    pub(crate) fn source(&self, id: CounterId) -> Result<u32> {
        self.table.trusted(id).copied()
    }

    pub(crate) fn set(&mut self, id: CounterId, value: u32) {
        self.buffer().write(*self.table.get(id), value);
        self.table.wrote(id, true, &Ok(()));
    }

    pub(super) fn get(&self, id: CounterId) -> u32 {
        self.buffer().read::<1>(*self.table.get(id))[0]
    }
}
