//! Finds the cell that an invocation starts at, and tells each store where it goes.

use rspirv::spirv::{BuiltIn, Decoration, GlslStd450Op, Op, StorageClass};

use super::group::relay::relay;
use super::group::scratch::Scratch;
use super::group::staging::stage_loops;
use super::shape::{Columns, Loops, Schedule, Tiling};
use crate::compiler::ir::{Block, Code, Coordinates, Emit, Inst, Kind, Parameter, Stmt};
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
    /// `gl_WorkGroupID`
    group_id: Id,
}

impl Seat {
    /// `corner` gives a tile's first coordinate on an axis, from its group's.
    pub(super) fn new(
        code: &mut Code<'_>,
        tiling: Tiling,
        mut corner: impl FnMut(&mut Code<'_>, usize, Id) -> Id,
    ) -> Self {
        let [(group_id, group), (_, local)] = [BuiltIn::WorkgroupId, BuiltIn::LocalInvocationId].map(|which| {
            let vector = built_in(code, which, Number::Uint, 3);
            (vector, code.split::<2>(vector).map(|index| code.signed(index)))
        });
        let steps = [if tiling.columns == Columns::Spread { 1 } else { tiling.cells[0] }, tiling.cells[1]];
        let tile = [0, 1].map(|axis| corner(code, axis, group[axis]));
        let first_cell = [0, 1].map(|axis| code.multiply_add(local[axis], steps[axis], tile[axis]));
        Self { tiling, tile, local, first_cell, group_id }
    }

    /// How many slices come before those of its group.
    pub(super) fn slices_before(&self, code: &mut Code<'_>) -> Id {
        let layer = code.extract(self.group_id, 2);
        let layer = code.signed(layer);
        code.with_int(Op::IMul, layer, self.tiling.depth() as i32)
    }

    /// For stores that only a few cells make, each by itself.
    pub(crate) fn unrelayed(self) -> Self {
        Self { tiling: Tiling { columns: Columns::Packed, ..self.tiling }, ..self }
    }
}

/// The destination has so many `axes`. `components` is the most that any output's array has, where that is known.
pub(crate) fn seat(
    block: Block,
    code: &mut Code<'_>,
    schedule: Schedule,
    axes: usize,
    components: Option<usize>,
) -> Result<Option<Seat>> {
    let seat = schedule.tiling().map(|tiling| in_box(code, tiling));
    let mut first = Coordinates::from_slice(&seat.map_or_else(|| of_fragment(code), |seat| seat.first_cell));
    first.extend((axes == 3).then(|| slice(code, seat)));
    let cell: Coordinates = (0..axes).map(|axis| code.scalar(Kind::Cell(axis), Number::Int, &[first[axis]])).collect();
    let block = match &seat {
        Some(seat) if seat.tiling.loops == Loops::Staged => stage_loops(block, code, seat)?,
        _ => block,
    };
    let mut inner = Code::new(code.module);
    inner.rewrite(block, &mut |_, inst| {
        inst.args.extend(cell.iter().copied().filter(|_| matches!(inst.kind, Kind::Write { .. })));
        Ok(match inst.kind {
            Kind::Cell(axis) => Some(cell[axis]),
            Kind::SharedColumn => Some(first[0]),
            _ => None,
        })
    })?;
    let inner = inner.block;
    match seat {
        Some(seat) if seat.tiling.has_one_cell() => {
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
    Ok(seat)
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
            texels.push((
                kind,
                cell.components().min(components.unwrap_or(4)),
                code.split::<4>(args[0]),
                args.get(3).copied(),
            ));
        }
    }
    let mut scalars: Vec<_> = texels.iter_mut().flat_map(|(_, count, texel, _)| &mut texel[..*count]).collect();
    let words = seat.tiling.relay_words(scalars.len() as u32, seat.tiling.room * seat.tiling.invocations());
    if words > 0 {
        let scratch = Scratch::declare(code.module, words);
        let other = relay(code, seat, scratch, &mut scalars);
        let [x, y] = [0, 1].map(|axis| code.like(Op::IAdd, &[seat.tile[axis], other[axis]]));
        for (write, _, texel, slice) in texels {
            let args: Vec<Id> = [code.vector(&texel), x, y].into_iter().chain(slice).collect();
            code.op(write, 0, &args);
        }
    }
}

fn built_in(code: &mut Code<'_>, which: BuiltIn, number: Number, length: u32) -> Id {
    let ty = code.module.number_type(number, length);
    let variable = code.module.add_variable(StorageClass::Input, ty);
    code.module.decorate(variable, None, Decoration::BuiltIn, Some(which as u32));
    code.load(variable)
}

fn in_box(code: &mut Code<'_>, tiling: Tiling) -> Seat {
    assert!(tiling.is_coherent(), "no candidate is {}", Schedule::Tiled(tiling));
    Seat::new(code, tiling, |code, axis, group| {
        let (size, start) = (tiling.tile()[axis], code.parameter(Parameter::BoxStart(axis)));
        let start = code.multiply_add(group, size, start);
        if tiling.has_one_cell() { start } else { moved_into_box(code, axis, start, size) }
    })
}

/// The last tile moves back into the box, so no cell needs a check. Some are computed twice.
fn moved_into_box(code: &mut Code<'_>, axis: usize, start: Id, size: u32) -> Id {
    let end = code.parameter(Parameter::BoxEnd(axis));
    let last = code.with_int(Op::ISub, end, size as i32);
    code.like(GlslStd450Op::SMin, &[start, last])
}

/// An invocation's first. A draw has one, which is the first of its box.
fn slice(code: &mut Code<'_>, seat: Option<Seat>) -> Id {
    let start = code.parameter(Parameter::BoxStart(2));
    seat.map_or(start, |seat| {
        let before = seat.slices_before(code);
        let start = code.like(Op::IAdd, &[start, before]);
        moved_into_box(code, 2, start, seat.tiling.slices)
    })
}

fn of_fragment(code: &mut Code<'_>) -> [Id; 2] {
    let position = built_in(code, BuiltIn::FragCoord, Number::Float, 4);
    let position = code.split::<2>(position);
    [0, 1].map(|axis| {
        let (pixel, shift) =
            (code.scalar(Op::ConvertFToS, Number::Int, &[position[axis]]), code.parameter(Parameter::Shift(axis)));
        code.like(Op::IAdd, &[pixel, shift])
    })
}
