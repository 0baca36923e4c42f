//! Frames with no header, by FFmpeg's names for their pixels.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Channels, Depth, Pixels};

const FORMATS: [(&str, Channels, Depth); 9] = [
    ("rgb24", Channels::Rgb, Depth::Eight),
    ("rgba", Channels::Rgba, Depth::Eight),
    ("bgr24", Channels::Bgr, Depth::Eight),
    ("bgra", Channels::Bgra, Depth::Eight),
    ("gray", Channels::Grey, Depth::Eight),
    ("rgb48le", Channels::Rgb, Depth::Sixteen),
    ("rgba64le", Channels::Rgba, Depth::Sixteen),
    ("gray16le", Channels::Grey, Depth::Sixteen),
    ("grayf32le", Channels::Grey, Depth::Float),
];

pub(crate) fn parser() -> impl TypedValueParser<Value = Pixels> {
    // Frames go to the device as they are, so their bytes must be in the host's order.
    let native = FORMATS.into_iter().filter(|(.., depth)| *depth == Depth::Eight || cfg!(target_endian = "little"));
    PossibleValuesParser::new(native.map(|(name, ..)| name)).map(|chosen| {
        let (_, channels, depth) = FORMATS.into_iter().find(|(name, ..)| *name == chosen).expect("clap has checked it");
        Pixels { channels, depth }
    })
}
