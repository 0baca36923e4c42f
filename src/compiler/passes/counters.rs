//! Counters become words of the state buffer, which frees their binding numbers from the device's limit.

use rspirv::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};

use super::globals::Globals;
use crate::cell::Scalar;
use crate::compiler::spirv::{Id, Module, Number};
use crate::compiler::target::StateAccess;
use crate::compiler::tree::{Block, Code, Definitions, Emit, Inst};
use crate::error::Result;

/// The context's buffer of counters and fault records, at binding 0.
pub(crate) struct State {
    variable: Id,
    access: StateAccess,
}

impl State {
    pub(crate) fn declare(module: &mut Module, globals: &mut Globals, access: StateAccess) -> Self {
        let variable = match access {
            StateAccess::Image => {
                let image = module.image_type(Scalar::Uint, Dim::DimBuffer, Some(ImageFormat::R32ui));
                let variable = globals.variable(module, "state", StorageClass::UniformConstant, image);
                module.decorate(variable, None, Decoration::Binding, Some(0));
                variable
            }
            StateAccess::Storage => globals.words(module, "state", 0, &[]),
        };
        Self { variable, access }
    }

    /// A pointer to one word, for atomic operations.
    pub(crate) fn word(&self, code: &mut Code<'_>, index: Id) -> Id {
        let (uint, zero) = (code.module.number_type(Number::Uint, 1), code.module.int(0));
        let (op, class, args) = match self.access {
            StateAccess::Image => (Op::ImageTexelPointer, StorageClass::Image, [self.variable, index, zero]),
            StateAccess::Storage => (Op::AccessChain, StorageClass::Uniform, [self.variable, zero, index]),
        };
        let ty = code.module.pointer_type(class, uint);
        code.op(op, ty, &args)
    }
}

pub(crate) fn lower(block: Block, code: &mut Code<'_>, globals: &Globals, state: &State) -> Result<()> {
    let definitions = Definitions::of_references(&block, code.module);
    code.rewrite(block, &mut |code, inst| {
        let is_access = inst.is_atomic() || inst.is(Op::Load);
        if let Some(&place) =
            is_access.then(|| globals.counter_places.get(&definitions.trace(inst.args[0]).0)).flatten()
        {
            let index = code.load(place);
            inst.args[0] = state.word(code, index);
            if inst.is(Op::Load) {
                *inst = Inst::new(Op::AtomicLoad, inst.ty, &[inst.args[0], code.module.uint(1), code.module.uint(0)]);
            }
        }
        Ok(None)
    })
}
