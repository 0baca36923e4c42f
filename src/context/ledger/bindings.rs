//! The binding numbers by which shaders find buffers and counters.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::compiler::interface::Binding;
use crate::error::{Result, ensure, error};

/// The buffers of a context, or its counters.
pub(crate) struct Bindings<Id> {
    noun: &'static str,
    bytes: FxHashMap<Id, usize>,
    bound: FxHashMap<u32, Id>,
}

impl<Id: Copy + Eq + Hash> Bindings<Id> {
    pub(crate) fn new(noun: &'static str) -> Self {
        Self { noun, bytes: FxHashMap::default(), bound: FxHashMap::default() }
    }

    pub(crate) fn size(&self, id: Id) -> Result<usize> {
        self.bytes
            .get(&id)
            .copied()
            .ok_or_else(|| error!(Handle, "the {} was freed, or belongs to another context", self.noun))
    }

    pub(crate) fn add(&mut self, id: Id, bytes: usize, binding: Option<u32>) -> Id {
        self.bytes.insert(id, bytes);
        self.bound.extend(binding.map(|binding| (binding, id)));
        id
    }

    pub(crate) fn bind(&mut self, id: Id, binding: u32) {
        self.bound.insert(binding, id);
    }

    pub(crate) fn remove(&mut self, id: Id) -> Result<()> {
        self.size(id)?;
        self.bytes.remove(&id);
        self.bound.retain(|_, bound| *bound != id);
        Ok(())
    }

    pub(crate) fn contains(&self, id: Id) -> bool {
        self.bytes.contains_key(&id)
    }

    pub(crate) fn at(&self, binding: u32) -> Result<Id> {
        self.bound.get(&binding).copied().ok_or_else(|| error!(Binding, "binding {binding} has no {}", self.noun))
    }

    pub(crate) fn check_range(&self, id: Id, offset: usize, length: usize) -> Result<()> {
        let size = self.size(id)?;
        ensure!(
            offset <= size && length <= size - offset,
            Argument,
            "{length} bytes at offset {offset} are outside the {} of {size} bytes",
            self.noun
        );
        Ok(())
    }

    /// What is bound where a shader looks for it, if anything. `instead` takes its place. It fails if that is too small.
    pub(crate) fn resolve(
        &self,
        Binding { name, binding, bytes, .. }: &Binding,
        instead: Option<&Id>,
    ) -> Result<Option<Id>> {
        let Some(&id) = instead.or(self.bound.get(binding)) else { return Ok(None) };
        let size = self.size(id)?;
        ensure!(
            size >= *bytes as usize,
            Binding,
            "the {}{} is too small: it has {size} bytes, and '{name}' needs {bytes}",
            self.noun,
            if self.bound.get(binding) == Some(&id) { format!(" at binding {binding}") } else { String::new() }
        );
        Ok(Some(id))
    }
}
