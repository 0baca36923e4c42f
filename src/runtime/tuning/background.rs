//! Compiles challengers off the GL thread.
//!
//! A thread has a GL context that shares nothing with ours, and hands back the driver's binary. It keeps that context
//! current, because making one current stalls all others for tens of milliseconds. The extension for parallel compiles
//! is no help: NVIDIA still does half of the work on the caller's thread, and crashes if several contexts use it at once.

use std::cell::OnceCell;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::Instant;

use super::policy::budget::Venue;
use crate::compiler::Shader;
use crate::error::{Result, catching, error};
use crate::gl::context::Gl;
use crate::gl::platform::egl::Config;
use crate::gl::program::Binary;
use crate::os::exit::Busy;
use crate::os::thread;
use crate::runtime::launcher::{DRIVER_STACK_BYTES, Executable};
use crate::runtime::reply::{Replier, Reply};

/// About how long making the thread's context stalls the others.
const START_SECONDS: f64 = 0.03;

pub(crate) struct Built {
    pub(super) shader: Box<Shader>,
    pub(super) binary: Option<Binary>,
    /// What the compile took. It is far less when the driver's own cache has the shader.
    pub(super) seconds: f64,
}

pub(super) type Compiling = Reply<Result<Built>>;
type Order = (Box<Shader>, Replier<Result<Built>>, Busy);

pub(super) struct Background {
    config: Config,
    /// Started for the first shader.
    worker: OnceCell<Result<(Sender<Order>, JoinHandle<()>)>>,
}

impl Background {
    /// `None` where it would not help. llvmpipe compiles only at the first launch.
    pub(super) fn new(gl: &Gl) -> Option<Self> {
        let config = Config::of(gl).filter(|_| gl.caps.info.is_gpu && gl.caps.program_binaries)?;
        Some(Self { config, worker: OnceCell::new() })
    }

    pub(super) fn venue(&self) -> Venue {
        Venue::Background { start_seconds: if self.worker.get().is_none() { START_SECONDS } else { 0.0 } }
    }

    pub(super) fn compile(&self, shader: Box<Shader>) -> Result<Compiling> {
        let start = || {
            let ((orders, queue), config) = (channel(), self.config.clone());
            Ok((orders, thread::spawn("link", DRIVER_STACK_BYTES, move || serve(&config, queue))?))
        };
        let ((orders, _), (replier, reply)) =
            (self.worker.get_or_init(start).as_ref().map_err(Clone::clone)?, Reply::new());
        orders.send((shader, replier, Busy::new()?)).map_err(|_| error!(Internal, "the linking thread ended"))?;
        Ok(reply)
    }
}

fn serve(config: &Config, orders: Receiver<Order>) {
    let gl = OnceCell::new();
    for (shader, replier, _busy) in orders {
        replier.give(catching(|| {
            let gl = gl.get_or_init(|| config.new_context()).as_ref().map_err(Clone::clone)?;
            let start = Instant::now();
            let binary = Executable::compile(gl, &shader)?.binary();
            Ok(Built { shader, binary, seconds: start.elapsed().as_secs_f64() })
        }));
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if let Some(Ok((orders, thread))) = self.worker.take() {
            drop(orders);
            drop(thread.join());
        }
    }
}
