//! From a kernel to the GLSL of one variant.

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::cells::{self, Expansion, Plan};
use super::interface::Uniform;
use super::passes::counters::{self, State};
use super::passes::faults::Faults;
use super::passes::globals::Globals;
use super::passes::reads::Reads;
use super::passes::shell::Shell;
use super::passes::{indices, order, tables};
use super::spirv::{Id, Module};
use super::target::Request;
use super::tree::{self, Block, Body, Code, Kind, Stmt};
use super::{Kernel, Variant, glsl};
use crate::error::{Result, ensure, error};

/// A variant with several cells and more instructions than this takes a driver too long to compile.
const MAX_TUNED_INSTRUCTIONS: usize = 12_000;
/// Each cell has its own copy of every array.
const MAX_TUNED_VARIABLE_WORDS: u32 = 1 << 14;
/// What a loop that stays a loop is taken to turn, when work is estimated.
const TYPICAL_TURNS: f32 = 64.0;

/// One variant of a kernel, ready for the driver.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Shader {
    pub(crate) variant: Variant,
    pub(crate) glsl: String,
    pub(crate) uniforms: Vec<Uniform>,
    /// The number of texture units that it reads.
    pub(crate) inputs: u32,
    pub(crate) uses_counters: bool,
    /// The parameter words, and their values, without which it is wrong.
    pub(crate) assumed: Vec<(u32, u32)>,
    /// A bit for each texture unit whose array must have one component.
    pub(crate) gathered: u32,
    /// Where there is a limit, the most components that an output's array may have.
    pub(crate) relayed_components: Option<usize>,
    /// Whether it can write a fault record.
    pub(crate) reports_faults: bool,
    pub(crate) has_loop: bool,
    /// As in the kernel's traits.
    pub(crate) loop_constants: Vec<std::ops::Range<usize>>,
    pub(crate) instructions: usize,
}

impl Shader {
    /// One that takes nothing and assumes nothing.
    pub(crate) fn new(variant: Variant, glsl: String) -> Self {
        let (uniforms, inputs, uses_counters, assumed, gathered, reports_faults, has_loop, instructions) =
            Default::default();
        Self {
            variant,
            glsl,
            uniforms,
            inputs,
            uses_counters,
            assumed,
            gathered,
            relayed_components: None,
            loop_constants: Vec::new(),
            reports_faults,
            has_loop,
            instructions,
        }
    }
}

/// The estimated work for one cell.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub(crate) reads: f32,
    /// The part of `reads` that is made inside loops.
    pub(crate) looped_reads: f32,
    pub(crate) instructions: f32,
}

impl Kernel {
    /// Must run on a compiler thread.
    pub(crate) fn generate(&self, request: &Request<'_>) -> Result<Shader> {
        let Expanded { mut module, globals, expansion: Expansion { mut block, assumed, .. }, gathered, reports_faults } =
            self.expand(request)?;
        let (depth, limit) = (tree::depth(&block), request.target.max_nesting);
        ensure!(depth <= limit, Limit, "branches and loops are nested {depth} deep, and this device runs only {limit}");
        let has_loop = tree::has_loop(&block);
        let (mut instructions, mut is_precise) = (0, false);
        tree::walk(&block, &mut |stmt| {
            let Stmt::Let(_, inst) = stmt else { return };
            instructions += 1;
            is_precise |= inst.precise;
        });
        ensure!(
            request.variant.has_one_cell() || instructions <= MAX_TUNED_INSTRUCTIONS,
            Limit,
            "the variant is too large"
        );
        if request.target.rebalances_sums {
            let mut code = Code::new(&mut module);
            block = order::pin(block, &mut code).map(|()| code.block)?;
        }
        tree::flatten(&block, &mut module);
        let uniforms = globals.finish(&mut module);
        let glsl = glsl::for_driver(&module.assemble(), request.target, is_precise)?;
        let (inputs, uses_counters) =
            (self.interface.used_inputs().count() as u32, self.interface.used_counters().next().is_some());
        Ok(Shader {
            variant: request.variant,
            glsl,
            uniforms,
            inputs,
            uses_counters,
            assumed,
            gathered,
            relayed_components: request.known.output_components.filter(|_| request.variant.relay),
            loop_constants: self.traits.loop_constants.clone(),
            reports_faults,
            has_loop,
            instructions,
        })
    }

    /// Must run on a compiler thread.
    pub(crate) fn estimate(&self, request: &Request<'_>) -> Result<Work> {
        let mut work = Work::default();
        let cells = request.variant.cells[0] * request.variant.cells[1];
        add_work(&self.expand(request)?.expansion.block, 1.0 / cells as f32, false, &mut work);
        Ok(work)
    }

