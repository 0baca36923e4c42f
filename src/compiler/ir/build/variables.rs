//! Turns variables into slots, so that what is known about their values can be followed. All start as zero.

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::aggregates::{self, MAX_VALUE_WORDS};
use crate::compiler::ir::{Block, Code, Definitions, Emit, Inst, Slot, Stmt, Tables, is_private_global, walk};
use crate::compiler::spirv::{Id, Module};
use crate::error::Result;

/// Writing one part of a slot copies all of it, so a larger variable that is accessed in parts stays in memory.
const MAX_WORDS: u32 = 64;

/// A variable qualifies if it is only loaded and stored, whole or at constant indices.
pub(super) fn promote(block: Block, module: &mut Module) -> Result<Block> {
    let definitions = Definitions::of_references(&block, module);
    let is_private = |&variable: &Id| module.pointee(variable).0 == StorageClass::Private;
    let (mut variables, mut in_memory): (Vec<Id>, _) =
        (module.global_variables().filter(is_private).collect(), FxHashSet::default());
    walk(&block, &mut |stmt| match stmt {
        Stmt::Let(id, inst) if inst.is(Op::Variable) => variables.push(*id),
        Stmt::Let(_, inst) if inst.is_access_chain() => {
            let (variable, _) = definitions.trace(inst.args[0]);
            let is_fixed = inst.args[1..].iter().all(|&index| module.constant_bits(index).is_some());
            if !(is_fixed && module.scalar_count(module.pointee(variable).1) <= MAX_WORDS) {
                in_memory.insert(variable);
            }
        }
        Stmt::Let(_, inst) if !inst.is_load_or_store() => {
            in_memory.extend(inst.args.iter().map(|&arg| definitions.trace(arg).0))
        }
        _ => {}
    });

    variables.retain(|&variable| module.scalar_count(module.pointee(variable).1) <= MAX_VALUE_WORDS);

    let (mut code, mut slots) = (Code::new(module), FxHashMap::<Id, Slot>::default());
    for variable in variables.into_iter().filter(|variable| !in_memory.contains(variable)) {
        let (_, ty) = code.module.pointee(variable);
        let first = code.module.initializer(variable).unwrap_or_else(|| code.module.zero(ty));
        // A local gets its first value where it is declared.
        let slot = if code.module.global(variable).is_some() { code.slot(first) } else { code.module.fresh_value(ty) };
        slots.insert(variable, slot);
    }
    let block = declare_locals(block, &slots, &definitions, code.module);
    code.rewrite(block, &mut |code, inst| {
        if !inst.is_load_or_store() {
            return Ok(None);
        }
        let (variable, indices) = definitions.trace(inst.args[0]);
        let Some(&slot) = slots.get(&variable) else { return Ok(None) };
        let path: Vec<u32> = indices.iter().filter_map(|&index| code.module.constant_bits(index)).collect();
        Ok(Some(match (inst.is(Op::Load), path.is_empty()) {
            (true, true) => code.get(slot),
            (true, false) => {
                let whole = code.get(slot);
                code.push(Inst::new(Op::CompositeExtract, inst.ty, &[whole]).with_literals(&path))
            }
            (false, is_whole) => {
                let mut value = inst.args[1];
                if !is_whole {
                    let whole = code.get(slot);
                    value = code.push(
                        Inst::new(Op::CompositeInsert, code.module.type_of(whole), &[value, whole])
                            .with_literals(&path),
                    );
                }
                code.set(slot, value);
                value
            }
        }))
    })?;
    Ok(code.block)
}

/// Replaces the declaration of each promoted local by a `Set` of its slot, and drops the pointers into it.
fn declare_locals(block: Block, slots: &FxHashMap<Id, Slot>, definitions: &Definitions, module: &mut Module) -> Block {
    let declare = |stmt| {
        let mut within = |block| declare_locals(block, slots, definitions, module);
        Some(match stmt {
            Stmt::If(condition, then, otherwise) => Stmt::If(condition, within(then), within(otherwise)),
            Stmt::Loop(body) => Stmt::Loop(within(body)),
            Stmt::Let(id, _) if let Some(&slot) = slots.get(&id) => Stmt::Set(slot, module.zero(module.type_of(slot))),
            Stmt::Let(id, inst) if inst.is_access_chain() && slots.contains_key(&definitions.trace(id).0) => {
                return None;
            }
            other => other,
        })
    };
    block.into_iter().filter_map(declare).collect()
}

/// Declares the variables that stay in memory at the start, and fills them. A driver may drop a store of a value that
/// was never set, and the cell would keep what its texture held before.
pub(super) fn initialize_memory(block: Block, module: &mut Module, tables: &Tables) -> Result<Block> {
    let (mut start, mut variables, mut seen) = (Block::new(), Vec::new(), FxHashSet::default());
    let mut rest = Code::new(module);
    rest.replace(block, &mut |code, stmt| {
        match &stmt {
            Stmt::Let(id, inst) if inst.is(Op::Variable) => {
                variables.push(*id);
                start.push(stmt);
                return Ok(());
            }
            Stmt::Let(_, inst) => {
                variables.extend(inst.args.iter().filter(|&&arg| {
                    is_private_global(code.module, arg) && !tables.contains_key(&arg) && seen.insert(arg)
                }))
            }
            _ => {}
        }
        code.block.push(stmt);
        Ok(())
    })?;
    let (rest, mut code) = (rest.block, Code { module, block: start });
    for variable in variables {
        match code.module.initializer(variable) {
            None => aggregates::copy(&mut code, variable, None),
            Some(first) if code.module.scalar_count(code.module.type_of(first)) > MAX_VALUE_WORDS => {}
            Some(first) => _ = code.op(Op::Store, 0, &[variable, first]),
        }
    }
    code.block.extend(rest);
    Ok(code.block)
}
