//! Spells out what a read gives outside its array.

use rspirv::spirv::Op;

use super::context::Lowering;
use super::faults::Fault;
use super::periodic;
use crate::cell::Edge;
use crate::compiler::ir::{Axis, Block, Code, Emit, Kind, Parameter};
use crate::compiler::spirv::Number;
use crate::error::Result;

pub(super) fn lower(block: Block, code: &mut Code<'_>, lowering: &Lowering<'_>) -> Result<()> {
    code.rewrite(block, &mut |code, inst| {
        let (Kind::Read { input, edge, may_stray }, &[x, y, level, is_meant]) = (inst.kind, &inst.args[..]) else {
            return Ok(None);
        };
        let (cell, size) = ([x, y], code.size_of(input));
        let at = [0, 1].map(|axis| periodic::place(code, cell[axis], size[axis], edge));
        let axes = [Axis { is_clamped: edge == Edge::Clamp, ..Axis::default() }; 2];
        let texel = code.op(Kind::Texel { input, axes }, inst.ty, &at);

        let mut conditions = Vec::new();
        if edge == Edge::Zero {
            conditions.extend([0, 1].map(|axis| code.scalar(Op::ULessThan, Number::Bool, &[cell[axis], size[axis]])));
        }
        if code.module.constant_bits(level) != Some(0) {
            conditions.push(code.compare(Op::IEqual, level, 0));
        }
        let Some(is_inside) = conditions.into_iter().reduce(|a, b| code.like(Op::LogicalAnd, &[a, b])) else {
            return Ok(Some(texel));
        };
        if let Some(faults) = lowering.checks().filter(|_| !may_stray) {
            let is_other = code.like(Op::LogicalNot, &[is_meant]);
            let is_fine = code.like(Op::LogicalOr, &[is_inside, is_other]);
            faults.raise_unless(code, is_fine, Fault::Fetch(input), cell);
        }
        let [.., zero, one] = code.missing_components(lowering.interface.inputs[input].scalar);
        let lacks_alpha = code.parameter(Parameter::LacksAlpha(input));
        let lacks_alpha = code.compare(Op::INotEqual, lacks_alpha, 0);
        let outside = [zero, zero, zero, code.select(lacks_alpha, one, zero)];
        let inside = code.split::<4>(texel);
        let components = [0, 1, 2, 3].map(|index| code.select(is_inside, inside[index], outside[index]));
        Ok(Some(code.vector(&components)))
    })
}
