//! Finds the constants that must be set: those that a kernel reads, and that have no initialiser.
//!
//! An array may be set in part, so its elements count as one constant, also in an array of structs.
//! Each member of a struct counts by itself.

use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use super::interface::Interface;
use crate::compiler::ir::{Stmt, walk};
use crate::compiler::spirv::{Id, Module, Type};

/// A uniform variable, and the struct members that lead to a part of it.
type Part = (Id, Vec<u32>);

/// With an access chain, the instructions that give their first argument, or a part of it.
const SELECTIONS: [Op; 3] = [Op::Load, Op::CompositeExtract, Op::CopyObject];

/// Fills in each constant's `requirement`.
pub(crate) fn mark(interface: &mut Interface, module: &Module, block: &[Stmt]) {
    let variables: FxHashSet<Id> = interface.constants.iter().map(|constant| constant.variable).collect();
    let (read, mut firsts) = (parts_read(&variables, module, block), FxHashMap::default());
    let used: FxHashSet<Id> = read.iter().map(|part| part.0).collect();
    let constants = interface.constants.iter_mut().enumerate();
    for (index, constant) in constants.filter(|(_, constant)| used.contains(&constant.variable)) {
        let variable = constant.variable;
        let members = members(module, module.pointee(variable).1, constant.path.iter().copied());
        let is_read = (0..=members.len()).any(|depth| read.contains(&(variable, members[..depth].to_vec())));
        if is_read && module.initializer(variable).is_none() {
            constant.requirement = Some(*firsts.entry((variable, members)).or_insert(index));
        }
    }
}

/// Follows each variable through what only copies it or selects from it, up to what uses it.
fn parts_read(variables: &FxHashSet<Id>, module: &Module, block: &[Stmt]) -> FxHashSet<Part> {
    let whole = |&variable| (variable, FxHashSet::from_iter([(variable, Vec::new())]));
    let mut sources: FxHashMap<Id, FxHashSet<Part>> = variables.iter().map(whole).collect();
    let (mut locals, mut used) = (FxHashSet::default(), FxHashSet::<Id>::default());
    let has_members = |ty| matches!(module.describe(ty), Type::Struct(_) | Type::Array { .. });
    walk(block, &mut |stmt| match stmt {
        Stmt::Let(id, inst) if inst.is(Op::Variable) && has_members(module.pointee(*id).1) => _ = locals.insert(*id),
        Stmt::Let(_, inst) if inst.is(Op::Store) && locals.contains(&inst.args[0]) => {
            copy(&mut sources, inst.args[0], inst.args[1]);
        }
        Stmt::Set(to, from) | Stmt::Get(to, from) if has_members(module.type_of(*to)) => copy(&mut sources, *to, *from),
        Stmt::Let(id, inst) if inst.is_access_chain() || SELECTIONS.iter().any(|&op| inst.is(op)) => {
            // Only an index into an array can vary, and those do not count.
            let indices = inst.args[1..].iter().map(|&index| module.constant_bits(index).unwrap_or(0));
            let steps = indices.chain(inst.literals.iter().copied().filter(|_| inst.is(Op::CompositeExtract)));
            let select = |(variable, path): &Part| (*variable, path.iter().copied().chain(steps.clone()).collect());
            if let Some(parts) = sources.get(&inst.args[0]) {
                sources.insert(*id, parts.iter().map(select).collect());
            }
            used.extend(&inst.args[1..]);
        }
        Stmt::Let(_, inst) => used.extend(&inst.args[usize::from(inst.is(Op::Store))..]),
        Stmt::Set(_, value) | Stmt::If(value, ..) => _ = used.insert(*value),
        _ => {}
    });
    let paths = used.iter().filter_map(|id| sources.remove(id)).flatten();
    paths.map(|(variable, path)| (variable, members(module, module.pointee(variable).1, path))).collect()
}

fn copy(sources: &mut FxHashMap<Id, FxHashSet<Part>>, to: Id, from: Id) {
    if let Some(parts) = sources.get(&from).cloned() {
        sources.entry(to).or_default().extend(parts);
    }
}

/// The steps of a path into `ty` that choose a struct's member.
fn members(module: &Module, mut ty: Id, path: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut members = Vec::new();
    for index in path {
        match module.describe(ty) {
            Type::Struct(_) => members.push(index),
            Type::Array { .. } => {}
            _ => break,
        }
        ty = module.part_type(ty, index);
    }
    members
}
