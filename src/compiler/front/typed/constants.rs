//! The values of constant expressions: literals, constructors and operators, in the arithmetic of their types.

use std::rc::Rc;

use smallvec::SmallVec;

use super::nans;
use super::types::{LONG, Shape, Type, ULONG, is_long};
use crate::compiler::spirv::Number;

/// Column by column. An `f64` holds every value of each of GLSL's own scalar types, and the bits of a 64-bit integer.
pub(super) type Components = SmallVec<[f64; 4]>;

#[derive(Clone)]
pub(super) enum Value {
    Basic(Components),
    /// Of an array or a struct.
    Parts(Rc<[Value]>),
}

impl Value {
    pub(super) fn scalar(x: f64) -> Self {
        Self::Basic(Components::from_elem(x, 1))
    }

    pub(super) fn equals(&self, other: &Self, ty: &Type<'_>) -> bool {
        match (self, other) {
            (Self::Parts(a), Self::Parts(b)) => (0..a.len()).all(|part| a[part].equals(&b[part], &ty.part(part))),
            _ => ty.shape().is_some_and(|shape| are_equal(shape.number, self.components(), other.components())),
        }
    }

    /// An array or a struct has none of its own.
    pub(super) fn components(&self) -> &[f64] {
        if let Self::Basic(components) = self { components } else { &[] }
    }
}

/// A scalar, vector or matrix.
#[derive(Clone, Copy)]
pub(super) struct Constant<'v> {
    pub(super) shape: Shape,
    pub(super) components: &'v [f64],
}

impl Constant<'_> {
    /// A scalar stands for each component.
    pub(super) fn at(self, index: usize) -> f64 {
        self.components[index % self.components.len()]
    }

    pub(super) fn integer(self, index: usize) -> i128 {
        integer(self.shape.number, self.at(index))
    }

    pub(super) fn cell(self, column: usize, row: usize) -> f64 {
        self.components[column * self.shape.rows + row]
    }

    /// Text that glslang reads as exactly this value.
    pub(super) fn spelled(self) -> String {
        let components = self.components.iter().map(|&x| spelled_scalar(self.shape.number, x));
        let list = components.collect::<Vec<_>>().join(",");
        if self.shape.is_scalar() { format!(" {list} ") } else { format!(" {}({list})", self.shape) }
    }
}

fn spelled_scalar(number: Number, x: f64) -> String {
    let text = match number {
        Number::Bool => (x != 0.0).to_string(),
        Number::Int => x.to_string(),
        Number::Uint => format!("{x}u"),
        LONG => format!("{}l", integer(number, x)),
        ULONG => format!("{}ul", integer(number, x)),
        // For GLSL ES, glslang takes literals near the ends of the range for zero or infinity.
        Number::Float if x == 0.0 || (1e-30..1e30).contains(&x.abs()) => format!("{x:e}"),
        Number::Float => format!("uintBitsToFloat({}u)", nans::bits_of(x)),
        _ if x.is_finite() => format!("{x:e}lf"),
        _ => format!("({:e}lf/0.0lf)", if x.is_nan() { 0.0 } else { x.signum() }),
    };
    if text.starts_with('-') { format!("({text})") } else { text }
}

/// The type and value of a well-formed literal.
pub(crate) fn literal(text: &str) -> Option<(Number, f64)> {
    let hexadecimal = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    if hexadecimal.is_none() && text.contains(['.', 'e', 'E']) {
        return match text.strip_suffix("lf").or(text.strip_suffix("LF")) {
            Some(digits) => Some((Number::DOUBLE, digits.parse().ok()?)),
            None => Some((Number::Float, text.strip_suffix(['f', 'F']).unwrap_or(text).parse::<f32>().ok()?.into())),
        };
    }
    let radix = hexadecimal.map_or(if text.starts_with('0') { 8 } else { 10 }, |_| 16);
    let digits = hexadecimal.unwrap_or(text);
    for (suffix, number) in [("ul", ULONG), ("UL", ULONG), ("l", LONG), ("L", LONG)] {
        if let Some(digits) = digits.strip_suffix(suffix) {
            return Some((number, f64::from_bits(u64::from_str_radix(digits, radix).ok()?)));
        }
    }
    let (number, digits) = digits.strip_suffix(['u', 'U']).map_or((Number::Int, digits), |rest| (Number::Uint, rest));
    Some((number, wrapped(number, u32::from_str_radix(digits, radix).ok()?.into())))
}