    fn expand(&self, request: &Request<'_>) -> Result<Expanded> {
        // Only what is left after unrolling shows whether there is a loop for the driver to cut short.
        if request.target.cuts_loops && self.traits.has_loop && !request.is_probe {
            let unwatched = self.expand_with(request, false)?;
            if request.target.state.is_none() || !tree::has_loop(&unwatched.expansion.block) {
                return Ok(unwatched);
            }
        }
        self.expand_with(request, request.target.cuts_loops && self.traits.has_loop)
    }

    fn expand_with(&self, request: &Request<'_>, checks_loops: bool) -> Result<Expanded> {
        let mut module = Module::parse(&self.spirv)?;
        let cells = request.variant.offsets().len() as u32;
        ensure!(
            cells == 1 || self.traits.variable_words * cells <= MAX_TUNED_VARIABLE_WORDS,
            Limit,
            "the variant is too large"
        );
        let body = tree::structure(&mut module)?;
        let mut globals = Globals::declare(&mut module, &self.interface);
        let (block, tables) = self.lower(body, &mut module, &mut globals, request, checks_loops)?;

        let (variant, known, buffers_change) = (request.variant, request.known, self.interface.has_side_effects());
        let mut expand = |quads: &FxHashMap<usize, [i32; 2]>| {
            let plan = Plan {
                variant,
                target: request.target,
                known,
                globals: &globals,
                tables: &tables,
                buffers_change,
                quads,
            };
            cells::expand(&block, &mut module, plan).ok_or_else(|| error!(Limit, "the variant is too large"))
        };
        let mut expansion = expand(&FxHashMap::default())?;
        let unit_bit = |input: usize| self.interface.inputs[input].unit.map_or(0, |unit| 1 << unit);
        let inputs = (0..self.interface.inputs.len())
            .filter(|&input| variant.gather && known.single_component & unit_bit(input) != 0);
        let quads = cells::choose_quads(&expansion.texels, inputs);
        if !quads.is_empty() {
            expansion = expand(&quads)?;
        }
        let gathered = quads.into_keys().map(unit_bit).sum();
        let reports_faults = request.target.state.is_some() && (self.is_checked || checks_loops);
        tree::remove_dead_code(&mut expansion.block, []);
        Ok(Expanded { module, globals, expansion, gathered, reports_faults })
    }

    /// Runs the passes that make the body a whole shader for one cell. Also returns its tables.
    fn lower(
        &self,
        body: Body,
        module: &mut Module,
        globals: &mut Globals,
        request: &Request<'_>,
        checks_loops: bool,
    ) -> Result<(Block, FxHashMap<Id, Id>)> {
        let interface = &self.interface;
        let state = request.target.state.map(|access| State::declare(module, globals, access));
        let mut code = Code::new(module);
        let can_report = state.is_some() || request.is_probe;
        let faults = (can_report && (self.is_checked || checks_loops)).then(|| Faults::declare(&mut code));
        let checked = faults.as_ref().filter(|_| self.is_checked);

        let (mut block, mut constants) = (body.block, FxHashMap::default());
        let mut pass = |run: &mut dyn FnMut(Block, &mut Code<'_>) -> Result<()>| {
            let mut code = Code::new(code.module);
            run(std::mem::take(&mut block), &mut code).map(|()| block = code.block)
        };
        pass(&mut |block, code| Reads { interface, globals, linkage: request.linkage, checked }.lower(block, code))?;
        pass(&mut |block, code| indices::confine(block, code, interface, checked))?;
        pass(&mut |block, code| tables::extract(block, code).map(|tables| constants = tables))?;
        if let Some(state) = &state {
            pass(&mut |block, code| counters::lower(block, code, globals, state))?;
        }
        let mut shell =
            Shell { interface, request, globals, faults: faults.as_ref(), state: state.as_ref(), checks_loops };
        shell.wrap(Body { block, ..body }, &mut code)?;
        tree::remove_dead_code(&mut code.block, []);
        Ok((code.block, constants))
    }
}

struct Expanded {
    module: Module,
    globals: Globals,
    expansion: Expansion,
    gathered: u32,
    reports_faults: bool,
}

fn add_work(block: &[Stmt], weight: f32, is_looped: bool, work: &mut Work) {
    for stmt in block {
        match stmt {
            Stmt::Let(_, inst)
                if matches!(inst.kind, Kind::Core(Op::ImageFetch | Op::ImageGather | Op::ImageSampleExplicitLod)) =>
            {
                work.reads += weight;
                work.looped_reads += if is_looped { weight } else { 0.0 };
            }
            Stmt::Let(..) => work.instructions += weight,
            Stmt::If(_, then, otherwise) => {
                [then, otherwise].iter().for_each(|arm| add_work(arm, weight, is_looped, work))
            }
            Stmt::Loop(body) => add_work(body, (weight * TYPICAL_TURNS).min(1e12), true, work),
            _ => {}
        }
    }
}
