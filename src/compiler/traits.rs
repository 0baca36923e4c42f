//! The properties of a kernel's code that decide how it may be run.

use std::ops::Range;

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::interface::Interface;
use super::spirv::{Id, Module};
use super::steering::Steering;
use super::tree::{self, Body, Kind, Stmt};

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
    /// The parameter words that can decide whether a loop is entered or when it ends, and so how long a cell takes.
    pub(crate) loop_constants: Vec<Range<usize>>,
    pub(crate) reads_sizes: bool,
}

impl Traits {
    pub(super) fn of(body: &Body, module: &Module, interface: &Interface) -> Self {
        let (mut needs_rasteriser, mut variables) = (None, FxHashSet::<&Id>::default());
        let mut reads_sizes = false;
        tree::walk(&body.block, &mut |stmt| {
            let Stmt::Let(id, inst) = stmt else { return };
            let is_private = |&&arg: &&Id| {
                module.global(arg).is_some_and(|global| global.operands.first() == Some(&StorageClass::Private.into()))
            };
            variables.extend(inst.args.iter().filter(is_private).chain(inst.is(Op::Variable).then_some(id)));
            let Kind::Core(op) = inst.kind else { return };
            reads_sizes |= inst.is(Op::ImageQuerySize) || inst.is(Op::ImageQuerySizeLod);
            let is_derivative = (Op::DPdx as u32..=Op::FwidthCoarse as u32).contains(&(op as u32));
            let is_vote = matches!(op, Op::SubgroupAllKHR | Op::SubgroupAnyKHR | Op::SubgroupAllEqualKHR);
            if is_derivative || is_vote || op == Op::ImageQueryLod {
                needs_rasteriser.get_or_insert_with(|| format!("Op{op:?}"));
            }
        });
        let has_loop = tree::has_loop(&body.block);
        let steering = if has_loop { Steering::of(&body.block, module) } else { Steering::default() };
        let constants = interface.constants.iter().filter(|constant| steering.steers(constant.variable));
        let inputs = interface.used_inputs().filter(|(_, input)| steering.steers(input.variable));
        let sizes = inputs.map(|(index, _)| Interface::input_words(index)..Interface::input_words(index + 1));
        let variable_words = variables
            .into_iter()
            .fold(0u32, |words, &variable| words.saturating_add(module.scalar_count(module.pointee(variable).1)));
        Self {
            needs_rasteriser,
            variable_words,
            discards: body.discarded.is_some(),
            has_loop,
            loops_follow_data: steering.data_ends_a_loop(),
            data_guards_a_loop: steering.data_guards_a_loop(),
            loop_constants: sizes.chain(constants.map(|constant| constant.uniform.words())).collect(),
            reads_sizes,
        }
    }
}
