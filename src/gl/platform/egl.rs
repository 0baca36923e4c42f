//! Finding devices and making contexts on them, through EGL, with no display.

use std::cell::OnceCell;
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

use super::window::Window;
use crate::error::{Result, bail, error};
use crate::gl::context::Gl;
use crate::os::process::{self, Task};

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

impl Device {
    fn label(&self, index: usize) -> String {
        format!("{index}: {} {}", self.name, self.path).trim_end().into()
    }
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
    description: OnceLock<Device>,
}

fn adapters() -> Result<&'static [Adapter]> {
    static ADAPTERS: OnceLock<Result<Vec<Adapter>, String>> = OnceLock::new();
    let find = || {
        process::watch_for_fork();
        let devices = EglDevice::query_devices().map_err(|cause| cause.to_string())?;
        let mut adapters: Vec<_> =
            devices.map(|device| Adapter { device, display: OnceLock::new(), description: OnceLock::new() }).collect();
        adapters.sort_by_key(Adapter::is_software_device);
        crate::os::child_exit::skip_handlers_of("EGL");
        Ok(adapters)
    };
    ADAPTERS.get_or_init(find).as_deref().map_err(|cause| {
        error!(Device, "no OpenGL device: EGL cannot list any ({cause}). Install libEGL and a GPU's driver or Mesa")
    })
}

impl Adapter {
    /// Mesa's device with no DRM node. A GPU can be behind it, as under WSL.
    fn is_software_device(&self) -> bool {
        self.device.extensions().contains("EGL_MESA_device_software")
    }

    fn paths(&self) -> impl Iterator<Item = &'static std::path::Path> {
        [self.device.drm_render_device_node_path(), self.device.drm_device_node_path()].into_iter().flatten()
    }

    fn describe(&self) -> Device {
        Candidate::new(self, Vec::new()).description().clone()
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
            .load(self.is_software_device())
            .map_err(|cause| cause.to_string())
    }
}

/// An adapter that is being considered. A context that is made to describe it can also be the one that is used.
struct Candidate<'a> {
    adapter: &'a Adapter,
    /// Why each earlier candidate was passed over.
    failures: Vec<String>,
    context: OnceCell<Result<Rc<Gl>, String>>,
}

impl<'a> Candidate<'a> {
    fn new(adapter: &'a Adapter, failures: Vec<String>) -> Self {
        Self { adapter, failures, context: OnceCell::new() }
    }

    fn context(&self) -> Result<Rc<Gl>, String> {
        let make = || {
            let mut gl = self.adapter.context()?;
            let info = &mut Rc::get_mut(&mut gl).expect("it is new").caps.info;
            info.warnings =
                self.failures.iter().map(|failure| format!("using {}, as {failure}", info.renderer)).collect();
            Ok(gl)
        };
        self.context.get_or_init(make).clone()
    }

    /// Only a context can name a device that EGL does not, or tell what is behind the software device.
    fn description(&self) -> &'a Device {
        let (adapter, is_hardware) = (self.adapter, !self.adapter.is_software_device());
        adapter.description.get_or_init(|| {
            let (name, is_gpu) = match adapter.device.name().filter(|_| is_hardware) {
                Some(name) => (name.into(), true),
                None => self.context().map_or(("unusable device".into(), is_hardware), |gl| {
                    (gl.caps.info.renderer.clone(), is_hardware || gl.caps.info.is_gpu)
                }),
            };
            let path = adapter.paths().next().map_or(String::new(), |path| path.display().to_string());
            Device { name, path, is_gpu }
        })
    }

    fn is_named(&self, index: usize, wanted: &str) -> bool {
        match wanted {
            "gpu" | "cpu" => (!self.adapter.is_software_device() || self.description().is_gpu) == (wanted == "gpu"),
            _ if wanted.bytes().all(|byte| byte.is_ascii_digit()) => wanted.parse() == Ok(index),
            _ if wanted.starts_with('/') => {
                let resolved = std::fs::canonicalize(wanted).unwrap_or_else(|_| wanted.into());
                self.adapter.paths().any(|path| path == resolved)
            }
            _ => self.description().name.to_lowercase().contains(&wanted.to_lowercase()),
        }
    }
}

/// The newest context that the driver has.
pub(crate) fn create_context(config: &Config) -> glutin::error::Result<NotCurrentContext> {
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
pub(crate) struct Current {
    context: Option<PossiblyCurrentContext>,
    window: Option<Window>,
}

impl Current {
    pub(crate) fn new(context: PossiblyCurrentContext, window: Option<Window>) -> Self {
        Self { context: Some(context), window }
    }

    pub(crate) fn load(self, is_software_device: bool) -> Result<Rc<Gl>> {
        let display = self.context.as_ref().expect("it is there until the drop").display();
        // SAFETY: the context stays current on this thread until the `Gl`, which owns it, is dropped.
        unsafe { Gl::load(|name| display.get_proc_address(name), is_software_device, Some(self)) }
    }

    pub(crate) fn window(&self) -> Option<(&Window, &PossiblyCurrentContext)> {
        self.window.as_ref().zip(self.context.as_ref())
    }

    pub(crate) fn config(&self) -> Config {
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
pub(crate) fn another(config: &Config) -> Result<Rc<Gl>> {
    let context = create_context(config).and_then(NotCurrentContext::make_current_surfaceless);
    Current::new(context.map_err(|cause| error!(Device, "{cause}"))?, None).load(false)
}

/// Calls `start` on the first device that is `wanted` and works.
pub(crate) fn open<T>(wanted: Option<&str>, start: impl Fn(Rc<Gl>) -> Result<T>) -> Result<T> {
    let (adapters, wanted) = (adapters()?, wanted.filter(|wanted| !wanted.is_empty()));
    let mut failures = Vec::new();
    for (index, adapter) in adapters.iter().enumerate() {
        let candidate = Candidate::new(adapter, failures.clone());
        if wanted.is_none_or(|wanted| candidate.is_named(index, wanted)) {
            match candidate.context().and_then(|gl| start(gl).map_err(|cause| cause.to_string())) {
                Ok(started) => return Ok(started),
                Err(cause) => failures.push(format!("device {} failed: {cause}", candidate.description().label(index))),
            }
        }
    }
    let present: Vec<_> = adapters.iter().enumerate().map(|(index, adapter)| adapter.describe().label(index)).collect();
    let present = if present.is_empty() { "none; install a GPU's driver or Mesa".into() } else { present.join(", ") };
    let matching = wanted.map_or(String::new(), |wanted| format!(" matches {wanted:?}"));
    let failures: String = failures.iter().map(|failure| format!("; {failure}")).collect();
    bail!(Device, "no usable OpenGL device{matching}{failures}. The devices are: {present}")
}
