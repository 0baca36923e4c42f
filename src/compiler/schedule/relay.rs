//! Hands the results of a work group's cells to other invocations of it, through shared memory.
//!
//! Cells share the most reads when an invocation computes a solid block of them. But a GPU stores at full speed only
//! when neighbouring invocations store neighbouring cells, in two rows at least: on an H100, twice as fast. So
//! each invocation computes a block, and then stores cells that lie a group's width and height apart.

use rspirv::dr::Operand;
use rspirv::spirv::{Op, StorageClass};

use super::shape::Tiling;
use crate::cell::CellType;
use crate::compiler::ir::{Block, Code, Emit, Inst, Kind, Stmt};
use crate::compiler::spirv::Id;
use crate::error::{Result, ensure};

/// The shared memory that OpenGL 4.3 promises.
const SHARED_WORDS: usize = 8192;

/// Where an invocation is.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    pub(super) tiling: Tiling,
    /// The first cell of its group's tile.
    pub(super) tile: [Id; 2],
    /// Its column and row in the group.
    pub(super) local: [Id; 2],
    pub(super) first_cell: [Id; 2],
}

/// Appends `block` so that `cell` stores the results of another cell of its tile. Cells that may be discarded store
/// their own. `components` is the most that any output's array has, where that is known.
pub(super) fn relay(
    mut block: Block,
    code: &mut Code<'_>,
    seat: Seat,
    cell: [Id; 2],
    components: Option<usize>,
) -> Result<()> {
    let is_write = |stmt: &mut Stmt| matches!(stmt, Stmt::Let(_, Inst { kind: Kind::Write { .. }, .. }));
    let writes = block.extract_if(.., is_write).filter_map(|stmt| match stmt {
        Stmt::Let(_, Inst { kind: kind @ Kind::Write { cell, .. }, args, .. }) => Some((kind, cell, args[0])),
        _ => None,
    });
    let writes: Vec<(Kind, CellType, Id)> = writes.collect();
    code.block.extend(block);
    if writes.is_empty() {
        return Ok(());
    }
    let (group, [columns, rows]) = (seat.tiling.group, seat.tiling.tile());
    // `gl_FragColor` has four components, and its array often only one.
    let relayed = |cell: CellType| cell.components().min(components.unwrap_or(4));
    let words = (columns * rows) as usize * writes.iter().map(|&(_, cell, _)| relayed(cell)).sum::<usize>();
    ensure!(words <= SHARED_WORDS, Limit, "the variant needs too much shared memory");

    let own = [0, 1].map(|axis| code.like(Op::ISub, &[cell[axis], seat.tile[axis]]));
    let other = [0, 1].map(|axis| {
        let offset = code.like(Op::ISub, &[cell[axis], seat.first_cell[axis]]);
        let spread = code.with_int(Op::IMul, offset, group[axis] as i32);
        code.like(Op::IAdd, &[seat.local[axis], spread])
    });
    let [x, y] = [0, 1].map(|axis| code.like(Op::IAdd, &[seat.tile[axis], other[axis]]));
    let [own, other] = [own, other].map(|[x, y]| {
        let row = code.with_int(Op::IMul, y, columns as i32);
        code.like(Op::IAdd, &[row, x])
    });

    // An array for each component keeps neighbouring invocations in different banks.
    let mut sources = Vec::new();
    for (index, &(_, cell, texel)) in writes.iter().enumerate() {
        let (scalar, length) = (code.module.number_type(cell.scalar(), 1), code.module.uint(columns * rows));
        let array = code.module.intern(Op::TypeArray, None, [scalar, length].map(Operand::IdRef).into());
        let pointer = code.module.pointer_type(StorageClass::Workgroup, scalar);
        for (component, letter) in (0..).zip(['r', 'g', 'b', 'a']).take(relayed(cell)) {
            let plane =
                code.module.add_named_variable(&format!("relay{index}{letter}"), StorageClass::Workgroup, array);
            let (place, value) = (code.op(Op::AccessChain, pointer, &[plane, own]), code.extract(texel, component));
            code.op(Op::Store, 0, &[place, value]);
            sources.push(code.op(Op::AccessChain, pointer, &[plane, other]));
        }
    }
    code.op(Kind::Barrier, 0, &[]);

    let mut sources = sources.into_iter();
    for (write, cell, texel) in writes {
        let mut components = code.split::<4>(texel);
        for (component, source) in components.iter_mut().zip(sources.by_ref().take(relayed(cell))) {
            *component = code.load(source);
        }
        let texel = code.vector(&components);
        code.op(write, 0, &[texel, x, y]);
    }
    Ok(())
}
