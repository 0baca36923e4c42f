//! JPEG, in and out.

use std::io::{self, BufWriter, Write};

use jpeg_encoder::{ColorType, Encoder, EncodingError};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Channels, Depth, Orientation, Picture, Pixels, Size, SizeCheck, TRUNCATED};
use crate::Result;

pub(super) fn read(file: &[u8], check: SizeCheck<'_>) -> Result<Picture> {
    // Unless it is strict, the decoder makes up what a damaged file lacks. It gives RGB for every colour space.
    let options = DecoderOptions::default().set_strict_mode(true).set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.decode_headers().map_err(damaged)?;
    let size = |decoder: &JpegDecoder<_>| {
        let info = decoder.info().expect("the headers are decoded");
        Size::flat(info.width.into(), info.height.into())
    };
    check(size(&decoder))?;
    Ok(Picture {
        bytes: decoder.decode().map_err(damaged)?,
        size: size(&decoder),
        pixels: Pixels { channels: Channels::Rgb, depth: Depth::Eight },
        orientation: Orientation::from_exif(decoder.exif().map(Vec::as_slice)),
        profile: decoder.icc_profile(),
    })
}

fn damaged(error: DecodeErrors) -> String {
    match error {
        DecodeErrors::ExhaustedData | DecodeErrors::IoErrors(_) => TRUNCATED.into(),
        _ => format!("the JPEG is damaged, or of a kind that cannot be read: {}", error.to_string().trim()),
    }
}

/// It takes an upright picture of grey or RGB, in 8 bits. No array has a side that is too long for JPEG.
pub(crate) fn write(file: &mut dyn Write, picture: Picture, quality: u8) -> io::Result<()> {
    let colours = if picture.pixels.channels == Channels::Grey { ColorType::Luma } else { ColorType::Rgb };
    let mut buffered = BufWriter::with_capacity(1 << 16, file);
    let mut encoder = Encoder::new(&mut buffered, quality);
    let outcome = picture.fitting_profile().map_or(Ok(()), |profile| encoder.add_icc_profile(profile));
    match outcome
        .and_then(|()| encoder.encode(&picture.bytes, picture.size.width as u16, picture.size.height as u16, colours))
    {
        Ok(()) => buffered.flush(),
        Err(EncodingError::IoError(cause)) => Err(cause),
        Err(error) => Err(io::Error::other(error)),
    }
}
