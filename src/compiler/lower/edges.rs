//! Spells out what a read gives outside its array.

use rspirv::spirv::Op;

use super::context::Lowering;
use super::faults::{Fault, Faults};
use super::periodic;
use crate::cell::{Edge, Scalar};
use crate::compiler::interface::Interface;
use crate::compiler::ir::{Axis, Block, Code, Coordinates, Emit, Inst, Kind, Parameter, Reach};
use crate::compiler::spirv::{Id, Number};
use crate::error::Result;

pub(super) fn lower(block: Block, code: &mut Code<'_>, lowering: &Lowering<'_>) -> Result<()> {
    code.rewrite(block, &mut |code, inst| Ok(spell_out(code, inst, lowering.interface, lowering.checks())))
}

/// Writes what stands for `inst`, if it is a `Read`.
pub(crate) fn spell_out(
    code: &mut Code<'_>,
    inst: &Inst,
    interface: &Interface,
    checks: Option<&Faults>,
) -> Option<Id> {
    let (Kind::Read { input, edge, may_stray }, &[ref cell @ .., level, is_meant]) = (inst.kind, &inst.args[..]) else {
        return None;
    };
    let scalar = interface.inputs[input].scalar.carrier();
    let (texel, mut conditions) = fetch(code, (input, scalar), cell, &[edge; 3]);
    if code.module.constant_bits(level) != Some(0) {
        conditions.push(code.compare(Op::IEqual, level, 0));
    }
    if let Some(faults) = checks.filter(|_| !may_stray && !conditions.is_empty()) {
        let args = [code.all(conditions.clone()), code.like(Op::LogicalNot, &[is_meant])];
        let is_fine = code.like(Op::LogicalOr, &args);
        faults.raise_unless(code, is_fine, Fault::Fetch(input), cell);
    }
    Some(or_zeros(code, (input, scalar), texel, conditions))
}

/// Writes a read of a texture at `reach` from the cell.
pub(crate) fn near(code: &mut Code<'_>, interface: &Interface, input: usize, cell: &[Id], reach: Reach) -> Id {
    let input = (input, interface.inputs[input].scalar.carrier());
    let at: Coordinates =
        cell.iter().zip(reach.offset).map(|(&own, by)| code.with_int(Op::IAdd, own, by.into())).collect();
    let (texel, conditions) = fetch(code, input, &at, &reach.edges);
    or_zeros(code, input, texel, conditions)
}

/// The texel, and the conditions without which it does not count.
fn fetch(code: &mut Code<'_>, (input, scalar): (usize, Scalar), cell: &[Id], edges: &[Edge]) -> (Id, Vec<Id>) {
    let (size, ty) = (code.size_of(input, cell.len()), code.module.number_type(scalar, 4));
    let at: Coordinates =
        (0..cell.len()).map(|axis| periodic::place(code, cell[axis], size[axis], edges[axis])).collect();
    let is_clamped = |axis: usize| axis < cell.len() && edges[axis] == Edge::Clamp;
    let axes = [0, 1, 2].map(|axis| Axis { is_clamped: is_clamped(axis), ..Axis::default() });
    let texel = code.op(Kind::Texel { input, axes }, ty, &at);
    let bounded = (0..cell.len()).filter(|&axis| edges[axis] == Edge::Zero);
    (texel, bounded.map(|axis| code.scalar(Op::ULessThan, Number::Bool, &[cell[axis], size[axis]])).collect())
}

fn or_zeros(code: &mut Code<'_>, (input, scalar): (usize, Scalar), texel: Id, conditions: Vec<Id>) -> Id {
    if conditions.is_empty() {
        return texel;
    }
    let (is_inside, [.., mut zero, mut one]) = (code.all(conditions), code.missing_components(scalar));
    if scalar == Scalar::Float {
        [zero, one] = [zero, one].map(|literal| code.like(Kind::Hidden, &[literal]));
    }
    let lacks_alpha = code.parameter(Parameter::LacksAlpha(input));
    let lacks_alpha = code.compare(Op::INotEqual, lacks_alpha, 0);
    let outside = [zero, zero, zero, code.select(lacks_alpha, one, zero)];
    let inside = code.split::<4>(texel);
    let components = [0, 1, 2, 3].map(|index| code.select(is_inside, inside[index], outside[index]));
    code.vector(&components)
}
