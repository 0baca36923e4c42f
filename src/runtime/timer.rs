//! Measures the device's time between two points in the queue.

use std::rc::Rc;
use std::time::Instant;

use glow::HasContext;

use super::gpu::Gpu;
use crate::error::{Result, error};
use crate::gl::context::Gl;

pub(crate) enum Moment {
    /// On a GPU's own clock, when it gets there.
    Timestamp(Rc<Gl>, glow::Query),
    /// On the host's clock, once the device is idle.
    Idle(Instant),
}

impl Moment {
    fn now(gl: &Rc<Gl>) -> Self {
        // SAFETY: the version has the call, and the query is live.
        let stamp = || unsafe { gl.create_query().ok().inspect(|&query| gl.query_counter(query, glow::TIMESTAMP)) };
        (gl.caps.timestamps.then(stamp).flatten()).map_or_else(
            || {
                gl.wait_idle();
                Self::Idle(Instant::now())
            },
            |query| Self::Timestamp(gl.clone(), query),
        )
    }

    fn seconds_until(&self, end: &Self) -> Option<f64> {
        // SAFETY: the query is live, and no query buffer is bound.
        let nanoseconds = |gl: &Gl, query| unsafe { gl.get_query_parameter_u64(query, glow::QUERY_RESULT) };
        match (self, end) {
            (Self::Timestamp(gl, start), Self::Timestamp(_, end)) => {
                Some(nanoseconds(gl, *end).saturating_sub(nanoseconds(gl, *start)) as f64 * 1e-9)
            }
            (Self::Idle(start), Self::Idle(end)) => Some((*end - *start).as_secs_f64()),
            _ => None,
        }
    }
}

impl Drop for Moment {
    fn drop(&mut self) {
        if let Self::Timestamp(gl, query) = self {
            // SAFETY: this is the only owner.
            unsafe { gl.delete_query(*query) }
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
