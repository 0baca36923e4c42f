//! What can be known about a scalar or a pointer, and how operations carry it along.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::ir::Kind;
use crate::compiler::spirv::Id;

/// No cell's coordinate is this large.
const MAX_COORDINATE: f64 = 65536.0;
/// The relative error of one float operation. GLSL allows a division 2.5 units in the last place.
const ROUNDING: f64 = 1.0 / (1 << 21) as f64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fact {
    /// A known `int`, `uint` or `bool`.
    Word(u32),
    /// An integer that is `symbol + offset`. The symbol is an `int`.
    Sum {
        symbol: Id,
        offset: i32,
    },
    /// `clamp(cell + offset, 0, last)`.
    Clamped {
        cell: Id,
        offset: i32,
        last: i32,
    },
    Real(Real),
    /// `float(int) + cell + offset`. That is exact unless it lies far outside any array, so it serves only for reads.
    Shifted {
        int: Id,
        cell: Option<Id>,
        offset: f64,
    },
    /// A pointer to this parameter word.
    Parameter(u32),
    /// A pointer to this constant.
    Constant(Id),
}

/// A float within `error` of `scale * cell + offset`, where the cell is a coordinate of the invocation's first cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Real {
    pub(crate) cell: Option<Id>,
    pub(crate) scale: f64,
    pub(crate) offset: f64,
    pub(crate) error: f64,
}

impl Real {
    pub(crate) fn constant(value: f64) -> Option<Self> {
        // A device may flush what is tiny to zero.
        (value == 0.0 || (1e-30..1e30).contains(&value.abs())).then_some(Self {
            cell: None,
            scale: 0.0,
            offset: value,
            error: 0.0,
        })
    }

    fn magnitude(self) -> f64 {
        self.scale.abs() * MAX_COORDINATE + self.offset.abs() + self.error
    }

    pub(crate) fn exact_constant(self) -> Option<f64> {
        (self.cell.is_none() && self.error == 0.0).then_some(self.offset)
    }

    /// The result of an operation whose true value is `self`.
    pub(crate) fn rounded(self) -> Option<Self> {
        let is_exact = self.error == 0.0
            && match self.cell {
                None => f64::from(self.offset as f32) == self.offset,
                Some(_) => is_coarse(self.scale) && is_coarse(self.offset) && self.magnitude() < f64::from(1 << 20),
            };
        Self::constant(self.magnitude())?;
        Some(if is_exact { self } else { self.inexact() })
    }

    fn inexact(self) -> Self {
        Self { error: self.error + self.magnitude() * ROUNDING, ..self }
    }

    fn negated(self) -> Self {
        Self { scale: -self.scale, offset: -self.offset, ..self }
    }

    fn plus(self, other: Self) -> Option<Self> {
        if self.cell.zip(other.cell).is_some_and(|(a, b)| a != b) {
            return None;
        }
        let (scale, offset) = (self.scale + other.scale, self.offset + other.offset);
        let sum = Self { cell: self.cell.or(other.cell), scale, offset, error: self.error + other.error };
        // The sum is taken in f64, which can itself lose a tiny term.
        if offset - self.offset == other.offset && offset - other.offset == self.offset {
            sum.rounded()
        } else {
            sum.inexact().rounded()
        }
    }

    fn times(self, other: Self) -> Option<Self> {
        let (value, factor) = if other.cell.is_none() { (self, other) } else { (other, self) };
        let error = value.error * factor.magnitude() + value.magnitude() * factor.error;
        let product = Self { scale: value.scale * factor.offset, offset: value.offset * factor.offset, error, ..value };
        factor.cell.is_none().then(|| product.rounded())?
    }

    fn reciprocal(self) -> Option<Self> {
        let smallest = self.offset.abs() - self.error;
        let inverse = Self::constant(1.0 / self.offset).filter(|_| self.cell.is_none() && smallest > 0.0)?;
        let is_power_of_two = self.error == 0.0 && self.offset.to_bits() << 12 == 0;
        Some(if is_power_of_two {
            inverse
        } else {
            Self { error: self.error / (smallest * smallest), ..inverse }.inexact()
        })
    }

    /// `floor` of the value as `multiple * cell + whole`, if that holds for every cell.
    pub(crate) fn floor(self) -> Option<(i32, i32)> {
        let multiple = self.scale.round();
        let slack = self.error + (self.scale - multiple).abs() * MAX_COORDINATE;
        let whole = (self.offset - slack).floor();
        (whole == (self.offset + slack).floor() && self.magnitude() < f64::from(1 << 22))
            .then_some((multiple as i32, whole as i32))
    }

