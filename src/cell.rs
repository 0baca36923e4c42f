//! What an array's cells hold, and what lies beyond its edges.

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
