//! Running inside the application's own GL context, on its thread.

use send_wrapper::SendWrapper;

use crate::error::{Result, ensure};
use crate::gl::platform::host::{HostCheck, HostGl};
use crate::gl::platform::host_state::{Reach, Visit};
use crate::os::float_mode::DefaultFloatMode;
use crate::os::{exit, process};
use crate::runtime::executor::Executor;
use crate::settings::Settings;

/// What the built-in kernels and the state buffer touch.
const LEAST_REACH: Reach = Reach { units: 2, outputs: 2, buffers: 4 };

/// All that we have in the application's context.
struct Guest {
    executor: Executor,
    check: HostCheck,
}

impl Guest {
    /// Sets the state that the executor needs, until the result is dropped.
    fn enter(&mut self) -> (Visit, DefaultFloatMode) {
        let Executor { gl, programs, store, triangle, .. } = &mut self.executor;
        let reach = programs.interfaces().fold(LEAST_REACH, |reach, interface| Reach {
            units: reach.units.max(interface.used_inputs().count() as u32),
            outputs: reach.outputs.max((interface.outputs.len() as u32).min(gl.caps.info.max_outputs)),
            buffers: reach.buffers.max(interface.used_buffers().count() as u32 + 1),
        });
        let (mode, mut visit) = (DefaultFloatMode::enter(), Visit::begin(gl, reach));
        triangle.bind();
        store.arrays.check_shared(|texture| visit.adjust(texture));
        (visit, mode)
    }
}

/// The guest is there until the drop.
pub(super) struct Adopted(Option<SendWrapper<Guest>>);

impl Adopted {
    pub(super) fn new(HostGl(gl): HostGl, settings: &Settings) -> Result<Self> {
        process::watch_for_fork();
        let (_mode, _visit) = (DefaultFloatMode::enter(), Visit::begin(&gl, LEAST_REACH));
        let executor = Executor::new(gl, settings, true)?;
        exit::watch(&executor.gl.caps.info.renderer);
        let check = HostCheck::new(&executor.gl)?;
        Ok(Self(Some(SendWrapper::new(Guest { executor, check }))))
    }

    pub(super) fn check_caller(&self) -> Result<()> {
        let guest = self.0.as_ref().expect("it is there until the drop");
        ensure!(guest.valid(), Device, "an adopted context can be used only on the thread that adopted it");
        guest.check.run()
    }

    /// Runs `work` with the state that it needs. The caller has been checked.
    pub(super) fn visit(&mut self, work: impl FnOnce(&mut Executor)) {
        let guest = &mut **self.0.as_mut().expect("it is there until the drop");
        let _state = guest.enter();
        work(&mut guest.executor);
        // The next visit cannot tell our errors from the application's.
        drop(guest.executor.store.audit());
    }
}

impl Drop for Adopted {
    fn drop(&mut self) {
        match (process::check_open().and_then(|()| self.check_caller()), self.0.take()) {
            (Ok(()), Some(mut guest)) => {
                let _state = guest.enter();
                drop(guest);
            }
            // Its objects go when the application's context does.
            (_, guest) => std::mem::forget(guest),
        }
    }
}
