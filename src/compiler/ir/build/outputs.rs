//! Notes whether the shader's own code wrote each output.
//!
//! The code writes a private variable, which gets a zero at the start and is copied to the output at the end.

use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::ir::{Block, Body, Code, Definitions, Stmt, walk};
use crate::compiler::spirv::{Id, Module};
use crate::error::Result;

/// Fills `body.written`.
pub(super) fn note_writes(block: Block, module: &mut Module, body: &mut Body) -> Result<Block> {
    let outputs: FxHashMap<Id, Id> = body.outputs.iter().map(|(&output, &slot)| (slot, output)).collect();
    let (definitions, mut code) = (Definitions::of_references(&block, module), Code::new(module));
    let [no, yes] = [false, true].map(|value| code.module.bool(value));
    let (mut loads, mut flags) = (FxHashMap::default(), FxHashMap::default());
    walk(&block, &mut |stmt| match stmt {
        Stmt::Let(id, inst) if inst.is(Op::Load) => _ = loads.insert(*id, inst.args[0]),
        Stmt::Set(slot, value) if let Some((&output, &private)) = outputs.get(slot).zip(loads.get(value)) => {
            flags.insert(private, *body.written.entry(output).or_insert_with(|| code.slot(no)));
        }
        _ => {}
    });
    let mut zeroed = FxHashSet::default();
    code.rewrite(block, &mut |code, inst| {
        for (variable, _) in inst.args.iter().filter(|_| inst.has_effect()).map(|&arg| definitions.trace(arg)) {
            if let Some(&flag) = flags.get(&variable).filter(|_| !zeroed.insert(variable)) {
                code.set(flag, yes);
            }
        }
        Ok(None)
    })?;
    Ok(code.block)
}
