//! The words of `gpcogl run`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};
use gpcogl::Options;

use super::patterns;
use crate::Result;
use crate::files::extension;
use crate::formats::{Depth, Pixels, Size, raw};

const EXAMPLES: &str = "Examples:
  gpcogl run blur.frag a=photo.png gain=2 -o out.png
  gpcogl run blur.frag a=photos/ gain=2 -o blurred/%s.jpg
  gpcogl run heat.frag u=start.npy --feed u --steps 5000 -o end.npy
  ffmpeg -i in.mp4 -f rawvideo -pix_fmt rgb24 - | gpcogl run look.frag a=- --raw rgb24 --size 1920x1080 -o - | ...";

#[derive(Args, Clone)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Run {
    /// The shader's files, and NAME=VALUE for its inputs (PNG, JPEG, .npy, a folder or -) and constants (2, or W,H,1)
    #[arg(required = true, value_name = "FILE|NAME=VALUE", value_parser = named_paths())]
    pub(super) words: Vec<Named<PathBuf>>,
    /// Where the first output, or the one named, goes: PNG, JPEG, .npy or -.
    /// %s is a file's name, and %04d a frame's number
    #[arg(short, long = "output", required = true, value_name = "[NAME=]FILE", value_parser = named_paths())]
    pub(super) outputs: Vec<Named<PathBuf>>,
    /// The output's size, with a depth for a volume [default: the first input's]
    #[arg(long, value_name = "WxH[xD]")]
    pub(super) size: Option<Size>,
    /// The format of an output whose name does not tell it
    #[arg(long, value_name = "FORMAT")]
    emit: Option<FileFormat>,
    /// The bits of a PNG's channels [default: as the first picture's, or 8]
    #[arg(long, value_name = "BITS")]
    pub(super) depth: Option<Depth>,
    /// The quality of a JPEG that is written
    #[arg(long, value_name = "1..100", default_value = "90", value_parser = value_parser!(u8).range(1..=100))]
    quality: u8,
    /// Count the rows of pictures and frames from the bottom, as Shadertoy does
    #[arg(long)]
    pub(super) y_up: bool,
    /// What is read outside every input, or the one named: clamp, zero, wrap, mirror or reflect101
    #[arg(long = "edge", value_name = "[NAME=]EDGE", value_parser = named_choice::<Edge>)]
    pub(super) edges: Vec<Named<Edge>>,
    /// What is read between the cells of every input of floats, or the one named: nearest or linear
    #[arg(long = "filter", value_name = "[NAME=]FILTER", value_parser = named_choice::<Filter>)]
    pub(super) filters: Vec<Named<Filter>>,
    /// Give the first output, or the one named, to the next step as this input. With no file, that starts as zeros
    #[arg(long = "feed", value_name = "INPUT[=OUTPUT]")]
    pub(super) feeds: Vec<String>,
    /// How often the shader runs, for each frame
    #[arg(long, value_name = "N", default_value = "1", requires = "feeds", value_parser = value_parser!(u64).range(1..))]
    pub(super) steps: u64,
    /// Set this constant to 0 for the first step or frame, to 1 for the next, and so on
    #[arg(long, value_name = "NAME")]
    pub(super) index: Option<String>,
    /// Take - and every file that is not named as PNG, JPEG or .npy to be frames of such pixels, with no header
    #[arg(long, value_name = "PIXELS", value_parser = raw::parser())]
    pub(super) raw: Option<Pixels>,
    /// The size of the frames that are read [default: --size]
    #[arg(long, value_name = "WxH[xD]", requires = "raw")]
    pub(super) raw_size: Option<Size>,
    /// Stop after this many frames [default: all that are read, or else 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub(super) frames: Option<u64>,
    /// gpu, cpu, an index, a DRM path or part of a name [default: as the library chooses]
    #[arg(long)]
    pub(super) device: Option<String>,
    /// Show no progress
    #[arg(short, long)]
    pub(super) quiet: bool,
    #[command(flatten)]
    pub(super) options: Options,
}

#[derive(Clone, Copy, ValueEnum)]
enum FileFormat {
    Png,
    Jpeg,
    Npy,
}

