//! Finding devices and making contexts on them, through EGL, with no display.

use std::rc::Rc;
use std::sync::OnceLock;

use glutin::api::egl::config::Config;
use glutin::api::egl::context::{NotCurrentContext, PossiblyCurrentContext};
use glutin::api::egl::device::Device as EglDevice;
use glutin::api::egl::display::Display;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder, GetGlConfig};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Robustness, Version};
use glutin::display::GetGlDisplay;
use glutin::error::ErrorKind;
use glutin::prelude::*;
use parking_lot::Mutex;

use super::gl::Gl;
use super::process::{self, Task};
use super::window::Window;
use crate::error::{Result, bail, error};

/// A device that a context can be made on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    /// What its driver calls it.
    pub name: String,
    /// Its DRM node, or nothing.
    pub path: String,
    /// False for a software renderer.
    pub is_gpu: bool,
}

/// The devices of this machine, GPUs first.
pub fn devices() -> Result<Vec<Device>> {
    Task::run(|| Ok(adapters()?.iter().map(Adapter::describe).collect()))
}

/// Drivers have races between making one context and destroying another.
static EGL_LOCK: Mutex<()> = Mutex::new(());

struct Adapter {
    device: EglDevice,
    /// Never dropped, which would terminate a display that the host may share.
    display: OnceLock<Result<Display, String>>,
    name: OnceLock<String>,
}

fn adapters() -> Result<&'static [Adapter]> {
    static ADAPTERS: OnceLock<Result<Vec<Adapter>, String>> = OnceLock::new();
    let find = || {
        process::watch_for_fork();
        let devices = EglDevice::query_devices().map_err(|cause| cause.to_string())?;
        let mut adapters: Vec<_> =
            devices.map(|device| Adapter { device, display: OnceLock::new(), name: OnceLock::new() }).collect();
        adapters.sort_by_key(|adapter| !adapter.is_gpu());
        super::child_exit::skip_handlers_of("EGL");
        Ok(adapters)
    };
    ADAPTERS.get_or_init(find).as_deref().map_err(|cause| {
        error!(Device, "no OpenGL device: EGL cannot list any ({cause}). Install libEGL and a GPU's driver or Mesa")
    })
}

impl Adapter {
    fn is_gpu(&self) -> bool {
        !self.device.extensions().contains("EGL_MESA_device_software")
    }

    fn paths(&self) -> impl Iterator<Item = &'static std::path::Path> {
        [self.device.drm_render_device_node_path(), self.device.drm_device_node_path()].into_iter().flatten()
    }

    /// Where EGL has no name for the device, a context must be made to ask for one.
    fn name(&self) -> &str {
        self.name.get_or_init(|| match self.device.name() {
            Some(name) => name.into(),
            None => self.context().map_or("unusable device".into(), |gl| gl.caps.info.renderer.clone()),
        })
    }

    fn describe(&self) -> Device {
        let path = self.paths().next().map_or(String::new(), |path| path.display().to_string());
        Device { name: self.name().into(), path, is_gpu: self.is_gpu() }
    }

    fn is_named(&self, index: usize, wanted: &str) -> bool {
        match wanted {
            "gpu" => self.is_gpu(),
            "cpu" => !self.is_gpu(),
            _ if wanted.bytes().all(|byte| byte.is_ascii_digit()) => wanted.parse() == Ok(index),
            _ if wanted.starts_with('/') => {
                let resolved = std::fs::canonicalize(wanted).unwrap_or_else(|_| wanted.into());
                self.paths().any(|path| path == resolved)
            }
            _ => self.name().to_lowercase().contains(&wanted.to_lowercase()),
        }
    }

    /// Makes a context, current on this thread.
    fn context(&self) -> Result<Rc<Gl>, String> {
        // SAFETY: the device came from EGL, and no native display is involved.
        let connect = || unsafe { Display::with_device(&self.device, None) }.map_err(|cause| cause.to_string());
        let display = self.display.get_or_init(connect).as_ref().map_err(Clone::clone)?;
        let template =
            ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_surface_type(ConfigSurfaceTypes::empty()).build();
        let make = || {
            // SAFETY: the template names no native window.
            let config = unsafe { display.find_configs(template) }?.next().ok_or(ErrorKind::BadConfig)?;
            create_context(&config)?.make_current_surfaceless()
        };
        Current::new(make().map_err(|cause| cause.to_string())?, None)
            .load(self.is_gpu())
            .map_err(|cause| cause.to_string())
    }
}

