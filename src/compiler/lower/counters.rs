//! Counters become words of the state buffer, which frees their binding numbers from the device's limit.

use rspirv::spirv::Op;

use super::context::Lowering;
use crate::compiler::ir::{Block, Code, Definitions, Emit, Inst, Parameter};
use crate::error::Result;

pub(super) fn lower(block: Block, code: &mut Code<'_>, lowering: &Lowering<'_>) -> Result<()> {
    let definitions = Definitions::of_references(&block, code.module);
    code.rewrite(block, &mut |code, inst| {
        let variable = (inst.is_atomic() || inst.is(Op::Load)).then(|| definitions.trace(inst.args[0]).0);
        let counter = variable
            .and_then(|variable| lowering.interface.used_counters().find(|(_, counter)| counter.variable == variable));
        if let Some(((index, _), state)) = counter.zip(lowering.state.as_ref()) {
            let place = code.parameter(Parameter::Counter(index));
            inst.args[0] = state.word(code, place);
            if inst.is(Op::Load) {
                *inst = Inst::new(Op::AtomicLoad, inst.ty, &[inst.args[0], code.module.uint(1), code.module.uint(0)]);
            }
        }
        Ok(None)
    })
}
