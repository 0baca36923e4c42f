//! A fragment shader that has been validated and reflected. It belongs to no device.

use rspirv::spirv::{ExecutionMode, ExecutionModel, Op};
use serde::{Deserialize, Serialize};

use crate::compiler::analysis::Traits;
use crate::compiler::interface::{Interface, Position};
use crate::compiler::ir;
use crate::compiler::limits::VARIABLE_WORDS;
use crate::compiler::options::Options;
use crate::compiler::reflect::{self, required, resources, stage};
use crate::compiler::spirv::{Id, Module, id_of, size, tools};
use crate::error::{Result, ensure};

const ID_BOUND_WORD: usize = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Kernel {
    /// The user's module, with private variables in place of the stage's.
    pub(super) spirv: Vec<u32>,
    /// Its function in the module.
    pub(super) entry: Id,
    pub(super) position: Position,
    pub(crate) interface: Interface,
    pub(crate) traits: Traits,
    /// Whether a read outside an array or buffer is a fault.
    pub(crate) is_checked: bool,
}

impl Kernel {
    /// Takes a valid module. Must run on a compiler thread.
    pub(crate) fn new(mut module: Module, options: &Options) -> Result<Self> {
        let fragment = ExecutionModel::Fragment.into();
        module.raw.entry_points.retain(|entry| entry.operands[0] == fragment);
        module.raw.entry_points.truncate(1);
        let entry = module.raw.entry_points.first().map(|entry| entry.operands[1].clone());
        ensure!(entry.is_some(), Unsupported, "the module has no fragment shader");
        module.raw.execution_modes.retain(|mode| mode.operands.first() == entry.as_ref());
        size::check(&module)?;

        let resources = resources::list(&module);
        let mut interface = reflect::declared(&module, &resources)?;
        let position = Position {
            flips_rows: module.flips_rows(),
            has_integer_centers: module.has_mode(ExecutionMode::PixelCenterInteger),
        };
        stage::privatize(&mut module, &resources)?;
        let mut spirv = module.assemble();
        let (level, bound) = (options.level.unwrap_or(1), spirv[ID_BOUND_WORD]);
        if level == 2 || module.raw.types_global_values.iter().any(|global| is_specializable(global.class.opcode)) {
            spirv = tools::simplify(&spirv, level)?;
            // The interface still names the variables that were removed, so no later pass may reuse their ids.
            spirv[ID_BOUND_WORD] = spirv[ID_BOUND_WORD].max(bound);
        }

        let mut module = Module::parse(&spirv)?;
        let entry = id_of(&module.raw.entry_points[0].operands[1]);
        let (block, body) = match ir::build(&mut module, entry) {
            Ok(built) => built,
            Err(error) => return reflect::check_mentions(&resources, &Module::parse(&spirv)?).and(Err(error)),
        };
        reflect::mark_uses(&mut interface, resources, &module, (&block, &body))?;
        required::mark(&mut interface, &module, &block);
        let traits = Traits::of(&block, &body, &module, &interface);
        ensure!(
            traits.variable_words <= VARIABLE_WORDS,
            Limit,
            "the shader's arrays are too large: they have more than {VARIABLE_WORDS} components"
        );
        Ok(Self { spirv, entry, position, interface, traits, is_checked: options.checked })
    }

    /// The kernel as a part of another module, in which each id is `renamed`. It may have no buffers or counters.
    pub(super) fn renamed(&self, mut renamed: impl FnMut(Id) -> Id) -> Self {
        let mut interface = self.interface.clone();
        interface.inputs.iter_mut().for_each(|input| input.variable = renamed(input.variable));
        interface.outputs.iter_mut().for_each(|output| output.variable = renamed(output.variable));
        interface.constants.iter_mut().for_each(|constant| *constant = constant.moved(renamed(constant.variable), ""));
        Self { spirv: Vec::new(), entry: renamed(self.entry), interface, traits: self.traits.clone(), ..*self }
    }
}

fn is_specializable(op: Op) -> bool {
    ir::is_between(op, Op::SpecConstantTrue, Op::SpecConstantOp)
}
