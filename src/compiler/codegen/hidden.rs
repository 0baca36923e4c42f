//! Hides a scalar from the driver, by mixing it with a zero that it cannot see.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use crate::compiler::ir::{Code, Emit};
use crate::compiler::spirv::{Id, Number};

pub(super) fn hide(code: &mut Code<'_>, value: Id, zero: Id) -> Id {
    let ty = code.module.type_of(value);
    let by_way_of = |code: &mut Code<'_>, op: Op, number: Number| {
        let converted = code.scalar(op, number, &[value]);
        let hidden = hide(code, converted, zero);
        code.op(op, ty, &[hidden])
    };
    match code.module.shape(ty).expect("it is a scalar").0 {
        // An exclusive or would cancel a second one.
        Number::Int | Number::Uint => code.like(Op::BitwiseOr, &[value, zero]),
        Number::Float => by_way_of(code, Op::Bitcast, Number::Int),
        Number::DOUBLE => {
            let words = code.words_of(value).map(|word| hide(code, word, zero));
            let words = code.vector(&words);
            code.op(Glsl::PackDouble2x32, ty, &[words])
        }
        Number::Wide { float: true, .. } => by_way_of(code, Op::FConvert, Number::Float),
        Number::Wide { .. } => {
            let zero = code.op(Op::SConvert, ty, &[zero]);
            code.like(Op::BitwiseOr, &[value, zero])
        }
        Number::Bool => value,
    }
}
