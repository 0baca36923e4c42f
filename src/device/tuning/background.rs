//! Compiles challengers off the GL thread.
//!
//! A task borrows a GL context that shares nothing with ours, and hands back the driver's binary. The extension for
//! parallel compiles is no help: NVIDIA still does half of the work on the caller's thread, and crashes if several
//! contexts set its thread count at once.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::compiler::Shader;
use crate::device::egl::Sibling;
use crate::device::executable::Executable;
use crate::device::gl::Gl;
use crate::device::link::Binary;
use crate::device::process::Task;
use crate::error::{Result, error};
use glutin::api::egl::config::Config;

pub(in crate::device) struct Background {
    config: Config,
    /// Made by the first task. Tasks take turns with it.
    context: Arc<Mutex<Option<Sibling>>>,
}

impl Background {
    /// `None` where it would not help. llvmpipe compiles only at the first launch.
    pub(in crate::device) fn new(gl: &Gl) -> Option<Self> {
        let owner = gl.owner.as_ref().filter(|_| gl.caps.info.is_gpu && gl.caps.program_binaries)?;
        Some(Self { config: owner.config(), context: Arc::default() })
    }

    pub(super) fn compile(&self, shader: Shader) -> Result<Task<(Shader, Option<Binary>)>> {
        let (config, context) = (self.config.clone(), self.context.clone());
        Task::start(move || {
            let mut context = context.lock();
            let idle = context
                .take()
                .or_else(|| Sibling::new(&config))
                .ok_or_else(|| error!(Device, "no context to compile in"))?;
            let gl = idle.start()?;
            let binary = Executable::compile(&gl, &shader).map(|program| program.binary());
            *context = std::rc::Rc::into_inner(gl).and_then(|gl| gl.owner?.release());
            Ok((shader, binary?))
        })
    }
}
