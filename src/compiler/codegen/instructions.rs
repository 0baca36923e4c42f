//! Chooses OpenGL's instruction for each abstract one, and writes the result as GLSL.

use rspirv::dr::Operand;
use rspirv::spirv::{ExecutionMode, ExecutionModel, MemorySemantics, Op, Scope};

use super::flatten::flatten;
use super::globals::Globals;
use super::glsl;
use super::hidden::hide;
use super::reads::Reader;
use crate::compiler::interface::{Interface, Uniform};
use crate::compiler::ir::{self, Block, Code, Coordinates, Emit, Inst, Kind, Parameter};
use crate::compiler::schedule::{Reads, Schedule, spell_shuffles};
use crate::compiler::spirv::{Id, Module, instruction};
use crate::compiler::target::Target;
use crate::error::Result;

/// A tree that has only SPIR-V's own instructions.
pub(crate) struct Selected {
    pub(crate) block: Block,
    pub(crate) module: Module,
    /// A bit for each texture unit that is gathered, as integers.
    pub(crate) gathered: u32,
    globals: Globals,
    is_shuffled: bool,
}

impl Selected {
    /// `gatherable` has a bit for each texture unit that may be gathered.
    pub(crate) fn new(
        (mut block, mut module): (Block, Module),
        interface: &Interface,
        target: &Target,
        schedule: Schedule,
        gatherable: u32,
    ) -> Result<Self> {
        set_stage(&mut module, schedule);
        let mut globals = Globals::declare(&mut module, interface);
        let unit_bit = |input: usize| interface.inputs[input].unit.map_or(0, |unit| 1 << unit);
        let may_gather = |input: usize| schedule.reads() != Reads::Fetched && gatherable & unit_bit(input) != 0;
        let (reader, is_compute) = (Reader::new(&block, target, may_gather), schedule.tiling().is_some());
        ir::run_pass("reads", &mut block, &mut module, |block, code| {
            code.rewrite(block, &mut |code, inst| Ok(reader.select(code, inst, &globals)))
        })?;
        ir::run_pass("stores", &mut block, &mut module, |block, code| {
            code.rewrite(block, &mut |code, inst| Ok(select(code, inst, &mut globals, is_compute)))
        })?;
        ir::run_pass("repeats", &mut block, &mut module, |block, code| {
            ir::remove_repeats(block, code);
            ir::remove_dead_code(&mut code.block, []);
            Ok(())
        })?;
        let gathered = reader.gathered().fold(0, |units, input| units | unit_bit(input));
        Ok(Self { block, module, gathered, globals, is_shuffled: schedule.is_shuffled() })
    }

    /// The GLSL, and the uniforms that a call must set.
    pub(crate) fn write(mut self, target: &Target, has_float_atomics: bool) -> Result<(String, Vec<Uniform>)> {
        flatten(&self.block, &mut self.module);
        let uniforms = self.globals.finish(&mut self.module);
        let glsl = glsl::for_driver(&self.module.assemble(), target, has_float_atomics)?;
        Ok((if self.is_shuffled { spell_shuffles(&glsl) } else { glsl }, uniforms))
    }
}

/// Makes the entry point a plain compute or fragment shader.
fn set_stage(module: &mut Module, schedule: Schedule) {
    let entry = &mut module.raw.entry_points[0].operands;
    let mut mode = vec![entry[1].clone()];
    match schedule.tiling() {
        Some(tiling) => {
            entry[0] = ExecutionModel::GLCompute.into();
            mode.push(ExecutionMode::LocalSize.into());
            mode.extend([tiling.group[0], tiling.group[1], 1].map(Operand::LiteralBit32));
        }
        None => mode.push(ExecutionMode::OriginLowerLeft.into()),
    }
    module.raw.execution_modes = vec![instruction(Op::ExecutionMode, mode)];
}

/// Writes what stands for an abstract instruction other than a read.
fn select(code: &mut Code<'_>, inst: &Inst, globals: &mut Globals, is_compute: bool) -> Option<Id> {
    Some(match inst.kind {
        Kind::Parameter(parameter) => globals.load(code, parameter),
        Kind::Hidden => {
            let zero = globals.load(code, Parameter::Zero);
            hide(code, inst.args[0], zero)
        }
        Kind::Write { output, cell } if is_compute => {
            let shifted = |(axis, &coordinate): (usize, &Id)| {
                let shift = globals.load(code, Parameter::Shift(axis));
                code.like(Op::ISub, &[coordinate, shift])
            };
            let at: Coordinates = inst.coordinates().iter().enumerate().map(shifted).collect();
            let image = globals.output_image(code.module, output, cell.scalar(), at.len() == 3);
            let args = [code.load(image), code.vector(&at), inst.args[0]];
            code.op(Op::ImageWrite, 0, &args)
        }
        Kind::Write { output, .. } => {
            let attachment = globals.attachment(code.module, output, code.module.type_of(inst.args[0]));
            code.op(Op::Store, 0, &[attachment, inst.args[0]])
        }
        Kind::Discard if is_compute => 0,
        Kind::Discard => code.op(Op::Kill, 0, &[]),
        Kind::Barrier => {
            let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
            let [scope, semantics] = [Scope::Workgroup as u32, semantics.bits()].map(|word| code.module.uint(word));
            code.op(Op::ControlBarrier, 0, &[scope, scope, semantics])
        }
        _ => return None,
    })
}