    /// The same for rounding towards zero, which differs for negative fractions: -0.5 truncates to 0.
    pub(crate) fn truncate(self) -> Option<(i32, i32)> {
        let is_whole = self.error == 0.0 && self.scale.fract() == 0.0 && self.offset.fract() == 0.0;
        match self.exact_constant() {
            Some(value) => Self::constant(value.trunc())?.floor(),
            None => self.floor().filter(|&(multiple, whole)| is_whole || (multiple >= 0 && whole >= 0)),
        }
    }
}

/// Whether adding this to whole numbers of up to 20 bits is exact.
fn is_coarse(value: f64) -> bool {
    (value * 16.0).fract() == 0.0
}

/// A fact, and a bit for each assumed parameter that it rests on.
#[derive(Clone, Copy)]
pub(crate) struct Grounded {
    pub(crate) fact: Fact,
    pub(crate) needs: u128,
}

#[derive(Default)]
pub(crate) struct Knowledge {
    pub(crate) facts: FxHashMap<Id, Grounded>,
    /// The scalars that each vector was built from.
    pub(crate) components: FxHashMap<Id, smallvec::SmallVec<[Id; 4]>>,
    /// The coordinates of the invocation's first cell.
    pub(crate) cells: [Id; 3],
    /// The pointers into tables, through which every load gives the same value.
    pub(crate) table_pointers: FxHashSet<Id>,
    /// The parameter word and value behind each bit of `needs`.
    parameters: Vec<(u32, u32)>,
    /// The parameters that the code written so far rests on.
    pub(crate) assumed: u128,
}

impl Knowledge {
    pub(crate) fn learn(&mut self, value: Id, fact: Grounded) {
        self.facts.entry(value).or_insert(fact);
    }

    /// The bit that stands for a parameter word, while there are bits left.
    pub(crate) fn need(&mut self, word: u32, value: u32) -> Option<u128> {
        let place = self.parameters.iter().position(|parameter| parameter.0 == word).unwrap_or(self.parameters.len());
        let bit = 1u128.checked_shl(place as u32)?;
        if place == self.parameters.len() {
            self.parameters.push((word, value));
        }
        Some(bit)
    }

    pub(crate) fn assumptions(&self) -> Vec<(u32, u32)> {
        let assumed = self.parameters.iter().enumerate().filter(|(place, _)| self.assumed >> place & 1 == 1);
        assumed.map(|(_, parameter)| *parameter).collect()
    }

    /// The fact about a 32-bit result that follows from those about the arguments, with no code written.
    pub(crate) fn derive(&self, kind: Kind, args: &[Id], facts: &[Option<Fact>]) -> Option<Fact> {
        use Fact::{Real as R, Shifted, Sum, Word};
        let Kind::Core(op) = kind else { return self.derive_glsl(kind, facts) };
        match (op, facts) {
            (Op::ConvertSToF, &[Some(Word(a))]) => Real::constant((a as i32).into())?.rounded().map(R),
            (Op::ConvertUToF, &[Some(Word(a))]) => Real::constant(a.into())?.rounded().map(R),
            (Op::ConvertSToF, &[Some(Sum { symbol, offset })]) if self.cells.contains(&symbol) => {
                Real { cell: Some(symbol), scale: 1.0, offset: offset.into(), error: 0.0 }.rounded().map(R)
            }
            (Op::ConvertSToF, _) => Some(Shifted { int: args[0], cell: None, offset: 0.0 }),
            (Op::IsNan, &[Some(R(_) | Shifted { .. })]) => Some(Word(0)),
            (Op::FNegate, &[Some(R(a))]) => Some(R(a.negated())),
            (Op::FAdd, &[Some(a), Some(b)]) => add(a, b),
            (Op::FSub, &[Some(a), Some(R(b))]) => add(a, R(b.negated())),
            (Op::FMul, &[Some(R(a)), Some(R(b))]) => a.times(b).map(R),
            (Op::FDiv, &[Some(R(a)), Some(R(b))]) => a.times(b.reciprocal()?).map(R),
            (Op::FOrdGreaterThanEqual, &[Some(R(a)), Some(R(b))]) if b.exact_constant() > Some(a.magnitude()) => {
                Some(Word(0))
            }
            (_, &[Some(R(a)), Some(R(b))]) => {
                compare(op, a.exact_constant()?, b.exact_constant()?).map(|is| Word(is.into()))
            }
            (Op::LogicalAnd, [Some(Word(0)), _] | [_, Some(Word(0))]) => Some(Word(0)),
            (Op::LogicalOr, [Some(Word(1)), _] | [_, Some(Word(1))]) => Some(Word(1)),
            (Op::SNegate, &[Some(Word(a))]) => Some(Word(a.wrapping_neg())),
            (Op::LogicalNot, &[Some(Word(a))]) => Some(Word(a ^ 1)),
            (_, &[Some(Word(a)), Some(Word(b))]) => fold(op, a, b).map(Word),
            _ => None,
        }
    }