/// The low bits, as an integer of this type.
pub(super) fn wrapped(number: Number, bits: i64) -> f64 {
    match number {
        Number::Int => (bits as i32).into(),
        LONG | ULONG => f64::from_bits(bits as u64),
        _ => (bits as u32).into(),
    }
}

fn integer(number: Number, x: f64) -> i128 {
    match number {
        LONG => (x.to_bits() as i64).into(),
        ULONG => x.to_bits().into(),
        _ => x as i128,
    }
}

fn are_equal(number: Number, a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| if is_long(number) { a.to_bits() == b.to_bits() } else { a == b })
}

/// How the type rounds an exact result.
pub(super) fn converted(number: Number, x: f64) -> f64 {
    match number {
        Number::Bool => (x != 0.0).into(),
        Number::Int | Number::Uint => wrapped(number, x as i64),
        Number::Float => nans::float_of(nans::bits_of(x)),
        _ => x,
    }
}

/// What a constructor makes of a component. A float that is too large for an integer gives the largest, as on a GPU.
fn cast(from: Shape, to: Number, x: f64) -> f64 {
    let whole = integer(from.number, x);
    match to {
        Number::Int if from.is_real() => (x as i32).into(),
        Number::Uint if from.is_real() && x > 0.0 => (x as u32).into(),
        LONG if from.is_real() => wrapped(to, x as i64),
        ULONG if from.is_real() && x > 0.0 => f64::from_bits(x as u64),
        Number::Int | Number::Uint | LONG | ULONG => wrapped(to, whole as i64),
        _ if from.is_real() => converted(to, x),
        Number::Float => (whole as f32).into(),
        _ => converted(to, whole as f64),
    }
}

/// Each product and each sum is rounded.
pub(super) fn sum_of_products(number: Number, pairs: impl Iterator<Item = (f64, f64)>) -> f64 {
    let products = pairs.map(|(a, b)| converted(number, a * b));
    products.reduce(|sum, product| converted(number, sum + product)).unwrap_or(0.0)
}

