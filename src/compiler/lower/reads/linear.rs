//! Blends the four cells around a point. A sampler's own weights may have only 8 bits, and differ between devices.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use crate::cell::Scalar;
use crate::compiler::ir::{Code, Emit};
use crate::compiler::lower::formats;
use crate::compiler::spirv::Id;

/// The texels are those of two rows, of two columns each. At a whole `point`, the first counts alone.
pub(super) fn blend(code: &mut Code<'_>, texels: [[Id; 2]; 2], point: [Id; 2], scalar: Scalar) -> Id {
    let [across, down] = point.map(|coordinate| {
        let whole = code.like(Glsl::Floor, &[coordinate]);
        code.like(Op::FSub, &[coordinate, whole])
    });
    let rows = texels.map(|row| {
        let pair = row
            .map(|texel| if scalar == Scalar::Double { formats::doubles_of(code, texel) } else { code.parts(texel) });
        between(code, pair, across)
    });
    let mut components = between(code, rows, down);
    if scalar == Scalar::Double {
        components = components.into_iter().flat_map(|double| formats::words_of(code, double)).collect();
    }
    code.vector(&components)
}

/// Equal ends give that value exactly. An end with no weight does not show, even if it is a NaN.
fn between(code: &mut Code<'_>, [from, to]: [Vec<Id>; 2], weight: Id) -> Vec<Id> {
    let (zero, ty) = (code.module.float(0.0), code.module.type_of(from[0]));
    let has_weight = code.test(Op::FOrdGreaterThan, &[weight, zero]);
    let weight = if ty == code.module.type_of(weight) { weight } else { code.op(Op::FConvert, ty, &[weight]) };
    let blend = |(from, to)| {
        let way = code.like(Op::FSub, &[to, from]);
        let part = code.like(Op::FMul, &[way, weight]);
        let blended = code.like(Op::FAdd, &[from, part]);
        code.select(has_weight, blended, from)
    };
    from.into_iter().zip(to).map(blend).collect()
}
