//! Makes every variant of a kernel compute the same bits, by leaving a driver no choice that could show in a result.
//!
//! | a driver could | so |
//! | --- | --- |
//! | expand `mix` or `dot` in its own way | [`formulas`] spells them out |
//! | fuse one product or another with a sum | [`fma`] chooses |
//! | reorder, factor or simplify arithmetic | every float in the GLSL is `precise` |
//! | fold a constant that only one variant shows it | [`hiding`] hides it in all |
//! | swap two operands, which can show in a NaN's bits or a zero's sign | [`nans`] and [`formulas`] fix both |
//!
//! All of this is done to the code of one cell, which is the same whatever the variant.

pub(crate) mod fma;
pub(crate) mod formulas;
pub(crate) mod hiding;
mod matrices;
pub(crate) mod nans;
mod quotients;

use rspirv::spirv::Op;

use crate::compiler::ir::{Code, Emit};
use crate::compiler::spirv::{Id, Module, Number, Type};
use crate::compiler::target::Target;

/// Whether a value of this type has a float in it.
fn holds_floats(module: &Module, ty: Id) -> bool {
    module.holds(ty, Number::is_float)
}

/// Whether an operation that takes or gives these values could show the order of its operands.
fn order_can_show<'a>(module: &Module, target: &Target, values: impl IntoIterator<Item = &'a Id>) -> bool {
    let is_double = |&value: &Id| module.holds(module.type_of(value), |number| number == Number::DOUBLE);
    !target.commutes_exactly || values.into_iter().any(is_double)
}

/// `value`, with `change` applied to each of its own parts. A scalar has none.
fn map_parts(code: &mut Code<'_>, value: Id, mut change: impl FnMut(&mut Code<'_>, u32, Id) -> Id) -> Option<Id> {
    let ty = code.module.type_of(value);
    let length = match code.module.describe(ty) {
        Type::Struct(members) => members.len() as u32,
        _ => code.module.length(ty)?,
    };
    let changed = |index| {
        let part = code.extract(value, index);
        change(code, index, part)
    };
    let parts: Vec<Id> = (0..length).map(changed).collect();
    Some(code.op(Op::CompositeConstruct, ty, &parts))
}

/// `value`, with `change` applied to each float in it.
fn map_floats(code: &mut Code<'_>, value: Id, change: impl Fn(&mut Code<'_>, Id) -> Id + Copy) -> Id {
    if !holds_floats(code.module, code.module.type_of(value)) {
        return value;
    }
    map_parts(code, value, |code, _, part| map_floats(code, part, change)).unwrap_or_else(|| change(code, value))
}

/// A number in every component of a scalar or vector of floats of any width.
fn number(code: &mut Code<'_>, value: f32, ty: Id) -> Id {
    let (number, ..) = code.module.shape(ty).expect("the type is a scalar or vector");
    let single = code.module.float(value);
    let scalar = if number == Number::Float { single } else { code.scalar(Op::FConvert, number, &[single]) };
    code.splat(scalar, ty)
}

/// Whether `value` is a constant whose components are 32 bits wide and all pass the test.
pub(super) fn is_constant_where(module: &Module, value: Id, test: &impl Fn(u32) -> bool) -> bool {
    match module.constant_parts(value) {
        Some(parts) => parts.into_iter().all(|part| is_constant_where(module, part, test)),
        None => module.constant_bits(value).is_some_and(test),
    }
}
