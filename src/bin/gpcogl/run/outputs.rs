//! From the arrays that a shader writes to files.

use gpcogl::{ArrayId, CellType, Context, Rect};

use super::arrays;
use super::conversion::{Conversion, Shuffle};
use super::inputs::Look;
use super::options::{OutputFormat, Run};
use super::streams::FrameWriter;
use crate::Result;
use crate::files::Sink;
use crate::formats::{Channels, Depth, Orientation, Picture, Pixels, npy, png};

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

    pub(super) fn start(self, context: &Context, written: ArrayId, sink: Sink) -> Result<Output> {
        let (cell, size) = arrays::shape(context, written)?;
        if matches!(self.format, OutputFormat::Png) && size.depth.is_some() {
            return Err(format!(
                "the output is a volume of {size}, which no PNG holds. Write .npy, or frames with --raw"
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
        let writer = match self.format {
            OutputFormat::Raw(_) => Writer::EachFrame(FrameWriter::start(context, sink, conversion.to)?),
            _ => Writer::AtTheEnd(sink, self),
        };
        Ok(Output { conversion, writer })
    }
}

pub(super) struct Output {
    conversion: Conversion,
    writer: Writer,
}

enum Writer {
    EachFrame(FrameWriter),
    AtTheEnd(Sink, Encoding),
}

impl Output {
    /// Takes the frame that was just computed. It returns false after a failure, which `finish` then gives.
    pub(super) fn advance(&self, context: &Context) -> Result<bool> {
        let Writer::EachFrame(frames) = &self.writer else { return Ok(true) };
        self.conversion.run(context)?;
        frames.advance(context)
    }

    pub(super) fn is_stream(&self) -> bool {
        matches!(self.writer, Writer::EachFrame(_))
    }

    /// Writes all that is left, and gives the file back to be committed.
    pub(super) fn finish(self, context: &Context) -> Result<Sink> {
        let (sink, Encoding { pixels, profile, .. }) = match self.writer {
            Writer::EachFrame(frames) => return frames.finish(),
            Writer::AtTheEnd(sink, encoding) => (sink, encoding),
        };
        self.conversion.run(context)?;
        let (cell, size) = arrays::shape(context, self.conversion.to)?;
        let mut bytes = vec![0; size.cells() * cell.bytes()];
        context.array_get(&mut bytes, self.conversion.to, Rect::ALL)?;
        sink.write(|file| match pixels {
            Some(pixels) => {
                png::write(file, Picture { size, pixels, orientation: Orientation::default(), profile, bytes })
            }
            None => npy::write(file, size, cell, &bytes),
        })?;
        Ok(sink)
    }
}
