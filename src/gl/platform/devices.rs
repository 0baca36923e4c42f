//! The devices that EGL lists, and the choice of one. No display is needed.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::OnceLock;

use glutin::api::egl::device::Device as EglDevice;
use glutin::api::egl::display::Display;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::error::ErrorKind;
use glutin::prelude::*;

use super::egl::{Current, create_context};
use crate::error::{Result, bail, error};
use crate::gl::context::Gl;
use crate::os::thread::Task;
use crate::os::{child_exit, process};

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
        child_exit::skip_handlers_of("EGL");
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