impl FileFormat {
    fn by_name(path: &Path) -> Option<Self> {
        match &*extension(path) {
            "png" => Some(Self::Png),
            "jpg" | "jpeg" => Some(Self::Jpeg),
            "npy" => Some(Self::Npy),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum OutputFormat {
    Png,
    /// With its quality.
    Jpeg(u8),
    Npy,
    Raw(Pixels),
}

impl Run {
    pub(super) fn shader_files(&self) -> Vec<PathBuf> {
        self.words.iter().filter(|word| word.name.is_none()).map(|word| word.value.clone()).collect()
    }

    pub(super) fn arguments(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.words.iter().filter_map(|word| Some((word.name.as_deref()?, &*word.value)))
    }

    /// Whether each frame goes to a file of its own, by this name.
    pub(super) fn is_numbered(&self, path: &Path) -> bool {
        (self.raw.is_some() || self.frames.is_some()) && patterns::for_frame(path, 0).is_some()
    }

    /// The pixels of an input, if it is a stream of frames.
    pub(super) fn raw_input(&self, path: &Path) -> Option<Pixels> {
        self.raw.filter(|_| !has_known_format(path))
    }

    pub(super) fn output_format(&self, path: &Path) -> Result<OutputFormat> {
        let name = path.display();
        match (FileFormat::by_name(path).or(self.emit), self.raw) {
            (Some(FileFormat::Png), _) => Ok(OutputFormat::Png),
            (Some(FileFormat::Jpeg), _) => Ok(OutputFormat::Jpeg(self.quality)),
            (Some(FileFormat::Npy), _) => Ok(OutputFormat::Npy),
            (None, Some(pixels)) => Ok(OutputFormat::Raw(pixels)),
            (None, None) => {
                Err(format!("the output '{name}' needs a format: name it .png, .jpg or .npy, or give --emit or --raw")
                    .into())
            }
        }
    }
}

/// By its name.
pub(super) fn has_known_format(path: &Path) -> bool {
    FileFormat::by_name(path).is_some()
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Edge {
    Clamp,
    Zero,
    Wrap,
    Mirror,
    Reflect101,
}

impl From<Edge> for gpcogl::Edge {
    fn from(edge: Edge) -> Self {
        match edge {
            Edge::Clamp => Self::Clamp,
            Edge::Zero => Self::Zero,
            Edge::Wrap => Self::Wrap,
            Edge::Mirror => Self::Mirror,
            Edge::Reflect101 => Self::Reflect101,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Filter {
    Nearest,
    Linear,
}

impl From<Filter> for gpcogl::Filter {
    fn from(filter: Filter) -> Self {
        match filter {
            Filter::Nearest => Self::Nearest,
            Filter::Linear => Self::Linear,
        }
    }
}

/// `[NAME=]VALUE`
#[derive(Clone)]
pub(super) struct Named<T> {
    pub(super) name: Option<String>,
    pub(super) value: T,
}

/// The last choice that names `input`, or else the last that names none.
pub(super) fn choice_for<T: Copy>(choices: &[Named<T>], input: &str) -> Option<T> {
    let last = |name| choices.iter().rfind(|choice| choice.name.as_deref() == name);
    last(Some(input)).or(last(None)).map(|choice| choice.value)
}

/// Only what can be a name in GLSL is split off, so `./a=b.png` is a file.
fn split_name(word: &OsStr) -> (Option<String>, &OsStr) {
    let bytes = word.as_bytes();
    let length = bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.[]".contains(byte)).count();
    match bytes.split_at(length) {
        (name @ [_, ..], [b'=', value @ ..]) => (Some(String::from_utf8_lossy(name).into()), OsStr::from_bytes(value)),
        _ => (None, word),
    }
}

fn named_paths() -> impl TypedValueParser<Value = Named<PathBuf>> {
    OsStringValueParser::new().try_map(|word: OsString| match split_name(&word) {
        (_, value) if value.is_empty() => Err("the value is missing"),
        (name, value) => Ok(Named { name, value: value.into() }),
    })
}

fn named_choice<T: ValueEnum>(word: &str) -> std::result::Result<Named<T>, String> {
    let (name, value) = split_name(word.as_ref());
    T::from_str(&value.to_string_lossy(), true).map(|value| Named { name, value }).map_err(|_| {
        let choices = T::value_variants().iter().filter_map(T::to_possible_value);
        format!("it is one of {}", choices.map(|choice| choice.get_name().to_owned()).collect::<Vec<_>>().join(", "))
    })
}
