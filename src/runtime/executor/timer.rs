//! Measures the device's time between two points in the queue.

use std::rc::Rc;
use std::time::Instant;

use crate::error::{Result, error};
use crate::gl::context::Gl;
use crate::gl::query::Timestamp;

enum Moment {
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

#[derive(Default)]
pub(super) struct Timer(Option<Moment>);

impl Timer {
    pub(super) fn start(&mut self, gl: &Rc<Gl>) {
        self.0 = Some(Moment::now(gl));
    }

    /// The seconds since the start, or `None` if the device could not measure them.
    pub(super) fn stop(&mut self, gl: &Rc<Gl>) -> Result<Option<f64>> {
        let start = self.0.take().ok_or_else(|| error!(Argument, "the timer was not started"))?;
        let end = Moment::now(gl);
        // A driver may sleep long when it waits for a query.
        gl.wait_idle();
        Ok(start.seconds_until(&end))
    }
}
