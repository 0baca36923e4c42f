//! From the arrays that a shader writes to files.

use std::path::{Path, PathBuf};

use gpcogl::{ArrayId, CellType, Context, Rect};

use super::arrays;
use super::conversion::{Conversion, Shuffle};
use super::inputs::Look;
use super::options::{OutputFormat, Run};
use super::patterns;
use super::streams::FrameWriter;
use crate::Result;
use crate::files::Sink;
use crate::formats::{Channels, Depth, Orientation, Picture, Pixels, jpeg, npy, png};

/// Where an output goes.
pub(super) struct Destination {
    pub(super) format: OutputFormat,
    /// With a pattern, that of the first frame.
    sink: Sink,
    /// What names a file for each frame.
    pattern: Option<PathBuf>,
}

impl Destination {
    pub(super) fn open(run: &Run, path: &Path) -> Result<Self> {
        let (format, pattern) = (run.output_format(path)?, run.is_numbered(path).then(|| path.to_owned()));
        let first = pattern.as_deref().and_then(|pattern| patterns::for_frame(pattern, 0));
        Ok(Self { format, sink: Sink::for_binary(first.as_deref().unwrap_or(path))?, pattern })
    }
}

/// What a file will hold of one of the shader's outputs.
pub(super) struct Encoding {
    format: OutputFormat,
    /// There are none in a .npy.
    pixels: Option<Pixels>,
    cell: CellType,
    orientation: Orientation,
    profile: Option<Vec<u8>>,
}

impl Encoding {
    pub(super) fn new(run: &Run, format: OutputFormat, output: CellType, look: Option<&Look>) -> Result<Self> {
        let pixels = match format {
            OutputFormat::Npy => None,
            OutputFormat::Raw(pixels) => Some(pixels),
            OutputFormat::Jpeg(_) => {
                let channels = if output.components() == 1 { Channels::Grey } else { Channels::Rgb };
                Some(Pixels { channels, depth: Depth::Eight })
            }
            OutputFormat::Png => {
                let channels = [Channels::Grey, Channels::Rgb, Channels::Rgb, Channels::Rgba][output.components() - 1];
                let is_deep = run.depth.or(look.map(|look| look.depth)).is_some_and(|depth| depth != Depth::Eight);
                Some(Pixels { channels, depth: if is_deep { Depth::Sixteen } else { Depth::Eight } })
            }
        };
        Ok(Self {
            format,
            pixels,
            cell: pixels.map_or(Ok(output), |pixels| pixels.cell(output.scalar()))?,
            orientation: Orientation::default().with_y_up(run.y_up && pixels.is_some()),
            profile: look.and_then(|look| look.profile.clone()),
        })
    }

    /// The smallest cells that the shader can write this output to, if nothing else needs it.
    pub(super) fn narrowest(&self, output: CellType) -> Result<CellType> {
        let format = if self.cell.scalar() == output.scalar() { self.cell.format() } else { output.format() };
        Ok(CellType::from_format(format, self.cell.components().min(output.components()) as u32)?)
    }

    pub(super) fn start(self, context: &Context, written: ArrayId, destination: Destination) -> Result<Output> {
        let (cell, size) = arrays::shape(context, written)?;
        if matches!(self.format, OutputFormat::Png | OutputFormat::Jpeg(_)) && size.depth.is_some() {
            return Err(format!(
                "the output is a volume of {size}, which no picture holds. Write .npy, or frames with --raw"
            )
            .into());
        }
        let swizzle = match self.pixels.map(|pixels| pixels.channels) {
            None | Some(Channels::Grey) => Shuffle::default().swizzle,
            Some(_) if cell.components() == 1 => Channels::Grey.swizzle(),
            // Swapping red and blue is its own inverse.
            Some(channels) => channels.swizzle(),
        };
        let lacks_alpha = |pixels: &Pixels| pixels.channels.has_alpha() && cell.components() < 4;
        let alpha = self.pixels.filter(lacks_alpha).and_then(|pixels| pixels.opaque(cell.scalar()));
        let shuffle = Shuffle { swizzle, orientation: self.orientation, alpha };
        let conversion = Conversion::if_needed(context, written, shuffle, self.cell)?;
        let Destination { sink, pattern, .. } = destination;
        let writer = match (pattern, self.format) {
            (Some(pattern), _) => Writer::FileByFrame(pattern, Some(sink), self),
            (None, OutputFormat::Raw(_)) => Writer::EachFrame(FrameWriter::start(context, sink, conversion.to)?),
            (None, _) => Writer::AtTheEnd(sink, self),
        };
        Ok(Output { conversion, writer })
    }

    /// Writes a whole file, of what the conversion gives now.
    fn write(&self, context: &Context, conversion: &Conversion, sink: &Sink) -> Result<()> {
        conversion.run(context)?;
        let (cell, size) = arrays::shape(context, conversion.to)?;
        let mut bytes = vec![0; size.cells() * cell.bytes()];
        context.array_get(&mut bytes, conversion.to, Rect::ALL)?;
        let picture = |pixels, bytes| Picture {
            size,
            pixels,
            orientation: Orientation::default(),
            profile: self.profile.clone(),
            bytes,
        };
        sink.write(|file| match (self.format, self.pixels) {
            (_, None) => npy::write(file, size, cell, &bytes),
            (OutputFormat::Png, Some(pixels)) => png::write(file, picture(pixels, bytes)),
            (OutputFormat::Jpeg(quality), Some(pixels)) => jpeg::write(file, picture(pixels, bytes), quality),
            _ => file.write_all(&bytes),
        })
    }
}

pub(super) struct Output {
    pub(super) conversion: Conversion,
    writer: Writer,
}

enum Writer {
    EachFrame(FrameWriter),
    /// By a pattern. The first frame's file is opened beforehand.
    FileByFrame(PathBuf, Option<Sink>, Encoding),
    AtTheEnd(Sink, Encoding),
}

impl Output {
    /// Takes the frame that was just computed. It returns false after a stream's failure, which `finish` then gives.
    pub(super) fn advance(&mut self, context: &Context, frame: u64) -> Result<bool> {
        match &mut self.writer {
            Writer::EachFrame(frames) => self.conversion.run(context).and_then(|()| frames.advance(context)),
            Writer::FileByFrame(pattern, first, encoding) => {
                let create =
                    || Sink::for_binary(&patterns::for_frame(pattern, frame).expect("it has a place for a number"));
                let sink = first.take().map_or_else(create, Ok)?;
                encoding.write(context, &self.conversion, &sink)?;
                sink.commit().map(|()| true)
            }
            Writer::AtTheEnd(..) => Ok(true),
        }
    }

    pub(super) fn is_stream(&self) -> bool {
        matches!(self.writer, Writer::EachFrame(_))
    }

    /// Writes all that is left, and gives back any file that is still to be committed.
    pub(super) fn finish(self, context: &Context) -> Result<Option<Sink>> {
        let sink = match self.writer {
            Writer::EachFrame(frames) => Some(frames.finish()?),
            Writer::FileByFrame(..) => None,
            Writer::AtTheEnd(sink, encoding) => {
                encoding.write(context, &self.conversion, &sink).map(|()| Some(sink))?
            }
        };
        self.conversion.free(context).map(|()| sink)
    }
}
