//! From a kernel to the GLSL of one variant: its routine is lowered, scheduled, and written for the device.

use super::reflected::Kernel;
use super::routine::Routine;
use super::shader::Shader;
use crate::compiler::analysis::{Work, effort};
use crate::compiler::codegen::Selected;
use crate::compiler::ir::{self, Block, Code};
use crate::compiler::lower::{Lowering, PASSES, Pass, Reporting};
use crate::compiler::schedule::{self, Givens, Variant};
use crate::compiler::spirv::Module;
use crate::compiler::target::{Known, Linkage, Target};
use crate::error::{Result, ensure};

/// Each cell has its own copy of every array.
const MAX_TUNED_VARIABLE_WORDS: u32 = 1 << 14;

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
        let instructions = effort::check(&selected.block, &selected.module, target, variant.has_one_cell())?;
        let (has_loop, gathered) = (ir::has_loop(&selected.block), selected.gathered);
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
            overlap: None,
        })
    }

    /// Must run on a compiler thread.
    pub(crate) fn estimate(&self, request: &Request<'_>) -> Result<Work> {
        Ok(Work::of(&self.scheduled(request)?.block, request.variant.block()))
    }

    pub(super) fn scheduled(&self, request: &Request<'_>) -> Result<Scheduled> {
        ensure!(
            request.variant.has_one_cell()
                || self.traits.variable_words * request.variant.block() <= MAX_TUNED_VARIABLE_WORDS,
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
        let Routine { mut module, mut block, body } = self.lowered(request, reporting, PASSES)?;
        let (&Request { target, known, variant: Variant(schedule), .. }, mut assumed) = (request, Vec::new());
        let givens = Givens { interface: &self.interface, tables: &body.tables, known };
        let mut seat = None;
        ir::run_pass("seat", &mut block, &mut module, |block, code| {
            schedule::seat(block, code, schedule, request.linkage.axes(), known.output_components)
                .map(|found| seat = found)
        })?;
        ir::run_pass("expand", &mut block, &mut module, |block, code| {
            schedule::expand(block, code, (schedule, seat), givens, target.samples_faster).map(|words| assumed = words)
        })?;
        Ok(Scheduled { block, module, assumed, reporting })
    }

    pub(super) fn lowered(
        &self,
        request: &Request<'_>,
        reporting: Reporting,
        passes: &[(&str, Pass)],
    ) -> Result<Routine> {
        self.lower(self.routine(request.linkage)?, (request.target, request.linkage), reporting, passes)
    }

    pub(super) fn lower(
        &self,
        Routine { mut module, mut block, body }: Routine,
        (target, linkage): (&Target, Linkage),
        reporting: Reporting,
        passes: &[(&str, Pass)],
    ) -> Result<Routine> {
        // The user's names could be keywords in the driver's GLSL.
        module.forget_names();
        let mut start = Code::new(&mut module);
        let lowering = Lowering::new(&mut start, (&self.interface, &body), (target, linkage), reporting);
        block.splice(..0, start.block);
        for (name, pass) in passes {
            ir::run_pass(name, &mut block, &mut module, |block, code| pass(block, code, &lowering))?;
        }
        Ok(Routine { module, block, body })
    }
}
