//! Signed division and its remainders, for operands of any sign.
//!
//! GLSL leaves `%` of a negative number open, and a CPU traps on the lowest integer divided by -1. Dividing the
//! magnitudes has neither trouble.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::context::Lowering;
use super::same_bits::is_constant_where;
use crate::compiler::ir::{Block, Code, Emit, Kind};
use crate::compiler::spirv::Id;
use crate::error::Result;

pub(super) fn lower(block: Block, code: &mut Code<'_>, _: &Lowering<'_>) -> Result<()> {
    code.rewrite(block, &mut |code, inst| {
        let Kind::Core(op @ (Op::SDiv | Op::SRem | Op::SMod)) = inst.kind else { return Ok(None) };
        let (ty, operands @ [_, divisor]) = (inst.ty, [inst.args[0], inst.args[1]]);
        if op == Op::SDiv {
            return Ok(Some(divide(code, op, ty, operands)));
        }
        let rest = divide(code, Op::SRem, ty, operands);
        if op == Op::SRem {
            return Ok(Some(rest));
        }
        // SPIR-V's other remainder has the divisor's sign.
        let signs = [rest, divisor].map(|value| code.op(Glsl::SSign, ty, &[value]));
        let (agreement, zero) = (code.like(Op::IMul, &signs), code.module.zero(ty));
        let (differs, moved) = (code.test(Op::SLessThan, &[agreement, zero]), code.like(Op::IAdd, &[rest, divisor]));
        Ok(Some(code.select(differs, moved, rest)))
    })
}

/// The quotient, rounded towards zero, or the remainder that goes with it.
fn divide(code: &mut Code<'_>, op: Op, ty: Id, operands: [Id; 2]) -> Id {
    if is_constant_where(code.module, operands[1], &|bits| bits as i32 > 0) {
        return code.op(op, ty, &operands);
    }
    let magnitudes = operands.map(|value| code.op(Glsl::SAbs, ty, &[value]));
    let (unsigned, signed_by) = if op == Op::SDiv { (Op::UDiv, &operands[..]) } else { (Op::UMod, &operands[..1]) };
    let magnitude = code.op(unsigned, ty, &magnitudes);
    signed_by.iter().fold(magnitude, |result, &operand| {
        let sign = code.op(Glsl::SSign, ty, &[operand]);
        code.like(Op::IMul, &[result, sign])
    })
}
