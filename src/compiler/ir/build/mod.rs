//! From a SPIR-V function to the tree.

mod aggregates;
mod bit_twins;
mod blocks;
mod copies;
mod joins;
mod jumps;
mod outputs;
mod scopes;
mod switch;
mod tables;
mod variables;

use self::jumps::remove_jumps;
use super::code::Code;
use super::dead_code::remove_dead_code;
use super::pass::run_pass;
use super::tree::{Block, Body};
use crate::compiler::spirv::{Id, Module};
use crate::error::Result;

/// The code of the function `entry`, with every call inlined. The module must not be recursive.
pub(crate) fn build(module: &mut Module, entry: Id) -> Result<(Block, Body)> {
    let (nodes, mut body) = blocks::nodes(module, entry)?;
    let mut code = Code::new(module);
    for slot in body.results(false) {
        let zero = code.module.zero(code.module.type_of(slot));
        code.set(slot, zero);
    }
    remove_jumps(nodes, &mut code);
    let mut block = code.block;
    let mut step = |name: &str, step: &mut dyn FnMut(Block, &mut Module, &mut Body) -> Result<Block>| {
        run_pass(name, &mut block, module, |block, code| {
            step(block, code.module, &mut body).map(|block| code.block = block)
        })
    };
    let mut prune = |mut block, _: &mut Module, body: &mut Body| {
        remove_dead_code(&mut block, body.results(true));
        Ok(block)
    };
    step("scopes", &mut |block, module, _| Ok(scopes::keep_values_in_scope(block, module)))?;
    step("outputs", &mut outputs::note_writes)?;
    step("variables", &mut |block, module, _| variables::promote(block, module))?;
    step("dead code", &mut prune)?;
    step("tables", &mut |block, module, body| tables::extract(block, module, &mut body.tables))?;
    step("copies", &mut |block, module, _| copies::remove(block, module))?;
    step("dead code", &mut prune)?;
    step("aggregates", &mut |block, module, body| aggregates::keep_in_memory(block, module, &mut body.tables))?;
    step("bit twins", &mut |block, module, body| bit_twins::substitute(block, module, &mut body.tables))?;
    step("dead code", &mut prune)?;
    step("memory", &mut |block, module, body| variables::initialize_memory(block, module, &body.tables))?;
    Ok((block, body))
}
