//! The table of cell formats: what a shader sees of a component, how the host packs it, and how a texture stores it.
//!
//! A new cell type is a [`Format`] with its row here, and its names in the C API's `gpcogl_cell_type_e`.
//! The header's shader macros and Python's dtypes follow from those.

use std::ffi::CStr;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// The type of a cell's components, as a shader sees them. Each is 32 bits wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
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

    /// The format that keeps it just as the shader has it.
    pub(crate) const fn format(self) -> Format {
        [Format::Float, Format::Int, Format::Uint][self as usize]
    }
}

/// How an array keeps a cell's components. They are in the order of the C API's cell types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, VariantArray)]
#[non_exhaustive]
pub enum Format {
    /// `f32`
    Float,
    /// `i32`
    Int,
    /// `u32`
    Uint,
}

/// All that the library knows about a [`Format`].
pub(crate) struct Row {
    /// What a shader reads and writes.
    pub(crate) scalar: Scalar,
    /// The type of a component in host memory, as NumPy spells it.
    pub(crate) host_name: &'static CStr,
    /// The number 1 as the host packs it, and so also the size of a component.
    pub(crate) one: &'static [u8],
    /// The integers of the same size, as which a texture is seen when every bit matters.
    pub(crate) bits: Format,
    /// GL's internal formats for one, two and four components.
    pub(crate) textures: [u32; 3],
    /// How the names of those end.
    pub(crate) suffix: &'static str,
    /// GL's type for a component in host memory.
    pub(crate) host_type: u32,
}

impl Format {
    pub(crate) const ALL: &[Self] = Self::VARIANTS;

    pub(crate) const fn row(self) -> &'static Row {
        use glow::*;
        match self {
            Self::Float => &Row {
                scalar: Scalar::Float,
                host_name: c"float32",
                one: const { &1f32.to_ne_bytes() },
                bits: Self::Int,
                textures: [R32F, RG32F, RGBA32F],
                suffix: "32F",
                host_type: FLOAT,
            },
            Self::Int => &Row {
                scalar: Scalar::Int,
                host_name: c"int32",
                one: const { &1i32.to_ne_bytes() },
                bits: Self::Int,
                textures: [R32I, RG32I, RGBA32I],
                suffix: "32I",
                host_type: INT,
            },
            Self::Uint => &Row {
                scalar: Scalar::Uint,
                host_name: c"uint32",
                one: const { &1u32.to_ne_bytes() },
                bits: Self::Uint,
                textures: [R32UI, RG32UI, RGBA32UI],
                suffix: "32UI",
                host_type: UNSIGNED_INT,
            },
        }
    }
}
