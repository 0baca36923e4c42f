//! GL's texture formats: those that hold our cells, and the names of those that an application may offer instead.

use glow::*;

use crate::cell::{CellType, Format, Scalar};
use crate::error::{Result, error};

/// What GL calls the texels that hold one type of cell.
pub(super) struct TexelFormat {
    pub(super) internal: u32,
    /// The `format` and `type` of a transfer.
    pub(super) channels: u32,
    pub(super) host_type: u32,
}

impl TexelFormat {
    pub(super) fn of(cell: CellType) -> Self {
        let (row, width) = (cell.stored().format().row(), cell.stored().components() / 2);
        let channels =
            if row.scalar == Scalar::Float { [RED, RG, RGBA] } else { [RED_INTEGER, RG_INTEGER, RGBA_INTEGER] };
        Self { internal: row.textures[width], channels: channels[width], host_type: row.host_type }
    }
}

/// The cells of a texture with this internal format.
pub(super) fn cell_of(internal: u32) -> Result<CellType> {
    CellType::all().find(|&cell| cell.stored() == cell && TexelFormat::of(cell).internal == internal).ok_or_else(|| {
        let name = NAMES.iter().find(|named| named.0 == internal);
        let name = name.map_or_else(|| format!("a compressed or legacy one ({internal:#x})"), |named| named.1.into());
        let suffixes: Vec<_> =
            Format::ALL.iter().filter(|&&format| format != Format::Float64).map(|format| format.row().suffix).collect();
        let (last, others) = suffixes.split_last().expect("there are formats");
        let others = others.join(", ");
        error!(Unsupported, "the texture's format is {name}, and an array needs R, RG or RGBA of {others} or {last}")
    })
}

macro_rules! named {
    ($($format:ident)+) => { &[$(($format, concat!("GL_", stringify!($format)))),+] };
}

/// For errors: the rest of the core profile's uncompressed formats, and the commonest older ones.
const NAMES: &[(u32, &str)] = named!(
    RED RG RGB RGBA SRGB SRGB_ALPHA ALPHA LUMINANCE LUMINANCE_ALPHA DEPTH_COMPONENT DEPTH_STENCIL
    RGB8 R8_SNORM RG8_SNORM RGB8_SNORM RGBA8_SNORM SRGB8 SRGB8_ALPHA8
    RGB16 R16_SNORM RG16_SNORM RGB16_SNORM RGBA16_SNORM RGB16F R8I RG8I RGB8I RGBA8I RGB8UI RGB16I RGB16UI
    RGB32F RGB32I RGB32UI R11F_G11F_B10F RGB9_E5 RGB10_A2 RGB10_A2UI
    R3_G3_B2 RGB4 RGB5 RGB565 RGB10 RGB12 RGBA2 RGBA4 RGB5_A1 RGBA12
    DEPTH_COMPONENT16 DEPTH_COMPONENT24 DEPTH_COMPONENT32 DEPTH_COMPONENT32F DEPTH24_STENCIL8 DEPTH32F_STENCIL8
    STENCIL_INDEX8
);
