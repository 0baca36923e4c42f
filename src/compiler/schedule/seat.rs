//! Finds the cell that an invocation starts at, and tells each store where it goes.

use rspirv::spirv::{BuiltIn, Decoration, GlslStd450Op, Op, StorageClass};

use super::relay::relay;
use super::scratch::Scratch;
use super::shape::{Columns, Schedule, Tiling};
use crate::compiler::ir::{Block, Code, Emit, Inst, Kind, Parameter, Stmt};
use crate::compiler::spirv::{Id, Number};
use crate::error::Result;

/// Where an invocation is.
#[derive(Clone, Copy)]
pub(crate) struct Seat {
    pub(crate) tiling: Tiling,
    /// The first cell of its group's tile.
    pub(crate) tile: [Id; 2],
    /// Its column and row in the group.
    pub(crate) local: [Id; 2],
    pub(super) first_cell: [Id; 2],
}

impl Seat {
    /// `corner` gives a tile's first coordinate on an axis, from its group's.
    pub(super) fn new(
        code: &mut Code<'_>,
        tiling: Tiling,
        mut corner: impl FnMut(&mut Code<'_>, usize, Id) -> Id,
    ) -> Self {
        let [group, local] = [BuiltIn::WorkgroupId, BuiltIn::LocalInvocationId]
            .map(|which| built_in(code, which, Number::Uint, 3).map(|index| code.signed(index)));
        let steps = [if tiling.columns == Columns::Spread { 1 } else { tiling.cells[0] }, tiling.cells[1]];
        let tile = [0, 1].map(|axis| corner(code, axis, group[axis]));
        let first_cell = [0, 1].map(|axis| code.multiply_add(local[axis], steps[axis], tile[axis]));
        Self { tiling, tile, local, first_cell }
    }

    /// For stores that only a few cells make, each by itself.
    pub(crate) fn unrelayed(self) -> Self {
        Self { tiling: Tiling { columns: Columns::Packed, ..self.tiling }, ..self }
    }
}

/// `components` is the most that any output's array has, where that is known.
pub(crate) fn seat(block: Block, code: &mut Code<'_>, schedule: Schedule, components: Option<usize>) -> Result<()> {
    let seat = schedule.tiling().map(|tiling| in_box(code, tiling));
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
        Some(seat) if seat.tiling.columns == Columns::Relayed => relay_writes(inner, code, &seat, components),
        _ => code.block.extend(inner),
    }
    Ok(())
}

/// Appends `block` so that each cell stores the results of another. Cells that may be discarded store their own.
fn relay_writes(mut block: Block, code: &mut Code<'_>, seat: &Seat, components: Option<usize>) {
    let is_write = |stmt: &mut Stmt| matches!(stmt, Stmt::Let(_, Inst { kind: Kind::Write { .. }, .. }));
    let writes: Block = block.extract_if(.., is_write).collect();
    code.block.extend(block);
    let mut texels = Vec::new();
    for write in writes {
        if let Stmt::Let(_, Inst { kind: kind @ Kind::Write { cell, .. }, args, .. }) = write {
            // `gl_FragColor` has four components, and its array often only one.
            texels.push((kind, cell.components().min(components.unwrap_or(4)), code.split::<4>(args[0])));
        }
    }
    let mut scalars: Vec<_> = texels.iter_mut().flat_map(|(_, count, texel)| &mut texel[..*count]).collect();
    let words = seat.tiling.relay_words(scalars.len() as u32, seat.tiling.room * seat.tiling.invocations());
    if words > 0 {
        let scratch = Scratch::declare(code.module, words);
        let other = relay(code, seat, scratch, &mut scalars);
        let [x, y] = [0, 1].map(|axis| code.like(Op::IAdd, &[seat.tile[axis], other[axis]]));
        for (write, _, texel) in texels {
            let texel = code.vector(&texel);
            code.op(write, 0, &[texel, x, y]);
        }
    }
}

fn built_in(code: &mut Code<'_>, which: BuiltIn, number: Number, length: u32) -> [Id; 2] {
    let ty = code.module.number_type(number, length);
    let variable = code.module.add_variable(StorageClass::Input, ty);
    code.module.decorate(variable, None, Decoration::BuiltIn, Some(which as u32));
    let vector = code.load(variable);
    code.split(vector)
}

fn in_box(code: &mut Code<'_>, tiling: Tiling) -> Seat {
    Seat::new(code, tiling, |code, axis, group| {
        let (size, start) = (tiling.tile()[axis], code.parameter(Parameter::BoxStart(axis)));
        let start = code.multiply_add(group, size, start);
        if tiling.cells == [1, 1] {
            return start;
        }
        // The last tile moves back into the box, so no cell needs a check. Some are computed twice.
        let end = code.parameter(Parameter::BoxEnd(axis));
        let last = code.with_int(Op::ISub, end, size as i32);
        code.like(GlslStd450Op::SMin, &[start, last])
    })
}

fn of_fragment(code: &mut Code<'_>) -> [Id; 2] {
    let position = built_in(code, BuiltIn::FragCoord, Number::Float, 4);
    [0, 1].map(|axis| {
        let (pixel, shift) =
            (code.scalar(Op::ConvertFToS, Number::Int, &[position[axis]]), code.parameter(Parameter::Shift(axis)));
        code.like(Op::IAdd, &[pixel, shift])
    })
}
