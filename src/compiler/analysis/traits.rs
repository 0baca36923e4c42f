//! The properties of a kernel's code that decide how it may be run.

use std::ops::Range;

use rspirv::spirv::Op;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::steering::Steering;
use crate::compiler::interface::Interface;
use crate::compiler::ir::{self, Body, Effect, Kind, Stmt};
use crate::compiler::spirv::{Id, Module};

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
    /// Whether a buffer's contents can decide either.
    pub(crate) buffers_steer_a_loop: bool,
    /// The parameter words that can decide whether a loop is entered or when it ends, and so how long a cell takes.
    pub(crate) loop_constants: Vec<Range<usize>>,
    pub(crate) reads_sizes: bool,
    /// Whether the user made any value `precise`.
    pub(crate) is_precise: bool,
    pub(crate) has_float_atomics: bool,
}

impl Traits {
    pub(crate) fn of(block: &[Stmt], body: &Body, module: &Module, interface: &Interface) -> Self {
        let (mut needs_rasteriser, mut variables) = (None, FxHashSet::<&Id>::default());
        let (mut reads_sizes, mut is_precise, mut has_float_atomics) = (false, false, false);
        ir::walk(block, &mut |stmt| {
            let Stmt::Let(id, inst) = stmt else { return };
            let globals = inst.args.iter().filter(|&&arg| ir::is_private_global(module, arg));
            variables.extend(globals.chain(inst.is(Op::Variable).then_some(id)));
            reads_sizes |= inst.is(Op::ImageQuerySize) || inst.is(Op::ImageQuerySizeLod);
            has_float_atomics |= inst.is_float_atomic(module);
            is_precise |= inst.precise;
            if let (Kind::Core(op), Effect::Neighbours) = (inst.kind, inst.effect()) {
                needs_rasteriser.get_or_insert_with(|| format!("Op{op:?}"));
            }
        });
        // A float atomic may become a loop.
        let has_loop = has_float_atomics || ir::has_loop(block);
        let steering = if has_loop { Steering::of(block, module) } else { Steering::default() };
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
            buffers_steer_a_loop: interface.buffers.iter().any(|buffer| steering.steers(buffer.variable)),
            loop_constants: sizes.chain(constants.map(|constant| constant.uniform.words())).collect(),
            reads_sizes,
            is_precise,
            has_float_atomics,
        }
    }

    /// Whether the arrays' contents have any say in how long its loops run.
    pub(crate) fn data_steers_a_loop(&self) -> bool {
        self.loops_follow_data || self.data_guards_a_loop
    }
}
