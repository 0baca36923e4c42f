//! SPIR-V's types in a form that can be matched on.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Dim, Op, StorageClass};
use serde::{Deserialize, Serialize};

use super::{Id, Module, id_of, ids_of, literal_of};
use crate::cell::Scalar;

/// The front end makes each of these a struct around a sampler of words.
pub(crate) const SAMPLERS_OF_DOUBLES: [&str; 3] = ["dsampler2D", "dsampler2DRect", "dsampler3D"];

/// A scalar type of the shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Number {
    Bool,
    Float,
    Int,
    Uint,
    /// Any type that is not 32 bits wide.
    Wide {
        float: bool,
        signed: bool,
        bits: u32,
    },
}

impl Number {
    pub(crate) const DOUBLE: Self = Self::Wide { float: true, signed: true, bits: 64 };

    /// The same type as a cell's component, if it can be one.
    pub(crate) fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Float => Some(Scalar::Float),
            Self::Int => Some(Scalar::Int),
            Self::Uint => Some(Scalar::Uint),
            Self::DOUBLE => Some(Scalar::Double),
            _ => None,
        }
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::Float | Self::Wide { float: true, .. })
    }

    pub(crate) fn bytes(self) -> u32 {
        if let Self::Wide { bits, .. } = self { bits / 8 } else { 4 }
    }

    /// The words that one takes among a call's parameters.
    pub(crate) fn words(self) -> u32 {
        if self == Self::DOUBLE { 2 } else { 1 }
    }

    /// The GLSL name of a scalar, vector or matrix of this type.
    pub(crate) fn glsl_name(self, rows: u32, columns: u32) -> String {
        let (scalar, prefix) = match self {
            Self::Bool => ("bool".into(), "b".into()),
            Self::Float => ("float".into(), String::new()),
            Self::Int => ("int".into(), "i".into()),
            Self::Uint => ("uint".into(), "u".into()),
            Self::DOUBLE => ("double".into(), "d".into()),
            Self::Wide { float, signed, bits } => {
                let base = if float {
                    "float"
                } else if signed {
                    "int"
                } else {
                    "uint"
                };
                (format!("{base}{bits}_t"), format!("{}{bits}", &base[..1]))
            }
        };
        match (rows, columns) {
            (1, 1) => scalar,
            (_, 1) => format!("{prefix}vec{rows}"),
            _ if rows == columns => format!("{prefix}mat{rows}"),
            _ => format!("{prefix}mat{columns}x{rows}"),
        }
    }
}

