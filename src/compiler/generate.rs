//! From a kernel to the GLSL of one variant.

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::cells::{self, Expansion, Plan};
use super::interface::Uniform;
use super::passes::counters::{self, State};
use super::passes::faults::Faults;
use super::passes::globals::Globals;
use super::passes::indices::Indices;
use super::passes::reads::Reads;
use super::passes::same_bits::{fma, formulas, hiding, nans};
use super::passes::shell::Shell;
use super::passes::{division, float_atomics};
use super::spirv::Module;
use super::target::Request;
use super::tree::{self, Block, Body, Code, Kind, Stmt};
use super::{Kernel, Variant, effort, glsl};
use crate::error::{Result, ensure};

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
    /// A bit for each texture unit that is gathered, as integers.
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
        let Expanded { mut module, globals, expansion: Expansion { block, assumed, .. }, gathered, reports_faults } =
            self.expand(request)?;
        let (depth, limit) = (tree::depth(&block), request.target.max_nesting);
        ensure!(depth <= limit, Limit, "branches and loops are nested {depth} deep, and this device runs only {limit}");
        let has_loop = tree::has_loop(&block);
        let mut instructions = 0;
        tree::walk(&block, &mut |stmt| instructions += usize::from(matches!(stmt, Stmt::Let(..))));
        ensure!(
            request.variant.has_one_cell() || instructions <= MAX_TUNED_INSTRUCTIONS,
            Limit,
            "the variant has too many instructions"
        );
        effort::check(&block, &module, request.target, request.variant.has_one_cell())?;
        ensure!(
            request.target.has_precise() || !self.traits.is_precise,
            Unsupported,
            "the shader uses `precise`, which this device's GLSL {} lacks",
            request.target.glsl
        );
        tree::flatten(&block, &mut module);
        let uniforms = globals.finish(&mut module);
        let glsl = glsl::for_driver(&module.assemble(), request.target, self.traits.has_float_atomics)?;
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
            "the variant's cells have too many variables"
        );
        let mut body = tree::structure(&mut module)?;
        let mut globals = Globals::declare(&mut module, &self.interface);
        let (variant, known, no_quads) = (request.variant, request.known, FxHashMap::default());
        let results = body.results(self.is_checked);
        tree::remove_dead_code(&mut body.block, results.iter().copied());
        let mut block =
            cells::simplify(&body.block, &results, &mut module, self.plan(request, &globals, &body, &no_quads));
        tree::remove_dead_code(&mut block, results);
        let block = self.lower(block, &body, &mut module, &mut globals, request, checks_loops)?;

        let mut expand = |quads: &FxHashMap<usize, [i32; 2]>| {
            let plan = self.plan(request, &globals, &body, quads);
            cells::expand(&block, &mut module, plan)
        };
        let mut expansion = expand(&no_quads)?;
        let unit_bit = |input: usize| self.interface.inputs[input].unit.map_or(0, |unit| 1 << unit);
        let inputs =
            (0..self.interface.inputs.len()).filter(|&input| variant.gather && known.gatherable & unit_bit(input) != 0);
        let quads = cells::choose_quads(&expansion.texels, inputs);
        if !quads.is_empty() {
            expansion = expand(&quads)?;
        }
        let gathered = quads.into_keys().map(unit_bit).sum();
        let reports_faults = request.target.state.is_some() && (self.is_checked || checks_loops);
        tree::remove_dead_code(&mut expansion.block, []);
        Ok(Expanded { module, globals, expansion, gathered, reports_faults })
    }

    fn plan<'a>(
        &self,
        &Request { variant, target, known, .. }: &Request<'a>,
        globals: &'a Globals,
        body: &'a Body,
        quads: &'a FxHashMap<usize, [i32; 2]>,
    ) -> Plan<'a> {
        let buffers_change = self.interface.has_side_effects();
        Plan { variant, target, known, globals, tables: &body.tables, buffers_change, quads }
    }

    /// Runs the passes that make a body's `block` a whole shader for one cell.
    fn lower(
        &self,
        mut block: Block,
        body: &Body,
        module: &mut Module,
        globals: &mut Globals,
        request: &Request<'_>,
        checks_loops: bool,
    ) -> Result<Block> {
        let (interface, target, is_checked) = (&self.interface, request.target, self.is_checked);
        let state = target.state.map(|access| State::declare(module, globals, access));
        let mut start = Code::new(module);
        let can_report = state.is_some() || request.is_probe;
        let faults = (can_report && (is_checked || checks_loops)).then(|| Faults::declare(&mut start));
        let (faults, state) = (faults.as_ref(), state.as_ref());
        let checked = faults.filter(|_| is_checked);
        block.splice(..0, start.block);

        let mut pass = |run: &mut dyn FnMut(Block, &mut Code<'_>) -> Result<()>| {
            let mut code = Code::new(module);
            run(std::mem::take(&mut block), &mut code).map(|()| block = code.block)
        };
        let has_robust_buffers = target.has_robust_buffers;
        pass(&mut |block, code| Reads { interface, globals, linkage: request.linkage, checked }.lower(block, code))?;
        pass(&mut |block, code| Indices { interface, checked, has_robust_buffers }.confine(block, code))?;
        pass(&mut |block, code| float_atomics::lower(block, code, globals, target))?;
        if let Some(state) = state {
            pass(&mut |block, code| counters::lower(block, code, globals, state))?;
        }
        pass(&mut division::lower)?;
        pass(&mut |block, code| formulas::spell_out(block, code, target))?;
        pass(&mut |block, code| {
            Shell { interface, request, globals, faults, state, is_checked, checks_loops }.wrap(block, body, code)
        })?;
        if target.has_fma() {
            pass(&mut fma::fuse)?;
        }
        if !target.commutes_exactly {
            pass(&mut nans::unify)?;
        }
        pass(&mut |block, code| hiding::hide(block, code, &body.tables))?;
        tree::remove_dead_code(&mut block, []);
        Ok(block)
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
