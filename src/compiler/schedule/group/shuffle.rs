//! Gives a cell a scalar from the blocks to its left and right, where each row of a work group lies in one subgroup.
//!
//! A shuffle takes half the time of a store and a load of shared memory, and needs neither room there nor a barrier.

use rspirv::spirv::Op;

use super::exchange::Loan;
use crate::cell::Edge;
use crate::compiler::ir::{Emit, Inst};
use crate::compiler::schedule::walk::Walk;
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
pub(super) fn shuffle(
    code: &mut impl Emit,
    offered: Id,
    ahead: i32,
    [x, y]: [Id; 2],
    [group, lanes]: [i32; 2],
) -> Inst {
    let (row, other) = (code.with_int(Op::UMod, y, lanes / group), code.with_int(Op::IAdd, x, ahead));
    let other = code.with_int(Op::UMod, other, group);
    let lane = code.multiply_add(row, group as u32, other);
    let lane = code.scalar(Op::Bitcast, Number::Uint, &[lane]);
    Inst::new(STAND_IN, code.module().type_of(offered), &[offered, lane])
}
