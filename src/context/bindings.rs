//! Buffers and counters.

use bytemuck::Pod;

use super::open::Context;
use super::steps::Step;
use crate::error::{Result, ensure};
use crate::id::{self, BINDINGS, BufferId, CounterId};
use crate::runtime::{Command, Executor};

fn check_binding(binding: u32) -> Result<()> {
    ensure!(binding < BINDINGS, Argument, "a binding is below {BINDINGS}, and {binding} is not");
    Ok(())
}

impl Context {
    pub(crate) fn check_buffer(&self, binding: Option<u32>, bytes: usize) -> Result<()> {
        let limit = self.info.max_buffer_bytes;
        self.info.check_buffers()?;
        binding.map_or(Ok(()), check_binding)?;
        ensure!(bytes > 0, Argument, "a buffer's size must be at least 1 byte");
        ensure!(bytes <= limit, Limit, "a buffer's size is at most {limit} bytes on this device, not {bytes}");
        Ok(())
    }

    /// Makes a storage buffer, and binds it for every program. What the binding held stays readable by its id.
    ///
    /// With `None` it is on no binding. A call can take any buffer by the name of the shader's block.
    pub fn buffer_init<T: Pod>(&self, binding: impl Into<Option<u32>>, contents: &[T]) -> Result<BufferId> {
        let (binding, bytes): (_, &[u8]) = (binding.into(), bytemuck::cast_slice(contents));
        self.check_buffer(binding, bytes.len())?;
        let buffer = self.call_in_order("making a buffer", |ledger| {
            let buffer = BufferId(id::short(|id| ledger.buffers.contains(BufferId(id))));
            Ok(move |executor: &mut Executor| executor.store.buffers.create(buffer, bytes).map(|()| buffer))
        })?;
        Ok(self.lock()?.ledger.buffers.add(buffer, bytes.len(), binding))
    }

    pub(crate) fn check_buffer_range(&self, buffer: BufferId, offset: usize, length: usize) -> Result<()> {
        self.lock()?.ledger.buffers.check_range(buffer, offset, length)
    }

    /// Downloads part of a buffer, from a byte offset.
    pub fn buffer_get<T: Pod>(&self, buffer: BufferId, contents: &mut [T], offset: usize) -> Result<()> {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(contents);
        self.call_in_order("a download", |ledger| {
            ledger
                .buffers
                .check_range(buffer, offset, bytes.len())
                .map(|()| move |executor: &mut Executor| executor.store.read_buffer(buffer, offset, bytes))
        })
    }

    /// Writes part of a buffer, from a byte offset.
    pub fn buffer_put<T: Pod>(&self, buffer: BufferId, contents: &[T], offset: usize) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(contents);
        self.call_in_order("an upload", |ledger| {
            ledger
                .buffers
                .check_range(buffer, offset, bytes.len())
                .map(|()| move |executor: &mut Executor| executor.store.buffers.put(buffer, offset, bytes))
        })
    }

    /// Puts a buffer on a binding. It also stays on any others that it is on.
    pub fn buffer_bind(&self, buffer: BufferId, binding: u32) -> Result<()> {
        check_binding(binding)?;
        self.step(|_| Ok(Step::Bind(buffer, binding)))
    }

    /// Frees a buffer, and empties the bindings that it is on.
    pub fn buffer_free(&self, buffer: BufferId) -> Result<()> {
        self.send(|ledger, _| ledger.buffers.remove(buffer).map(|()| Command::FreeBuffer(buffer)))
    }

    /// Makes an atomic counter, and binds it for every program. Counters have bindings of their own, apart from buffers.
    pub fn counter_init(&self, binding: u32, value: u32) -> Result<CounterId> {
        self.info.check_counters()?;
        check_binding(binding)?;
        let counter = self.call_in_order("making a counter", |ledger| {
            let counter = CounterId(id::short(|id| ledger.counters.contains(CounterId(id))));
            Ok(move |executor: &mut Executor| executor.store.counters.create(counter, value).map(|()| counter))
        })?;
        Ok(self.lock()?.ledger.counters.add(counter, 4, Some(binding)))
    }

    /// The counter on a binding.
    pub fn counter_at(&self, binding: u32) -> Result<CounterId> {
        self.lock()?.ledger.counters.at(binding)
    }

    /// A counter's value, once the work that it depends on is done.
    pub fn counter_get(&self, counter: CounterId) -> Result<u32> {
        self.call_in_order("reading a counter", |ledger| {
            ledger.counters.size(counter).map(|_| move |executor: &mut Executor| executor.store.read_counter(counter))
        })
    }

    /// Sets a counter.
    pub fn counter_set(&self, counter: CounterId, value: u32) -> Result<()> {
        self.step(|_| Ok(Step::SetCounter(counter, value)))
    }

    pub(crate) fn counter_set_at(&self, binding: u32, value: u32) -> Result<()> {
        self.step(|_| Ok(Step::SetCounterAt(binding, value)))
    }

    /// Frees a counter, and empties its binding.
    pub fn counter_free(&self, counter: CounterId) -> Result<()> {
        self.send(|ledger, _| ledger.counters.remove(counter).map(|()| Command::FreeCounter(counter)))
    }
}
