//! Measures the device's time between two points in the queue.

use std::rc::Rc;
use std::time::Instant;

use super::gpu::Gpu;
use crate::error::{Result, error};
use crate::gl::context::Gl;
use crate::gl::query::Timestamp;

pub(crate) enum Moment {
    /// On a GPU's own clock, when it gets there.
    Timestamp(Timestamp),
    /// On the host's clock, once the device is idle.
    Idle(Instant),
}

impl Moment {
    fn now(gl: &Rc<Gl>) -> Self {
        Timestamp::new(gl).map(Self::Timestamp).unwrap_or_else(|| {
            gl.wait_idle();
            Self::Idle(Instant::now())
        })
    }

    fn seconds_until(&self, end: &Self) -> Option<f64> {
        match (self, end) {
            (Self::Timestamp(start), Self::Timestamp(end)) => {
                Some(end.nanoseconds().saturating_sub(start.nanoseconds()) as f64 * 1e-9)
            }
            (Self::Idle(start), Self::Idle(end)) => Some((*end - *start).as_secs_f64()),
            _ => None,
        }
    }
}

impl Gpu {
    pub(crate) fn start_timer(&mut self) {
        self.timer = Some(Moment::now(&self.workshop.gl));
    }

    pub(crate) fn stop_timer(&mut self) -> Result<f64> {
        let start = self.timer.take().ok_or_else(|| error!(Argument, "the timer was not started"))?;
        let end = Moment::now(&self.workshop.gl);
        // A driver may sleep long when it waits for a query.
        self.workshop.gl.wait_idle();
        let seconds = start.seconds_until(&end);
        self.audit()?;
        seconds.ok_or_else(|| error!(Memory, "the device is out of memory for a timer"))
    }
}
