//! Gives a cell a scalar from the blocks to its left and right, where each row of a work group lies in one subgroup.
//!
//! A shuffle takes half the time of a store and a load of shared memory, and needs neither room there nor a barrier.
//! It also takes a fraction of the time of a read, so a kernel that runs alone can have its neighbours read for it.

use rspirv::spirv::Op;

use super::exchange::Loan;
use super::shape::Tiling;
use super::walk::Walk;
use crate::cell::Edge;
use crate::compiler::ir::{Block, Code, Emit, Inst, Kind, Stmt};
use crate::compiler::spirv::{Id, Number};

/// SPIRV-Cross writes a shuffle only for Vulkan. So this instruction, which has the same operands, stands for it.
const STAND_IN: Op = Op::SubgroupReadInvocationKHR;

/// Puts the shuffles into the GLSL of a compute shader, which never has subgroup operations of the user's.
pub(crate) fn spell_shuffles(glsl: &str) -> String {
    glsl.replace("GL_ARB_shader_ballot", "GL_KHR_shader_subgroup_shuffle")
        .replace("readInvocationARB", "subgroupShuffle")
}

impl Walk<'_> {
    /// The scalar of the cell at a column outside this invocation's block.
    pub(super) fn shuffled(&mut self, [column, row]: [i32; 2], loan: Loan, lanes: i32) -> Id {
        let tiling = self.tiling();
        let [group, cells, side] = [tiling.group, tiling.cells, tiling.tile()].map(|sides| sides[0] as i32);
        let (blocks, within) = (column.div_euclid(cells), loan.within_tile(0));
        let offered = self.scalar_at([column.rem_euclid(cells), row], within);
        let mut scalar = self.shuffle(offered, blocks.rem_euclid(group), loan.local, lanes);
        // For a few invocations, the read leaves the tile. Each has its own cell that the edge rule names.
        for invocation in (0..group).filter(|invocation| !(0..group).contains(&(invocation + blocks))) {
            let (start, at) = (invocation * cells, invocation * cells + column);
            let named = match loan.edges[0] {
                Edge::Clamp => self.scalar_at([at.clamp(0, side - 1) - start, row], within),
                Edge::Mirror => self.scalar_at([if at < 0 { -1 - at } else { 2 * side - 1 - at } - start, row], within),
                Edge::Reflect101 => self.scalar_at([if at < 0 { -at } else { 2 * side - 2 - at } - start, row], within),
                Edge::Zero => self.values.module.zero(self.values.module.type_of(scalar)),
                _ => break,
            };
            let is_that_one = self.values.compare(Op::IEqual, loan.local[0], invocation);
            scalar = self.values.select(is_that_one, named, scalar);
        }
        scalar
    }

    /// What the invocation so far to the right offers. Rows wrap.
    fn shuffle(&mut self, offered: Id, ahead: i32, local: [Id; 2], lanes: i32) -> Id {
        let (group, code) = (self.tiling().group[0] as i32, &mut self.values);
        let inst = shuffle(code, offered, ahead, local, [group, lanes]);
        // All invocations come here together, so the same arguments give the same result.
        code.written.get(&inst).unwrap_or_else(|| {
            let scalar = code.write(inst.clone());
            code.written.insert(inst, scalar);
            scalar
        })
    }
}

/// The instruction for that, in rows of `group` invocations and subgroups of so many `lanes`.
fn shuffle(code: &mut impl Emit, offered: Id, ahead: i32, [x, y]: [Id; 2], [group, lanes]: [i32; 2]) -> Inst {
    let (row, other) = (code.with_int(Op::UMod, y, lanes / group), code.with_int(Op::IAdd, x, ahead));
    let other = code.with_int(Op::UMod, other, group);
    let lane = code.multiply_add(row, group as u32, other);
    let lane = code.scalar(Op::Bitcast, Number::Uint, &[lane]);
    Inst::new(STAND_IN, code.module().type_of(offered), &[offered, lane])
}

