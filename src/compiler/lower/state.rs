//! The context's buffer of counters and fault records.

use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};

use crate::cell::Scalar;
use crate::compiler::ir::{Code, Emit};
use crate::compiler::spirv::{Id, Module, Number};
use crate::compiler::target::StateAccess;

/// It is at binding 0.
pub(super) struct StateBuffer {
    variable: Id,
    access: StateAccess,
}

impl StateBuffer {
    pub(super) fn declare(module: &mut Module, access: StateAccess) -> Self {
        let variable = match access {
            StateAccess::Image => {
                let image = module.image_type(Scalar::Uint, (Dim::DimBuffer, false), Some(ImageFormat::R32ui));
                let variable = module.add_named_variable("state", StorageClass::UniformConstant, image);
                module.decorate(variable, None, Decoration::Binding, Some(0));
                variable
            }
            StateAccess::Storage => buffer_of_words(module, "state", 0, &[]),
        };
        Self { variable, access }
    }

    /// A pointer to one word, for atomic operations.
    pub(super) fn word(&self, code: &mut Code<'_>, index: Id) -> Id {
        let (uint, zero) = (code.module.number_type(Number::Uint, 1), code.module.int(0));
        let (op, class, args) = match self.access {
            StateAccess::Image => (Op::ImageTexelPointer, StorageClass::Image, [self.variable, index, zero]),
            StateAccess::Storage => (Op::AccessChain, StorageClass::Uniform, [self.variable, zero, index]),
        };
        let ty = code.module.pointer_type(class, uint);
        code.op(op, ty, &args)
    }
}

/// A buffer of plain words at a storage binding. An array of them, with these lengths, takes the next bindings too.
pub(super) fn buffer_of_words(module: &mut Module, name: &str, binding: u32, lengths: &[u32]) -> Id {
    let uint = module.number_type(Number::Uint, 1);
    let words = module.add_global(Op::TypeRuntimeArray, None, vec![Operand::IdRef(uint)]);
    let block = module.add_global(Op::TypeStruct, None, vec![Operand::IdRef(words)]);
    module.decorate(words, None, Decoration::ArrayStride, Some(4));
    module.decorate(block, Some(0), Decoration::Offset, Some(0));
    module.decorate(block, None, Decoration::BufferBlock, None);
    let ty = lengths.iter().rev().fold(block, |element, &length| {
        let operands = [element, module.uint(length)].map(Operand::IdRef);
        module.add_global(Op::TypeArray, None, operands.into())
    });
    let variable = module.add_named_variable(name, StorageClass::Uniform, ty);
    module.decorate(variable, None, Decoration::Binding, Some(binding));
    variable
}