/// `None` if the arguments do not fit the constructor.
pub(super) fn construct(shape: Shape, arguments: &[Constant<'_>]) -> Option<Components> {
    let cells = (0..shape.columns).flat_map(|column| (0..shape.rows).map(move |row| (column, row)));
    let diagonal = |column, row, x| if column == row { x } else { 0.0 };
    let cast_all =
        |given: &Constant<'_>| given.components.iter().map(|&x| cast(given.shape, shape.number, x)).collect();
    let components: Vec<Components> = arguments.iter().map(cast_all).collect();
    let arguments: Vec<_> =
        arguments.iter().zip(&components).map(|(&given, components)| Constant { components, ..given }).collect();
    Some(match *arguments {
        [x] if x.shape.is_scalar() && shape.is_matrix() => cells.map(|(c, r)| diagonal(c, r, x.at(0))).collect(),
        [x] if x.shape.is_scalar() => cells.map(|_| x.at(0)).collect(),
        [m] if m.shape.is_matrix() && shape.is_matrix() => cells
            .map(|(c, r)| if c < m.shape.columns && r < m.shape.rows { m.cell(c, r) } else { diagonal(c, r, 1.0) })
            .collect(),
        _ if shape.is_matrix() && arguments.iter().any(|argument| argument.shape.is_matrix()) => return None,
        _ => {
            let given: Components = arguments.iter().flat_map(|argument| argument.components).copied().collect();
            let before_last = given.len() - arguments.last()?.components.len();
            given.get(..shape.components()).filter(|_| before_last < shape.components())?.into()
        }
    })
}

/// `None` if the operator does not take the type.
pub(super) fn unary(operator: &str, Constant { shape, components }: Constant<'_>) -> Option<Components> {
    let apply = |&x: &f64| match operator {
        "+" if shape.number != Number::Bool => Some(x),
        "-" if shape.is_real() => Some(-x),
        "-" if shape.is_integer() => Some(wrapped(shape.number, -integer(shape.number, x) as i64)),
        "~" if shape.is_integer() => Some(wrapped(shape.number, !integer(shape.number, x) as i64)),
        "!" if shape == Shape::vector(Number::Bool, 1) => Some(1.0 - x),
        _ => None,
    };
    components.iter().map(apply).collect()
}

/// The type of a binary operator's result, given that of its operands after their conversion.
pub(super) fn binary_shape(operator: &str, a: Shape, b: Shape) -> Option<Shape> {
    let truth = Shape::vector(Number::Bool, 1);
    let componentwise = if a.is_scalar() { Some(b) } else { (b.is_scalar() || a == b).then_some(a) };
    match operator {
        "==" | "!=" => (a == b).then_some(truth),
        "&&" | "||" | "^^" => (a == truth && b == truth).then_some(truth),
        _ if a.number == Number::Bool => None,
        "<" | ">" | "<=" | ">=" => (a.is_scalar() && b.is_scalar()).then_some(truth),
        "<<" | ">>" => (a.is_integer() && b.is_integer() && (b.is_scalar() || a.rows == b.rows)).then_some(a),
        "%" | "&" | "|" | "^" => componentwise.filter(|_| a.is_integer()),
        "*" if is_linear(a, b) && a.is_matrix() => (a.columns == b.rows).then_some(Shape { rows: a.rows, ..b }),
        "*" if is_linear(a, b) => (a.rows == b.rows).then_some(Shape { rows: b.columns, ..a }),
        _ => componentwise,
    }
}

/// Whether `*` is the product of linear algebra.
fn is_linear(a: Shape, b: Shape) -> bool {
    (a.is_matrix() || b.is_matrix()) && !a.is_scalar() && !b.is_scalar()
}

/// `result` is what [`binary_shape`] gave.
pub(super) fn binary(operator: &str, a: Constant<'_>, b: Constant<'_>, result: Shape) -> Components {
    let number = a.shape.number;
    // A vector on the left is one row.
    let rows = if a.shape.is_matrix() { a.shape.rows } else { 1 };
    let component = |index: usize| match operator {
        "==" | "!=" => (are_equal(number, a.components, b.components) == (operator == "==")).into(),
        "*" if is_linear(a.shape, b.shape) => {
            let pair = |k| (a.at(k * rows + index % rows), b.cell(index / rows, k));
            sum_of_products(number, (0..b.shape.rows).map(pair))
        }
        _ if a.shape.is_real() => real_operation(operator, number, a.at(index), b.at(index)),
        _ => integer_operation(operator, number, a.integer(index), b.integer(index)),
    };
    (0..result.components()).map(component).collect()
}

fn ordered<T: PartialOrd>(operator: &str, a: T, b: T) -> f64 {
    f64::from(match operator {
        "<" => a < b,
        ">" => a > b,
        "<=" => a <= b,
        _ => a >= b,
    })
}

fn real_operation(operator: &str, number: Number, a: f64, b: f64) -> f64 {
    let exact = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        _ => ordered(operator, a, b),
    };
    converted(number, exact)
}

fn integer_operation(operator: &str, number: Number, a: i128, b: i128) -> f64 {
    let longest_shift = 8 * i128::from(number.bytes()) - 1;
    let exact = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a.wrapping_mul(b),
        // GLSL leaves a division by zero open, and a shift by the type's width or more.
        "/" => a.checked_div(b).unwrap_or(0),
        "%" => a.checked_rem(b).unwrap_or(0),
        "<<" => a << (b & longest_shift),
        ">>" => a >> (b & longest_shift),
        "&" | "&&" => a & b,
        "|" | "||" => a | b,
        "^" | "^^" => a ^ b,
        _ => return ordered(operator, a, b),
    };
    wrapped(number, exact as i64)
}
