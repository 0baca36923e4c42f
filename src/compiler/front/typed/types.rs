//! GLSL's types, and the conversions between them that need no constructor.

use std::fmt;
use std::rc::Rc;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::compiler::spirv::{Number, SAMPLERS_OF_DOUBLES};

pub(super) const LONG: Number = Number::Wide { float: false, signed: true, bits: 64 };
pub(super) const ULONG: Number = Number::Wide { float: false, signed: false, bits: 64 };

pub(crate) fn is_long(number: Number) -> bool {
    matches!(number, LONG | ULONG)
}

/// A scalar, vector or matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub(super) number: Number,
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl Shape {
    pub(super) const fn vector(number: Number, rows: usize) -> Self {
        Self { number, rows, columns: 1 }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        static SHAPES: LazyLock<FxHashMap<String, Shape>> = LazyLock::new(|| {
            let mut shapes = FxHashMap::default();
            for number in [Number::Bool, Number::Int, Number::Uint, Number::Float, Number::DOUBLE, LONG, ULONG] {
                for (rows, columns) in (1..=4).flat_map(|rows| (1..=4).map(move |columns| (rows, columns))) {
                    let shape = Shape { number, rows, columns };
                    if columns == 1 || (rows > 1 && shape.is_real()) {
                        shapes.insert(shape.to_string(), shape);
                        shapes.extend((rows == columns && rows > 1).then(|| (format!("{shape}x{rows}"), shape)));
                    }
                }
            }
            shapes
        });
        SHAPES.get(name).copied()
    }

    pub(super) fn of(self, number: Number) -> Self {
        Self { number, ..self }
    }

    pub(super) fn components(self) -> usize {
        self.rows * self.columns
    }

    pub(super) fn is_scalar(self) -> bool {
        self.components() == 1
    }

    pub(super) fn is_matrix(self) -> bool {
        self.columns > 1
    }

    pub(super) fn is_real(self) -> bool {
        matches!(self.number, Number::Float | Number::DOUBLE)
    }

    pub(super) fn is_integer(self) -> bool {
        matches!(self.number, Number::Int | Number::Uint | LONG | ULONG)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.number.glsl_name(self.rows as u32, self.columns as u32))
    }
}

#[derive(Clone, Default)]
pub(super) enum Type<'a> {
    /// `void`, a type of some extension, or that of an expression with a mistake in it.
    #[default]
    Unknown,
    Basic(Shape),
    /// A sampler, an image or a counter, by its name.
    Opaque(&'a str),
    /// The element, and the length if that is known.
    Array(Rc<Type<'a>>, Option<usize>),
    Struct(Rc<Struct<'a>>),
}

/// A struct or a block.
pub(super) struct Struct<'a> {
    pub(super) name: &'a str,
    pub(super) names: Vec<&'a str>,
    pub(super) members: Vec<Type<'a>>,
    pub(super) places: FxHashMap<&'a str, usize>,
    elements: Option<usize>,
    is_opaque: bool,
}

impl<'a> Type<'a> {
    pub(super) const BOOL: Self = Self::Basic(Shape::vector(Number::Bool, 1));
    pub(super) const INT: Self = Self::Basic(Shape::vector(Number::Int, 1));

    /// The type that GLSL itself has by this name.
    pub(super) fn built_in(name: &'a str) -> Self {
        let is_opaque = || ["sampler", "image", "texture", "subpass", "atomic"].iter().any(|kind| name.contains(kind));
        match Shape::named(name) {
            Some(shape) => Self::Basic(shape),
            None if is_opaque() => Self::Opaque(name),
            None => Self::Unknown,
        }
    }

    pub(super) fn of_members(name: &'a str, members: impl Iterator<Item = (&'a str, Self)>) -> Self {
        let (names, members): (Vec<_>, Vec<_>) = members.unzip();
        let elements = members.iter().try_fold(0usize, |sum, member| Some(sum.saturating_add(member.elements()?)));
        let (places, is_opaque) = (names.iter().copied().zip(0..).collect(), members.iter().any(Self::is_opaque));
        Self::Struct(Rc::new(Struct { name, names, members, places, elements, is_opaque }))
    }

    pub(super) fn shape(&self) -> Option<Shape> {
        if let Self::Basic(shape) = self { Some(*shape) } else { None }
    }

    pub(super) fn is_known(&self) -> bool {
        match self {
            Self::Array(element, length) => length.is_some() && element.is_known(),
            other => !matches!(other, Self::Unknown),
        }
    }

    /// Whether it is or holds a sampler, an image or a counter.
    pub(super) fn is_opaque(&self) -> bool {
        match self {
            Self::Array(element, _) => element.is_opaque(),
            Self::Struct(declared) => declared.is_opaque,
            other => matches!(other, Self::Opaque(_)),
        }
    }

    /// The name of a sampler, an image or a counter. A sampler of doubles has one, though it is a struct.
    pub(super) fn opaque_name(&self) -> Option<&'a str> {
        match self {
            Self::Opaque(name) => Some(name),
            Self::Struct(declared) => Some(declared.name).filter(|name| SAMPLERS_OF_DOUBLES.contains(name)),
            _ => None,
        }
    }

    /// The number of its parts that are neither arrays nor structs, unless a length is unknown.
    pub(super) fn elements(&self) -> Option<usize> {
        match self {
            Self::Array(element, length) => Some(element.elements()?.saturating_mul((*length)?)),
            Self::Struct(declared) => declared.elements,
            _ => Some(1),
        }
    }

    /// Its scalars. This visits every member, so the length must have been checked.
    pub(super) fn components(&self) -> usize {
        match self {
            Self::Array(element, length) => element.components() * length.unwrap_or(0),
            Self::Struct(declared) => declared.members.iter().map(Self::components).sum(),
            other => other.shape().map_or(1, Shape::components),
        }
    }

    /// What its arrays hold, and their brackets.
    pub(super) fn split_lengths(&self) -> (&Self, String) {
        let (mut ty, mut lengths) = (self, String::new());
        while let Self::Array(element, length) = ty {
            lengths += &length.map_or("[]".into(), |length| format!("[{length}]"));
            ty = element;
        }
        (ty, lengths)
    }

    /// What `.length()` gives.
    pub(super) fn length(&self) -> Option<usize> {
        match self {
            Self::Array(_, length) => *length,
            Self::Basic(shape) if shape.is_matrix() => Some(shape.columns),
            Self::Basic(shape) if !shape.is_scalar() => Some(shape.rows),
            _ => None,
        }
    }

    /// What a subscript gives.
    pub(super) fn item(&self) -> Self {
        match self {
            Self::Array(element, _) => Self::clone(element),
            Self::Basic(shape) if shape.is_matrix() => Self::Basic(Shape { columns: 1, ..*shape }),
            Self::Basic(shape) if !shape.is_scalar() => Self::Basic(Shape { rows: 1, ..*shape }),
            _ => Self::Unknown,
        }
    }

    /// The type of part `index` of a list that initialises it.
    pub(super) fn part(&self, index: usize) -> Self {
        match self {
            Self::Struct(declared) => declared.members.get(index).cloned().unwrap_or(Self::Unknown),
            other => other.item(),
        }
    }

    /// With each length that was left open taken from its initialiser.
    pub(super) fn sized_as(&self, initializer: &Self) -> Self {
        match (self, initializer) {
            (Self::Array(element, length), Self::Array(given, given_length)) => {
                Self::Array(element.sized_as(given).into(), length.or(*given_length))
            }
            _ => self.clone(),
        }
    }
}