    fn derive_glsl(&self, kind: Kind, facts: &[Option<Fact>]) -> Option<Fact> {
        use Fact::{Clamped, Real as R, Sum, Word};
        let Kind::Glsl(op) = kind else { return None };
        let int = |value: i32| Some(Word(value as u32));
        match (op, facts) {
            (Glsl::SAbs, &[Some(Word(a))]) => int((a as i32).wrapping_abs()),
            (Glsl::SSign, &[Some(Word(a))]) => int((a as i32).signum()),
            (Glsl::FAbs, &[Some(R(a))]) => Some(R(Real { cell: None, scale: 0.0, offset: 0.0, error: a.magnitude() })),
            (Glsl::Fma, &[Some(R(a)), Some(R(b)), Some(addend)]) => add(R(a.times(b)?), addend),
            (Glsl::SMin, &[Some(Word(a)), Some(Word(b))]) => int((a as i32).min(b as i32)),
            (Glsl::SMax, &[Some(Word(a)), Some(Word(b))]) => int((a as i32).max(b as i32)),
            (Glsl::SClamp, &[Some(Word(a)), Some(Word(low)), Some(Word(high))]) => {
                int((a as i32).max(low as i32).min(high as i32))
            }
            (Glsl::SClamp, &[Some(Sum { symbol, offset }), Some(Word(0)), Some(Word(last))]) => {
                let is_near = self.cells.contains(&symbol) && offset.unsigned_abs() < 1 << 20;
                is_near.then_some(Clamped { cell: symbol, offset, last: last as i32 })
            }
            (Glsl::Floor | Glsl::Trunc, &[Some(R(a))]) => {
                let (multiple, whole) = if op == Glsl::Floor { a.floor()? } else { a.truncate()? };
                Some(R(Real { scale: multiple.into(), offset: whole.into(), error: 0.0, ..a }))
            }
            _ => None,
        }
    }
}

fn add(a: Fact, b: Fact) -> Option<Fact> {
    match (a, b) {
        (Fact::Real(a), Fact::Real(b)) => a.plus(b).map(Fact::Real),
        (Fact::Shifted { int, cell, offset }, Fact::Real(real))
        | (Fact::Real(real), Fact::Shifted { int, cell, offset }) => {
            let is_plain = real.error == 0.0 && (real.cell.is_none() || (real.scale == 1.0 && cell.is_none()));
            let is_small = is_coarse(real.offset) && offset.abs() + real.offset.abs() < MAX_COORDINATE;
            (is_plain && is_small).then_some(Fact::Shifted {
                int,
                cell: cell.or(real.cell),
                offset: offset + real.offset,
            })
        }
        _ => None,
    }
}

fn compare(op: Op, a: f64, b: f64) -> Option<bool> {
    Some(match op {
        Op::FOrdEqual => a == b,
        Op::FOrdNotEqual | Op::FUnordNotEqual => a != b,
        Op::FOrdLessThan => a < b,
        Op::FOrdLessThanEqual => a <= b,
        Op::FOrdGreaterThan => a > b,
        Op::FOrdGreaterThanEqual => a >= b,
        _ => return None,
    })
}

/// An operation on two known words, where its result is defined.
fn fold(op: Op, a: u32, b: u32) -> Option<u32> {
    let (signed_a, signed_b) = (a as i32, b as i32);
    Some(match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b)?,
        Op::UMod => a.checked_rem(b)?,
        Op::SDiv if b != 0 => signed_a.wrapping_div(signed_b) as u32,
        Op::SRem if b != 0 => signed_a.wrapping_rem(signed_b) as u32,
        Op::SMod if signed_b > 0 => signed_a.rem_euclid(signed_b) as u32,
        Op::ShiftLeftLogical => a.checked_shl(b)?,
        Op::ShiftRightLogical => a.checked_shr(b)?,
        Op::ShiftRightArithmetic => signed_a.checked_shr(b)? as u32,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (signed_a < signed_b).into(),
        Op::SLessThanEqual => (signed_a <= signed_b).into(),
        Op::SGreaterThan => (signed_a > signed_b).into(),
        Op::SGreaterThanEqual => (signed_a >= signed_b).into(),
        _ => return None,
    })
}
