//! Following pointers and images back to their variables.

use rspirv::dr::Instruction;
use rspirv::spirv::{Op, StorageClass};
use rustc_hash::FxHashMap;

use super::tree::{Inst, Stmt, walk};
use crate::compiler::spirv::{Id, Module, Type};

/// The instruction behind each value.
pub(crate) struct Definitions(pub(super) FxHashMap<Id, Inst>);

impl Definitions {
    /// Collects those that make pointers and images, which are the ones that passes follow back.
    pub(crate) fn of_references(block: &[Stmt], module: &Module) -> Self {
        let mut definitions = FxHashMap::default();
        walk(block, &mut |stmt| match stmt {
            Stmt::Let(id, inst) if is_reference(module, inst.ty) => _ = definitions.insert(*id, inst.clone()),
            _ => {}
        });
        Self(definitions)
    }

    /// The variable that a pointer or image comes from, and the indices that lead to it.
    pub(crate) fn trace(&self, reference: Id) -> (Id, Vec<Id>) {
        let Some(inst) = self.0.get(&reference).filter(|inst| !inst.is(Op::Variable)) else {
            return (reference, Vec::new());
        };
        let (variable, mut indices) = self.trace(inst.args[0]);
        if inst.is_access_chain() {
            indices.extend(&inst.args[1..]);
        }
        (variable, indices)
    }
}

/// Whether values of this type refer to a resource or to memory, so that no slot can hold them.
pub(super) fn is_reference(module: &Module, ty: Id) -> bool {
    matches!(module.describe(ty), Type::Pointer { .. } | Type::Image { .. } | Type::SampledImage(_))
}

/// Whether a pointer is into one of the cell's own variables.
pub(crate) fn is_local(module: &Module, pointer: Id) -> bool {
    matches!(module.pointee(pointer).0, StorageClass::Function | StorageClass::Private)
}

pub(crate) fn is_in_buffer(module: &Module, pointer: Id) -> bool {
    matches!(module.pointee(pointer).0, StorageClass::Uniform | StorageClass::StorageBuffer)
}

pub(crate) fn is_private_global(module: &Module, id: Id) -> bool {
    let is_private = |global: &Instruction| global.operands.first() == Some(&StorageClass::Private.into());
    module.global(id).is_some_and(|global| global.class.opcode == Op::Variable && is_private(global))
}
