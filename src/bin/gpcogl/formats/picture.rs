//! What pictures and raw frames have in common.

use gpcogl::{CellType, Format, Scalar};

use super::Size;
use crate::Result;

pub(crate) struct Picture {
    /// As it is stored, before `orientation` turns it.
    pub(crate) size: Size,
    pub(crate) pixels: Pixels,
    pub(crate) orientation: Orientation,
    /// The ICC profile that says which colours its numbers are.
    pub(crate) profile: Option<Vec<u8>>,
    pub(crate) bytes: Vec<u8>,
}

impl Picture {
    /// Its profile, if the colour space that this names in its header is the picture's.
    pub(super) fn fitting_profile(&self) -> Option<&[u8]> {
        let space = if self.pixels.channels == Channels::Grey { b"GRAY" } else { b"RGB " };
        self.profile.as_deref().filter(|profile| profile.get(16..20) == Some(space))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Pixels {
    pub(crate) channels: Channels,
    pub(crate) depth: Depth,
}

impl Pixels {
    /// The cells that hold such pixels for a shader that has them as `scalar`: from 0 to 1, or as whole numbers.
    pub(crate) fn cell(self, scalar: Scalar) -> Result<CellType> {
        let format = match self.depth {
            Depth::Eight if is_whole(scalar) => Format::Uint8,
            Depth::Sixteen if is_whole(scalar) => Format::Uint16,
            Depth::Eight => Format::Unorm8,
            Depth::Sixteen => Format::Unorm16,
            Depth::Float => Format::Float,
        };
        Ok(CellType::from_format(format, self.channels.count())?)
    }

    /// The alpha of an opaque pixel in such a shader, unless that is 1.
    pub(crate) fn opaque(self, scalar: Scalar) -> Option<u16> {
        match self.depth {
            Depth::Eight if is_whole(scalar) => Some(u8::MAX.into()),
            Depth::Sixteen if is_whole(scalar) => Some(u16::MAX),
            _ => None,
        }
    }
}

pub(crate) fn is_whole(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::Int | Scalar::Uint)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Channels {
    Grey,
    GreyAlpha,
    Rgb,
    Rgba,
    Bgr,
    Bgra,
}

impl Channels {
    pub(crate) fn count(self) -> u32 {
        match self {
            Self::Grey => 1,
            Self::GreyAlpha => 2,
            Self::Rgb | Self::Bgr => 3,
            Self::Rgba | Self::Bgra => 4,
        }
    }

    pub(crate) fn has_alpha(self) -> bool {
        matches!(self, Self::GreyAlpha | Self::Rgba | Self::Bgra)
    }

    /// The swizzle that gives red, green, blue and alpha. A cell with no alpha reads as 1 there.
    pub(crate) fn swizzle(self) -> &'static str {
        match self {
            Self::Grey => "rrra",
            Self::GreyAlpha => "rrrg",
            Self::Rgb | Self::Rgba => "rgba",
            Self::Bgr | Self::Bgra => "bgra",
        }
    }
}

/// The bits of a channel.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Depth {
    #[value(name = "8")]
    Eight,
    #[value(name = "16")]
    Sixteen,
    #[value(skip)]
    Float,
}

/// Where a cell of the upright picture is stored: after the flips, rows and columns may change places.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Orientation {
    pub(crate) flips_x: bool,
    pub(crate) flips_y: bool,
    pub(crate) transposes: bool,
}

impl Orientation {
    /// As viewers do, it takes a picture with damaged Exif data to be upright.
    pub(super) fn from_exif(exif: Option<&[u8]>) -> Self {
        let code = exif.and_then(|bytes| {
            let fields = exif::Reader::new().continue_on_error(true).read_raw(bytes.into());
            let fields = fields.or_else(|error| error.distill_partial_result(drop)).ok()?;
            fields.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)
        });
        let is = |codes: [u32; 4]| code.is_some_and(|code| codes.contains(&code));
        Self { flips_x: is([2, 3, 6, 7]), flips_y: is([3, 4, 7, 8]), transposes: is([5, 6, 7, 8]) }
    }

    /// The same with row 0 at the bottom, if `is_y_up`.
    pub(crate) fn with_y_up(self, is_y_up: bool) -> Self {
        Self { flips_y: self.flips_y != is_y_up, ..self }
    }

    pub(crate) fn upright(self, stored: Size) -> Size {
        if self.transposes { Size { width: stored.height, height: stored.width, ..stored } } else { stored }
    }
}
