//! What an array's cells hold, what lies beyond its edges, and how cells combine.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};

/// The type of a cell's components. Each is 32 bits wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scalar {
    /// `float`
    Float,
    /// `int`
    Int,
    /// `uint`
    Uint,
}

impl Scalar {
    /// The bits of the number 1.
    pub(crate) fn one(self) -> u32 {
        if self == Self::Float { 1f32.to_bits() } else { 1 }
    }

    /// What GLSL puts before `vec` and `sampler` for this type.
    pub(crate) fn prefix(self) -> &'static str {
        ["", "i", "u"][self as usize]
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["float", "int", "uint"][*self as usize])
    }
}

/// One to four components of one [`Scalar`] type. It displays as its GLSL name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CellType {
    scalar: Scalar,
    components: u8,
}

impl CellType {
    /// One `float`.
    pub const FLOAT: Self = Self::of(Scalar::Float, 1);

    /// A cell type, or an error if `components` is not 1 to 4.
    pub fn new(scalar: Scalar, components: u32) -> Result<Self> {
        ensure!((1..=4).contains(&components), Argument, "a cell has 1 to 4 components, not {components}");
        Ok(Self::of(scalar, components as u8))
    }

    pub(crate) const fn of(scalar: Scalar, components: u8) -> Self {
        Self { scalar, components }
    }

    /// The type of each component.
    pub fn scalar(self) -> Scalar {
        self.scalar
    }

    /// The number of components, 1 to 4.
    pub fn components(self) -> usize {
        self.components.into()
    }

    /// As a texture holds it. No image format has three components, so those get a fourth that is always 1.
    pub(crate) fn stored(self) -> Self {
        Self { components: if self.components == 3 { 4 } else { self.components }, ..self }
    }

    /// The size of a cell in host memory.
    pub fn bytes(self) -> usize {
        4 * self.components()
    }
}

impl fmt::Display for CellType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.components {
            1 => self.scalar.fmt(f),
            n => write!(f, "{}vec{n}", self.scalar.prefix()),
        }
    }
}

/// What a shader reads outside an array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Edge {
    /// `texture` clamps, and `texelFetch` reads zeros.
    #[default]
    Default,
    /// The nearest cell.
    Clamp,
    /// A cell of zeros.
    Zero,
    /// The array repeats.
    Wrap,
    /// The array is reflected, and the edge cell is repeated.
    Mirror,
}

impl Edge {
    /// In the order of their numbers.
    pub(crate) const ALL: [Self; 5] = [Self::Default, Self::Clamp, Self::Zero, Self::Wrap, Self::Mirror];
}

/// How reduce and scan combine cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// Integers wrap. Floats are added by a tree.
    Sum,
    /// The least, or NaN if any is.
    Min,
    /// The greatest, or NaN if any is.
    Max,
}

impl Operation {
    /// The bits of the value that changes nothing.
    pub(crate) fn identity(self, scalar: Scalar) -> u32 {
        let by_operation = match scalar {
            Scalar::Float => [-0.0, f32::INFINITY, f32::NEG_INFINITY].map(f32::to_bits),
            Scalar::Int => [0, i32::MAX as u32, i32::MIN as u32],
            Scalar::Uint => [0, u32::MAX, 0],
        };
        by_operation[self as usize]
    }
}
