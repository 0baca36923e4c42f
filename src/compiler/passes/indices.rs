//! Keeps run-time indices inside arrays of fixed length, and checks those into buffers where that is asked for.
//!
//! GLSL leaves a stray index undefined, and a GPU may fault on it. The open-ended array of a buffer needs no clamp,
//! because the context has robust buffer access.

use rspirv::spirv::{Op, StorageClass};

use super::faults::{Fault, Faults};
use crate::compiler::interface::Interface;
use crate::compiler::spirv::{Id, Number, Type};
use crate::compiler::tree::{Block, Code, Definitions, Emit, Inst};
use crate::error::Result;

pub(crate) fn confine(
    block: Block,
    code: &mut Code<'_>,
    interface: &Interface,
    checked: Option<&Faults>,
) -> Result<()> {
    let definitions = Definitions::of_references(&block, code.module);
    code.rewrite(block, &mut |code, chain| {
        if !chain.is_access_chain() {
            return Ok(None);
        }
        let (variable, _) = definitions.trace(chain.args[0]);
        let check = checked.zip(interface.buffers.iter().position(|buffer| buffer.variable == variable));
        let (class, mut ty) = code.module.pointee(chain.args[0]);
        let mut parent = ty;
        for level in 1..chain.args.len() {
            let constant = code.module.constant_bits(chain.args[level]);
            let length = code.module.length(ty);
            let is_open = matches!(code.module.describe(ty), Type::Array { length: None, .. }) && level > 1;
            if let Some((faults, buffer)) = check.filter(|_| is_open || (length.is_some() && constant.is_none())) {
                let length = match length {
                    Some(length) => code.module.int(length as i32),
                    None => open_length(code, &chain.args[..level], class, parent),
                };
                let index = code.signed(chain.args[level]);
                let is_inside = code.scalar(Op::ULessThan, Number::Bool, &[index, length]);
                faults.raise_unless(code, is_inside, Fault::Index(buffer), [index, length]);
            }
            if let (Some(length), None) = (length, constant) {
                let (index, last) = (code.signed(chain.args[level]), code.module.int(length as i32 - 1));
                chain.args[level] = code.clamp(index, 0, last);
            }
            (parent, ty) = (ty, code.module.part_type(ty, constant.unwrap_or(0)));
        }
        Ok(None)
    })
}

/// The length of the open-ended array that `path` leads to, in a block of type `block`.
fn open_length(code: &mut Code<'_>, path: &[Id], class: StorageClass, block: Id) -> Id {
    let (member, to_block) = path.split_last().expect("the array is a member");
    let member = code.module.constant_bits(*member).expect("a member's index is a constant");
    let (pointer, uint) = (code.module.pointer_type(class, block), code.module.number_type(Number::Uint, 1));
    let block = if let [variable] = to_block { *variable } else { code.op(Op::AccessChain, pointer, to_block) };
    let length = code.push(Inst::new(Op::ArrayLength, uint, &[block]).with_literals(&[member]));
    code.signed(length)
}
