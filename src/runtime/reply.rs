//! A value that one thread gives and another waits for, with a short spin before it sleeps.
//!
//! A channel would double the time of a call that waits, and most cannot be used in a C thread's last destructors.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use crate::error::{Result, error};
use crate::os::signal::{SPIN, Signal};

struct Shared<T> {
    value: Mutex<Option<T>>,
    /// Whether the value has come, or never will.
    is_settled: AtomicBool,
    signal: Signal,
}

pub(crate) struct Replier<T>(Arc<Shared<T>>);

impl<T> Replier<T> {
    pub(crate) fn give(self, value: T) {
        *self.0.value.lock() = Some(value);
    }
}

impl<T> Drop for Replier<T> {
    fn drop(&mut self) {
        self.0.is_settled.store(true, Ordering::Release);
        self.0.signal.notify();
    }
}

pub(crate) struct Reply<T> {
    shared: Arc<Shared<T>>,
    spin: Duration,
    /// The value, once it has been looked at.
    seen: Option<T>,
}

impl<T> Reply<T> {
    pub(crate) fn new() -> (Replier<T>, Self) {
        Self::spinning(SPIN)
    }

    pub(crate) fn spinning(spin: Duration) -> (Replier<T>, Self) {
        let (value, is_settled, signal) = Default::default();
        let shared = Arc::new(Shared { value, is_settled, signal });
        (Replier(shared.clone()), Self { shared, spin, seen: None })
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.shared.is_settled.load(Ordering::Acquire)
    }

    pub(crate) fn peek(&mut self) -> Option<&T> {
        self.seen = self.is_ready().then(|| self.wait()).flatten();
        self.seen.as_ref()
    }

    /// `None` if the replier was dropped unused, or the value was taken before.
    pub(crate) fn wait(&mut self) -> Option<T> {
        self.shared.signal.wait_spinning(self.spin, || self.is_ready());
        self.seen.take().or_else(|| self.shared.value.lock().take())
    }
}

impl<T> Reply<Result<T>> {
    pub(crate) fn outcome(&mut self) -> Result<T> {
        self.wait().unwrap_or_else(|| Err(error!(Internal, "the call was abandoned")))
    }
}
