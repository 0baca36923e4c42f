//! Spells out the functions that GLSL defines by a formula, as that formula.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::{is_constant_where, matrices, number, order_can_show, quotients};
use crate::compiler::ir::{Block, Code, Emit, Inst, Kind, Stmt};
use crate::compiler::lower::context::Lowering;
use crate::compiler::spirv::{Id, Number};
use crate::compiler::target::Target;
use crate::error::Result;

pub(crate) fn spell_out(block: Block, code: &mut Code<'_>, &Lowering { target, .. }: &Lowering<'_>) -> Result<()> {
    code.rewrite(block, &mut |code, inst| {
        let start = code.block.len();
        let value = match inst.kind {
            Kind::Core(op) => product(code, op, inst)
                .or_else(|| comparison(code, op, &inst.args))
                .or_else(|| quotients::refined(code, op, inst, target)),
            Kind::Glsl(op) => function(code, op, inst).or_else(|| extreme(code, op, &inst.args, target)),
            _ => None,
        };
        for stmt in &mut code.block[start..] {
            if let Stmt::Let(_, part) = stmt {
                part.precise |= inst.precise;
            }
        }
        Ok(value)
    })
}

/// A scalar or vector times a scalar.
pub(super) fn scaled(code: &mut Code<'_>, value: Id, factor: Id) -> Id {
    let factor = code.splat(factor, code.module.type_of(value));
    code.like(Op::FMul, &[value, factor])
}

/// Adds up the products from the first to the last.
pub(super) fn weighted_sum(code: &mut Code<'_>, values: &[Id], weights: &[Id]) -> Id {
    let terms: Vec<Id> = values.iter().zip(weights).map(|(&value, &weight)| scaled(code, value, weight)).collect();
    terms.into_iter().reduce(|sum, term| code.like(Op::FAdd, &[sum, term])).expect("there is a term")
}

pub(super) fn dot(code: &mut Code<'_>, a: Id, b: Id) -> Id {
    let [a, b] = [a, b].map(|vector| code.parts(vector));
    weighted_sum(code, &a, &b)
}

fn product(code: &mut Code<'_>, op: Op, inst: &Inst) -> Option<Id> {
    match op {
        Op::Dot => Some(dot(code, inst.args[0], inst.args[1])),
        Op::VectorTimesScalar => Some(scaled(code, inst.args[0], inst.args[1])),
        _ => matrices::product(code, op, inst),
    }
}

/// GLSL has only ordered comparisons, but for `!=`.
fn comparison(code: &mut Code<'_>, op: Op, args: &[Id]) -> Option<Id> {
    let ordered = match op {
        Op::FOrdNotEqual => {
            let sides = [Op::FOrdLessThan, Op::FOrdGreaterThan].map(|side| code.test(side, args));
            return Some(code.like(Op::LogicalOr, &sides));
        }
        Op::FUnordEqual => Op::FOrdEqual,
        Op::FUnordLessThan => Op::FOrdLessThan,
        Op::FUnordLessThanEqual => Op::FOrdLessThanEqual,
        Op::FUnordGreaterThan => Op::FOrdGreaterThan,
        Op::FUnordGreaterThanEqual => Op::FOrdGreaterThanEqual,
        _ => return None,
    };
    let holds = code.test(ordered, args);
    Some(args.iter().fold(holds, |holds, &arg| or_is_nan(code, holds, arg)))
}

fn or_is_nan(code: &mut Code<'_>, condition: Id, value: Id) -> Id {
    let is_nan = code.test(Op::IsNan, &[value]);
    code.like(Op::LogicalOr, &[condition, is_nan])
}

/// A `min` or `max` that takes its first operand of two zeros, and any number over a NaN.
fn extreme(code: &mut Code<'_>, op: Glsl, args: &[Id], target: &Target) -> Option<Id> {
    let (beats, may_stay) = match op {
        Glsl::FMin | Glsl::NMin => (Op::FOrdLessThan, op == Glsl::FMin),
        Glsl::FMax | Glsl::NMax => (Op::FOrdGreaterThan, op == Glsl::FMax),
        Glsl::FClamp | Glsl::NClamp => {
            let [lower, upper] = if op == Glsl::FClamp { [Glsl::FMax, Glsl::FMin] } else { [Glsl::NMax, Glsl::NMin] };
            let raised = extreme(code, lower, &args[..2], target)?;
            let args = [raised, args[2]];
            return extreme(code, upper, &args, target).or_else(|| Some(code.like(upper, &args)));
        }
        _ => return None,
    };
    // A driver puts a constant in the same place in every variant.
    let has_constant = args.iter().any(|&arg| code.module.is_constant(arg));
    if may_stay && (has_constant || !order_can_show(code.module, target, args)) {
        return None;
    }
    let is_beaten = code.test(beats, &[args[1], args[0]]);
    let takes_second = or_is_nan(code, is_beaten, args[0]);
    Some(code.select(takes_second, args[1], args[0]))
}

