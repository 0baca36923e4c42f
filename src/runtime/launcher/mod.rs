//! Starts linked shaders on the device.

mod bands;
mod call;
mod executable;
mod faults;
mod pace;
mod state_buffer;

use std::rc::Rc;

pub(super) use self::call::Call;
pub(super) use self::executable::{DRIVER_STACK_BYTES, Executable};
pub(super) use self::faults::Record;
pub(super) use self::state_buffer::StateBuffer;
use super::pool::Pool;
use crate::error::Result;
use crate::gl::context::Gl;

pub(crate) struct Launcher {
    gl: Rc<Gl>,
    pool: Rc<Pool>,
    /// From OpenGL 4.2 on.
    state: Option<Rc<StateBuffer>>,
    pub(crate) has_watchdog: bool,
}

impl Launcher {
    pub(super) fn new(gl: &Rc<Gl>, pool: &Rc<Pool>, state: Option<Rc<StateBuffer>>, assumes_watchdog: bool) -> Self {
        Self { gl: gl.clone(), pool: pool.clone(), state, has_watchdog: gl.caps.has_watchdog || assumes_watchdog }
    }

    /// Launches, in bands if it might otherwise take too long. If the shader can fault, also waits for it.
    pub(super) fn launch(&self, executable: &Executable, call: &Call) -> Result<Option<Record>> {
        let at_once = |call: &Call| executable.launch(call, &self.gl, self.state.as_deref(), &self.pool);
        if self.has_watchdog && executable.shader.has_loop {
            bands::launch(&self.gl, executable, call, at_once)?;
        } else {
            at_once(call)?;
        }
        let state = self.state.as_ref().filter(|_| executable.shader.reports_faults);
        Ok(state.and_then(|state| Record::of_words(state.take_record()?, call)))
    }
}
