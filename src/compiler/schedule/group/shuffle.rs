//! Gives a cell a scalar from the blocks to its left and right, where each row of a work group lies in one subgroup.
//!
//! A shuffle takes half the time of a store and a load of shared memory, and needs neither room there nor a barrier.

use rspirv::spirv::Op;

use crate::compiler::ir::{Emit, Inst};
use crate::compiler::spirv::{Id, Number};

/// SPIRV-Cross writes a shuffle only for Vulkan. So this instruction, which has the same operands, stands for it.
const STAND_IN: Op = Op::SubgroupReadInvocationKHR;

/// Puts the shuffles into the GLSL of a compute shader, which never has subgroup operations of the user's.
pub(crate) fn spell_shuffles(glsl: &str) -> String {
    glsl.replace("GL_ARB_shader_ballot", "GL_KHR_shader_subgroup_shuffle")
        .replace("readInvocationARB", "subgroupShuffle")
}

/// The instruction that gives what the invocation so far `ahead` offers, in rows of `group` invocations and subgroups
/// of so many `lanes`.
pub(in crate::compiler) fn shuffle(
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
