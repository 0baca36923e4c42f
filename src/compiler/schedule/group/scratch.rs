//! A work group's shared memory: one array of words, which each use takes over in its turn.

use rspirv::dr::Operand;
use rspirv::spirv::{Op, StorageClass};

use crate::compiler::ir::Emit;
use crate::compiler::spirv::{Id, Module, Number};

#[derive(Clone, Copy)]
pub(crate) struct Scratch {
    pub(crate) variable: Id,
    pub(crate) words: u32,
}

impl Scratch {
    pub(crate) fn declare(module: &mut Module, words: u32) -> Self {
        Self { variable: declare(module, words, 1), words }
    }
}

/// An array of elements that have so many words.
pub(super) fn declare(module: &mut Module, length: u32, words: u32) -> Id {
    let operands = [module.number_type(Number::Int, words), module.uint(length.max(1))].map(Operand::IdRef);
    let array = module.intern(Op::TypeArray, None, operands.into());
    module.add_named_variable("scratch", StorageClass::Workgroup, array)
}

pub(in crate::compiler) fn store(code: &mut impl Emit, scratch: Id, index: Id, value: Id) {
    let pointer = code.part(scratch, index);
    let (_, words) = code.module().pointee(pointer);
    let args = [pointer, code.recast(value, words)];
    code.op(Op::Store, 0, &args);
}

pub(in crate::compiler) fn load(code: &mut impl Emit, scratch: Id, index: Id, ty: Id) -> Id {
    let pointer = code.part(scratch, index);
    let word = code.load(pointer);
    code.recast(word, ty)
}
