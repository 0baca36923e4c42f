//! Rounds a quotient correctly where its last bit matters: under `precise`, and before `mod` takes its floor.
//!
//! A GPU multiplies by an approximate reciprocal, so that `41.0 / 41.0` is below 1, and `mod(41.0, 41.0)` is 41.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::{is_constant_where, number};
use crate::compiler::ir::{Code, Emit, Inst, Kind};
use crate::compiler::spirv::{Id, Number};
use crate::compiler::target::Target;

pub(super) fn refined(code: &mut Code<'_>, op: Op, inst: &Inst, target: &Target) -> Option<Id> {
    let &[dividend, divisor] = &inst.args[..] else { return None };
    let is_power_of_two = |bits: u32| bits << 9 == 0;
    if !(target.divides_roughly && target.has_fma() && matches!(code.module.shape(inst.ty), Some((Number::Float, ..))))
        || is_constant_where(code.module, divisor, &is_power_of_two)
    {
        return None;
    }
    let to_whole = match op {
        Op::FDiv if inst.precise => return Some(quotient(code, dividend, divisor)),
        Op::FMod => Glsl::Floor,
        Op::FRem => Glsl::Trunc,
        _ => return None,
    };
    let quotient = quotient(code, dividend, divisor);
    let times = code.like(to_whole, &[quotient]);
    // Fused, `mod(0.3, 0.1)` would be below zero.
    let taken = code.push(Inst { precise: true, ..Inst::new(Op::FMul, inst.ty, &[times, divisor]) });
    Some(code.like(Op::FSub, &[dividend, taken]))
}

/// The device's quotient, moved by what its remainder shows to be missing.
fn quotient(code: &mut Code<'_>, dividend: Id, divisor: Id) -> Id {
    let ty = code.module.type_of(dividend);
    let rough = code.like(Op::FDiv, &[dividend, divisor]);
    let negated = code.like(Op::FNegate, &[rough]);
    let (rest, trust) = (code.like(Glsl::Fma, &[negated, divisor, dividend]), fma_is_fused(code));
    let (missing, trust) = (code.like(Op::FDiv, &[rest, divisor]), code.splat(trust, ty));
    let better = code.like(Glsl::Fma, &[missing, trust, rough]);
    // Where a zero or an infinity is involved, nothing is missing, or it is NaN.
    let (size, zero) = (code.like(Glsl::FAbs, &[missing]), number(code, 0.0, ty));
    let is_off = code.test(Op::FOrdGreaterThan, &[size, zero]);
    code.select(is_off, better, rough)
}

/// 1 if the device's `fma` rounds only once, and else 0. Without that, a remainder shows nothing.
fn fma_is_fused(code: &mut Code<'_>) -> Id {
    // The square of 4097 is one more than the nearest float.
    let [side, square] = [4097.0, -16_785_408.0].map(|value| code.module.float(value));
    let side = code.like(Kind::Hidden, &[side]);
    code.like(Glsl::Fma, &[side, side, square])
}
