//! The properties of a kernel's code that decide how it may be run.

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::spirv::{Id, Module, Type};
use super::tree::{self, Body, Definitions, Inst, Kind, Slot, Stmt};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Traits {
    /// The instruction that needs the rasteriser's neighbouring cells, if there is one.
    pub(crate) needs_rasteriser: Option<String>,
    /// The components of the variables that stay in memory.
    pub(crate) variable_words: u32,
    pub(crate) discards: bool,
    pub(crate) has_loop: bool,
    /// Whether the arrays' contents can decide when a loop ends. On other data, such a kernel might run for ever.
    pub(crate) loops_follow_data: bool,
    /// Whether they can decide if a loop is entered, which other data might do where the loop has no end.
    pub(crate) data_guards_a_loop: bool,
    pub(crate) reads_sizes: bool,
}

impl Traits {
    pub(super) fn of(body: &Body, module: &Module) -> Self {
        let (mut needs_rasteriser, mut variables) = (None, FxHashSet::<&Id>::default());
        let mut reads_sizes = false;
        tree::walk(&body.block, &mut |stmt| {
            let Stmt::Let(id, inst) = stmt else { return };
            let is_private = |&&arg: &&Id| {
                module.global(arg).is_some_and(|global| global.operands.first() == Some(&StorageClass::Private.into()))
            };
            variables.extend(inst.args.iter().filter(is_private).chain(inst.is(Op::Variable).then_some(id)));
            let Kind::Core(op) = inst.kind else { return };
            reads_sizes |= is_size(inst);
            let is_derivative = (Op::DPdx as u32..=Op::FwidthCoarse as u32).contains(&(op as u32));
            let is_vote = matches!(op, Op::SubgroupAllKHR | Op::SubgroupAnyKHR | Op::SubgroupAllEqualKHR);
            if is_derivative || is_vote || op == Op::ImageQueryLod {
                needs_rasteriser.get_or_insert_with(|| format!("Op{op:?}"));
            }
        });
        let has_loop = tree::has_loop(&body.block);
        let flow = has_loop.then(|| DataFlow::of(&body.block, module));
        let (loops_follow_data, data_guards_a_loop) =
            flow.map_or((false, false), |flow| (flow.ends_a_loop, flow.guards_a_loop));
        let variable_words = variables
            .into_iter()
            .fold(0u32, |words, &variable| words.saturating_add(module.scalar_count(module.pointee(variable).1)));
        Self {
            needs_rasteriser,
            variable_words,
            discards: body.discarded.is_some(),
            has_loop,
            loops_follow_data,
            data_guards_a_loop,
            reads_sizes,
        }
    }
}

fn is_size(inst: &Inst) -> bool {
    inst.is(Op::ImageQuerySize) || inst.is(Op::ImageQuerySizeLod)
}

/// Follows the arrays' contents through values, slots, variables and branches.
struct DataFlow<'m> {
    module: &'m Module,
    definitions: Definitions,
    slot_reads: FxHashMap<Slot, usize>,
    tainted: FxHashSet<Id>,
    ends_a_loop: bool,
    guards_a_loop: bool,
}

impl<'m> DataFlow<'m> {
    fn of(block: &[Stmt], module: &'m Module) -> Self {
        let (definitions, slot_reads) = (Definitions::of_references(block, module), slot_reads(block));
        let mut flow = Self {
            module,
            definitions,
            slot_reads,
            tainted: FxHashSet::default(),
            ends_a_loop: false,
            guards_a_loop: false,
        };
        let mut found = usize::MAX;
        while found != flow.tainted.len() && !flow.ends_a_loop {
            found = flow.tainted.len();
            flow.spread(block);
        }
        flow
    }

    fn spread(&mut self, block: &[Stmt]) {
        for stmt in block {
            match stmt {
                Stmt::Let(id, inst) => {
                    let reads = inst.args.first().is_some_and(|&first| self.is_image(first))
                        && !self.is_image(*id)
                        && !is_size(inst);
                    if reads || inst.args.iter().any(|arg| self.tainted.contains(arg)) {
                        self.tainted.insert(if inst.is(Op::Store) {
                            self.definitions.trace(inst.args[0]).0
                        } else {
                            *id
                        });
                    }
                }
                Stmt::Get(to, from) | Stmt::Set(to, from) if self.tainted.contains(from) => {
                    _ = self.tainted.insert(*to)
                }
                Stmt::If(condition, then, otherwise) => {
                    if self.tainted.contains(condition) {
                        self.steer(std::slice::from_ref(stmt));
                    }
                    self.spread(then);
                    self.spread(otherwise);
                }
                Stmt::Loop(body) => self.spread(body),
                _ => {}
            }
        }
    }

    /// Taints what a branch on data leaves behind. A slot that is read only inside it, such as a counter, is not.
    fn steer(&mut self, branch: &[Stmt]) {
        self.ends_a_loop |= tree::breaks(branch);
        self.guards_a_loop |= tree::has_loop(branch);
        let inside = slot_reads(branch);
        tree::walk(branch, &mut |stmt| match stmt {
            Stmt::Set(slot, _) if inside.get(slot) != self.slot_reads.get(slot) => _ = self.tainted.insert(*slot),
            Stmt::Let(_, inst) if inst.is(Op::Store) => _ = self.tainted.insert(self.definitions.trace(inst.args[0]).0),
            _ => {}
        });
    }

    fn is_image(&self, value: Id) -> bool {
        value != 0
            && matches!(self.module.describe(self.module.type_of(value)), Type::Image { .. } | Type::SampledImage(_))
    }
}

fn slot_reads(block: &[Stmt]) -> FxHashMap<Slot, usize> {
    let mut counts = FxHashMap::default();
    tree::walk(block, &mut |stmt| {
        if let Stmt::Get(_, slot) = stmt {
            *counts.entry(*slot).or_default() += 1;
        }
    });
    counts
}
