//! Blocks where paths meet although no construct ends there. GLSL has none, but SPIR-V lets two arms share a tail.
//!
//! A branch to a join leaves a scope, and the join's code follows that scope. So each block is built once.

use std::collections::BTreeMap;

use rspirv::dr::Block;
use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::Inliner;
use super::jumps::Node;
use crate::compiler::spirv::{Id, ids_of};
use crate::error::Result;

pub(super) struct Joins {
    /// Of each block with several ways in. It has a higher rank than the blocks that it leads to.
    ranks: FxHashMap<Id, usize>,
    /// The label and the scope of each join that the innermost region has branched to, by rank.
    waiting: BTreeMap<usize, (Id, Id)>,
}

impl Joins {
    /// `entries` are the first labels of the functions.
    pub(super) fn find(blocks: &FxHashMap<Id, &Block>, entries: impl Iterator<Item = Id>) -> Self {
        let (mut ways_in, mut seen, mut finished) = (FxHashMap::<Id, usize>::default(), FxHashSet::default(), vec![]);
        let mut stack: Vec<_> = entries.map(|entry| (entry, false)).collect();
        while let Some((at, is_finished)) = stack.pop() {
            if is_finished {
                finished.push(at);
            } else if seen.insert(at) {
                stack.push((at, true));
                let (last, rest) = blocks[&at].instructions.split_last().expect("a block has a terminator");
                let targets: FxHashSet<Id> = ids_of(&last.operands).filter(|id| blocks.contains_key(id)).collect();
                targets.iter().for_each(|&target| *ways_in.entry(target).or_default() += 1);
                // A merge block is built even if nothing branches to it.
                let merge = rest.last().filter(|i| matches!(i.class.opcode, Op::LoopMerge | Op::SelectionMerge));
                let declared = merge.into_iter().flat_map(|merge| ids_of(&merge.operands));
                stack.extend(declared.chain(targets).map(|next| (next, false)));
            }
        }
        let back_edges = |at: &Id| blocks[at].instructions.iter().filter(|i| i.class.opcode == Op::LoopMerge).count();
        let is_join = |at: &Id| ways_in.get(at).is_some_and(|&ways| ways > 1 + back_edges(at));
        Self { ranks: finished.into_iter().zip(0..).filter(|(at, _)| is_join(at)).collect(), waiting: BTreeMap::new() }
    }
}

impl Inliner<'_> {
    /// The jump that a branch to `label` is, if that is a join.
    pub(super) fn jump_to_join(&mut self, label: Id) -> Option<Node> {
        let rank = *self.joins.ranks.get(&label)?;
        let (_, scope) = self.joins.waiting.entry(rank).or_insert_with(|| (label, self.module.fresh_id()));
        Some(Node::Leave(*scope))
    }

    /// What `build` appends, and then the joins that it branches to.
    pub(super) fn region(&mut self, build: impl FnOnce(&mut Self, &mut Vec<Node>) -> Result<()>) -> Result<Vec<Node>> {
        let (outer, mut nodes) = (std::mem::take(&mut self.joins.waiting), Vec::new());
        build(self, &mut nodes)?;
        while let Some((_, (label, scope))) = self.joins.waiting.pop_last() {
            nodes = vec![Node::Scope(scope, nodes)];
            self.follow(label, &mut nodes)?;
        }
        self.joins.waiting = outer;
        Ok(nodes)
    }
}
