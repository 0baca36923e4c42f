//! How far the device has got with the [backlog](super::backlog)'s batches, and how long each took.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

use crate::os::signal::Signal;

/// What the callers are told.
pub(super) struct Progress {
    /// The number of batches that the driver has. The device has finished all but the last.
    handed_over: AtomicU64,
    /// The most that each finished batch can have taken, oldest first, until a caller takes it.
    seconds: Mutex<VecDeque<f64>>,
    changed: Signal,
}

impl Progress {
    pub(super) fn new() -> Arc<Self> {
        let seconds = Mutex::new(VecDeque::with_capacity(16));
        Arc::new(Self { handed_over: AtomicU64::new(0), seconds, changed: Signal::default() })
    }

    /// The time of the next batch after those that are `timed`, if it is finished.
    pub(super) fn take_seconds(&self, timed: u64) -> Option<f64> {
        (self.handed_over.load(Ordering::Acquire) > timed + 1).then(|| self.seconds.lock().pop_front()).flatten()
    }

    /// Ends a batch. `seconds` is the time of the one before it.
    pub(super) fn advance(&self, seconds: f64) {
        if self.handed_over.load(Ordering::Relaxed) > 0 {
            self.seconds.lock().push_back(seconds);
        }
        self.handed_over.fetch_add(1, Ordering::Release);
        self.changed.notify();
    }
}

/// What a caller that is ahead of the device must wait for, once it has unlocked the queue.
#[must_use]
pub(crate) struct Lead(pub(super) Option<(Arc<Progress>, u64)>);

impl Lead {
    pub(crate) fn wait(self) {
        if let Some((progress, batches)) = self.0 {
            // The device has a batch to go on with, so there is no hurry to spin for.
            progress.changed.sleep(|| progress.handed_over.load(Ordering::Acquire) >= batches);
        }
    }
}
