//! Gives a variable whose numbers a driver may spoil a *twin* that holds their bits.
//!
//! - zink passes the floats of a table through a `double`, which makes a signalling NaN quiet.
//! - NVIDIA's compiler rounds some elements of an array of doubles to floats, if its index is not a constant.

use rspirv::dr::Operand;
use rspirv::spirv::{Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::aggregates::converted;
use super::tables;
use crate::compiler::ir::{Block, Code, Definitions, Emit, Inst, Stmt, Tables, is_local, walk};
use crate::compiler::spirv::{Id, Module, Number, Type};
use crate::error::Result;

const QUIET: u32 = 1 << 22;

pub(super) fn substitute(block: Block, module: &mut Module, tables: &mut Tables) -> Result<Block> {
    let definitions = Definitions::of_references(&block, module);
    let (variables, mut code) = (at_risk(&block, &definitions, module, tables), Code::new(module));
    if variables.is_empty() {
        return Ok(block);
    }
    let twins: FxHashMap<Id, Id> = variables.into_iter().map(|it| (it, declare_twin(&mut code, it, tables))).collect();
    code.rewrite(block, &mut |code, inst| {
        let place = inst.is_load_or_store().then(|| definitions.trace(inst.args[0]));
        Ok(place.and_then(|(variable, indices)| {
            let pointer = indices.into_iter().fold(*twins.get(&variable)?, |whole, index| code.part(whole, index));
            if inst.is(Op::Store) {
                let bits = converted(code, inst.args[1], code.module.pointee(pointer).1);
                return Some(code.op(Op::Store, 0, &[pointer, bits]));
            }
            let bits = code.load(pointer);
            Some(converted(code, bits, inst.ty))
        }))
    })?;
    Ok(code.block)
}

/// In order of first use. One that a built-in writes through a pointer must stay as it is.
fn at_risk(block: &[Stmt], definitions: &Definitions, module: &Module, tables: &Tables) -> Vec<Id> {
    let (mut variables, mut seen, mut escaping) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    walk(block, &mut |stmt| {
        let Stmt::Let(_, inst) = stmt else { return };
        for variable in inst.args.iter().filter(|&&arg| module.is_pointer(arg)).map(|&arg| definitions.trace(arg).0) {
            variables.extend(seen.insert(variable).then_some(variable));
            let is_plain = inst.is_access_chain() || inst.is_load_or_store() || inst.is(Op::CopyObject);
            escaping.extend((!is_plain).then_some(variable));
        }
    });
    variables.retain(|variable| is_local(module, *variable) && !escaping.contains(variable));
    variables.retain(|variable| {
        module.holds(module.pointee(*variable).1, |number| number == Number::DOUBLE)
            || tables.get(variable).is_some_and(|&table| signals(module, table))
    });
    variables
}

fn declare_twin(code: &mut Code<'_>, variable: Id, tables: &mut Tables) -> Id {
    let (class, ty) = code.module.pointee(variable);
    let (ty, first) = (bits_type(code.module, ty), code.module.initializer(variable));
    let pointer = code.module.pointer_type(class, ty);
    match first.map(|first| as_bits(code.module, first)) {
        Some(first) if tables.contains_key(&variable) => tables::declare(first, code.module, tables),
        Some(first) => code.module.add_global(Op::Variable, Some(pointer), vec![class.into(), Operand::IdRef(first)]),
        None if class == StorageClass::Private => code.module.add_variable(class, ty),
        None => code.push(Inst::variable(pointer)),
    }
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

/// The type with a `uint` for each `float`, and a `uvec2` for each `double`. What GLSL has no such type for becomes an array.
fn bits_type(module: &mut Module, ty: Id) -> Id {
    match (module.describe(ty), module.shape(ty)) {
        (_, Some((Number::Float, rows, 1))) => module.number_type(Number::Uint, rows),
        (Type::Scalar(Number::DOUBLE), _) => module.number_type(Number::Uint, 2),
        (Type::Vector { element, length }, Some((Number::DOUBLE, ..)))
        | (Type::Matrix { column: element, length } | Type::Array { element, length: Some(length) }, _) => {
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
        (None, None) => match module.double_words(constant) {
            Some(words) => {
                let words = words.map(|word| Operand::IdRef(module.uint(word)));
                module.intern(Op::ConstantComposite, Some(ty), words.into())
            }
            None => module.zero(ty),
        },
    }
}
