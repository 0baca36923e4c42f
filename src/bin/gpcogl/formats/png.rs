//! PNG, in and out.

use std::io::{self, Cursor, Write};

use png::{BitDepth, ColorType, DecodingError};

use super::{Channels, Depth, Orientation, Picture, Pixels, Size, SizeCheck, TRUNCATED};
use crate::Result;

pub(super) fn read(file: &[u8], check: SizeCheck<'_>) -> Result<Picture> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    // A palette, a transparent colour and samples of under 8 bits become whole channels.
    decoder.set_transformations(png::Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let size = Size::flat(header.width, header.height);
    check(size)?;

    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut bytes = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
    reader.finish().map_err(damaged)?;
    let channels = match frame.color_type {
        ColorType::Grayscale => Channels::Grey,
        ColorType::GrayscaleAlpha => Channels::GreyAlpha,
        ColorType::Rgb | ColorType::Indexed => Channels::Rgb,
        ColorType::Rgba => Channels::Rgba,
    };
    let depth = if frame.bit_depth == BitDepth::Sixteen { Depth::Sixteen } else { Depth::Eight };
    swap_with_big_endian(&mut bytes, depth);
    Ok(Picture {
        size,
        pixels: Pixels { channels, depth },
        orientation: Orientation::from_exif(reader.info().exif_metadata.as_deref()),
        profile: reader.info().icc_profile.as_deref().map(Vec::from),
        bytes,
    })
}

fn damaged(error: DecodingError) -> String {
    match error {
        DecodingError::IoError(_) => TRUNCATED.into(),
        _ => format!("the PNG is damaged: {error}"),
    }
}

fn swap_with_big_endian(bytes: &mut [u8], depth: Depth) {
    if depth == Depth::Sixteen {
        bytes.as_chunks_mut().0.iter_mut().for_each(|pair| *pair = u16::from_be_bytes(*pair).to_ne_bytes());
    }
}

/// It takes an upright picture of grey, RGB or RGBA.
pub(crate) fn write(file: &mut dyn Write, picture: Picture) -> io::Result<()> {
    let (profile, Picture { size, pixels, mut bytes, .. }) = (picture.fitting_profile().map(Vec::from), picture);
    let mut info = png::Info::with_size(size.width, size.height);
    info.color_type = match pixels.channels {
        Channels::Grey => ColorType::Grayscale,
        Channels::Rgb => ColorType::Rgb,
        _ => ColorType::Rgba,
    };
    info.bit_depth = if pixels.depth == Depth::Sixteen { BitDepth::Sixteen } else { BitDepth::Eight };
    info.icc_profile = profile.map(Into::into);
    swap_with_big_endian(&mut bytes, pixels.depth);

    let encode = || {
        let mut encoder = png::Encoder::with_info(file, info)?;
        // Any other level takes far longer than all the rest of a run.
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes)?;
        writer.finish()
    };
    encode().map_err(|error| match error {
        png::EncodingError::IoError(cause) => cause,
        _ => io::Error::other(error),
    })
}
