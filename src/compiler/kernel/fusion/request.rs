//! From a chain to what the tuner must know of it, and to its GLSL. Both must run on a compiler thread.

use std::sync::Arc;

use super::chain::{Chain, Values};
use super::flow::{Flow, Obstacle};
use super::joined::{Joined, Layout};
use super::profile::Profile;
use super::weave::Weave;
use crate::compiler::analysis::effort;
use crate::compiler::codegen::Selected;
use crate::compiler::interface::{Constant, Interface};
use crate::compiler::ir::{self, Block, Parameter};
use crate::compiler::kernel::{Kernel, Shader};
use crate::compiler::schedule::{self, Givens, Reads, Variant};
use crate::compiler::spirv::Id;
use crate::compiler::target::{Known, Target};
use crate::error::{Result, ensure, error};

/// Each takes a uniform for every turn.
const MAX_VARYING_WORDS: usize = 24;

/// A chain, for one device.
#[derive(Clone)]
pub(crate) struct Fusion {
    pub(crate) chain: Arc<Chain>,
    /// One for each step.
    pub(crate) kernels: Vec<Arc<Kernel>>,
    pub(crate) target: Target,
    /// The values of the last turn that go to the outputs, in order. The fringes or the fold's totals follow them.
    pub(crate) stored: Values,
    /// The words of a turn's constants that have held still.
    pub(crate) steady: Vec<Option<u32>>,
}

impl Fusion {
    pub(super) fn known(&self, interface: &Interface) -> Known {
        let mut words = vec![None; interface.first_constant()];
        for (input, value) in self.chain.values.iter().enumerate() {
            for (axis, side) in value.size.sides().enumerate() {
                words[interface.word_of(Parameter::Size { input, axis })] = Some(side);
            }
        }
        words.extend(&self.steady);
        let sources = (0..).zip(self.chain.sources());
        let gatherable = sources.map(|(unit, it)| u32::from(self.chain.values[it].cell.is_gatherable()) << unit).sum();
        Known { words, gatherable, output_components: None }
    }

    /// The variables of which some word may differ from turn to turn.
    fn varying(&self, joined: &Joined) -> Vec<Id> {
        let varies =
            |constant: &&Constant| self.chain.repeats() && joined.known.words[constant.uniform.words()].contains(&None);
        let mut variables: Vec<Id> = joined.interface.constants.iter().filter(varies).map(|it| it.variable).collect();
        variables.dedup();
        variables
    }

    fn flow(&self, joined: &Joined, holds_sources: bool) -> Result<Flow, Obstacle> {
        // The cells of the margins run on spoiled data, and some run outside the array. With no loop, that is harmless.
        if let Some(step) = joined.steps.iter().position(|block| ir::has_loop(block)) {
            return Err(Obstacle::at(step, "a call has a loop that is long, or whose length changes"));
        }
        let (flow, whole) = (Flow::of(&self.chain, &joined.steps, holds_sources)?, self.chain.steps.len());
        let varying = self.varying(joined);
        let constants = joined.interface.constants.iter().filter(|constant| varying.contains(&constant.variable));
        if constants.map(|constant| constant.uniform.words().len()).sum::<usize>() > MAX_VARYING_WORDS {
            return Err(Obstacle::at(whole, "too many constants change from call to call"));
        }
        if self.chain.fold.is_some() && !flow.overlap.is_open() {
            return Err(Obstacle::at(whole, "a reduction follows calls that read each other's neighbours"));
        }
        Ok(flow)
    }

    /// Its profile as it reads its sources from their textures, and as it holds them, if it can hold any more.
    pub(crate) fn survey(&self) -> Result<Result<(Profile, Option<Profile>), Obstacle>> {
        let joined = Joined::new(self)?;
        let [direct, holding] = [false, true].map(|holds_sources| {
            let flow = self.flow(&joined, holds_sources)?;
            Ok(Profile::new(&self.chain, &flow, (&joined.steps, &joined.module), self.stored))
        });
        let direct = direct.map_err(|obstacle| Obstacle { is_in_turns: !self.varying(&joined).is_empty(), ..obstacle });
        Ok(direct.map(|direct: Profile| {
            let holding = holding.ok().filter(|holding| holding.held > direct.held);
            (direct, holding)
        }))
    }

    pub(crate) fn generate(&self, variant: Variant) -> Result<Shader> {
        let (mut joined, Variant(schedule), target) = (Joined::new(self)?, variant, &self.target);
        let tiling = schedule.tiling().expect("a fused shader is a compute shader");
        let flow = self.flow(&joined, tiling.reads == Reads::Held).map_err(|it| error!(Limit, "{}", it.reason))?;
        let turns = tiling.sweep.map_or(1, |sweep| sweep.turns as usize);
        ensure!(flow.overlap.needs_sweep() == tiling.sweep.is_some(), Limit, "the variant is for other calls");
        ensure!(flow.overlap.lay(tiling, turns).is_some(), Limit, "the variant's tiles do not fit");
        let varying = joined.vary(&self.varying(&joined), Layout::new(&self.chain, &self.kernels).turn_words);
        let Joined { mut module, interface, steps, tables, known, mut assumed } = joined;

        let weave = Weave {
            chain: &self.chain,
            flow: &flow,
            interface: &interface,
            target,
            varying: &varying,
            stored: self.stored,
        };
        let mut block = Block::new();
        ir::run_pass("weave", &mut block, &mut module, |_, code| weave.write(code, steps, tiling))?;
        // The first turn's constants say nothing of the others.
        let sizes = Known { words: known.words[..interface.first_constant()].to_vec(), ..known };
        let givens = Givens { interface: &interface, tables: &tables, known: &sizes };
        ir::run_pass("expand", &mut block, &mut module, |block, code| {
            schedule::expand_fused(block, code, schedule, givens, target.samples_faster)
        })?;

        let selected = Selected::new((block, module), &interface, target, schedule, sizes.gatherable)?;
        let (instructions, gathered) =
            (effort::check(&selected.block, &selected.module, target, false)?, selected.gathered);
        let (glsl, uniforms) = selected.write(target, false)?;
        assumed.retain(|&(word, _)| word as usize >= interface.first_constant());
        let inputs = self.chain.sources().count() as u32;
        Ok(Shader {
            uniforms,
            inputs,
            assumed,
            gathered,
            instructions,
            overlap: Some(flow.overlap),
            ..Shader::new(variant, glsl)
        })
    }
}
