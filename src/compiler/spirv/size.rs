//! Refuses modules that would take the validator or the optimiser too long.

use std::slice;

use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Id, Module, id_of};
use crate::compiler::limits::{INLINED_INSTRUCTIONS, NESTING, STRUCT_MEMBERS, VARIABLE_WORDS};
use crate::error::{Result, ensure};

pub(crate) fn check(module: &Module) -> Result<()> {
    let places = module
        .raw
        .functions
        .iter()
        .enumerate()
        .filter_map(|(place, function)| Some((function.def_id()?, place)))
        .collect();
    let mut inliner = Inliner { module, places, sizes: FxHashMap::default() };
    for entry in &module.raw.entry_points {
        let size = inliner.size(id_of(&entry.operands[1]), 0);
        ensure!(
            size <= INLINED_INSTRUCTIONS,
            Limit,
            "with every call inlined, the shader has more than {INLINED_INSTRUCTIONS} instructions"
        );
    }
    let code = module.raw.functions.iter().flat_map(|function| function.all_inst_iter());
    check_nesting(
        code.map(|inst| {
            (inst.class.opcode, inst.result_id.or_else(|| inst.operands.first()?.id_ref_any()).unwrap_or(0))
        }),
    )
}

/// SPIRV-Cross spells out every component of a null or undefined value, and aborts when memory runs out.
pub(crate) fn check_values(module: &Module) -> Result<()> {
    let types: FxHashSet<Id> = module.raw.all_inst_iter().filter_map(|inst| inst.result_type).collect();
    ensure!(
        types.into_iter().all(|ty| module.scalar_count(ty) <= VARIABLE_WORDS),
        Limit,
        "the shader's arrays are too large: one value has more than {VARIABLE_WORDS} components"
    );
    Ok(())
}

/// Takes each instruction's opcode and first id.
pub(super) fn check_nesting(instructions: impl Iterator<Item = (Op, Id)>) -> Result<()> {
    let mut open = FxHashSet::default();
    for (opcode, id) in instructions {
        match opcode {
            Op::SelectionMerge | Op::LoopMerge => open.insert(id),
            Op::Label => open.remove(&id),
            _ => continue,
        };
        ensure!(open.len() <= NESTING, Limit, "branches and loops are nested more than {NESTING} deep");
    }
    Ok(())
}

/// The validator walks every member of every member. Takes each instruction's opcode, first id and other words.
pub(super) fn check_structs<'a>(instructions: impl Iterator<Item = (Op, Id, &'a [u32])>) -> Result<()> {
    let mut sizes = FxHashMap::<Id, usize>::default();
    for (opcode, id, operands) in instructions {
        let parts = match (opcode, operands) {
            (Op::TypeStruct, members) => members,
            (Op::TypeArray | Op::TypeRuntimeArray, [part, ..]) | (Op::TypePointer, [_, part]) => slice::from_ref(part),
            _ => continue,
        };
        let size: usize = parts.iter().map(|part| sizes.get(part).copied().unwrap_or(1)).sum();
        ensure!(
            size <= STRUCT_MEMBERS,
            Limit,
            "a struct is too large: with those of its members, it has more than {STRUCT_MEMBERS} members"
        );
        sizes.insert(id, size.max(1));
    }
    Ok(())
}

struct Inliner<'m> {
    module: &'m Module,
    places: FxHashMap<Id, usize>,
    sizes: FxHashMap<Id, usize>,
}

impl Inliner<'_> {
    fn size(&mut self, function: Id, depth: usize) -> usize {
        if let Some(&known) = self.sizes.get(&function) {
            return known;
        }
        // A function that calls itself has no finite size, and a chain of calls this long takes the inliner too long.
        self.sizes.insert(function, usize::MAX);
        if depth > 4 * NESTING {
            return usize::MAX;
        }
        let total = self.module.raw.functions[self.places[&function]].all_inst_iter().fold(0usize, |total, inst| {
            let is_call = inst.class.opcode == Op::FunctionCall;
            total.saturating_add(if is_call { self.size(id_of(&inst.operands[0]), depth + 1) } else { 1 })
        });
        self.sizes.insert(function, total);
        total
    }
}
