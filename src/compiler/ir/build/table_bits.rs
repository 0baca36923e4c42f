//! Keeps the floats of a table that holds a signalling NaN as their bits.
//!
//! A driver may pass a constant float through a `double`, which makes such a NaN quiet. zink does.

use rspirv::dr::Operand;
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::aggregates::converted;
use super::tables;
use crate::compiler::ir::{Block, Code, Definitions, Emit, Tables};
use crate::compiler::spirv::{Id, Module, Number, Type};
use crate::error::Result;

const QUIET: u32 = 1 << 22;

pub(super) fn keep_nans(block: Block, module: &mut Module, tables: &mut Tables) -> Result<Block> {
    let signalling: Vec<(Id, Id)> =
        tables.iter().map(|(&table, &constant)| (table, constant)).filter(|&(_, it)| signals(module, it)).collect();
    if signalling.is_empty() {
        return Ok(block);
    }
    let twin = |(table, constant)| (table, tables::declare(as_bits(module, constant), module, tables));
    let twins: FxHashMap<Id, Id> = signalling.into_iter().map(twin).collect();
    let definitions = Definitions::of_references(&block, module);
    let mut code = Code::new(module);
    code.rewrite(block, &mut |code, inst| {
        let source = inst.is(Op::Load).then(|| definitions.trace(inst.args[0]));
        Ok(source.and_then(|(table, indices)| {
            let pointer = indices.into_iter().fold(*twins.get(&table)?, |whole, index| code.part(whole, index));
            let bits = code.load(pointer);
            Some(converted(code, bits, inst.ty))
        }))
    })?;
    Ok(code.block)
}

fn signals(module: &Module, constant: Id) -> bool {
    match module.constant_parts(constant) {
        Some(parts) => parts.into_iter().any(|part| signals(module, part)),
        None => float_bits(module, constant).is_some_and(|bits| f32::from_bits(bits).is_nan() && bits & QUIET == 0),
    }
}

fn float_bits(module: &Module, constant: Id) -> Option<u32> {
    module.constant_bits(constant).filter(|_| module.describe(module.type_of(constant)) == Type::Scalar(Number::Float))
}

/// The type with a `uint` in place of each `float`. A matrix becomes an array of its columns.
fn bits_type(module: &mut Module, ty: Id) -> Id {
    match (module.describe(ty), module.shape(ty)) {
        (_, Some((Number::Float, rows, 1))) => module.number_type(Number::Uint, rows),
        (Type::Matrix { column: element, length } | Type::Array { element, length: Some(length) }, _) => {
            let operands = [bits_type(module, element), module.uint(length)];
            module.intern(Op::TypeArray, None, operands.map(Operand::IdRef).into())
        }
        (Type::Struct(members), _) => {
            let members = members.into_iter().map(|member| Operand::IdRef(bits_type(module, member))).collect();
            module.intern(Op::TypeStruct, None, members)
        }
        _ => ty,
    }
}

fn as_bits(module: &mut Module, constant: Id) -> Id {
    let own = module.type_of(constant);
    let ty = bits_type(module, own);
    match (module.constant_parts(constant), float_bits(module, constant)) {
        _ if ty == own => constant,
        (Some(parts), _) => {
            let parts = parts.into_iter().map(|part| Operand::IdRef(as_bits(module, part))).collect();
            module.intern(Op::ConstantComposite, Some(ty), parts)
        }
        (None, Some(bits)) => module.uint(bits),
        (None, None) => module.zero(ty),
    }
}
