//! Built-in functions of constants. Each follows GLSL's formula, and rounds at every step as a device does.

use std::ops::{Add, Div, Mul, Sub};

use super::constants::{Components, Constant, converted, sum_of_products, wrapped};
use super::nans;
use super::types::Shape;
use crate::compiler::spirv::Number;

/// A `float` or a `double`.
#[derive(Clone, Copy)]
struct Real(f64, Number);

macro_rules! rounding_operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Real {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(converted(self.1, self.0.$method(other.0)), self.1)
            }
        }
    )*};
}

rounding_operators!(Add add, Sub sub, Mul mul, Div div);

/// The arguments have the types of an overload that gives `result`. `None` if no call of the function is constant.
pub(super) fn call(name: &str, arguments: &[Constant<'_>], result: Shape) -> Option<Components> {
    let component = |index| {
        let x = componentwise(name, arguments, index)
            .or_else(|| geometric(name, arguments, index, result))
            .or_else(|| bitwise(name, arguments, index).map(|bits| wrapped(result.number, bits)))
            .or_else(|| unpacked(name, *arguments.first()?, index, result.rows))?;
        Some(converted(result.number, x))
    };
    (0..result.components()).map(component).collect()
}

fn componentwise(name: &str, arguments: &[Constant<'_>], index: usize) -> Option<f64> {
    let number = arguments.first()?.shape.number;
    let real = |x| Real(converted(number, x), number);
    let [x, y, z] = [0, 1, 2].map(|place| arguments.get(place).map_or(0.0, |argument| argument.at(index)));
    Some(match name {
        "radians" => x * real(1f64.to_radians()).0,
        "degrees" => x * real(1f64.to_degrees()).0,
        "sin" => x.sin(),
        "cos" => x.cos(),
        "tan" => x.tan(),
        "asin" => x.asin(),
        "acos" => x.acos(),
        "atan" if arguments.len() == 2 => x.atan2(y),
        "atan" => x.atan(),
        "sinh" => x.sinh(),
        "cosh" => x.cosh(),
        "tanh" => x.tanh(),
        "asinh" => x.asinh(),
        "acosh" => x.acosh(),
        "atanh" => x.atanh(),
        "pow" => x.powf(y),
        "exp" => x.exp(),
        "log" => x.ln(),
        "exp2" => x.exp2(),
        "log2" => x.log2(),
        "sqrt" => x.sqrt(),
        "inversesqrt" => 1.0 / real(x.sqrt()).0,
        "abs" => x.abs(),
        "sign" => f64::from(x > 0.0) - f64::from(x < 0.0),
        "floor" => x.floor(),
        "ceil" => x.ceil(),
        "trunc" => x.trunc(),
        "round" | "roundEven" => x.round_ties_even(),
        "fract" => x - x.floor(),
        "mod" => (real(x) - real(y) * real((real(x) / real(y)).0.floor())).0,
        "min" => x.min(y),
        "max" => x.max(y),
        "clamp" => x.max(y).min(z),
        "mix" if arguments[2].shape.number == Number::Bool => [x, y][z as usize],
        "mix" => (real(x) * (real(1.0) - real(z)) + real(y) * real(z)).0,
        "step" => (y >= x).into(),
        "smoothstep" => {
            let t = real(((real(z) - real(x)) / (real(y) - real(x))).0.clamp(0.0, 1.0));
            (t * (t * (real(3.0) - real(2.0) * t))).0
        }
        "fma" if number == Number::Float => (x as f32).mul_add(y as f32, z as f32).into(),
        "fma" => x.mul_add(y, z),
        "ldexp" => x * (y / 2.0).floor().exp2() * (y / 2.0).ceil().exp2(),
        "matrixCompMult" => x * y,
        "isnan" => x.is_nan().into(),
        "isinf" => x.is_infinite().into(),
        "lessThan" => (x < y).into(),
        "lessThanEqual" => (x <= y).into(),
        "greaterThan" => (x > y).into(),
        "greaterThanEqual" => (x >= y).into(),
        "equal" => (x == y).into(),
        "notEqual" => (x != y).into(),
        "not" => 1.0 - x,
        "any" => arguments[0].components.contains(&1.0).into(),
        "all" => (!arguments[0].components.contains(&0.0)).into(),
        "intBitsToFloat" | "uintBitsToFloat" => nans::float_of(x as i64 as u32),
        _ => return None,
    })
}

fn geometric(name: &str, arguments: &[Constant<'_>], index: usize, result: Shape) -> Option<f64> {
    let (a, b, c) = (*arguments.first()?, *arguments.get(1).or(arguments.first())?, *arguments.last()?);
    let number = a.shape.number;
    let real = |x| Real(converted(number, x), number);
    let dot = |u: &[f64], v: &[f64]| real(sum_of_products(number, u.iter().copied().zip(v.iter().copied())));
    let length = |u: &[f64]| real(dot(u, u).0.sqrt());
    let (x, y, column, row) = (real(a.at(index)), real(b.at(index)), index / result.rows, index % result.rows);
    let all_but = |left_out| (0..a.shape.rows).filter(|&line| line != left_out).collect::<Vec<_>>();
    let whole_determinant = || determinant(a, &all_but(usize::MAX), &all_but(usize::MAX));
    let value = match name {
        "dot" => dot(a.components, b.components),
        "length" => length(a.components),
        "distance" => length(&(0..a.shape.rows).map(|i| real(a.at(i) - b.at(i)).0).collect::<Components>()),
        "normalize" => x * (real(1.0) / length(a.components)),
        "cross" => real(a.at(index + 1) * b.at(index + 2)) - real(a.at(index + 2) * b.at(index + 1)),
        "faceforward" => real(if dot(c.components, b.components).0 < 0.0 { x.0 } else { -x.0 }),
        "reflect" => x - real(2.0) * dot(b.components, a.components) * y,
        "refract" => {
            let (eta, cosine) = (real(c.at(0)), dot(b.components, a.components));
            let k = real(1.0) - eta * (eta * (real(1.0) - cosine * cosine));
            if k.0 < 0.0 { real(0.0) } else { eta * x - (eta * cosine + real(k.0.sqrt())) * y }
        }
        "outerProduct" => real(a.at(row) * b.at(column)),
        "transpose" => real(a.cell(row, column)),
        "determinant" => whole_determinant(),
        "inverse" => {
            let sign = real(if (row + column) % 2 == 0 { 1.0 } else { -1.0 });
            sign * determinant(a, &all_but(row), &all_but(column)) / whole_determinant()
        }
        _ => return None,
    };
    Some(value.0)
}

/// Of the part of `m` in these columns and rows.
fn determinant(m: Constant<'_>, columns: &[usize], rows: &[usize]) -> Real {
    let real = |x| Real(x, m.shape.number);
    let Some((&first, others)) = columns.split_first() else { return real(1.0) };
    (0..rows.len()).fold(real(0.0), |sum, place| {
        let minor = determinant(m, others, &[&rows[..place], &rows[place + 1..]].concat());
        let term = real(m.cell(first, rows[place])) * minor;
        if place % 2 == 0 { sum + term } else { sum - term }
    })
}

fn bitwise(name: &str, arguments: &[Constant<'_>], index: usize) -> Option<i64> {
    let a = *arguments.first()?;
    let integer = |place: usize| arguments[place].at(index) as i64;
    let (x, ones) = (integer(0), |count: i64| (1 << count.clamp(0, 32)) - 1);
    let packed = |field: &dyn Fn(f64, i64) -> i64| {
        let width = 32 / a.shape.rows as i64;
        a.components.iter().rev().fold(0, |word, &x| word << width | field(x, width) & ones(width))
    };
    let scaled = |x: f64, scale: i64| (x as f32 * scale as f32).round_ties_even() as i64;
    Some(match name {
        "floatBitsToInt" | "floatBitsToUint" => nans::bits_of(a.at(index)).into(),
        "bitCount" => (x as u32).count_ones().into(),
        "bitfieldReverse" => (x as u32).reverse_bits().into(),
        "findLSB" if x == 0 => -1,
        "findLSB" => x.trailing_zeros().into(),
        "findMSB" => x.max(!x).checked_ilog2().map_or(-1, i64::from),
        "bitfieldExtract" => {
            let mask = ones(integer(2));
            let field = x >> (integer(1) & 31) & mask;
            if a.shape.number == Number::Int && field > mask / 2 { field | !mask } else { field }
        }
        "bitfieldInsert" => {
            let offset = integer(2) & 31;
            let mask = ones(integer(3)) << offset;
            x & !mask | integer(1) << offset & mask
        }
        "packUnorm2x16" | "packUnorm4x8" => packed(&|x, width| scaled(x.clamp(0.0, 1.0), ones(width))),
        "packSnorm2x16" | "packSnorm4x8" => packed(&|x, width| scaled(x.clamp(-1.0, 1.0), ones(width - 1))),
        "packHalf2x16" => packed(&|x, _| half_bits(x)),
        "unpackDouble2x32" => (a.at(0).to_bits() >> (32 * index)) as i64,
        _ => return None,
    })
}

/// Field `index` of a word that holds `fields` of them.
fn unpacked(name: &str, word: Constant<'_>, index: usize, fields: usize) -> Option<f64> {
    let (width, bits) = (32 / fields, word.at(0) as u64);
    let (field, top) = (bits >> (width * index) & ((1 << width) - 1), (1u64 << (width - 1)) as f64);
    let signed = if field as f64 >= top { field as f64 - 2.0 * top } else { field as f64 };
    Some(match name {
        "unpackUnorm2x16" | "unpackUnorm4x8" => field as f64 / (2.0 * top - 1.0),
        "unpackSnorm2x16" | "unpackSnorm4x8" => (signed / (top - 1.0)).max(-1.0),
        "unpackHalf2x16" => match (field >> 10 & 31, (field & 1023) as f64) {
            (31, 0.0) => f64::INFINITY,
            (31, _) => f64::NAN,
            (0, fraction) => fraction * (-24f64).exp2(),
            (exponent, fraction) => (1024.0 + fraction) * (exponent as f64 - 25.0).exp2(),
        }
        .copysign(signed),
        "packDouble2x32" => f64::from_bits((word.at(1) as u64) << 32 | bits),
        _ => return None,
    })
}

/// The nearest 16-bit float.
fn half_bits(x: f64) -> i64 {
    const INFINITY: f64 = 0x7c00 as f64;
    let exponent = x.abs().log2().floor().clamp(-14.0, 16.0);
    let magnitude = (exponent + 14.0) * 1024.0 + (x.abs() * (10.0 - exponent).exp2()).round_ties_even();
    i64::from(x.is_sign_negative()) << 15 | if x.is_nan() { 0x7e00 } else { magnitude.min(INFINITY) as i64 }
}
