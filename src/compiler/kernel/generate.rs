//! From a kernel to the GLSL of one variant: its routine is lowered, scheduled, and written for the device.

use super::checked::Kernel;
use super::routine::Routine;
use super::shader::Shader;
use crate::compiler::analysis::effort;
use crate::compiler::codegen::Selected;
use crate::compiler::ir::{self, Block, Code, Stmt};
use crate::compiler::lower::{Lowering, PASSES, Pass, Reporting};
use crate::compiler::schedule::{self, Givens, Variant};
use crate::compiler::spirv::Module;
use crate::compiler::target::{Known, Linkage, Target};
use crate::error::{Result, ensure};

/// A variant with several cells and more instructions than this takes a driver too long to compile.
const MAX_TUNED_INSTRUCTIONS: usize = 12_000;
/// Each cell has its own copy of every array.
const MAX_TUNED_VARIABLE_WORDS: u32 = 1 << 14;
/// What a loop that stays a loop is taken to turn, when work is estimated.
const TYPICAL_TURNS: f32 = 64.0;

/// One shader to generate.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) target: &'a Target,
    pub(crate) linkage: Linkage,
    pub(crate) variant: Variant,
    pub(crate) known: &'a Known,
    /// For a device with no state buffer: discard each sound cell, and give each faulty one its record as output.
    pub(crate) is_probe: bool,
}

/// The estimated work for one cell.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub(crate) reads: f32,
    /// The part of `reads` that is made inside loops.
    pub(crate) looped_reads: f32,
    pub(crate) instructions: f32,
}

/// The code of one invocation.
pub(super) struct Scheduled {
    pub(super) block: Block,
    pub(super) module: Module,
    assumed: Vec<(u32, u32)>,
    reporting: Reporting,
}

impl Kernel {
    /// Must run on a compiler thread.
    pub(crate) fn generate(&self, request: &Request<'_>) -> Result<Shader> {
        let (&Request { target, variant, known, .. }, interface) = (request, &self.interface);
        ensure!(
            target.has_precise() || !self.traits.is_precise,
            Unsupported,
            "the shader uses `precise`, which this device's GLSL {} lacks",
            target.glsl
        );
        let Scheduled { block, module, assumed, reporting } = self.scheduled(request)?;
        let selected = Selected::new((block, module), interface, target, variant.0, known.gatherable)?;
        let (instructions, has_loop, gathered) =
            (check_size(&selected, request)?, ir::has_loop(&selected.block), selected.gathered);
        let (glsl, uniforms) = selected.write(target, self.traits.has_float_atomics)?;
        Ok(Shader {
            variant,
            glsl,
            uniforms,
            inputs: interface.used_inputs().count() as u32,
            uses_counters: interface.used_counters().next().is_some(),
            assumed,
            gathered,
            relayed_components: known.output_components.filter(|_| variant.is_relayed()),
            loop_constants: self.traits.loop_constants.clone(),
            reports_faults: target.state.is_some() && (reporting.is_checked || reporting.checks_loops),
            has_loop,
            instructions,
        })
    }

    /// Must run on a compiler thread.
    pub(crate) fn estimate(&self, request: &Request<'_>) -> Result<Work> {
        let (mut work, [columns, rows]) = (Work::default(), request.variant.cells());
        add_work(&self.scheduled(request)?.block, 1.0 / (columns * rows) as f32, false, &mut work);
        Ok(work)
    }

    pub(super) fn scheduled(&self, request: &Request<'_>) -> Result<Scheduled> {
        let [columns, rows] = request.variant.cells();
        ensure!(
            columns * rows == 1 || self.traits.variable_words * columns * rows <= MAX_TUNED_VARIABLE_WORDS,
            Limit,
            "the variant's cells have too many variables"
        );
        let checks_loops = request.target.cuts_loops && self.traits.has_loop;
        let reporting = Reporting { is_checked: self.is_checked, checks_loops, is_probe: request.is_probe };
        // Only what is left after unrolling shows whether there is a loop for the driver to cut short.
        if checks_loops && !request.is_probe {
            let unwatched = self.scheduled_with(request, Reporting { checks_loops: false, ..reporting })?;
            if request.target.state.is_none() || !ir::has_loop(&unwatched.block) {
                return Ok(unwatched);
            }
        }
        self.scheduled_with(request, reporting)
    }

    fn scheduled_with(&self, request: &Request<'_>, reporting: Reporting) -> Result<Scheduled> {
        let Routine { mut module, mut block, body } = self.lowered(request, reporting, &PASSES)?;
        let (&Request { target, known, variant: Variant(schedule), .. }, mut assumed) = (request, Vec::new());
        let givens = Givens { interface: &self.interface, tables: &body.tables, known };
        ir::run_pass("seat", &mut block, &mut module, |block, code| {
            schedule::seat(block, code, schedule, known.output_components)
        })?;
        ir::run_pass("expand", &mut block, &mut module, |block, code| {
            schedule::expand(block, code, schedule, givens, target.samples_faster).map(|words| assumed = words)
        })?;
        Ok(Scheduled { block, module, assumed, reporting })
    }

    pub(super) fn lowered(
        &self,
        request: &Request<'_>,
        reporting: Reporting,
        passes: &[(&str, Pass)],
    ) -> Result<Routine> {
        let Routine { mut module, mut block, body } = self.routine(request.linkage)?;
        // The user's names could be keywords in the driver's GLSL.
        module.forget_names();
        let mut start = Code::new(&mut module);
        let lowering =
            Lowering::new(&mut start, (&self.interface, &body), (request.target, request.linkage), reporting);
        block.splice(..0, start.block);
        for (name, pass) in passes {
            ir::run_pass(name, &mut block, &mut module, |block, code| pass(block, code, &lowering))?;
        }
        Ok(Routine { module, block, body })
    }
}

/// Refuses what the driver cannot take, and counts the instructions.
fn check_size(
    Selected { block, module, .. }: &Selected,
    Request { target, variant, .. }: &Request<'_>,
) -> Result<usize> {
    let (depth, limit, mut instructions) = (ir::depth(block), target.max_nesting, 0);
    ensure!(depth <= limit, Limit, "branches and loops are nested {depth} deep, and this device runs only {limit}");
    ir::walk(block, &mut |stmt| instructions += usize::from(matches!(stmt, Stmt::Let(..))));
    ensure!(
        variant.has_one_cell() || instructions <= MAX_TUNED_INSTRUCTIONS,
        Limit,
        "the variant has too many instructions"
    );
    effort::check(block, module, target, variant.has_one_cell()).map(|()| instructions)
}

fn add_work(block: &[Stmt], weight: f32, is_looped: bool, work: &mut Work) {
    for stmt in block {
        match stmt {
            Stmt::Let(_, inst) if inst.reads_input() => {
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
