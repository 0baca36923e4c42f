//! A context that draws to the debug window.

use std::rc::Rc;

use glutin::prelude::*;
use glutin::surface::SwapInterval;

use super::egl::{Current, create_context};
use super::x11::{Failure, WindowSurface};
use crate::error::{Error, Result, error};
use crate::extent::Extent;
use crate::gl::context::Gl;
use crate::settings::WindowSettings;

/// Opens a window, and makes a context on it that is current on this thread.
pub(crate) fn open(settings: &WindowSettings) -> Result<Rc<Gl>> {
    let name = settings.display.clone().or_else(|| std::env::var("DISPLAY").ok());
    let current =
        make_current(name.as_deref(), Extent::new(settings.width, settings.height)).map_err(|cause| match &name {
            Some(name) => error!(Device, "cannot open a window on the X display {name:?}: {cause}"),
            None => error!(Device, "cannot open a window: no X display is named, by DISPLAY or by -display"),
        })?;
    current.load(false)
}

fn make_current(display_name: Option<&str>, size: Extent) -> Result<Current, Failure> {
    let (window, config) = WindowSurface::open(display_name, size)?;
    let context = create_context(&config)?.make_current(&window.surface)?;
    drop(window.surface.set_swap_interval(&context, SwapInterval::DontWait));
    Ok(Current::new(context, Some(window)))
}

/// The window of a context that [`open`] made.
pub(crate) struct Window<'a> {
    current: &'a Current,
    surface: &'a WindowSurface,
}

impl<'a> Window<'a> {
    pub(crate) fn of(gl: &'a Gl) -> Option<Self> {
        let current = Current::of(gl)?;
        Some(Self { current, surface: current.window.as_ref()? })
    }

    /// The user may have resized it.
    pub(crate) fn size(&self) -> Result<Extent> {
        self.surface.size().map_err(gone)
    }

    /// Shows what was drawn.
    pub(crate) fn present(&self) -> Result<()> {
        self.surface.present(self.current.context()).map_err(gone)
    }
}

fn gone(cause: Failure) -> Error {
    error!(Device, "the window is gone: {cause}")
}