impl PartialEq for Type<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Basic(a), Self::Basic(b)) => a == b,
            (Self::Opaque(a), Self::Opaque(b)) => a == b,
            (Self::Array(a, a_length), Self::Array(b, b_length)) => a_length == b_length && a == b,
            (Self::Struct(a), Self::Struct(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (ty, lengths) = self.split_lengths();
        match ty {
            Self::Basic(shape) => write!(f, "{shape}{lengths}"),
            Self::Opaque(name) => write!(f, "{name}{lengths}"),
            Self::Struct(declared) => write!(f, "{}{lengths}", declared.name),
            _ => write!(f, "?{lengths}"),
        }
    }
}

/// The conversions that a version of GLSL makes unasked.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Conversions {
    None,
    ToFloat,
    /// Also from `int` to `uint`, and to the types of 64 bits.
    All,
}

impl Conversions {
    /// Of two overloads, a call takes the one whose conversions cost less.
    fn cost_for_numbers(self, from: Number, to: Number) -> Option<u8> {
        let (cost, needed) = match (from, to) {
            _ if from == to => (0, Self::None),
            (Number::Float, Number::DOUBLE) => (1, Self::All),
            (Number::Int | Number::Uint, Number::Float) => (2, Self::ToFloat),
            (Number::Int, Number::Uint) => (3, Self::All),
            (Number::Int | Number::Uint, Number::DOUBLE) => (4, Self::All),
            (Number::Int | Number::Uint, LONG) => (5, Self::All),
            (Number::Int | Number::Uint | LONG, ULONG) | (LONG | ULONG, Number::DOUBLE) => (6, Self::All),
            _ => return None,
        };
        (needed <= self).then_some(cost)
    }

    pub(super) fn cost(self, from: &Type<'_>, to: &Type<'_>) -> Option<u8> {
        match (from, to) {
            (Type::Basic(from), Type::Basic(to)) if from.of(to.number) == *to => {
                self.cost_for_numbers(from.number, to.number)
            }
            _ => (from == to).then_some(0),
        }
    }

    /// What the two operands of an operator both become.
    pub(super) fn common(self, a: Number, b: Number) -> Option<Number> {
        self.cost_for_numbers(a, b).map(|_| b).or(self.cost_for_numbers(b, a).map(|_| a))
    }
}
