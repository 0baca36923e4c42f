//! The device's side of the [backlog](crate::runtime::queue::backlog): a fence after each batch, and the time between them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use parking_lot::Mutex;

use crate::gl::fence::Fence;
use crate::os::signal::{Polling, Signal};
use crate::runtime::gpu::Gpu;

/// What the callers are told.
pub(crate) struct Progress {
    /// The number of batches that the driver has. The device has finished all but the last.
    handed_over: AtomicU64,
    /// The most that each finished batch can have taken, oldest first, until a caller takes it.
    seconds: Mutex<VecDeque<f64>>,
    changed: Signal,
}

impl Progress {
    pub(crate) fn new() -> Arc<Self> {
        let seconds = Mutex::new(VecDeque::with_capacity(16));
        Arc::new(Self { handed_over: AtomicU64::new(0), seconds, changed: Signal::default() })
    }

    /// The time of the next batch after those that are `timed`, if it is finished.
    pub(crate) fn take_seconds(&self, timed: u64) -> Option<f64> {
        (self.handed_over.load(Ordering::Acquire) > timed + 1).then(|| self.seconds.lock().pop_front()).flatten()
    }

    /// Ends a batch. `seconds` is the time of the one before it.
    pub(crate) fn advance(&self, seconds: f64) {
        if self.handed_over.load(Ordering::Relaxed) > 0 {
            self.seconds.lock().push_back(seconds);
        }
        self.handed_over.fetch_add(1, Ordering::Release);
        self.changed.notify();
    }
}

/// What a caller that is ahead of the device must wait for, once it has unlocked the queue.
#[must_use]
pub(crate) struct Lead(pub(crate) Option<(Arc<Progress>, u64)>);

impl Lead {
    pub(crate) fn wait(self) {
        if let Some((progress, batches)) = self.0 {
            // The device has a batch to go on with, so there is no hurry to spin for.
            progress.changed.sleep(|| progress.handed_over.load(Ordering::Acquire) >= batches);
        }
    }
}

/// The end of the newest batch.
pub(crate) struct Checkpoint {
    /// `None` if the batch was finished when it was handed over, as on a software renderer.
    fence: Option<Fence>,
    /// When the batch began at the earliest, and when it was handed over.
    began: Instant,
    reached: Instant,
}

impl Checkpoint {
    pub(crate) fn first() -> Self {
        Self { fence: None, began: Instant::now(), reached: Instant::now() }
    }
}

impl Gpu {
    /// Ends a batch, and waits for the one before, whose time it returns. So the device always has work.
    pub(crate) fn pass_checkpoint(&mut self) -> f64 {
        let fence = Fence::new(&self.workshop.gl);
        if !self.workshop.gl.caps.fences {
            fence.wait();
        }
        let (fence, reached) = (Some(fence).filter(|fence| !fence.has_passed()), Instant::now());
        let Checkpoint { fence: earlier, began, reached: mut ended } =
            std::mem::replace(&mut self.checkpoint, Checkpoint::first());
        let mut next_began = ended;
        if let Some(earlier) = earlier {
            let polling = Polling::start();
            while let Some(now) = Some(Instant::now()).filter(|_| !earlier.has_passed()) {
                next_began = now;
                self.async_transfers.poll();
                // A GPU's driver may oversleep, and a software renderer needs the core.
                if self.info().is_gpu { polling.pause() } else { earlier.wait() }
            }
            ended = Instant::now();
        }
        self.checkpoint = Checkpoint { fence, began: next_began, reached };
        ended.saturating_duration_since(began).as_secs_f64()
    }
}
