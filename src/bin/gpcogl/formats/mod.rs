//! The files that `run` reads and writes.

pub(crate) mod jpeg;
pub(crate) mod npy;
mod picture;
pub(crate) mod png;
pub(crate) mod raw;

use std::fmt;
use std::io::Read;
use std::str::FromStr;

pub(crate) use self::picture::{Channels, Depth, Orientation, Picture, Pixels, is_whole};
use crate::Result;

const TRUNCATED: &str = "the file is truncated";

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Size {
    pub(crate) width: u32,
    pub(crate) height: u32,
    /// The slices of a volume.
    pub(crate) depth: Option<u32>,
}

impl Size {
    pub(crate) fn flat(width: u32, height: u32) -> Self {
        Self { width, height, depth: None }
    }

    pub(crate) fn cells(self) -> usize {
        self.width as usize * self.height as usize * self.depth.unwrap_or(1) as usize
    }

    pub(crate) fn longer_side(self) -> u32 {
        self.width.max(self.height)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)?;
        self.depth.map_or(Ok(()), |depth| write!(f, "x{depth}"))
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let sides: Option<Vec<u32>> =
            text.split(['x', 'X']).map(|side| side.parse().ok().filter(|&side| side > 0)).collect();
        match sides.as_deref() {
            Some(&[width, height]) => Ok(Self::flat(width, height)),
            Some(&[width, height, depth]) => Ok(Self { width, height, depth: Some(depth) }),
            _ => Err("a size is WIDTHxHEIGHT, such as 1920x1080, or WIDTHxHEIGHTxDEPTH"),
        }
    }
}

pub(crate) enum Contents {
    Picture(Picture),
    Numbers(npy::Numbers),
}

/// It can refuse a file's size before any cell is decoded.
type SizeCheck<'a> = &'a dyn Fn(Size) -> Result<()>;

/// Decodes a file of any format, which its first bytes tell.
pub(crate) fn read(mut file: impl Read, check: SizeCheck<'_>) -> Result<Contents> {
    let mut bytes = Vec::new();
    file.by_ref().take(8).read_to_end(&mut bytes)?;
    let decode = match bytes[..] {
        [] => return Err("it is empty".into()),
        [0x93 | 0x89 | 0xff, ..] if bytes.len() < 8 => return Err(TRUNCATED.into()),
        [0x93, b'N', b'U', b'M', ..] => return npy::read(bytes.chain(file), check).map(Contents::Numbers),
        [0x89, b'P', b'N', b'G', ..] => png::read,
        [0xff, 0xd8, 0xff, ..] => jpeg::read,
        [b'P', b'K', 3, 4, ..] => return Err("it is an archive, such as .npz. Save one array with numpy.save".into()),
        _ => return Err("it is not PNG, JPEG or .npy. Frames with no header need --raw".into()),
    };
    file.read_to_end(&mut bytes)?;
    decode(&bytes, check).map(Contents::Picture)
}
