//! GL's texture formats: those that hold our cells, and the names of those that an application may offer instead.

use glow::*;

use crate::cell::{CellType, Scalar};
use crate::error::{Result, error};

/// The internal format, and the format and type of a transfer of the stored components.
pub(crate) fn formats(cell: CellType) -> [u32; 3] {
    let width = cell.stored().components() / 2;
    let integer = [RED_INTEGER, RG_INTEGER, RGBA_INTEGER][width];
    match cell.scalar() {
        Scalar::Float => [[R32F, RG32F, RGBA32F][width], [RED, RG, RGBA][width], FLOAT],
        Scalar::Int => [[R32I, RG32I, RGBA32I][width], integer, INT],
        Scalar::Uint => [[R32UI, RG32UI, RGBA32UI][width], integer, UNSIGNED_INT],
    }
}

/// The cells of a texture with this internal format.
pub(crate) fn cell_of(format: u32) -> Result<CellType> {
    let mut cells = [Scalar::Float, Scalar::Int, Scalar::Uint]
        .into_iter()
        .flat_map(|scalar| [1, 2, 4].map(|count| CellType::of(scalar, count)));
    cells.find(|&cell| formats(cell)[0] == format).ok_or_else(|| {
        let name = OTHER_FORMATS.iter().find(|other| other.0 == format);
        let name = name.map_or_else(|| format!("a compressed or legacy one ({format:#x})"), |other| other.1.into());
        error!(Unsupported, "the texture's format is {name}, and an array needs R, RG or RGBA of 32F, 32I or 32UI")
    })
}

macro_rules! named {
    ($($format:ident)+) => { &[$(($format, concat!("GL_", stringify!($format)))),+] };
}

/// The rest of the core profile's uncompressed formats, and the commonest older ones.
const OTHER_FORMATS: &[(u32, &str)] = named!(
    RED RG RGB RGBA SRGB SRGB_ALPHA ALPHA LUMINANCE LUMINANCE_ALPHA DEPTH_COMPONENT DEPTH_STENCIL
    R8 RG8 RGB8 RGBA8 R8_SNORM RG8_SNORM RGB8_SNORM RGBA8_SNORM SRGB8 SRGB8_ALPHA8
    R16 RG16 RGB16 RGBA16 R16_SNORM RG16_SNORM RGB16_SNORM RGBA16_SNORM R16F RG16F RGB16F RGBA16F
    R8I RG8I RGB8I RGBA8I R8UI RG8UI RGB8UI RGBA8UI R16I RG16I RGB16I RGBA16I R16UI RG16UI RGB16UI RGBA16UI
    RGB32F RGB32I RGB32UI R11F_G11F_B10F RGB9_E5 RGB10_A2 RGB10_A2UI
    R3_G3_B2 RGB4 RGB5 RGB565 RGB10 RGB12 RGBA2 RGBA4 RGB5_A1 RGBA12
    DEPTH_COMPONENT16 DEPTH_COMPONENT24 DEPTH_COMPONENT32 DEPTH_COMPONENT32F DEPTH24_STENCIL8 DEPTH32F_STENCIL8
    STENCIL_INDEX8
);