/// An invocation of a kernel that runs alone, in its scheduled code.
pub(super) struct Reader {
    pub(super) tiling: Tiling,
    pub(super) lanes: u32,
    pub(super) local: [Id; 2],
    pub(super) first_cell: [Id; 3],
}

impl Reader {
    /// Appends `block` so that a texel just beside the invocation's columns comes from the invocation that has that
    /// column. Only the two at the ends of a row read theirs, and they do so together.
    pub(super) fn borrow_sides(&self, block: Block, code: &mut Code<'_>) {
        let ([group, _], [columns, _]) = (self.tiling.group.map(|it| it as i32), self.tiling.cells.map(|it| it as i32));
        let beside: Vec<_> =
            block.iter().enumerate().filter_map(|(place, it)| Some((place, self.beside(it)?))).collect();
        let Some(depth) = beside.iter().map(|(_, (_, column))| (-column).max(column - columns + 1)).max() else {
            return code.block.extend(block);
        };
        code.block.extend_from_slice(&block[..beside[0].0]);
        let ends = [0, group - 1].map(|end| code.compare(Op::IEqual, self.local[0], end));
        let [left, right] = [-depth, columns].map(|by| code.with_int(Op::IAdd, self.first_cell[0], by));
        let outside = code.select(ends[0], left, right);

        let (mut reads, mut slots) = (Block::new(), Vec::new());
        for &(_, (texel, column)) in &beside {
            let zero = code.module.zero(code.module.part_type(texel.ty, 0));
            let own = [(); 4].map(|()| code.slot(zero));
            reads.extend(code.nested(|code| {
                let texel = moved(code, texel, outside, column - if column < 0 { -depth } else { columns });
                own.into_iter().zip(texel).for_each(|(slot, component)| code.set(slot, component));
            }));
            slots.push(own);
        }
        let is_at_an_end = code.like(Op::LogicalOr, &ends);
        code.block.push(Stmt::If(is_at_an_end, reads, Block::new()));

        let mut slots = slots.into_iter();
        for stmt in &block[beside[0].0..] {
            let (Stmt::Let(id, _), Some((texel, column))) = (stmt, self.beside(stmt)) else {
                code.block.push(stmt.clone());
                continue;
            };
            let (offered, ahead) = (moved(code, texel, texel.args[0], column.rem_euclid(columns)), column.signum());
            let components =
                offered.into_iter().zip(slots.next().expect("each has its slots")).map(|(offered, slot)| {
                    let shuffle =
                        shuffle(code, offered, ahead.rem_euclid(group), self.local, [group, self.lanes as i32]);
                    let (read, borrowed) = (code.get(slot), code.push(shuffle));
                    code.select(ends[usize::from(ahead > 0)], read, borrowed)
                });
            let components: Vec<Id> = components.collect();
            let texel = code.vector(&components);
            code.alias(*id, texel);
        }
    }

    /// The read and its column, if that is one of the next invocation's on either side.
    fn beside<'a>(&self, stmt: &'a Stmt) -> Option<(&'a Inst, i32)> {
        let Stmt::Let(_, inst @ Inst { kind: Kind::Texel { axes, .. }, args, .. }) = stmt else { return None };
        let blocks = axes[0].offset.div_euclid(self.tiling.cells[0] as i32);
        (self.first_cell.starts_with(args) && blocks.abs() == 1).then_some((inst, axes[0].offset))
    }
}

/// Writes the same read at another column, and returns its components.
fn moved(code: &mut Code<'_>, texel: &Inst, symbol: Id, offset: i32) -> [Id; 4] {
    let mut texel = texel.clone();
    if let Kind::Texel { axes, .. } = &mut texel.kind {
        (texel.args[0], axes[0].offset) = (symbol, offset);
    }
    let texel = code.push(texel);
    code.split(texel)
}
