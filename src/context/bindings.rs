//! Buffers and counters, and the binding numbers by which shaders find them.

use std::hash::Hash;

use bytemuck::Pod;
use rustc_hash::FxHashMap;

use super::{Context, State};
use crate::compiler::interface::Binding;
use crate::compiler::limits::BINDINGS;
use crate::error::{Result, ensure, error};
use crate::id::{self, BufferId, CounterId};
use crate::runtime::Gpu;
use crate::runtime::queue::command::Command;

/// The buffers of a context, or its counters.
pub(super) struct Bindings<Id> {
    noun: &'static str,
    bytes: FxHashMap<Id, usize>,
    bound: FxHashMap<u32, Id>,
}

impl<Id: Copy + Eq + Hash> Bindings<Id> {
    pub(super) fn new(noun: &'static str) -> Self {
        Self { noun, bytes: FxHashMap::default(), bound: FxHashMap::default() }
    }

    pub(super) fn size(&self, id: Id) -> Result<usize> {
        self.bytes
            .get(&id)
            .copied()
            .ok_or_else(|| error!(Handle, "the {} was freed, or belongs to another context", self.noun))
    }

    fn add(&mut self, id: Id, bytes: usize, binding: u32) -> Id {
        self.bytes.insert(id, bytes);
        self.bound.insert(binding, id);
        id
    }

    fn remove(&mut self, id: Id) -> Result<()> {
        self.size(id)?;
        self.bytes.remove(&id);
        self.bound.retain(|_, bound| *bound != id);
        Ok(())
    }

    /// What is bound where a shader looks for it, if it is large enough.
    pub(super) fn resolve(&self, Binding { name, binding, bytes, .. }: &Binding) -> Result<Id> {
        let noun = self.noun;
        let id = *self.bound.get(binding).ok_or_else(|| {
            error!(Binding, "the shader uses the {noun} '{name}', but binding {binding} has no {noun}")
        })?;
        let size = self.bytes[&id];
        ensure!(
            size >= *bytes as usize,
            Binding,
            "the {noun} at binding {binding} is too small: it has {size} bytes, and '{name}' needs {bytes}"
        );
        Ok(id)
    }
}

fn check_binding(binding: u32) -> Result<()> {
    ensure!(binding < BINDINGS, Argument, "a binding is below {BINDINGS}, and {binding} is not");
    Ok(())
}

impl State {
    fn check_range(&self, buffer: BufferId, offset: usize, length: usize) -> Result<()> {
        let size = self.buffers.size(buffer)?;
        ensure!(
            offset <= size && length <= size - offset,
            Argument,
            "{length} bytes at offset {offset} are outside the buffer of {size} bytes"
        );
        Ok(())
    }
}

impl Context {
    pub(crate) fn check_buffer(&self, binding: u32, bytes: usize) -> Result<()> {
        let limit = self.info.max_buffer_bytes;
        self.info.check_buffers()?;
        check_binding(binding)?;
        ensure!(bytes > 0, Argument, "a buffer's size must be at least 1 byte");
        ensure!(bytes <= limit, Limit, "a buffer's size is at most {limit} bytes on this device, not {bytes}");
        Ok(())
    }

    /// Makes a storage buffer, and binds it for every program. What the binding held stays readable by its id.
    pub fn buffer_init<T: Pod>(&self, binding: u32, contents: &[T]) -> Result<BufferId> {
        let bytes: &[u8] = bytemuck::cast_slice(contents);
        self.check_buffer(binding, bytes.len())?;
        let buffer = self.call(|state| {
            let buffer = BufferId(id::short(|id| state.buffers.bytes.contains_key(&BufferId(id))));
            Ok(move |gpu: &mut Gpu| gpu.create_buffer(buffer, bytes).map(|()| buffer))
        })?;
        Ok(self.lock()?.buffers.add(buffer, bytes.len(), binding))
    }

    pub(crate) fn check_buffer_range(&self, buffer: BufferId, offset: usize, length: usize) -> Result<()> {
        self.lock()?.check_range(buffer, offset, length)
    }

    /// Downloads part of a buffer, from a byte offset.
    pub fn buffer_get<T: Pod>(&self, buffer: BufferId, contents: &mut [T], offset: usize) -> Result<()> {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(contents);
        self.call(|state| {
            state
                .check_range(buffer, offset, bytes.len())
                .map(|()| move |gpu: &mut Gpu| gpu.read_buffer(buffer, offset, bytes))
        })
    }

    /// Writes part of a buffer, from a byte offset.
    pub fn buffer_put<T: Pod>(&self, buffer: BufferId, contents: &[T], offset: usize) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(contents);
        self.call(|state| {
            state
                .check_range(buffer, offset, bytes.len())
                .map(|()| move |gpu: &mut Gpu| gpu.write_buffer(buffer, offset, bytes))
        })
    }

    /// Puts a buffer on a binding. It also stays on any others that it is on.
    pub fn buffer_bind(&self, buffer: BufferId, binding: u32) -> Result<()> {
        check_binding(binding)?;
        let buffers = &mut self.lock()?.buffers;
        buffers.add(buffer, buffers.size(buffer)?, binding);
        Ok(())
    }

    /// Frees a buffer, and empties the bindings that it is on.
    pub fn buffer_free(&self, buffer: BufferId) -> Result<()> {
        self.send(|state| state.buffers.remove(buffer).map(|()| Command::FreeBuffer(buffer)))
    }

    /// Makes an atomic counter, and binds it for every program. Counters have bindings of their own, apart from buffers.
    pub fn counter_init(&self, binding: u32, value: u32) -> Result<CounterId> {
        self.info.check_counters()?;
        check_binding(binding)?;
        let counter = self.call(|state| {
            let counter = CounterId(id::short(|id| state.counters.bytes.contains_key(&CounterId(id))));
            Ok(move |gpu: &mut Gpu| gpu.create_counter(counter, value).map(|()| counter))
        })?;
        Ok(self.lock()?.counters.add(counter, 4, binding))
    }

    /// The counter on a binding.
    pub fn counter_at(&self, binding: u32) -> Result<CounterId> {
        self.lock()?
            .counters
            .bound
            .get(&binding)
            .copied()
            .ok_or_else(|| error!(Binding, "binding {binding} has no counter"))
    }

    /// A counter's value, once the work that it depends on is done.
    pub fn counter_get(&self, counter: CounterId) -> Result<u32> {
        self.call(|state| state.counters.size(counter).map(|_| move |gpu: &mut Gpu| gpu.read_counter(counter)))
    }

    /// Sets a counter.
    pub fn counter_set(&self, counter: CounterId, value: u32) -> Result<()> {
        self.send(|state| state.counters.size(counter).map(|_| Command::SetCounter(counter, value)))
    }

    /// Frees a counter, and empties its binding.
    pub fn counter_free(&self, counter: CounterId) -> Result<()> {
        self.send(|state| state.counters.remove(counter).map(|()| Command::FreeCounter(counter)))
    }
}
