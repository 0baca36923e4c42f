//! The cell that a coordinate stands for in an array that wraps or mirrors.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use crate::cell::Edge;
use crate::compiler::ir::{Code, Emit, Kind};
use crate::compiler::spirv::{Id, Number};

/// The cells after which an array repeats along an axis of this size, if it does.
pub(super) fn period(code: &mut Code<'_>, size: Id, edge: Edge) -> Option<Id> {
    match edge {
        Edge::Wrap => Some(size),
        Edge::Mirror => Some(code.with_int(Op::IMul, size, 2)),
        Edge::Reflect101 => {
            let (last, one) = (code.with_int(Op::IAdd, size, -1), code.module.int(1));
            let there_and_back = code.with_int(Op::IMul, last, 2);
            Some(code.like(Glsl::SMax, &[there_and_back, one]))
        }
        _ => None,
    }
}

/// The place in `0..size` that `at` stands for.
pub(crate) fn place(code: &mut Code<'_>, at: Id, size: Id, edge: Edge) -> Id {
    let Some(period) = period(code, size, edge) else { return at };
    // GLSL's `%` is undefined below zero, so -1, -2, ... are first reflected to 0, 1, ...
    let sign = code.with_int(Op::ShiftRightArithmetic, at, 31);
    let reflected = code.like(Op::BitwiseXor, &[at, sign]);
    let rest = code.like(Op::UMod, &[reflected, period]);
    if edge == Edge::Reflect101 {
        // Its reflection lies one further: -1 stands for 1.
        let ahead = code.like(Op::ISub, &[rest, sign]);
        let back = code.like(Op::ISub, &[period, ahead]);
        return code.like(Glsl::SMin, &[ahead, back]);
    }
    let last = code.with_int(Op::IAdd, period, -1);
    let from_end = code.like(Op::ISub, &[last, rest]);
    let runs_backwards = match edge {
        Edge::Mirror => code.scalar(Op::SGreaterThanEqual, Number::Bool, &[rest, size]),
        _ => code.compare(Op::SLessThan, at, 0),
    };
    code.select(runs_backwards, from_end, rest)
}

/// An `int` that lies a whole number of periods from the cell that holds a float coordinate, however large that is.
pub(super) fn cell_of(code: &mut Code<'_>, coordinate: Id, period: Id) -> Id {
    let near = code.scalar(Kind::CellOf { repeats: true }, Number::Int, &[coordinate]);
    let (cell, distance) = (code.slot(near), code.like(Glsl::FAbs, &[coordinate]));
    let far = code.module.float(Kind::FAR as f32);
    let is_far = code.test(Op::FOrdGreaterThanEqual, &[distance, far]);
    code.when(is_far, |code| {
        let far = far_cell(code, coordinate, period);
        code.set(cell, far);
    });
    code.get(cell)
}

/// Such a float is its significand times 2 to the power `8 * high + low`. Each factor is reduced by itself.
fn far_cell(code: &mut Code<'_>, coordinate: Id, period: Id) -> Id {
    let (length, unit) = (code.scalar(Op::ConvertSToF, Number::Float, &[period]), code.module.float(1.0));
    let reciprocal = code.like(Op::FDiv, &[unit, length]);
    // It takes off about the nearest multiple, so that two results can be multiplied. llvmpipe runs this for every
    // cell, and is slow to divide integers.
    let reduce = |code: &mut Code<'_>, value: Id| {
        let float = code.scalar(Op::ConvertSToF, Number::Float, &[value]);
        let quotient = code.like(Op::FMul, &[float, reciprocal]);
        let quotient = code.like(Glsl::RoundEven, &[quotient]);
        let quotient = code.scalar(Op::ConvertFToS, Number::Int, &[quotient]);
        let multiple = code.like(Op::IMul, &[quotient, period]);
        code.like(Op::ISub, &[value, multiple])
    };
    let apply = |code: &mut Code<'_>, value: Id, steps: &[(Op, i32)]| {
        steps.iter().fold(value, |value, &(op, operand)| code.with_int(op, value, operand))
    };
    let bits = code.scalar(Op::Bitcast, Number::Int, &[coordinate]);
    let significand = apply(code, bits, &[(Op::BitwiseAnd, 0x7f_ffff), (Op::BitwiseOr, 0x80_0000)]);
    let exponent = apply(code, bits, &[(Op::ShiftRightLogical, 23), (Op::BitwiseAnd, 0xff), (Op::ISub, 150)]);
    let low = apply(code, exponent, &[(Op::BitwiseAnd, 7)]);
    let twice_high = apply(code, exponent, &[(Op::ShiftRightLogical, 2), (Op::BitwiseAnd, 30)]);
    let one = code.module.int(1);
    let [scaled, mut power] = [(significand, low), (one, twice_high)].map(|(value, shift)| {
        let shifted = code.like(Op::ShiftLeftLogical, &[value, shift]);
        reduce(code, shifted)
    });
    for _ in 0..2 {
        let square = code.like(Op::IMul, &[power, power]);
        power = reduce(code, square);
    }
    let (magnitude, sign) = (code.like(Op::IMul, &[scaled, power]), code.like(Glsl::SSign, &[bits]));
    code.like(Op::IMul, &[magnitude, sign])
}
