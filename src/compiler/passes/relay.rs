//! Hands the results of a work group's cells to other invocations of it, through shared memory.
//!
//! Cells share the most reads when an invocation computes a solid block of them. But a GPU stores at full speed only
//! when neighbouring invocations store neighbouring cells, in two rows at least: on an H100, twice as fast. So
//! each invocation computes a block, and then stores cells that lie a group's width and height apart.

use rspirv::dr::Operand;
use rspirv::spirv::{MemorySemantics, Op, Scope, StorageClass};

use super::globals::Globals;
use crate::cell::CellType;
use crate::compiler::spirv::Id;
use crate::compiler::target::Request;
use crate::compiler::tree::{Code, Emit};
use crate::error::{Result, ensure};

/// The shared memory that OpenGL 4.3 promises.
const SHARED_WORDS: usize = 8192;

/// Where an invocation is.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    /// The first cell of its group's tile.
    pub(super) tile: [Id; 2],
    /// Its column and row in the group.
    pub(super) local: [Id; 2],
    pub(super) first_cell: [Id; 2],
}

/// What is stored to one output: its cells, and a value with four components.
pub(super) type Texel = (CellType, Id);

/// Swaps `cell` and its `texels` for those of another cell of the tile. Every cell of the tile must come here.
pub(super) fn swap(
    code: &mut Code<'_>,
    globals: &mut Globals,
    (request, seat): (&Request<'_>, Seat),
    cell: &mut [Id; 2],
    texels: &mut [Texel],
) -> Result<()> {
    let variant = request.variant;
    assert!(!variant.has_one_cell(), "the invocations outside the box would miss the barrier");
    let (group, (columns, rows)) = (variant.group.expect("it is a compute shader"), variant.tile());
    // `gl_FragColor` has four components, and its array often only one.
    let relayed = |cell: CellType| cell.components().min(request.known.output_components.unwrap_or(4));
    let words = (columns * rows) as usize * texels.iter().map(|&(cell, _)| relayed(cell)).sum::<usize>();
    ensure!(words <= SHARED_WORDS, Limit, "the variant needs too much shared memory");

    let own = [0, 1].map(|axis| code.like(Op::ISub, &[cell[axis], seat.tile[axis]]));
    let other = [0, 1].map(|axis| {
        let offset = code.like(Op::ISub, &[cell[axis], seat.first_cell[axis]]);
        let spread = code.with_int(Op::IMul, offset, group[axis] as i32);
        code.like(Op::IAdd, &[seat.local[axis], spread])
    });
    *cell = [0, 1].map(|axis| code.like(Op::IAdd, &[seat.tile[axis], other[axis]]));
    let [own, other] = [own, other].map(|[x, y]| {
        let row = code.with_int(Op::IMul, y, columns as i32);
        code.like(Op::IAdd, &[row, x])
    });

    // An array for each component keeps neighbouring invocations in different banks.
    let mut sources = Vec::new();
    for (index, &(cell, texel)) in texels.iter().enumerate() {
        let (scalar, length) = (code.module.number_type(cell.scalar(), 1), code.module.uint(columns * rows));
        let array = code.module.intern(Op::TypeArray, None, [scalar, length].map(Operand::IdRef).into());
        let pointer = code.module.pointer_type(StorageClass::Workgroup, scalar);
        for (component, letter) in (0..).zip(['r', 'g', 'b', 'a']).take(relayed(cell)) {
            let plane = globals.variable(code.module, &format!("relay{index}{letter}"), StorageClass::Workgroup, array);
            let (place, value) = (code.op(Op::AccessChain, pointer, &[plane, own]), code.extract(texel, component));
            code.op(Op::Store, 0, &[place, value]);
            sources.push(code.op(Op::AccessChain, pointer, &[plane, other]));
        }
    }
    let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
    let [scope, semantics] = [Scope::Workgroup as u32, semantics.bits()].map(|word| code.module.uint(word));
    code.op(Op::ControlBarrier, 0, &[scope, scope, semantics]);

    let mut sources = sources.into_iter();
    for (cell, texel) in texels {
        let mut components = code.split::<4>(*texel);
        for (component, source) in components.iter_mut().zip(sources.by_ref().take(relayed(*cell))) {
            *component = code.load(source);
        }
        *texel = code.vector(&components);
    }
    Ok(())
}
