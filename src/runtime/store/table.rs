//! Things on the device by id, each with whether its contents can be trusted.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};

struct Entry<T> {
    value: T,
    failure: Option<Error>,
    /// The audit that will cover its latest change.
    audit: u64,
}

/// Every id that it is given was checked by the caller.
pub(super) struct Table<Id, T> {
    entries: FxHashMap<Id, Entry<T>>,
    /// The number of times that GL was asked for errors.
    audits: u64,
}

impl<Id: Eq + Hash, T> Table<Id, T> {
    pub(super) fn new() -> Self {
        Self { entries: FxHashMap::default(), audits: 0 }
    }

    pub(super) fn insert(&mut self, id: Id, value: T) {
        self.entries.insert(id, Entry { value, failure: None, audit: self.audits });
    }

    pub(super) fn remove(&mut self, id: Id) -> Option<T> {
        self.entries.remove(&id).map(|entry| entry.value)
    }

    pub(super) fn contains(&self, id: Id) -> bool {
        self.entries.contains_key(&id)
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &T> {
        self.entries.values().map(|entry| &entry.value)
    }

    fn entry(&mut self, id: Id) -> &mut Entry<T> {
        self.entries.get_mut(&id).expect("the id was checked")
    }

    pub(super) fn get(&self, id: Id) -> &T {
        &self.entries[&id].value
    }

    pub(super) fn get_mut(&mut self, id: Id) -> &mut T {
        &mut self.entry(id).value
    }

    /// For a read, which fails if the contents are spoiled.
    pub(super) fn trusted(&self, id: Id) -> Result<&T> {
        let Entry { value, failure, .. } = &self.entries[&id];
        failure.clone().map_or(Ok(value), Err)
    }

    /// Records a write that was wholly new, or partial, and how it went.
    pub(super) fn wrote<V>(&mut self, id: Id, is_whole: bool, outcome: &Result<V>) {
        let (audit, entry) = (self.audits, self.entry(id));
        entry.audit = audit;
        match outcome {
            Err(failure) => entry.failure = Some(failure.clone()),
            Ok(_) if is_whole => entry.failure = None,
            Ok(_) => {}
        }
    }

    /// Spoils each for which `check` fails.
    pub(super) fn check_each(&mut self, mut check: impl FnMut(&mut T) -> Result<()>) {
        for entry in self.entries.values_mut() {
            if let Err(failure) = check(&mut entry.value) {
                entry.failure = Some(failure);
            }
        }
    }

    /// GL cannot say which call caused an error, so one spoils all that changed since the last audit.
    pub(super) fn close_audit(&mut self, error: Option<&Error>) {
        if let Some(error) = error {
            let changed = self.entries.values_mut().filter(|entry| entry.audit == self.audits);
            changed.for_each(|entry| _ = entry.failure.get_or_insert_with(|| error.clone()));
        }
        self.audits += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::error;

    #[test]
    fn an_error_spoils_what_changed_since_the_last_audit_until_it_is_wholly_written() {
        let mut table = Table::new();
        let trusted = |table: &Table<_, _>| [1, 2].map(|id| table.trusted(id).is_ok());
        [1, 2].into_iter().for_each(|id| table.insert(id, ()));
        table.close_audit(None);
        table.wrote(2, true, &Ok(()));
        table.close_audit(Some(&error!(Memory, "none is left")));
        table.wrote(2, false, &Ok(()));
        assert_eq!(trusted(&table), [true, false]);
        table.wrote(2, true, &Ok(()));
        assert_eq!(trusted(&table), [true, true]);
    }
}
