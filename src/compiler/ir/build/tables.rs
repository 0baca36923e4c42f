//! Finds local arrays that only ever hold one constant, and makes each a global that is never written.
//!
//! glslang copies a constant array into a variable wherever it is indexed. Left so, every cell would get its own copy.

use rspirv::dr::Operand;
use rspirv::spirv::{Op, StorageClass};
use rustc_hash::FxHashMap;

use super::copies;
use crate::compiler::ir::{Block, Definitions, Stmt, Tables, walk};
use crate::compiler::spirv::{Id, Module};
use crate::error::Result;

pub(super) fn declare(constant: Id, module: &mut Module, tables: &mut Tables) -> Id {
    let ty = module.pointer_type(StorageClass::Private, module.type_of(constant));
    let table = module.add_global(Op::Variable, Some(ty), vec![StorageClass::Private.into(), Operand::IdRef(constant)]);
    tables.insert(table, constant);
    table
}

/// Returns `block` without the copies.
pub(super) fn extract(block: Block, module: &mut Module, tables: &mut Tables) -> Result<Block> {
    let definitions = Definitions::of_references(&block, module);
    let mut contents: Vec<(Id, Option<Id>)> = Vec::new();
    let mut places = FxHashMap::default();
    walk(&block, &mut |stmt| match stmt {
        Stmt::Let(id, inst) if inst.is(Op::Variable) => {
            places.insert(*id, (contents.len(), true));
            contents.push((*id, None));
        }
        Stmt::Let(_, inst) if inst.has_effect() => {
            for &arg in &inst.args {
                let Some((place, is_table)) = places.get_mut(&definitions.trace(arg).0) else { continue };
                let (variable, constant) = &mut contents[*place];
                let stored = (inst.is(Op::Store) && arg == *variable).then(|| inst.args[1]);
                *is_table &=
                    stored.is_some_and(|value| module.is_constant(value) && *constant.get_or_insert(value) == value);
            }
        }
        _ => {}
    });

    let constants = contents.into_iter().filter_map(|(local, constant)| Some((local, constant?)));
    let globals: FxHashMap<Id, Id> = constants
        .filter(|(local, _)| places[local].1)
        .map(|(local, constant)| (local, declare(constant, module, tables)))
        .collect();
    copies::redirect(block, module, &globals)
}