impl From<Scalar> for Number {
    fn from(scalar: Scalar) -> Self {
        [Self::Float, Self::Int, Self::Uint, Self::DOUBLE][scalar as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type {
    Scalar(Number),
    Vector {
        element: Id,
        length: u32,
    },
    Matrix {
        column: Id,
        length: u32,
    },
    /// `length` is `None` for the open-ended array at the end of a buffer.
    Array {
        element: Id,
        length: Option<u32>,
    },
    Struct(Vec<Id>),
    Pointer {
        class: StorageClass,
        pointee: Id,
    },
    Image {
        sampled_type: Id,
        dim: Dim,
        shadow: bool,
        arrayed: bool,
        multisampled: bool,
        storage: bool,
    },
    SampledImage(Id),
    Sampler,
    AccelerationStructure,
    Other,
}

impl Module {
    pub(crate) fn describe(&self, ty: Id) -> Type {
        let Some(Instruction { class, operands, .. }) = self.global(ty) else { return Type::Other };
        let (id, literal) = (|i: usize| id_of(&operands[i]), |i: usize| literal_of(&operands[i]));
        match class.opcode {
            Op::TypeBool => Type::Scalar(Number::Bool),
            Op::TypeFloat if literal(0) == 32 => Type::Scalar(Number::Float),
            Op::TypeFloat => Type::Scalar(Number::Wide { float: true, signed: true, bits: literal(0) }),
            Op::TypeInt => Type::Scalar(match (literal(0), literal(1) == 1) {
                (32, true) => Number::Int,
                (32, false) => Number::Uint,
                (bits, signed) => Number::Wide { float: false, signed, bits },
            }),
            Op::TypeVector => Type::Vector { element: id(0), length: literal(1) },
            Op::TypeMatrix => Type::Matrix { column: id(0), length: literal(1) },
            Op::TypeArray => Type::Array { element: id(0), length: self.constant_bits(id(1)) },
            Op::TypeRuntimeArray => Type::Array { element: id(0), length: None },
            Op::TypeStruct => Type::Struct(ids_of(operands).collect()),
            Op::TypePointer => Type::Pointer { class: operands[0].unwrap_storage_class(), pointee: id(1) },
            Op::TypeImage => Type::Image {
                sampled_type: id(0),
                dim: operands[1].unwrap_dim(),
                shadow: literal(2) == 1,
                arrayed: literal(3) == 1,
                multisampled: literal(4) == 1,
                storage: literal(5) == 2,
            },
            Op::TypeSampledImage => Type::SampledImage(id(0)),
            Op::TypeSampler => Type::Sampler,
            Op::TypeAccelerationStructureKHR => Type::AccelerationStructure,
            _ => Type::Other,
        }
    }

    /// The type of part `index` of a vector, matrix, array or struct.
    pub(crate) fn part_type(&self, ty: Id, index: u32) -> Id {
        match self.describe(ty) {
            Type::Vector { element, .. } | Type::Array { element, .. } => element,
            Type::Matrix { column, .. } => column,
            Type::Struct(members) => members[index as usize],
            other => unreachable!("{other:?} has no parts"),
        }
    }

    /// The number of parts of a vector, matrix or array of fixed length.
    pub(crate) fn length(&self, ty: Id) -> Option<u32> {
        match self.describe(ty) {
            Type::Vector { length, .. } | Type::Matrix { length, .. } => Some(length),
            Type::Array { length, .. } => length,
            _ => None,
        }
    }

    /// The scalar type, rows and columns of a scalar, vector or matrix.
    pub(crate) fn shape(&self, ty: Id) -> Option<(Number, u32, u32)> {
        match self.describe(ty) {
            Type::Scalar(number) => Some((number, 1, 1)),
            Type::Vector { element, length } => Some((self.shape(element)?.0, length, 1)),
            Type::Matrix { column, length } => self.shape(column).map(|(number, rows, _)| (number, rows, length)),
            _ => None,
        }
    }

    /// Whether a value of this type has such a number anywhere in it.
    pub(crate) fn holds(&self, ty: Id, is_such: fn(Number) -> bool) -> bool {
        match self.describe(ty) {
            Type::Array { element, .. } => self.holds(element, is_such),
            Type::Struct(members) => members.iter().any(|&member| self.holds(member, is_such)),
            _ => self.shape(ty).is_some_and(|shape| is_such(shape.0)),
        }
    }

    /// The number of scalars and samplers in a value of this type. It saturates, and an empty struct counts as one.
    pub(crate) fn scalar_count(&self, ty: Id) -> u32 {
        self.count(ty, |_| 1)
    }

    /// The same in parameter words.
    pub(crate) fn word_count(&self, ty: Id) -> u32 {
        self.count(ty, Number::words)
    }

    fn count(&self, ty: Id, each: fn(Number) -> u32) -> u32 {
        match self.describe(ty) {
            Type::Scalar(number) => each(number),
            Type::Struct(members) => {
                members.iter().fold(0u32, |sum, &m| sum.saturating_add(self.count(m, each))).max(1)
            }
            _ => self.length(ty).map_or(1, |n| n.saturating_mul(self.count(self.part_type(ty, 0), each))),
        }
    }

    /// The number of parameter words that come before part `index`.
    pub(crate) fn part_offset(&self, ty: Id, index: u32) -> u32 {
        match self.describe(ty) {
            Type::Struct(members) => members[..index as usize].iter().map(|&m| self.word_count(m)).sum(),
            _ => index.wrapping_mul(self.word_count(self.part_type(ty, 0))),
        }
    }

    /// The sampler of words that the type holds, if it is one of [`SAMPLERS_OF_DOUBLES`].
    pub(crate) fn sampler_of_doubles(&self, ty: Id) -> Option<Id> {
        let Type::Struct(members) = self.describe(ty) else { return None };
        let &[only] = &members[..] else { return None };
        let Type::SampledImage(image) = self.describe(only) else { return None };
        let Type::Image { sampled_type, .. } = self.describe(image) else { return None };
        let is_named = self.name(ty, None).is_some_and(|name| SAMPLERS_OF_DOUBLES.contains(&name));
        (is_named && self.describe(sampled_type) == Type::Scalar(Number::Uint)).then_some(only)
    }

    /// The innermost element type of an array, and how many of them it has (0 if open-ended).
    pub(crate) fn without_arrays(&self, ty: Id) -> (Id, u32) {
        let Type::Array { element, length } = self.describe(ty) else { return (ty, 1) };
        let (inner, count) = self.without_arrays(element);
        (inner, count.saturating_mul(length.unwrap_or(0)))
    }

    pub(crate) fn is_pointer(&self, value: Id) -> bool {
        self.global(self.type_of(value)).is_some_and(|ty| ty.class.opcode == Op::TypePointer)
    }

    /// The storage class and the type of what a pointer points to.
    pub(crate) fn pointee(&self, pointer: Id) -> (StorageClass, Id) {
        match self.describe(self.type_of(pointer)) {
            Type::Pointer { class, pointee } => (class, pointee),
            other => unreachable!("{other:?} is not a pointer"),
        }
    }

    /// The type that pointers of type `ty` point to.
    pub(crate) fn pointee_type(&self, ty: Id) -> Id {
        id_of(&self.global(ty).expect("types are global").operands[1])
    }

    /// A scalar type, or a vector of it if `length` is more than 1.
    pub(crate) fn number_type(&mut self, number: impl Into<Number>, length: u32) -> Id {
        let (opcode, literals) = match number.into() {
            Number::Bool => (Op::TypeBool, vec![]),
            Number::Float => (Op::TypeFloat, vec![32]),
            Number::Int => (Op::TypeInt, vec![32, 1]),
            Number::Uint => (Op::TypeInt, vec![32, 0]),
            Number::Wide { float: true, bits, .. } => (Op::TypeFloat, vec![bits]),
            Number::Wide { signed, bits, .. } => (Op::TypeInt, vec![bits, signed.into()]),
        };
        let scalar = self.intern(opcode, None, literals.into_iter().map(Operand::LiteralBit32).collect());
        match length {
            1 => scalar,
            _ => self.intern(Op::TypeVector, None, vec![Operand::IdRef(scalar), Operand::LiteralBit32(length)]),
        }
    }

    pub(crate) fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.intern(Op::TypePointer, None, vec![Operand::StorageClass(class), Operand::IdRef(pointee)])
    }

    /// A plain image type. A `storage` image has the given format; a texture has none.
    pub(crate) fn image_type(
        &mut self,
        scalar: Scalar,
        (dim, is_arrayed): (Dim, bool),
        storage: Option<rspirv::spirv::ImageFormat>,
    ) -> Id {
        let mut operands = vec![Operand::IdRef(self.number_type(scalar, 1)), Operand::Dim(dim)];
        operands.extend([0, is_arrayed.into(), 0, 1 + u32::from(storage.is_some())].map(Operand::LiteralBit32));
        operands.push(Operand::ImageFormat(storage.unwrap_or(rspirv::spirv::ImageFormat::Unknown)));
        self.intern(Op::TypeImage, None, operands)
    }
}
