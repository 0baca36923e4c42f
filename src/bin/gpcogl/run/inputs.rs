//! From files to the arrays that a shader reads.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};

use gpcogl::{ArrayId, CellType, Context, Rect, Scalar};

use super::arrays;
use super::conversion::{Conversion, Shuffle};
use super::options::Run;
use super::signature::Sampler;
use super::streams::FrameReader;
use crate::Result;
use crate::files::{self, cannot_read};
use crate::formats::{self, Channels, Contents, Depth, Orientation, Pixels, Size};

/// Most devices take this, so a file of no longer sides is decoded before the device is known.
const USUAL_SIDE: u32 = 16384;

/// The longest side that the device takes, once it is open.
pub(super) type Limit = Arc<OnceLock<u32>>;

pub(super) enum Source {
    /// A file that is being decoded, while the device opens and the shader compiles.
    Decoding(JoinHandle<Result<Contents>>),
    Frames(Pixels),
}

impl Source {
    pub(super) fn start(run: &Run, path: &Path, limit: &Limit) -> Self {
        let (file, limit) = (path.to_owned(), limit.clone());
        let check = move |size: Size| if size.longer_side() > USUAL_SIDE { fits(size, *limit.wait()) } else { Ok(()) };
        let decode = move || match file.is_dir() {
            true => Err("it is a folder. To run on each of its files, put %s in the name of each output".into()),
            false => formats::read(files::open(&file)?, &check),
        };
        run.raw_input(path).map_or_else(|| Self::Decoding(thread::spawn(decode)), Self::Frames)
    }
}

fn fits(size: Size, side: u32) -> Result<()> {
    if size.longer_side() > side {
        return Err(format!("it is {size}, and this device takes up to {side}x{side}").into());
    }
    Ok(())
}

/// What a picture that is written takes over from the first picture that is read.
pub(super) struct Look {
    pub(super) depth: Depth,
    pub(super) profile: Option<Vec<u8>>,
}

/// A file's cells on the device, as they are stored.
pub(super) struct Upload {
    array: ArrayId,
    cell: CellType,
    pub(super) size: Size,
    pub(super) look: Option<Look>,
    pixels: Option<Pixels>,
    orientation: Orientation,
    frames: Option<FrameReader>,
}

impl Upload {
    pub(super) fn new(context: &Context, run: &Run, path: &Path, source: Source, sampler: Sampler) -> Result<Self> {
        let Sampler { scalar, is_volume } = sampler;
        let create = |cell, size: Size, bytes: Option<&[u8]>| -> Result<Self> {
            fits(size, context.info().max_size)?;
            match (is_volume, size.depth) {
                (true, None) => {
                    return Err(format!(
                        "it is {size}, but the shader reads a volume: a .npy, or --raw with a size WxHxD"
                    )
                    .into());
                }
                (false, Some(_)) => {
                    return Err(format!("it is {size}, but the shader reads a 2D array: give --raw-size WxH").into());
                }
                _ => {}
            }
            let array = arrays::create(context, cell, size)?;
            bytes.map(|bytes| context.array_put(array, bytes, Rect::ALL)).transpose()?;
            Ok(Self { array, cell, size, look: None, pixels: None, orientation: Orientation::default(), frames: None })
        };
        let as_picture = |upload: Self, pixels: Pixels, orientation: Orientation, profile| Self {
            size: orientation.upright(upload.size),
            look: Some(Look { depth: pixels.depth, profile }),
            pixels: Some(pixels),
            orientation: orientation.with_y_up(run.y_up),
            ..upload
        };
        let upload = || match source {
            Source::Decoding(thread) => match thread.join().map_err(|_| "the file is damaged")?? {
                Contents::Numbers(numbers) => {
                    let (size, components) = numbers.layout(is_volume)?;
                    numbers.into_cells(scalar, components).and_then(|(cell, bytes)| create(cell, size, Some(&bytes)))
                }
                Contents::Picture(picture) => {
                    let upload = create(picture.pixels.cell(scalar)?, picture.size, Some(&picture.bytes))?;
                    Ok(as_picture(upload, picture.pixels, picture.orientation, picture.profile))
                }
            },
            Source::Frames(pixels) => {
                let size = run.raw_size.or(run.size).ok_or("raw frames do not tell their size: give --size WxH")?;
                let upload =
                    as_picture(create(pixels.cell(scalar)?, size, None)?, pixels, Orientation::default(), None);
                Ok(Self { frames: Some(FrameReader::start(context, path, upload.array)?), ..upload })
            }
        };
        upload().map_err(|cause| cannot_read(path, cause).into())
    }

    /// The array for a shader that reads `scalar`. One that an output will be written to must have those cells.
    pub(super) fn into_input(self, context: &Context, scalar: Scalar, written: Option<CellType>) -> Result<Input> {
        let channels = self.pixels.map(|pixels| pixels.channels);
        let shuffle = Shuffle {
            swizzle: channels.map_or(Shuffle::default().swizzle, Channels::swizzle),
            orientation: self.orientation,
            alpha: self.pixels.filter(|pixels| !pixels.channels.has_alpha()).and_then(|pixels| pixels.opaque(scalar)),
        };
        let components = match channels {
            Some(Channels::Grey) if scalar == Scalar::Double => 1,
            Some(_) if scalar == Scalar::Double && written.is_none() => {
                return Err("it has colours or alpha, but a sampler of doubles takes only a grey picture".into());
            }
            Some(channels) if channels.has_alpha() || shuffle.alpha.is_some() => 4,
            Some(_) => 3,
            None => self.cell.components() as u32,
        };
        let cell = match written {
            Some(cell) if channels.is_none() && cell.components() < self.cell.components() => {
                return Err(format!("its cells have {components} components, but it is fed a {cell}").into());
            }
            Some(cell) => cell,
            None if self.cell.scalar() == scalar => CellType::from_format(self.cell.format(), components)?,
            None => CellType::new(scalar, components)?,
        };
        let conversion = Conversion::if_needed(context, self.array, shuffle, cell)?;
        let array = conversion.to;
        let Some(frames) = self.frames else {
            conversion.run(context)?;
            conversion.free(context)?;
            if array != self.array {
                context.array_free(self.array)?;
            }
            return Ok(Input { array, stream: None });
        };
        Ok(Input { array, stream: Some(Stream { frames, conversion }) })
    }
}

pub(super) struct Input {
    pub(super) array: ArrayId,
    pub(super) stream: Option<Stream>,
}

/// An input that changes with each frame.
pub(super) struct Stream {
    frames: FrameReader,
    conversion: Conversion,
}

/// Moves every stream on to its next frame, or returns false at their end.
pub(super) fn advance(context: &Context, streams: &[Stream], frames_done: u64) -> Result<bool> {
    let (mut ended, mut going) = (None, None);
    for Stream { frames, conversion } in streams {
        if frames.advance(context)? {
            conversion.run(context)?;
            going = Some(&frames.path);
        } else {
            ended = Some(&frames.path);
        }
    }
    match ended.zip(going) {
        Some((ended, going)) => {
            let cause =
                format!("it ends after frame {frames_done}, and {} goes on. --frames stops earlier", going.display());
            Err(cannot_read(ended, cause).into())
        }
        None => Ok(ended.is_none()),
    }
}