/// The newest context that the driver has.
pub(super) fn create_context(config: &Config) -> glutin::error::Result<NotCurrentContext> {
    let (_lock, mut outcome) = (EGL_LOCK.lock(), Err(ErrorKind::BadContext.into()));
    // Some drivers give exactly the version that is asked for. Robust access keeps a stray index from harming the host.
    for (major, minor) in [(4, 6), (4, 5), (4, 4), (4, 3), (4, 2), (4, 1), (4, 0), (3, 3), (3, 2), (3, 1), (3, 0)] {
        let profile = if (major, minor) >= (3, 2) { GlProfile::Core } else { GlProfile::Compatibility };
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
    window: Option<Window>,
}

impl Current {
    pub(super) fn new(context: PossiblyCurrentContext, window: Option<Window>) -> Self {
        Self { context: Some(context), window }
    }

    pub(super) fn load(self, may_be_gpu: bool) -> Result<Rc<Gl>> {
        let display = self.context.as_ref().expect("it is there until the drop").display();
        // SAFETY: the context stays current on this thread until the `Gl`, which owns it, is dropped.
        unsafe { Gl::load(|name| display.get_proc_address(name), may_be_gpu, Some(self)) }
    }

    pub(super) fn window(&self) -> Option<(&Window, &PossiblyCurrentContext)> {
        self.window.as_ref().zip(self.context.as_ref())
    }

    pub(super) fn config(&self) -> Config {
        self.context.as_ref().expect("it is there until the drop").config()
    }
}

impl Drop for Current {
    fn drop(&mut self) {
        let _lock = EGL_LOCK.lock();
        // A context that is destroyed while current is never freed.
        drop(self.context.take().map(PossiblyCurrentContext::make_not_current));
    }
}

/// A further context on the same device, current on this thread.
pub(super) fn another(config: &Config) -> Result<Rc<Gl>> {
    let context = create_context(config).and_then(NotCurrentContext::make_current_surfaceless);
    Current::new(context.map_err(|cause| error!(Device, "{cause}"))?, None).load(true)
}

/// Calls `start` on the first device that is `wanted` and works.
pub(super) fn open<T>(wanted: Option<&str>, start: impl Fn(Rc<Gl>) -> Result<T>) -> Result<T> {
    let (adapters, wanted) = (adapters()?, wanted.filter(|wanted| !wanted.is_empty()));
    let mut failures = String::new();
    for (index, adapter) in adapters.iter().enumerate() {
        if wanted.is_none_or(|wanted| adapter.is_named(index, wanted)) {
            let started = adapter.context().and_then(|gl| start(gl).map_err(|cause| cause.to_string()));
            match started {
                Ok(started) => return Ok(started),
                Err(cause) => failures += &format!(" Device {index} failed: {cause}."),
            }
        }
    }
    let describe = |(index, Device { name, path, .. })| format!("{index}: {name} {path}").trim_end().to_owned();
    let present: Vec<String> = adapters.iter().map(Adapter::describe).enumerate().map(describe).collect();
    let present = if present.is_empty() { "none; install a GPU's driver or Mesa".into() } else { present.join(", ") };
    let matching = wanted.map_or(String::new(), |wanted| format!(" matches {wanted:?}"));
    bail!(Device, "no usable OpenGL device{matching}.{failures} The devices are: {present}")
}
