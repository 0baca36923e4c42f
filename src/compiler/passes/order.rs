//! Keeps long float sums and products in the order in which they were written.
//!
//! Mesa's GLSL front end rebalances a chain of three or more, and does so differently in each variant. A cast to bits
//! and back ends the chain for it, and its back end then drops the cast. `precise` would also switch off other things.

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use crate::compiler::spirv::Number;
use crate::compiler::tree::{Block, Code, Emit, Stmt, walk};
use crate::error::Result;

pub(crate) fn pin(block: Block, code: &mut Code<'_>) -> Result<()> {
    let mut links = FxHashMap::default();
    walk(&block, &mut |stmt| match stmt {
        Stmt::Let(id, inst) if inst.is(Op::FAdd) || inst.is(Op::FMul) => _ = links.insert(*id, inst.kind),
        _ => {}
    });
    code.rewrite(block, &mut |code, inst| {
        for arg in inst.args.iter_mut().filter(|arg| links.get(arg) == Some(&inst.kind)) {
            if let Some((Number::Float, rows, 1)) = code.module.shape(inst.ty) {
                let bits = code.module.number_type(Number::Uint, rows);
                let bits = code.op(Op::Bitcast, bits, &[*arg]);
                *arg = code.op(Op::Bitcast, inst.ty, &[bits]);
            }
        }
        Ok(None)
    })
}
