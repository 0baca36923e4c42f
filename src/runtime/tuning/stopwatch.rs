//! Times work on the host's clock, from an idle device to an idle device.

use std::time::Instant;

use crate::gl::context::Gl;

pub(crate) struct Stopwatch(Instant);

impl Stopwatch {
    pub(crate) fn start(gl: &Gl) -> Self {
        gl.wait_idle();
        Self(Instant::now())
    }

    /// Returns the seconds.
    pub(crate) fn stop(self, gl: &Gl) -> f64 {
        gl.wait_idle();
        self.0.elapsed().as_secs_f64()
    }
}
