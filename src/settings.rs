//! What a context is made with.

use std::env;

/// How a [`Context`](crate::Context) is set up. The default reads no environment variable.
#[derive(Clone, Debug)]
pub struct Settings {
    /// `gpu`, `cpu`, an index into [`devices`](crate::devices), a DRM device's path, or part of a device's name.
    /// `None` is the first GPU that works, else the software renderer.
    pub device: Option<String>,
    /// Runs every program as a fragment shader.
    pub fragment_only: bool,
    /// Lets programs that run long try other variants than the static choice.
    pub tune: bool,
    /// Whether neighbouring calls may run as one.
    pub fuse: Fusing,
    /// Keeps compiled programs and tuning results in the user's cache folder.
    pub cache: bool,
    /// Makes a read outside an array or buffer an error, in every program.
    pub checked: bool,
    /// Splits long kernels into bands even on a device that is not known to have a watchdog.
    pub watchdog: bool,
    /// Sends transfers through pinned memory even on a software renderer. It is slower, and lets that route be tested.
    pub staging: bool,
}

/// When neighbouring calls run as one. It changes no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fusing {
    /// Every call runs by itself.
    Never,
    /// Once they have run long enough to repay a compile, and only if that is faster.
    Tuned,
    /// Wherever they can, at first sight and with no trial, in the schedule with this number. It is for tests.
    Always(usize),
}

impl Fusing {
    fn parse(text: &str) -> Option<Self> {
        match text {
            "0" => Some(Self::Never),
            "always" => Some(Self::Always(0)),
            _ => text.strip_prefix("always:")?.parse().ok().map(|choice: u8| Self::Always(choice.into())),
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            device: None,
            fragment_only: false,
            tune: true,
            fuse: Fusing::Tuned,
            cache: true,
            checked: false,
            watchdog: false,
            staging: false,
        }
    }
}

impl Settings {
    /// The defaults, changed by `GPCOGL_NOXGL_DEVICE` or else `GPCOGL_DEVICE`, `GPCOGL_PATH=fragment`,
    /// `GPCOGL_TUNE=0`, `GPCOGL_FUSE=0` or `always`, `GPCOGL_CACHE=0`, `GPCOGL_CHECKED=1`, `GPCOGL_WATCHDOG=1` and
    /// `GPCOGL_STAGING=1`.
    pub fn from_env() -> Self {
        let read = |name: &str| {
            env::var_os(name).map(|value| value.to_string_lossy().into_owned()).filter(|value| !value.is_empty())
        };
        let is = |name: &str, value: &str| read(name).is_some_and(|set| set == value);
        Self {
            device: read("GPCOGL_NOXGL_DEVICE").or_else(|| read("GPCOGL_DEVICE")),
            fragment_only: is("GPCOGL_PATH", "fragment"),
            tune: !is("GPCOGL_TUNE", "0"),
            fuse: read("GPCOGL_FUSE").and_then(|text| Fusing::parse(&text)).unwrap_or(Fusing::Tuned),
            cache: !is("GPCOGL_CACHE", "0"),
            checked: is("GPCOGL_CHECKED", "1"),
            watchdog: is("GPCOGL_WATCHDOG", "1"),
            staging: is("GPCOGL_STAGING", "1"),
        }
    }
}

/// The debug window of [`Context::with_window`](crate::Context::with_window).
#[derive(Clone, Debug)]
pub struct WindowSettings {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// The X display. `None` is the one in `DISPLAY`.
    pub display: Option<String>,
}
