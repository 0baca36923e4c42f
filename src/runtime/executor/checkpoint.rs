//! A fence after each batch of the queue's work, and the time between them.

use std::rc::Rc;
use std::time::Instant;

use crate::gl::context::Gl;
use crate::gl::fence::Fence;
use crate::os::signal::Polling;

/// The end of the newest batch.
pub(super) struct Checkpoint {
    /// `None` if the batch was finished when it was handed over, as on a software renderer.
    fence: Option<Fence>,
    /// When the batch began at the earliest, and when it was handed over.
    began: Instant,
    reached: Instant,
    /// About how long its launches take that were held back for the next batch.
    held_seconds: f64,
}

impl Checkpoint {
    pub(super) fn first() -> Self {
        Self { fence: None, began: Instant::now(), reached: Instant::now(), held_seconds: 0.0 }
    }

    /// Ends a batch, and waits for the one before, whose time it returns. So the device always has work.
    /// It calls `meanwhile` again and again.
    pub(super) fn pass(&mut self, gl: &Rc<Gl>, held_seconds: f64, mut meanwhile: impl FnMut()) -> f64 {
        let fence = Fence::new(gl);
        if !gl.caps.fences {
            fence.wait();
        }
        let (fence, reached) = (Some(fence).filter(|fence| !fence.has_passed()), Instant::now());
        let Self { fence: earlier, began, reached: mut ended, held_seconds: unseen } =
            std::mem::replace(self, Self::first());
        let mut next_began = ended;
        if let Some(earlier) = earlier {
            let polling = Polling::start();
            while let Some(now) = Some(Instant::now()).filter(|_| !earlier.has_passed()) {
                next_began = now;
                meanwhile();
                // A GPU's driver may oversleep, and a software renderer needs the core.
                if gl.caps.info.is_gpu { polling.pause() } else { earlier.wait() }
            }
            ended = Instant::now();
        }
        *self = Self { fence, began: next_began, reached, held_seconds };
        ended.saturating_duration_since(began).as_secs_f64() + unseen
    }
}
