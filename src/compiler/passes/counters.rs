//! Counters become words of the state buffer, which frees their binding numbers from the device's limit.

use rspirv::dr::Operand;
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
        let (class, ty) = match access {
            StateAccess::Image => (
                StorageClass::UniformConstant,
                module.image_type(Scalar::Uint, Dim::DimBuffer, Some(ImageFormat::R32ui)),
            ),
            StateAccess::Storage => {
                let uint = module.number_type(Number::Uint, 1);
                let words = module.add_global(Op::TypeRuntimeArray, None, vec![Operand::IdRef(uint)]);
                let block = module.add_global(Op::TypeStruct, None, vec![Operand::IdRef(words)]);
                module.decorate(words, None, Decoration::ArrayStride, Some(4));
                module.decorate(block, Some(0), Decoration::Offset, Some(0));
                module.decorate(block, None, Decoration::BufferBlock, None);
                (StorageClass::Uniform, block)
            }
        };
        let variable = globals.variable(module, "state", class, ty);
        module.decorate(variable, None, Decoration::Binding, Some(0));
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
