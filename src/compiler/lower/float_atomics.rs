//! Atomic operations on a buffer's floats, which OpenGL itself has only for integers.
//!
//! The buffer is declared a second time, as plain words, and a loop swaps in the new bits until no other cell has come
//! between. Where the device can add floats by itself, it does.

use rspirv::spirv::{Decoration, GlslStd450Op as Glsl, Op};
use rustc_hash::FxHashMap;

use super::context::Lowering;
use super::state::buffer_of_words;
use crate::compiler::ir::{Block, Code, Definitions, Emit, Inst, Kind};
use crate::compiler::spirv::{Id, Module, Number, Type};
use crate::error::{Result, ensure};

pub(super) fn lower(block: Block, code: &mut Code<'_>, lowering: &Lowering<'_>) -> Result<()> {
    let (definitions, mut views) = (Definitions::of_references(&block, code.module), FxHashMap::default());
    code.rewrite(block, &mut |code, inst| {
        if !inst.is_float_atomic(code.module) {
            return Ok(None);
        }
        let (number, ..) = code.module.shape(code.module.pointee(inst.args[0]).1).expect("it is a number");
        let native = if number == Number::DOUBLE { "GL_NV_shader_atomic_float64" } else { "GL_NV_shader_atomic_float" };
        if inst.is(Op::AtomicFAddEXT) && number.bytes() >= 4 && lowering.target.extensions.contains(&native) {
            // SPIRV-Cross writes a float `atomicAdd` for OpenGL only in this disguise.
            (inst.kind, inst.args[3]) = (Op::AtomicISub.into(), code.like(Op::FNegate, &[inst.args[3]]));
            return Ok(None);
        }
        ensure!(
            number == Number::Float,
            Unsupported,
            "this device has no such atomic operation on a {}",
            number.glsl_name(1, 1)
        );
        let (buffer, mut indices) = definitions.trace(inst.args[0]);
        let view = *views
            .entry(buffer)
            .or_insert_with(|| view_as_words(code.module, buffer, lowering.interface.storage_binding(buffer)));
        // The indices into an array of blocks are the same in the view.
        let (mut ty, mut path) = (code.module.pointee(buffer).1, Vec::new());
        while let Type::Array { element, .. } = code.module.describe(ty) {
            path.push(indices.remove(0));
            ty = element;
        }
        path.extend([code.module.int(0), word_index(code, ty, &indices)]);
        let word = path.into_iter().fold(view, |pointer, index| code.part(pointer, index));
        Ok(Some(on_word(code, inst, word)))
    })
}

/// One of the user's buffers, declared once more as plain words.
fn view_as_words(module: &mut Module, buffer: Id, binding: u32) -> Id {
    let arrays =
        std::iter::successors(Some(module.pointee(buffer).1), |&ty| module.length(ty).map(|_| module.part_type(ty, 0)));
    let lengths: Vec<u32> = arrays.map_while(|ty| module.length(ty)).collect();
    buffer_of_words(module, &format!("words{binding}"), binding, &lengths)
}

/// The number of words before the float that `indices` lead to in a block.
fn word_index(code: &mut Code<'_>, mut ty: Id, indices: &[Id]) -> Id {
    // The bytes between a matrix's columns, and between a vector's components.
    let (mut words, mut strides) = (code.module.int(0), [0, 4]);
    for &index in indices {
        let (module, member) = (&*code.module, code.module.constant_bits(index).unwrap_or(0));
        let (count, stride) = match module.describe(ty) {
            Type::Struct(_) => {
                let of_member = |kind| module.decoration(ty, Some(member), kind);
                let apart = of_member(Decoration::MatrixStride).unwrap_or(0);
                let is_by_rows = apart > 0 && of_member(Decoration::RowMajor).is_some();
                strides = if is_by_rows { [4, apart] } else { [apart, 4] };
                (None, of_member(Decoration::Offset).unwrap_or(0))
            }
            Type::Array { .. } => (Some(index), module.decoration(ty, None, Decoration::ArrayStride).unwrap_or(0)),
            Type::Matrix { .. } => (Some(index), strides[0]),
            _ => (Some(index), strides[1]),
        };
        let count = count.map(|count| code.signed(count)).unwrap_or_else(|| code.module.int(1));
        let skipped = code.with_int(Op::IMul, count, (stride / 4) as i32);
        (words, ty) = (code.like(Op::IAdd, &[words, skipped]), code.module.part_type(ty, member));
    }
    words
}

/// Does what `inst` does, to the bits in `word`. Returns the float that was there.
fn on_word(code: &mut Code<'_>, inst: &Inst, word: Id) -> Id {
    let (scope, relaxed, operand) = (inst.args[1], code.module.uint(0), inst.args.get(3).copied());
    let bits = |code: &mut Code<'_>, float: Id| code.scalar(Op::Bitcast, Number::Uint, &[float]);
    let float = |code: &mut Code<'_>, bits: Id| code.scalar(Op::Bitcast, Number::Float, &[bits]);
    let combine: Kind = match inst.kind {
        Kind::Core(Op::AtomicFAddEXT) => Op::FAdd.into(),
        Kind::Core(Op::AtomicFMinEXT) => Glsl::NMin.into(),
        Kind::Core(Op::AtomicFMaxEXT) => Glsl::NMax.into(),
        _ => {
            let op = if operand.is_some() { Op::AtomicExchange } else { Op::AtomicLoad };
            let args: Vec<Id> = [word, scope, relaxed].into_iter().chain(operand.map(|new| bits(code, new))).collect();
            let old = code.scalar(op, Number::Uint, &args);
            return float(code, old);
        }
    };
    let combined = |code: &mut Code<'_>, old: Id| {
        let args = [float(code, old), operand.expect("it has an operand")];
        let new = code.push(Inst { precise: true, ..Inst::new(combine, inst.ty, &args) });
        bits(code, new)
    };
    let guess = code.load(word);
    let latest = code.slot(guess);
    code.repeat_until(|code| {
        let expected = code.get(latest);
        let new = combined(code, expected);
        let found =
            code.scalar(Op::AtomicCompareExchange, Number::Uint, &[word, scope, relaxed, relaxed, new, expected]);
        code.set(latest, found);
        // It is also done if it would not change what it found, as is usual for a minimum.
        let ends = [expected, combined(code, found)].map(|other| code.test(Op::IEqual, &[found, other]));
        code.like(Op::LogicalOr, &ends)
    });
    let old = code.get(latest);
    float(code, old)
}
