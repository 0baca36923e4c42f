//! The first level of a reduction, in the order in which the library's own kernel takes it.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::chain::{Fold, Value};
use crate::cell::{Operation, Scalar};
use crate::compiler::ir::{Code, Emit, Kind, Reach, Rim};
use crate::compiler::spirv::{Id, Number};

const MAGNITUDE: i32 = i32::MAX;
const INFINITY: i32 = f32::INFINITY.to_bits() as i32;

/// Writes the code that stores, to `output`, the total of each block's column. A block has the fold's rows.
pub(super) fn write(code: &mut Code<'_>, fold: Fold, value: Value, components: &[Id], (output, cell): (u32, &[Id])) {
    let (scalar, is_inside) = (value.cell.scalar(), code.compare(Op::SLessThan, cell[1], value.size.height as i32));
    let is_ranked = scalar == Scalar::Float && fold.operation != Operation::Sum;
    let identity = code.module.constant(scalar, fold.operation.identity(scalar));
    let identity = code.like(Kind::Hidden, &[identity]);
    let terms = components.iter().map(|&component| {
        let term = code.select(is_inside, component, identity);
        if is_ranked { rank(code, term, fold.operation) } else { term }
    });
    let terms: Vec<Id> = terms.collect();
    let combine: Kind = match (fold.operation, scalar) {
        (Operation::Sum, Scalar::Float) => Op::FAdd.into(),
        (Operation::Sum, _) => Op::IAdd.into(),
        (Operation::Min, Scalar::Uint) => Glsl::UMin.into(),
        (Operation::Max, Scalar::Uint) => Glsl::UMax.into(),
        (Operation::Min, _) => Glsl::SMin.into(),
        (Operation::Max, _) => Glsl::SMax.into(),
    };

    let row = code.place(1);
    let is_first = code.compare(Op::IEqual, row, 0);
    code.when(is_first, |code| {
        let totals = terms.iter().map(|&term| {
            let below = |row| Kind::Borrow(Rim::default(), Reach { offset: [0, row as i8, 0], ..Reach::default() });
            let mut level: Vec<Id> = (0..fold.rows).map(|row| code.like(below(row), &[term])).collect();
            while level.len() > 1 {
                level = level.chunks(2).map(|pair| code.like(combine, pair)).collect();
            }
            let bits = if is_ranked { flipped(code, level[0]) } else { return level[0] };
            code.scalar(Op::Bitcast, Number::Float, &[bits])
        });
        let (totals, run) = (totals.collect::<Vec<_>>(), code.with_int(Op::UDiv, cell[1], fold.rows as i32));
        code.store_cell(output, value.cell, &totals, &[cell[0], run]);
    });
}

/// An integer in the order of the floats. A NaN lies beyond the infinity that wins.
fn rank(code: &mut Code<'_>, float: Id, operation: Operation) -> Id {
    let bits = code.scalar(Op::Bitcast, Number::Int, &[float]);
    let magnitude = code.with_int(Op::BitwiseAnd, bits, MAGNITUDE);
    let is_nan = code.compare(Op::SGreaterThan, magnitude, INFINITY);
    let nan = code.with_int(Op::BitwiseOr, magnitude, if operation == Operation::Min { i32::MIN } else { 0 });
    let bits = code.select(is_nan, nan, bits);
    flipped(code, bits)
}

fn flipped(code: &mut Code<'_>, bits: Id) -> Id {
    let sign = code.with_int(Op::ShiftRightArithmetic, bits, 31);
    let mask = code.with_int(Op::BitwiseAnd, sign, MAGNITUDE);
    code.like(Op::BitwiseXor, &[bits, mask])
}
