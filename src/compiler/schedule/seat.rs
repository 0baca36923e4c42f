//! Finds the cell that an invocation starts at, and tells each store where it goes.

use rspirv::spirv::{BuiltIn, Decoration, GlslStd450Op, Op, StorageClass};

use super::relay::{self, Seat};
use super::shape::{Columns, Schedule, Tiling};
use crate::compiler::ir::{Block, Code, Emit, Kind, Parameter, Stmt};
use crate::compiler::spirv::{Id, Number};
use crate::error::Result;

/// `components` is the most that any output's array has, where that is known.
pub(crate) fn seat(block: Block, code: &mut Code<'_>, schedule: Schedule, components: Option<usize>) -> Result<()> {
    let seat = schedule.tiling().map(|tiling| in_tile(code, tiling));
    let first = seat.map_or_else(|| of_fragment(code), |seat| seat.first_cell);
    let cell = [0, 1].map(|axis| code.scalar(Kind::Cell(axis), Number::Int, &[first[axis]]));
    let mut inner = Code::new(code.module);
    inner.rewrite(block, &mut |_, inst| {
        inst.args.extend(cell.into_iter().filter(|_| matches!(inst.kind, Kind::Write { .. })));
        Ok(match inst.kind {
            Kind::Cell(axis) => Some(cell[axis]),
            Kind::SharedColumn => Some(first[0]),
            _ => None,
        })
    })?;
    let inner = inner.block;
    match seat {
        Some(seat) if seat.tiling.cells == [1, 1] => {
            let inside = [0, 1].map(|axis| {
                let end = code.parameter(Parameter::BoxEnd(axis));
                code.scalar(Op::SLessThan, Number::Bool, &[cell[axis], end])
            });
            let is_inside = code.like(Op::LogicalAnd, &inside);
            code.block.push(Stmt::If(is_inside, inner, Block::new()));
        }
        Some(seat) if seat.tiling.columns == Columns::Relayed => relay::relay(inner, code, seat, cell, components)?,
        _ => code.block.extend(inner),
    }
    Ok(())
}

fn built_in(code: &mut Code<'_>, which: BuiltIn, number: Number, length: u32) -> [Id; 2] {
    let ty = code.module.number_type(number, length);
    let variable = code.module.add_variable(StorageClass::Input, ty);
    code.module.decorate(variable, None, Decoration::BuiltIn, Some(which as u32));
    let vector = code.load(variable);
    code.split(vector)
}

fn in_tile(code: &mut Code<'_>, tiling: Tiling) -> Seat {
    let [group, local] = [BuiltIn::WorkgroupId, BuiltIn::LocalInvocationId]
        .map(|which| built_in(code, which, Number::Uint, 3).map(|index| code.signed(index)));
    let steps = [if tiling.columns == Columns::Spread { 1 } else { tiling.cells[0] }, tiling.cells[1]];
    let tile = [0, 1].map(|axis| {
        let (size, start) = (tiling.tile()[axis] as i32, code.parameter(Parameter::BoxStart(axis)));
        let skipped = code.with_int(Op::IMul, group[axis], size);
        let start = code.like(Op::IAdd, &[start, skipped]);
        if tiling.cells == [1, 1] {
            return start;
        }
        // The last tile moves back into the box, so no cell needs a check. Some are computed twice.
        let end = code.parameter(Parameter::BoxEnd(axis));
        let last = code.with_int(Op::ISub, end, size);
        code.like(GlslStd450Op::SMin, &[start, last])
    });
    let first_cell = [0, 1].map(|axis| {
        let within = code.with_int(Op::IMul, local[axis], steps[axis] as i32);
        code.like(Op::IAdd, &[tile[axis], within])
    });
    Seat { tiling, tile, local, first_cell }
}

fn of_fragment(code: &mut Code<'_>) -> [Id; 2] {
    let position = built_in(code, BuiltIn::FragCoord, Number::Float, 4);
    [0, 1].map(|axis| {
        let (pixel, shift) =
            (code.scalar(Op::ConvertFToS, Number::Int, &[position[axis]]), code.parameter(Parameter::Shift(axis)));
        code.like(Op::IAdd, &[pixel, shift])
    })
}
