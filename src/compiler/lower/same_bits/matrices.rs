//! The formulas for matrices.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::formulas::{dot, scaled, weighted_sum};
use super::map_parts;
use crate::compiler::ir::{Code, Emit, Inst};
use crate::compiler::spirv::Id;

type Product = fn(&mut Code<'_>, Id, Id) -> Id;

pub(super) fn product(code: &mut Code<'_>, op: Op, inst: &Inst) -> Option<Id> {
    let &[left, right] = &inst.args[..] else { return None };
    let (split, part): (Id, Product) = match op {
        Op::MatrixTimesVector => return Some(transformed(code, left, right)),
        Op::MatrixTimesScalar => return map_parts(code, left, |code, _, column| scaled(code, column, right)),
        Op::VectorTimesMatrix => (right, dot),
        Op::MatrixTimesMatrix => (right, transformed),
        Op::OuterProduct => (right, scaled),
        _ => return None,
    };
    let parts: Vec<Id> = code.parts(split).into_iter().map(|piece| part(code, left, piece)).collect();
    Some(code.op(Op::CompositeConstruct, inst.ty, &parts))
}

fn transformed(code: &mut Code<'_>, matrix: Id, vector: Id) -> Id {
    let [columns, weights] = [matrix, vector].map(|value| code.parts(value));
    weighted_sum(code, &columns, &weights)
}

/// The determinant or the inverse.
pub(super) fn function(code: &mut Code<'_>, op: Glsl, matrix: Id) -> Id {
    let columns: Vec<Vec<Id>> = code.parts(matrix).into_iter().map(|column| code.parts(column)).collect();
    let whole = determinant(code, &columns);
    if op == Glsl::Determinant {
        return whole;
    }
    let inverse = map_parts(code, matrix, |code, column, values| {
        let quotient = |code: &mut Code<'_>, row: u32, _| {
            let cofactor = cofactor(code, &columns, row as usize, column as usize);
            code.like(Op::FDiv, &[cofactor, whole])
        };
        map_parts(code, values, quotient).expect("a column is a vector")
    });
    inverse.expect("a matrix has columns")
}

pub(super) fn determinant(code: &mut Code<'_>, columns: &[Vec<Id>]) -> Id {
    if let [only] = columns {
        return only[0];
    }
    let cofactors: Vec<Id> = (0..columns.len()).map(|row| cofactor(code, columns, 0, row)).collect();
    weighted_sum(code, &columns[0], &cofactors)
}

fn cofactor(code: &mut Code<'_>, columns: &[Vec<Id>], column: usize, row: usize) -> Id {
    let mut rest = columns.to_vec();
    rest.remove(column);
    rest.iter_mut().for_each(|column| _ = column.remove(row));
    let minor = determinant(code, &rest);
    if (column + row).is_multiple_of(2) { minor } else { code.like(Op::FNegate, &[minor]) }
}
