//! The kernels of a chain's steps in one module, with one interface.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::chain::{Chain, MAX_TURNS, Origin, Step};
use super::request::Fusion;
use crate::compiler::interface::{Input, Interface};
use crate::compiler::ir::{self, Block, Emit, Kind, Parameter, Tables};
use crate::compiler::kernel::Kernel;
use crate::compiler::kernel::routine::Routine;
use crate::compiler::lower::{Reporting, passes_but_edges};
use crate::compiler::schedule::{self, Givens};
use crate::compiler::spirv::{Id, Module};
use crate::compiler::target::Known;
use crate::error::Result;

/// Where a fused launch has its steps' constants. Each turn has its own, one step's after another's.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// It has an input for each value. The sources have texture units.
    pub(crate) interface: Interface,
    /// For each step, its constants among those of a turn.
    pub(crate) steps: Vec<Range<usize>>,
    pub(crate) turn_words: usize,
}

impl Layout {
    pub(crate) fn new(chain: &Chain, kernels: &[Arc<Kernel>]) -> Self {
        let (mut units, mut turn_words) = (0.., 0);
        let inputs = chain.values.iter().map(|value| Input {
            name: String::new(),
            scalar: value.cell.scalar(),
            is_volume: value.size.is_volume(),
            variable: 0,
            path: Vec::new(),
            unit: (value.origin != Origin::Step).then(|| units.next()).flatten(),
        });
        let mut interface = Interface { inputs: inputs.collect(), ..Interface::default() };
        let steps = kernels.iter().map(|kernel| {
            let start = turn_words;
            turn_words += kernel.interface.parameters.len() - kernel.interface.first_constant();
            start..turn_words
        });
        let steps = steps.collect();
        let turns = if chain.repeats() { MAX_TURNS } else { 1 };
        interface.parameters = vec![0; interface.first_constant() + turns * turn_words];
        Self { interface, steps, turn_words }
    }

    /// The parameter words of a turn.
    pub(crate) fn turn(&self, turn: usize) -> Range<usize> {
        let start = self.interface.first_constant() + turn * self.turn_words;
        start..start + self.turn_words
    }
}

pub(super) struct Joined {
    pub(super) module: Module,
    /// Its constants are those of the first turn.
    pub(super) interface: Interface,
    /// The code of one cell for each step. Its reads are of the chain's values, and have no edge rule spelled out.
    pub(super) steps: Vec<Block>,
    pub(super) tables: Tables,
    pub(super) known: Known,
    /// The parameter words, and their values, without which the steps are wrong.
    pub(super) assumed: Vec<(u32, u32)>,
}

impl Joined {
    pub(super) fn new(fusion: &Fusion) -> Result<Self> {
        let (layout, mut module) =
            (Layout::new(&fusion.chain, &fusion.kernels), Module::parse(&fusion.kernels[0].spirv)?);
        let mut kernels = vec![Kernel::clone(&fusion.kernels[0])];
        for kernel in &fusion.kernels[1..] {
            let mut renaming = module.absorb(Module::parse(&kernel.spirv)?);
            kernels.push(kernel.renamed(|id| renaming.of(id, &mut module)));
        }
        let mut interface = layout.interface.clone();
        for (kernel, words) in kernels.iter().zip(&layout.steps) {
            let (old, new) = (kernel.interface.first_constant() as u32, (layout.turn(0).start + words.start) as u32);
            interface.constants.extend(kernel.interface.constants.iter().cloned().map(|mut constant| {
                constant.uniform.offset = constant.uniform.offset - old + new;
                constant
            }));
        }

        let (known, mut module) = (fusion.known(&interface), Module::parse(&module.assemble())?);
        let (mut steps, mut tables, mut assumed) = (Vec::new(), Tables::default(), Vec::new());
        for (kernel, step) in kernels.iter().zip(&fusion.chain.steps) {
            let routine = kernel.routine_in(module, step.linkage)?;
            let Routine { module: lowered, mut block, body } =
                kernel.lower(routine, (&fusion.target, step.linkage), Reporting::default(), &passes_but_edges())?;
            module = lowered;
            tables.extend(body.tables);
            ir::run_pass("values", &mut block, &mut module, |block, code| {
                read_values(block, code, &fusion.chain, step, &kernel.interface)
            })?;
            let givens = Givens { interface: &interface, tables: &tables, known: &known };
            ir::run_pass("resolve", &mut block, &mut module, |block, code| {
                schedule::resolve(block, code, givens, fusion.chain.size()).map(|words| assumed.extend(words))
            })?;
            steps.push(block);
        }
        Ok(Self { module, interface, steps, tables, known, assumed })
    }

    /// Gives each of these variables a value for every turn. Returns the array that stands for each.
    pub(super) fn vary(&mut self, variables: &[Id], turn_words: usize) -> FxHashMap<Id, Id> {
        let arrays: FxHashMap<Id, Id> =
            variables.iter().map(|&variable| (variable, self.module.array_of(variable, MAX_TURNS as u32))).collect();
        let varying: Vec<_> = self.interface.constants.extract_if(.., |it| arrays.contains_key(&it.variable)).collect();
        for (constant, turn) in varying.iter().flat_map(|constant| (0..MAX_TURNS).map(move |turn| (constant, turn))) {
            let mut element = constant.moved(arrays[&constant.variable], &format!("[{turn}]"));
            element.uniform.offset += (turn * turn_words) as u32;
            self.interface.constants.push(element);
        }
        arrays
    }
}

/// Appends a step's code so that it reads the chain's values, and knows all that the chain does about its arrays.
fn read_values(block: Block, code: &mut ir::Code<'_>, chain: &Chain, step: &Step, own: &Interface) -> Result<()> {
    let value_of = |input: usize| own.inputs[input].unit.map(|unit| usize::from(step.inputs[unit as usize]));
    code.rewrite(block, &mut |code, inst| {
        let known = match &mut inst.kind {
            Kind::Read { input, .. } => match value_of(*input) {
                Some(value) => {
                    *input = value;
                    return Ok(None);
                }
                None => return Ok(Some(code.module().zero(inst.ty))),
            },
            Kind::Parameter(Parameter::Size { input, axis }) => {
                value_of(*input).and_then(|value| chain.values[value].size.sides().nth(*axis)).unwrap_or(1)
            }
            Kind::Parameter(Parameter::LacksAlpha(input)) => {
                value_of(*input).is_some_and(|value| chain.values[value].texel().components() < 4).into()
            }
            Kind::Parameter(Parameter::Spacing(axis)) => {
                let spacing = code.module.float(1.0 / chain.size().by_axis()[*axis] as f32);
                return Ok(Some(code.like(Kind::Hidden, &[spacing])));
            }
            Kind::Parameter(Parameter::Height) => chain.size().height,
            // Padding is added only where a value is stored.
            Kind::Parameter(Parameter::PaddedOutputs) => 0,
            _ => return Ok(None),
        };
        Ok(Some(code.module.int(known as i32)))
    })
}
