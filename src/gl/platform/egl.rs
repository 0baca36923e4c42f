//! Making and destroying our own GL contexts, through EGL.

use std::rc::Rc;

use glutin::api::egl::config::Config as EglConfig;
use glutin::api::egl::context::{NotCurrentContext, PossiblyCurrentContext};
use glutin::config::GetGlConfig;
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Robustness, Version};
use glutin::display::GetGlDisplay;
use glutin::error::ErrorKind;
use glutin::prelude::*;
use parking_lot::Mutex;

use super::x11::WindowSurface;
use crate::error::{Result, error};
use crate::gl::context::Gl;

/// Drivers have races between making one context and destroying another.
static EGL_LOCK: Mutex<()> = Mutex::new(());

/// The newest context that the driver has.
pub(super) fn create_context(config: &EglConfig) -> glutin::error::Result<NotCurrentContext> {
    let (_lock, mut outcome) = (EGL_LOCK.lock(), Err(ErrorKind::BadContext.into()));
    // Some drivers give exactly the version that is asked for. One that is too old is made only to say which it is.
    let versions = [(4, 6), (4, 5), (4, 4), (4, 3), (4, 2), (4, 1), (4, 0), (3, 3), (3, 2), (3, 1), (3, 0), (1, 0)];
    for (major, minor) in versions {
        let profile = if (major, minor) >= (3, 2) { GlProfile::Core } else { GlProfile::Compatibility };
        // With robust access, the compiler need not clamp the indices of buffers.
        for robustness in [Robustness::RobustLoseContextOnReset, Robustness::NotRobust] {
            let attributes =
                ContextAttributesBuilder::new().with_context_api(ContextApi::OpenGl(Some(Version::new(major, minor))));
            let attributes = attributes.with_profile(profile).with_robustness(robustness).build(None);
            // SAFETY: the configuration is this display's, and the attributes name no native window.
            outcome = outcome.or_else(|_| unsafe { config.display().create_context(config, &attributes) });
        }
    }
    outcome
}

/// A context of ours that is current on this thread.
pub(super) struct Current {
    context: Option<PossiblyCurrentContext>,
    pub(super) window: Option<WindowSurface>,
}

impl Current {
    pub(super) fn new(context: PossiblyCurrentContext, window: Option<WindowSurface>) -> Self {
        Self { context: Some(context), window }
    }

    /// `None` for an adopted context.
    pub(super) fn of(gl: &Gl) -> Option<&Self> {
        gl.owner.as_ref()?.downcast_ref()
    }

    pub(super) fn context(&self) -> &PossiblyCurrentContext {
        self.context.as_ref().expect("it is there until the drop")
    }

    pub(super) fn load(self, is_software_device: bool) -> Result<Rc<Gl>> {
        let display = self.context().display();
        // SAFETY: the context stays current on this thread until the `Gl`, which owns it, is dropped.
        unsafe { Gl::load(|name| display.get_proc_address(name), is_software_device, Some(Box::new(self))) }
    }
}

impl Drop for Current {
    fn drop(&mut self) {
        let _lock = EGL_LOCK.lock();
        // A context that is destroyed while current is never freed.
        drop(self.context.take().map(PossiblyCurrentContext::make_not_current));
    }
}

/// What another thread needs to make a context on the same device.
#[derive(Clone)]
pub(crate) struct Config(EglConfig);

impl Config {
    /// `None` for an adopted context.
    pub(crate) fn of(gl: &Gl) -> Option<Self> {
        Current::of(gl).map(|current| Self(current.context().config()))
    }

    /// It shares nothing with any other, and is current on this thread.
    pub(crate) fn new_context(&self) -> Result<Rc<Gl>> {
        let context = create_context(&self.0).and_then(NotCurrentContext::make_current_surfaceless);
        Current::new(context.map_err(|cause| error!(Device, "{cause}"))?, None).load(false)
    }
}
