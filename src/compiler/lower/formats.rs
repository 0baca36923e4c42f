//! Converts between what a shader sees and what a texture has, alike on every device.
//!
//! A narrow value is stored as a number that its texture holds with no rounding. Reading that number gives just what
//! reading the texture does, so a fused launch needs to know nothing of this. The library's own kernels convert in the
//! same way, in `formats.glsl`.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use crate::cell::Narrow;
use crate::compiler::ir::{Code, Emit, Kind, Parameter};
use crate::compiler::spirv::{Id, Number};

const INFINITY: i32 = f32::INFINITY.to_bits() as i32;
/// The bits of a float's fraction that a half lacks.
const SPARE_BITS: i32 = 13;
const LEAST_NORMAL_HALF: f32 = 1.0 / 16384.0;
const LEAST_HALF: f32 = LEAST_NORMAL_HALF / 1024.0;

/// What a shader sees of a component that the device has fetched.
pub(super) fn read(code: &mut Code<'_>, value: Id, narrow: Narrow) -> Id {
    match narrow {
        Narrow::Unorm(bits) => {
            let (count, [high, low]) = (rounded_product(code, value, steps(bits)), Narrow::step(bits));
            // A device with no `precise` would take the count out of both products.
            let same = code.like(Kind::Hidden, &[count]);
            let parts = [times(code, count, high), times(code, same, low)];
            code.like(Op::FAdd, &parts)
        }
        Narrow::Half => {
            let (is_nan, nan) = (code.test(Op::IsNan, &[value]), code.module.float(f32::NAN));
            code.select(is_nan, nan, value)
        }
        Narrow::Between(..) => value,
    }
}

/// The nearest value that a narrow component can have.
pub(super) fn stored(code: &mut Code<'_>, value: Id, narrow: Narrow) -> Id {
    match narrow {
        Narrow::Unorm(bits) => {
            let [zero, one] = [0.0, 1.0].map(|bound| code.module.float(bound));
            let is_positive = code.test(Op::FOrdGreaterThan, &[value, zero]);
            // In the other order, a driver with no `precise` would make a `max` of the choice, which may keep a NaN.
            let value = code.like(Glsl::FMin, &[value, one]);
            let value = code.select(is_positive, value, zero);
            let count = rounded_product(code, value, steps(bits));
            times(code, count, 1.0 / steps(bits))
        }
        Narrow::Half => nearest_half(code, value),
        Narrow::Between(0, most) => {
            let most = code.module.uint(most as u32);
            code.like(Glsl::UMin, &[value, most])
        }
        Narrow::Between(least, most) => {
            let most = code.module.int(most);
            code.clamp(value, least, most)
        }
    }
}

/// The words of a cell of doubles. A texture of only two gives 1 for the fourth, which must not show in a second double.
pub(super) fn without_alpha(code: &mut Code<'_>, texel: Id, input: usize) -> Id {
    let (mut words, lacks_alpha) = (code.split::<4>(texel), code.parameter(Parameter::LacksAlpha(input)));
    let (lacks_alpha, zero) = (code.compare(Op::INotEqual, lacks_alpha, 0), code.module.uint(0));
    words[3] = code.select(lacks_alpha, zero, words[3]);
    code.vector(&words)
}

pub(super) fn doubles_of(code: &mut Code<'_>, texel: Id) -> Vec<Id> {
    let words = code.split::<4>(texel);
    let pairs: Vec<Id> = words.chunks(2).map(|pair| code.vector(pair)).collect();
    pairs.into_iter().map(|pair| code.scalar(Glsl::PackDouble2x32, Number::DOUBLE, &[pair])).collect()
}

fn steps(bits: u32) -> f32 {
    ((1u32 << bits) - 1) as f32
}

fn times(code: &mut Code<'_>, value: Id, factor: f32) -> Id {
    let factor = code.module.float(factor);
    code.like(Op::FMul, &[value, factor])
}

fn rounded_product(code: &mut Code<'_>, value: Id, factor: f32) -> Id {
    let product = times(code, value, factor);
    code.like(Glsl::RoundEven, &[product])
}

fn nearest_half(code: &mut Code<'_>, value: Id) -> Id {
    let bits = code.scalar(Op::Bitcast, Number::Int, &[value]);
    let [sign, size] = [i32::MIN, i32::MAX].map(|mask| code.with_int(Op::BitwiseAnd, bits, mask));

    let kept = code.with_int(Op::ShiftRightLogical, size, SPARE_BITS);
    let is_odd = code.with_int(Op::BitwiseAnd, kept, 1);
    let raised = code.with_int(Op::IAdd, size, (1 << (SPARE_BITS - 1)) - 1);
    let raised = code.like(Op::IAdd, &[raised, is_odd]);
    let normal = code.with_int(Op::BitwiseAnd, raised, -1 << SPARE_BITS);

    let magnitude = code.scalar(Op::Bitcast, Number::Float, &[size]);
    let count = rounded_product(code, magnitude, 1.0 / LEAST_HALF);
    let subnormal = times(code, count, LEAST_HALF);
    let subnormal = code.scalar(Op::Bitcast, Number::Int, &[subnormal]);

    let is_small = code.compare(Op::SLessThan, size, LEAST_NORMAL_HALF.to_bits() as i32);
    let is_huge = code.compare(Op::SGreaterThanEqual, size, 65520f32.to_bits() as i32);
    let is_nan = code.compare(Op::SGreaterThan, size, INFINITY);
    let [infinity, nan] = [INFINITY, f32::NAN.to_bits() as i32].map(|bits| code.module.int(bits));
    let rounded = code.select(is_small, subnormal, normal);
    let rounded = code.select(is_huge, infinity, rounded);
    let signed = code.like(Op::BitwiseOr, &[rounded, sign]);
    let bits = code.select(is_nan, nan, signed);
    code.scalar(Op::Bitcast, Number::Float, &[bits])
}
