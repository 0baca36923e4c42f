//! The table of cell formats: what a shader sees of a component, how the host packs it, and how a texture stores it.
//!
//! A new cell type is a [`Format`] with its row here, and its names in the C API's `gpcogl_cell_type_e`.
//! The header's shader macros and Python's dtypes follow from those.

use std::ffi::CStr;

use serde::{Deserialize, Serialize};
use strum::{FromRepr, VariantArray};

/// The type of a cell's components, as a shader sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Scalar {
    /// `float`
    Float,
    /// `int`
    Int,
    /// `uint`
    Uint,
    /// `double`
    Double,
}

impl Scalar {
    /// What a texture has in its place. No texture has doubles, so each is kept as its two words.
    pub(crate) fn carrier(self) -> Self {
        if self == Self::Double { Self::Uint } else { self }
    }

    /// The bits of the number 1 in a [carrier](Self::carrier).
    pub(crate) fn one(self) -> u32 {
        if self == Self::Float { 1f32.to_bits() } else { 1 }
    }

    /// What GLSL puts before `vec` and `sampler` for this type.
    pub fn prefix(self) -> &'static str {
        ["", "i", "u", "d"][self as usize]
    }

    /// The format that keeps it just as the shader has it.
    pub(crate) const fn format(self) -> Format {
        [Format::Float, Format::Int, Format::Uint, Format::Float64][self as usize]
    }
}

/// How an array keeps a cell's components.
// Each one's number is a quarter of that of its first cell type in C. The gap is `GPCOGL_CT_max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, VariantArray, FromRepr)]
#[non_exhaustive]
pub enum Format {
    /// `f32`
    Float,
    /// `i32`
    Int,
    /// `u32`
    Uint,
    /// `u8`, which a shader sees as a float from 0 to 1. A store clamps and rounds to nearest, and NaN gives 0.
    Unorm8 = 4,
    /// The same in a `u16`.
    Unorm16,
    /// A half-precision float. A store rounds to nearest even.
    Float16,
    /// `u8`. A store saturates.
    Uint8,
    /// `u16`. A store saturates.
    Uint16,
    /// `i16`. A store saturates.
    Int16,
    /// `f64`. A cell has one or two.
    Float64,
}

/// The values of a format that has fewer than its [`Scalar`].
///
/// GL leaves it to each driver how it rounds to them and from them. So every shader does that itself, and gives the
/// driver only values that need no rounding.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Narrow {
    /// The steps from 0 to 1 that this many bits can count.
    Unorm(u32),
    Half,
    /// The integers from the first to the second.
    Between(i32, i32),
}

impl Narrow {
    /// Two floats whose sum is one step of a `Unorm`. A count times the first is exact, so that the sum of its products
    /// with both is the float nearest to the true quotient, whether or not they are fused.
    pub(crate) fn step(bits: u32) -> [f32; 2] {
        let step = 1.0 / f64::from((1u32 << bits) - 1);
        let high = (step * 65536.0).floor() / 65536.0;
        [high as f32, (step - high) as f32]
    }
}