fn function(code: &mut Code<'_>, op: Glsl, inst: &Inst) -> Option<Id> {
    let ty = inst.ty;
    Some(match (op, &inst.args[..]) {
        (Glsl::FMix, &[from, to, share]) => {
            let one = number(code, 1.0, ty);
            let rest = code.like(Op::FSub, &[one, share]);
            weighted_sum(code, &[from, to], &[rest, share])
        }
        (Glsl::SmoothStep, &[low, high, value]) => {
            let [zero, one, three, minus_two] = [0.0, 1.0, 3.0, -2.0].map(|value| number(code, value, ty));
            let spans = [value, high].map(|end| code.like(Op::FSub, &[end, low]));
            let share = code.like(Op::FDiv, &spans);
            let share = code.like(Glsl::FClamp, &[share, zero, one]);
            let [square, twice] = [share, minus_two].map(|factor| scaled(code, share, factor));
            let rest = code.like(Op::FAdd, &[three, twice]);
            scaled(code, square, rest)
        }
        (Glsl::Length, &[vector]) => length(code, vector),
        (Glsl::Distance, &[a, b]) => {
            let difference = code.like(Op::FSub, &[a, b]);
            length(code, difference)
        }
        (Glsl::Normalize, &[vector]) if code.module.length(ty).is_some() => {
            let square = dot(code, vector, vector);
            let factor = code.like(Glsl::InverseSqrt, &[square]);
            scaled(code, vector, factor)
        }
        (Glsl::Cross, &[a, b]) => {
            let [a, b] = [a, b].map(|vector| code.split::<3>(vector));
            let components = [(1, 2), (2, 0), (0, 1)]
                .map(|(i, j)| matrices::determinant(code, &[vec![a[i], a[j]], vec![b[i], b[j]]]));
            code.vector(&components)
        }
        (Glsl::Reflect, &[incident, normal]) => {
            let cosine = dot(code, normal, incident);
            let twice = code.like(Op::FAdd, &[cosine, cosine]);
            let change = scaled(code, normal, twice);
            code.like(Op::FSub, &[incident, change])
        }
        (Glsl::Refract, &[incident, normal, ratio]) => refract(code, incident, normal, ratio),
        (Glsl::FaceForward, &[normal, incident, reference]) => {
            let (cosine, away) = (dot(code, reference, incident), code.like(Op::FNegate, &[normal]));
            let faces = is_negative(code, cosine);
            code.select(faces, normal, away)
        }
        (Glsl::Pow, &[base, exponent]) => {
            // Drivers do this too, and shaders count on it for a negative base. Under `precise` they would not.
            let is = |power: &u8| is_constant_where(code.module, exponent, &|bits| bits == f32::from(*power).to_bits());
            let power = (1..=4).find(is)?;
            let square = scaled(code, base, base);
            match power {
                1 => base,
                2 => square,
                3 => scaled(code, square, base),
                _ => scaled(code, square, square),
            }
        }
        // NVIDIA would give these, and what is computed from them, only half precision.
        (Glsl::UnpackUnorm4x8, &[packed]) => unpacked(code, packed, Op::ShiftRightLogical, 255.0),
        (Glsl::UnpackSnorm4x8, &[packed]) => {
            let shares = unpacked(code, packed, Op::ShiftRightArithmetic, 127.0);
            let least = number(code, -1.0, ty);
            code.like(Glsl::FMax, &[shares, least])
        }
        (Glsl::Determinant | Glsl::MatrixInverse, &[matrix]) => matrices::function(code, op, matrix),
        _ => return None,
    })
}

/// The four bytes of an integer, each as a share of `whole`.
fn unpacked(code: &mut Code<'_>, packed: Id, extend: Op, whole: f32) -> Id {
    let (packed, whole) = (code.signed(packed), code.module.float(whole));
    let shares = [24, 16, 8, 0].map(|above| {
        let on_top = code.with_int(Op::ShiftLeftLogical, packed, above);
        let byte = code.with_int(extend, on_top, 24);
        let byte = code.scalar(Op::ConvertSToF, Number::Float, &[byte]);
        code.like(Op::FDiv, &[byte, whole])
    });
    code.vector(&shares)
}

fn length(code: &mut Code<'_>, value: Id) -> Id {
    if code.module.length(code.module.type_of(value)).is_none() {
        return code.like(Glsl::FAbs, &[value]);
    }
    let square = dot(code, value, value);
    code.like(Glsl::Sqrt, &[square])
}

fn is_negative(code: &mut Code<'_>, value: Id) -> Id {
    let zero = number(code, 0.0, code.module.type_of(value));
    code.test(Op::FOrdLessThan, &[value, zero])
}

fn refract(code: &mut Code<'_>, incident: Id, normal: Id, mut ratio: Id) -> Id {
    let cosine = dot(code, normal, incident);
    let scalar = code.module.type_of(cosine);
    if code.module.type_of(ratio) != scalar {
        ratio = code.op(Op::FConvert, scalar, &[ratio]);
    }
    let one = number(code, 1.0, scalar);
    let one_less_product = |code: &mut Code<'_>, a: Id, b: Id| {
        let product = scaled(code, a, b);
        code.like(Op::FSub, &[one, product])
    };
    let (sine_squared, ratio_squared) = (one_less_product(code, cosine, cosine), scaled(code, ratio, ratio));
    let discriminant = one_less_product(code, ratio_squared, sine_squared);
    let terms = [scaled(code, ratio, cosine), code.like(Glsl::Sqrt, &[discriminant])];
    let along_normal = code.like(Op::FAdd, &terms);
    let parts = [scaled(code, incident, ratio), scaled(code, normal, along_normal)];
    let (refracted, zero) = (code.like(Op::FSub, &parts), number(code, 0.0, code.module.type_of(incident)));
    let is_reflected = is_negative(code, discriminant);
    code.select(is_reflected, zero, refracted)
}
