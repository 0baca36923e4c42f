//! Keeps run-time indices inside their arrays, and checks those into buffers where that is asked for.
//!
//! GLSL leaves a stray index undefined, and a GPU may fault on it. One into an array of fixed length is clamped. Past a
//! buffer's end, a read gives zero and a write is dropped, unless robust buffer access keeps both within it already.

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::context::Lowering;
use super::faults::Fault;
use crate::compiler::ir::{Block, Code, Definitions, Emit, Inst, Stmt};
use crate::compiler::spirv::{Id, Number, Type};
use crate::error::Result;

pub(super) fn confine(block: Block, code: &mut Code<'_>, lowering: &Lowering<'_>) -> Result<()> {
    let definitions = Definitions::of_references(&block, code.module);
    // For each pointer into an open-ended array that needs a guard: whether it is inside.
    let mut guards = FxHashMap::<Id, Id>::default();
    code.replace(block, &mut |code, mut stmt| {
        let Stmt::Let(id, inst) = &mut stmt else {
            code.block.push(stmt);
            return Ok(());
        };
        let guard = inst.args.iter().find_map(|arg| guards.get(arg).copied());
        if inst.is(Op::VectorExtractDynamic) || inst.is(Op::VectorInsertDynamic) {
            let length = code.module.length(code.module.type_of(inst.args[0])).expect("it is a vector");
            clamp(code, inst.args.last_mut().expect("it has an index"), length);
        } else if inst.is_access_chain() {
            let own = confine_chain(code, inst, &definitions, lowering).filter(|_| !lowering.target.has_robust_buffers);
            guards.extend(own.or(guard).map(|guard| (*id, guard)));
        } else if let Some(is_inside) = guard {
            guarded(code, is_inside, *id, inst.clone());
            return Ok(());
        }
        code.block.push(stmt);
        Ok(())
    })
}

/// Returns whether the chain stays inside the open-ended array that it indexes, if it indexes one.
fn confine_chain(
    code: &mut Code<'_>,
    chain: &mut Inst,
    definitions: &Definitions,
    lowering: &Lowering<'_>,
) -> Option<Id> {
    let (variable, mut path) = definitions.trace(chain.args[0]);
    let check = lowering.checks().zip(lowering.interface.buffers.iter().position(|buffer| buffer.variable == variable));
    let ((_, mut ty), mut is_inside_buffer) = (code.module.pointee(chain.args[0]), None);
    for index in &mut chain.args[1..] {
        let length = code.module.length(ty);
        // Unrolling can turn a stray index into a literal, which a driver would refuse even where it is never reached.
        let constant = code.module.constant_bits(*index).filter(|&index| length.is_none_or(|length| index < length));
        let is_open = matches!(code.module.describe(ty), Type::Array { length: None, .. }) && !path.is_empty();
        if is_open || (length.is_some() && constant.is_none()) {
            let count = match length {
                Some(length) => code.module.int(length as i32),
                None => open_length(code, variable, &path),
            };
            let index = code.signed(*index);
            let is_inside = code.scalar(Op::ULessThan, Number::Bool, &[index, count]);
            is_inside_buffer = is_inside_buffer.or(is_open.then_some(is_inside));
            if let Some((faults, buffer)) = check {
                faults.raise_unless(code, is_inside, Fault::Index(buffer), &[index, count]);
            }
        }
        if let (Some(length), None) = (length, constant) {
            clamp(code, index, length);
        }
        path.push(*index);
        ty = code.module.part_type(ty, constant.unwrap_or(0));
    }
    is_inside_buffer
}

fn clamp(code: &mut Code<'_>, index: &mut Id, length: u32) {
    let (signed, last) = (code.signed(*index), code.module.int(length as i32 - 1));
    *index = code.clamp(signed, 0, last);
}

/// Writes `inst` so that it runs only under the condition. Otherwise its result is zero.
fn guarded(code: &mut Code<'_>, condition: Id, id: Id, inst: Inst) {
    let zero = (id != 0).then(|| code.module.zero(inst.ty));
    let result = zero.map(|zero| code.slot(zero));
    code.when(condition, |code| {
        let value = code.push(inst);
        result.into_iter().for_each(|result| code.set(result, value));
    });
    code.block.extend(result.map(|result| Stmt::Get(id, result)));
}

/// The length of the open-ended array that `path` leads to in a buffer.
fn open_length(code: &mut Code<'_>, buffer: Id, path: &[Id]) -> Id {
    let (member, to_block) = path.split_last().expect("the array is a member");
    let member = code.module.constant_bits(*member).expect("a member's index is a constant");
    let block = to_block.iter().fold(buffer, |blocks, &index| code.part(blocks, index));
    let uint = code.module.number_type(Number::Uint, 1);
    let length = code.push(Inst::new(Op::ArrayLength, uint, &[block]).with_literals(&[member]));
    code.signed(length)
}
