//! What an array's cells hold, what lies between them and beyond its edges, and how cells combine.

mod format;

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) use self::format::Narrow;
pub use self::format::{Format, Scalar};
use crate::error::{Result, ensure};

/// One to four components of one [`Format`]. It displays as its GLSL name, and a narrow one's format: `vec3 (unorm8)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CellType {
    #[serde(rename = "scalar")]
    format: Format,
    components: u8,
}

impl CellType {
    /// One `float`.
    pub const FLOAT: Self = Self::of(Scalar::Float, 1);

    /// A cell type, or an error if `components` is not 1 to 4, or 1 to 2 for doubles.
    pub fn new(scalar: Scalar, components: u32) -> Result<Self> {
        Self::from_format(scalar.format(), components)
    }

    /// The same for any format.
    ///
    /// ```
    /// # use gpcogl::{CellType, Format};
    /// let cell = CellType::from_format(Format::Uint, 3)?;
    /// assert_eq!((cell.format(), cell.bytes(), cell.to_string()), (Format::Uint, 12, "uvec3".into()));
    /// # Ok::<(), gpcogl::Error>(())
    /// ```
    pub fn from_format(format: Format, components: u32) -> Result<Self> {
        ensure!((1..=4).contains(&components), Argument, "a cell has 1 to 4 components, not {components}");
        ensure!(format != Format::Float64 || components <= 2, Argument, "a cell has 1 or 2 doubles, not {components}");
        Ok(Self::with_format(format, components as u8))
    }

    pub(crate) const fn of(scalar: Scalar, components: u8) -> Self {
        Self::with_format(scalar.format(), components)
    }

    pub(crate) const fn with_format(format: Format, components: u8) -> Self {
        Self { format, components }
    }

    /// Every cell type, in the order of the C API's.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Format::ALL.iter().flat_map(|&format| (1..=4).flat_map(move |components| Self::from_format(format, components)))
    }

    /// The one with this number in the C API.
    pub(crate) fn from_code(code: usize) -> Option<Self> {
        Self::from_format(Format::from_repr(code / 4)?, code as u32 % 4 + 1).ok()
    }

    pub(crate) fn code(self) -> usize {
        4 * self.format as usize + self.components() - 1
    }

    /// How an array keeps each component.
    pub fn format(self) -> Format {
        self.format
    }

    /// The type of each component.
    pub fn scalar(self) -> Scalar {
        self.format.row().scalar
    }

    /// The number of components, 1 to 4.
    pub fn components(self) -> usize {
        self.components.into()
    }

    pub(crate) fn narrow(self) -> Option<Narrow> {
        self.format.row().narrow
    }

    /// As a shader has it.
    pub(crate) fn widened(self) -> Self {
        Self::of(self.scalar(), self.components)
    }

    /// With each double as its two words.
    pub(crate) fn carrier(self) -> Self {
        if self.format == Format::Float64 { Self::of(Scalar::Uint, 2 * self.components) } else { self }
    }

    /// As a texture holds it. No image format has three components, so those get a fourth that is always 1.
    pub(crate) fn stored(self) -> Self {
        if self.is_padded() { Self { components: 4, ..self } } else { self.carrier() }
    }

    /// The size of a cell in host memory.
    pub fn bytes(self) -> usize {
        self.format.row().one.len() * self.components()
    }

    /// The size of a cell in a texture.
    pub(crate) fn texel_bytes(self) -> usize {
        self.stored().bytes()
    }

    /// Whether a texel has a component that the cell lacks.
    pub(crate) fn is_padded(self) -> bool {
        self.components == 3
    }

    /// The bytes that follow the cell's own in a texel.
    pub(crate) fn padding(self) -> &'static [u8] {
        if self.is_padded() { self.format.row().one } else { &[] }
    }

    /// Its texels as integers: whole words, where they are large enough.
    pub(crate) fn as_bits(self) -> Self {
        match self.texel_bytes() / 4 {
            words @ 1.. if self.narrow().is_some() => Self::of(Scalar::Uint, words as u8),
            _ => Self { format: self.format.row().bits, ..self.stored() },
        }
    }

    /// Whether four neighbours can be read at once, as integers that have the bits of what a shader sees.
    pub(crate) fn is_gatherable(self) -> bool {
        self.carrier().components == 1 && (self.narrow().is_none() || self.scalar() != Scalar::Float)
    }
}

impl fmt::Display for CellType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.components {
            1 => self.scalar().fmt(f),
            n => write!(f, "{}vec{n}", self.scalar().prefix()),
        }?;
        self.narrow().map_or(Ok(()), |_| write!(f, " ({})", self.format.row().name.to_string_lossy()))
    }
}

/// What a shader reads outside an array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    /// The array is reflected about the edge cell, which is not repeated.
    Reflect101,
}

impl Edge {
    /// In the order of their numbers.
    pub(crate) const ALL: [Self; 6] =
        [Self::Default, Self::Clamp, Self::Zero, Self::Wrap, Self::Mirror, Self::Reflect101];

    /// The cell that a read at `at` gives on an axis of this size, unless it gives zeros.
    pub(crate) fn cell_at(self, at: i32, size: i32) -> Option<i32> {
        match self {
            Self::Clamp => Some(at.clamp(0, size - 1)),
            Self::Wrap => Some(at.rem_euclid(size)),
            Self::Default | Self::Zero => Some(at).filter(|at| (0..size).contains(at)),
            Self::Mirror => Some(at.rem_euclid(2 * size)).map(|at| at.min(2 * size - 1 - at)),
            Self::Reflect101 => Some(at.rem_euclid((2 * size - 2).max(1))).map(|at| at.min(2 * size - 2 - at)),
        }
    }
}

/// What `texture` gives between the centres of cells. `texelFetch` and `textureGather` always give whole cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The cell that the point lies in.
    #[default]
    Nearest,
    /// A blend of the four cells around the point, or the eight in a volume, with weights that are floats.
    Linear,
}

/// All about an array that a shader must be made for, to read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reading {
    pub(crate) format: Format,
    pub(crate) edge: Edge,
    pub(crate) filter: Filter,
}

/// How reduce and scan combine cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Operation {
    /// Integers wrap. Floats are added by a tree.
    Sum,
    /// The least, or NaN if any is.
    Min,
    /// The greatest, or NaN if any is.
    Max,
}

impl Operation {
    /// The bits of the value that changes nothing. Of a double, they are the high ones, and the others are zeros.
    pub(crate) fn identity(self, scalar: Scalar) -> u32 {
        let by_operation = match scalar {
            Scalar::Float => [-0.0, f32::INFINITY, f32::NEG_INFINITY].map(f32::to_bits),
            Scalar::Int => [0, i32::MAX as u32, i32::MIN as u32],
            Scalar::Uint => [0, u32::MAX, 0],
            Scalar::Double => [-0.0, f64::INFINITY, f64::NEG_INFINITY].map(|value| (value.to_bits() >> 32) as u32),
        };
        by_operation[self as usize]
    }
}
