//! A context's arrays, buffers and counters, and whether each can be trusted.
//!
//! A failure that is found after its call returned stays with the arrays, buffers and counters that it spoiled. It
//! spreads to whatever is computed from them, fails every read, and ends when they are wholly written afresh.

mod arrays;
mod buffers;
mod counters;
mod deferred;
mod stepwise;
mod table;

use std::rc::Rc;

use self::arrays::Arrays;
use self::buffers::Buffers;
use self::counters::Counters;
pub(super) use self::deferred::Owed;
pub(super) use self::stepwise::{Stepwise, Wanted};
use super::kernels::{self, Kernels};
use super::launcher::StateBuffer;
use super::plan::Resource;
use super::transfer::Region;
use crate::cell::Operation;
use crate::error::{Error, ErrorKind, Result};
use crate::gl::texture::Texture;
use crate::id::{ArrayId, BufferId, CounterId};
use crate::rect::Rect;

/// Writes go to one of its parts. Reads are here, because each first asks GL for errors, which may spoil any part.
pub(crate) struct Store {
    pub(crate) arrays: Arrays,
    pub(crate) buffers: Buffers,
    pub(crate) counters: Counters,
    /// What ended this context, if anything has.
    lost: Option<Error>,
    kernels: Rc<Kernels>,
}

impl Store {
    pub(super) fn new(kernels: &Rc<Kernels>, state: Option<Rc<StateBuffer>>) -> Self {
        Self {
            arrays: Arrays::new(kernels),
            buffers: Buffers::new(kernels),
            counters: Counters::new(state),
            lost: None,
            kernels: kernels.clone(),
        }
    }

    /// Records a write that was wholly new, or partial, and how it went.
    pub(super) fn wrote(&mut self, resource: Resource, is_whole: bool, outcome: &Result<()>) {
        match resource {
            Resource::Array(id) => self.arrays.wrote(id, is_whole, outcome),
            Resource::Buffer(id) => self.buffers.table.wrote(id, is_whole, outcome),
            Resource::Counter(id) => self.counters.table.wrote(id, is_whole, outcome),
        }
    }

    /// Asks GL for errors. It fails only if the device is lost.
    pub(super) fn audit(&mut self) -> Result<()> {
        let mut error = self.kernels.gl.take_error();
        self.lost = error.take_if(|error| error.kind() == ErrorKind::Device).or(self.lost.take());
        self.arrays.close_audit(error.as_ref());
        self.buffers.table.close_audit(error.as_ref());
        self.counters.table.close_audit(error.as_ref());
        self.check_alive()
    }

    pub(super) fn check_alive(&self) -> Result<()> {
        self.lost.clone().map_or(Ok(()), Err)
    }

    /// Failures stay with what they spoil. But after a panic, nothing can be trusted.
    pub(super) fn lose(&mut self, panic: Error) {
        self.lost = Some(panic);
    }

    /// Runs a download, and fails if it went wrong or if its source was spoiled.
    fn reading<T>(&mut self, source: Resource, read: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        self.audit()?;
        match source {
            Resource::Array(id) => self.arrays.table.trusted(id).map(drop),
            Resource::Buffer(id) => self.buffers.table.trusted(id).map(drop),
            Resource::Counter(id) => self.counters.table.trusted(id).map(drop),
        }?;
        let value = read(self)?;
        let error = self.kernels.gl.take_error();
        self.lost = error.clone().filter(|error| error.kind() == ErrorKind::Device);
        error.map_or(Ok(value), Err)
    }

    fn reading_array<T>(&mut self, id: ArrayId, read: impl FnOnce(&Kernels, Rc<Texture>) -> Result<T>) -> Result<T> {
        let source = self.arrays.source(id)?;
        self.reading(Resource::Array(id), |this| read(&this.kernels, source))
    }

    pub(crate) fn read_array(&mut self, id: ArrayId, rect: Rect, cells: &mut [u8]) -> Result<()> {
        self.reading_array(id, |kernels, source| kernels::download(kernels, &source, rect, cells))
    }

    pub(crate) fn read_reduced(
        &mut self,
        id: ArrayId,
        operation: Operation,
        rect: Rect,
        cell: &mut [u8],
    ) -> Result<()> {
        let terms = self.arrays.terms(id, operation, rect)?;
        self.reading(Resource::Array(id), |this| kernels::reduce_to_host(&this.kernels, operation, terms, rect, cell))
    }

    pub(crate) fn read_sum64(&mut self, id: ArrayId, rect: Rect, totals: &mut [u8]) -> Result<()> {
        self.reading_array(id, |kernels, source| kernels::sum64(kernels, source, rect, totals))
    }

    /// With no operation, it sums into 64 bits a component.
    pub(crate) fn read_reduced_lines(
        &mut self,
        id: ArrayId,
        operation: Option<Operation>,
        axis: usize,
        cells: &mut [u8],
    ) -> Result<()> {
        self.reading_array(id, |kernels, source| {
            kernels::reduce_lines_to_host(kernels, operation, axis, &source, cells)
        })
    }

    pub(crate) fn locate(&mut self, id: ArrayId, operation: Operation, rect: Rect) -> Result<[u32; 3]> {
        self.reading_array(id, |kernels, source| kernels::locate(kernels, operation, source, rect))
    }

    pub(crate) fn read_buffer(&mut self, id: BufferId, offset: usize, bytes: &mut [u8]) -> Result<()> {
        self.reading(Resource::Buffer(id), |this| {
            this.kernels.transfers().download(Region::Bytes(this.buffers.table.get(id), offset), bytes)
        })
    }

    pub(crate) fn read_counter(&mut self, id: CounterId) -> Result<u32> {
        self.reading(Resource::Counter(id), |this| Ok(this.counters.get(id)))
    }

    /// Draws an array to the window, unless it was freed.
    pub(super) fn show(&mut self, id: ArrayId) -> Result<()> {
        if self.arrays.table.contains(id) { kernels::show(&self.kernels, &self.arrays.source(id)?) } else { Ok(()) }
    }
}