/// All that the library knows about a [`Format`].
pub(crate) struct Row {
    pub(crate) name: &'static CStr,
    /// What a shader reads and writes.
    pub(crate) scalar: Scalar,
    pub(crate) narrow: Option<Narrow>,
    /// The type of a component in host memory, as NumPy spells it.
    pub(crate) host_name: &'static CStr,
    /// The number 1 as the host packs it, and so also the size of a component.
    pub(crate) one: &'static [u8],
    /// The integers of the same size, as which a texture is seen when every bit matters.
    pub(crate) bits: Format,
    /// GL's internal formats for one, two and four components, or a double's words.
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
                name: c"float32",
                scalar: Scalar::Float,
                narrow: None,
                host_name: c"float32",
                one: const { &1f32.to_ne_bytes() },
                bits: Self::Int,
                textures: [R32F, RG32F, RGBA32F],
                suffix: "32F",
                host_type: FLOAT,
            },
            Self::Int => &Row {
                name: c"int32",
                scalar: Scalar::Int,
                narrow: None,
                host_name: c"int32",
                one: const { &1i32.to_ne_bytes() },
                bits: Self::Int,
                textures: [R32I, RG32I, RGBA32I],
                suffix: "32I",
                host_type: INT,
            },
            Self::Uint => &Row {
                name: c"uint32",
                scalar: Scalar::Uint,
                narrow: None,
                host_name: c"uint32",
                one: const { &1u32.to_ne_bytes() },
                bits: Self::Uint,
                textures: [R32UI, RG32UI, RGBA32UI],
                suffix: "32UI",
                host_type: UNSIGNED_INT,
            },
            Self::Unorm8 => &Row {
                name: c"unorm8",
                scalar: Scalar::Float,
                narrow: Some(Narrow::Unorm(8)),
                host_name: c"uint8",
                one: const { &u8::MAX.to_ne_bytes() },
                bits: Self::Uint8,
                textures: [R8, RG8, RGBA8],
                suffix: "8",
                host_type: UNSIGNED_BYTE,
            },
            Self::Unorm16 => &Row {
                name: c"unorm16",
                scalar: Scalar::Float,
                narrow: Some(Narrow::Unorm(16)),
                host_name: c"uint16",
                one: const { &u16::MAX.to_ne_bytes() },
                bits: Self::Uint16,
                textures: [R16, RG16, RGBA16],
                suffix: "16",
                host_type: UNSIGNED_SHORT,
            },
            Self::Float16 => &Row {
                name: c"float16",
                scalar: Scalar::Float,
                narrow: Some(Narrow::Half),
                host_name: c"float16",
                one: const { &0x3c00u16.to_ne_bytes() },
                bits: Self::Uint16,
                textures: [R16F, RG16F, RGBA16F],
                suffix: "16F",
                host_type: HALF_FLOAT,
            },
            Self::Uint8 => &Row {
                name: c"uint8",
                scalar: Scalar::Uint,
                narrow: Some(Narrow::Between(0, 255)),
                host_name: c"uint8",
                one: const { &1u8.to_ne_bytes() },
                bits: Self::Uint8,
                textures: [R8UI, RG8UI, RGBA8UI],
                suffix: "8UI",
                host_type: UNSIGNED_BYTE,
            },
            Self::Uint16 => &Row {
                name: c"uint16",
                scalar: Scalar::Uint,
                narrow: Some(Narrow::Between(0, 65535)),
                host_name: c"uint16",
                one: const { &1u16.to_ne_bytes() },
                bits: Self::Uint16,
                textures: [R16UI, RG16UI, RGBA16UI],
                suffix: "16UI",
                host_type: UNSIGNED_SHORT,
            },
            Self::Int16 => &Row {
                name: c"int16",
                scalar: Scalar::Int,
                narrow: Some(Narrow::Between(-32768, 32767)),
                host_name: c"int16",
                one: const { &1i16.to_ne_bytes() },
                bits: Self::Int16,
                textures: [R16I, RG16I, RGBA16I],
                suffix: "16I",
                host_type: SHORT,
            },
            Self::Float64 => &Row {
                name: c"float64",
                scalar: Scalar::Double,
                narrow: None,
                host_name: c"float64",
                one: const { &1f64.to_ne_bytes() },
                bits: Self::Uint,
                textures: [R32UI, RG32UI, RGBA32UI],
                suffix: "32UI",
                host_type: UNSIGNED_INT,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_of_a_step_give_the_nearest_quotient_fused_or_not() {
        for (bits, [high, low]) in [8, 16].map(|bits| (bits, Narrow::step(bits))) {
            let most = ((1u32 << bits) - 1) as f32;
            for count in (0..1u32 << bits).map(|count| count as f32) {
                assert_eq!([count * high + count * low, count.mul_add(low, count * high)], [count / most; 2]);
            }
        }
    }
}
