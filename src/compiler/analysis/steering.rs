//! Finds what steers a kernel's loops: all that the conditions which end or guard them depend on.

use std::ops::Range;

use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::ir::{self, Definitions, Graph, Slot, Stmt};
use crate::compiler::spirv::{Id, Module};

/// Sets of values, slots and variables.
#[derive(Default)]
pub(super) struct Steering {
    ends: FxHashSet<Id>,
    guards: FxHashSet<Id>,
    /// What is read from the arrays.
    data: Vec<Id>,
}

impl Steering {
    pub(super) fn of(block: &[Stmt], module: &Module) -> Self {
        let definitions = Definitions::of_references(block, module);
        let mut survey = Survey::default();
        survey.block(block, None, &definitions);
        for &(slot, innermost) in &survey.sets {
            let Some(reads) = survey.reads.get(&slot) else { continue };
            let around = std::iter::successors(innermost, |&branch| survey.branches[branch].outer);
            // A slot that is read only inside a branch, such as a loop's counter, does not show which way that went.
            let is_read_outside = |Branch { span, .. }: &Branch| reads.start < span.start || reads.end > span.end;
            for branch in around.map(|branch| &survey.branches[branch]).filter(|branch| is_read_outside(branch)) {
                survey.sources.link(slot, branch.condition);
            }
        }
        let [ends, guards] = [survey.ends, survey.guards].map(|conditions| survey.sources.reach(conditions));
        Self { ends, guards, data: survey.data }
    }

    pub(super) fn steers(&self, variable: Id) -> bool {
        self.ends.contains(&variable) || self.guards.contains(&variable)
    }

    pub(super) fn data_ends_a_loop(&self) -> bool {
        self.data.iter().any(|read| self.ends.contains(read))
    }

    pub(super) fn data_guards_a_loop(&self) -> bool {
        self.data.iter().any(|read| self.guards.contains(read))
    }
}

struct Branch {
    condition: Id,
    /// The places of its statements.
    span: Range<usize>,
    outer: Option<usize>,
}

#[derive(Default)]
struct Survey {
    /// From each value, slot or variable to what it is made of.
    sources: Graph,
    branches: Vec<Branch>,
    /// Each `Set`, with the innermost branch around it.
    sets: Vec<(Slot, Option<usize>)>,
    /// The places from each slot's first `Get` to its last.
    reads: FxHashMap<Slot, Range<usize>>,
    place: usize,
    ends: Vec<Id>,
    guards: Vec<Id>,
    data: Vec<Id>,
}

impl Survey {
    fn block(&mut self, block: &[Stmt], outer: Option<usize>, definitions: &Definitions) {
        for stmt in block {
            self.place += 1;
            match stmt {
                Stmt::Let(_, inst) if inst.is(Op::Store) => {
                    let (variable, _) = definitions.trace(inst.args[0]);
                    let around = std::iter::successors(outer, |&branch| self.branches[branch].outer);
                    let conditions = around.map(|branch| self.branches[branch].condition);
                    inst.args.iter().copied().chain(conditions).for_each(|source| self.sources.link(variable, source));
                }
                Stmt::Let(id, inst) => {
                    self.data.extend(inst.reads_input().then_some(id));
                    inst.args.iter().for_each(|&arg| self.sources.link(*id, arg));
                }
                Stmt::Get(id, slot) => {
                    self.sources.link(*id, *slot);
                    self.reads.entry(*slot).or_insert(self.place..0).end = self.place + 1;
                }
                Stmt::Set(slot, value) => {
                    self.sources.link(*slot, *value);
                    self.sets.push((*slot, outer));
                }
                Stmt::If(condition, then, otherwise) => {
                    let (whole, branch) = (std::slice::from_ref(stmt), self.branches.len());
                    self.ends.extend(ir::breaks(whole).then_some(condition));
                    self.guards.extend(ir::has_loop(whole).then_some(condition));
                    self.branches.push(Branch { condition: *condition, span: self.place..0, outer });
                    [then, otherwise].into_iter().for_each(|arm| self.block(arm, Some(branch), definitions));
                    self.branches[branch].span.end = self.place + 1;
                }
                Stmt::Loop(body) => self.block(body, outer, definitions),
                Stmt::Break => {}
            }
        }
    }
}
