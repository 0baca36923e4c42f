//! Blends the cells around a point. A sampler's own weights may have only 8 bits, and differ between devices.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use crate::cell::Scalar;
use crate::compiler::ir::{Code, Coordinates, Emit};
use crate::compiler::lower::formats;
use crate::compiler::spirv::Id;

/// There are two texels along each axis, in memory order. At a whole `point`, the first counts alone.
pub(super) fn blend(code: &mut Code<'_>, texels: &[Id], point: &[Id], scalar: Scalar) -> Id {
    let weight = |&coordinate: &Id| {
        let whole = code.like(Glsl::Floor, &[coordinate]);
        code.like(Op::FSub, &[coordinate, whole])
    };
    let weights: Coordinates = point.iter().map(weight).collect();
    let mut components = weighted(code, texels, &weights, scalar);
    if scalar == Scalar::Double {
        components = components.into_iter().flat_map(|double| code.words_of(double)).collect();
    }
    code.vector(&components)
}

/// Blends each half of the texels, and then the two along the last axis.
fn weighted(code: &mut Code<'_>, texels: &[Id], weights: &[Id], scalar: Scalar) -> Vec<Id> {
    let Some((&last, others)) = weights.split_last() else {
        return if scalar == Scalar::Double { formats::doubles_of(code, texels[0]) } else { code.parts(texels[0]) };
    };
    let halves = <[_; 2]>::from(texels.split_at(texels.len() / 2)).map(|half| weighted(code, half, others, scalar));
    between(code, halves, last)
}

/// Equal ends give that value exactly. An end with no weight does not show, even if it is a NaN.
/// The ends' difference is not used, since that could overflow, and would make a NaN of an infinity.
fn between(code: &mut Code<'_>, [from, to]: [Vec<Id>; 2], weight: Id) -> Vec<Id> {
    let ([zero, one], ty) = ([0.0, 1.0].map(|value| code.module.float(value)), code.module.type_of(from[0]));
    let has_weight = code.test(Op::FOrdGreaterThan, &[weight, zero]);
    let [one, weight] =
        [one, weight].map(|it| if ty == code.module.type_of(it) { it } else { code.op(Op::FConvert, ty, &[it]) });
    let rest = code.like(Op::FSub, &[one, weight]);
    let blend = |(from, to)| {
        let parts = [[from, rest], [to, weight]].map(|factors| code.like(Op::FMul, &factors));
        let (blended, differ) = (code.like(Op::FAdd, &parts), code.test(Op::FUnordNotEqual, &[from, to]));
        let is_between = code.like(Op::LogicalAnd, &[has_weight, differ]);
        code.select(is_between, blended, from)
    };
    from.into_iter().zip(to).map(blend).collect()
}
