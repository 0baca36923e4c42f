//! Links between values, slots and variables, for analyses that follow them.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::compiler::spirv::Id;

#[derive(Default)]
pub(crate) struct Graph(FxHashMap<Id, SmallVec<[Id; 4]>>);

impl Graph {
    pub(crate) fn link(&mut self, from: Id, to: Id) {
        self.0.entry(from).or_default().push(to);
    }

    /// The starts, and all that links lead to from them.
    pub(crate) fn reach(&self, mut pending: Vec<Id>) -> FxHashSet<Id> {
        let mut reached = FxHashSet::default();
        while let Some(node) = pending.pop() {
            if reached.insert(node) {
                pending.extend(self.0.get(&node).into_iter().flatten());
            }
        }
        reached
    }
}
