//! A result that one thread gives and another waits for.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use crate::error::{Error, Result};
use crate::os::signal::Signal;

pub(crate) struct Reply<T> {
    is_ready: AtomicBool,
    value: Mutex<Option<Result<T>>>,
    signal: Signal,
}

impl<T> Reply<T> {
    pub(crate) fn new() -> Arc<Self> {
        Arc::new(Self { is_ready: AtomicBool::new(false), value: Mutex::new(None), signal: Signal::default() })
    }

    pub(crate) fn give(&self, value: Result<T>) {
        *self.value.lock() = Some(value);
        self.is_ready.store(true, Ordering::Release);
        self.signal.notify();
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.is_ready.load(Ordering::Acquire)
    }

    /// The error, if the reply has come and is one.
    pub(crate) fn error(&self) -> Option<Error> {
        self.value.lock().as_ref()?.as_ref().err().cloned()
    }

    pub(crate) fn wait(&self) {
        self.signal.wait(|| self.is_ready());
    }

    /// Waits, and takes the result. Only one caller may.
    pub(crate) fn take(&self) -> Result<T> {
        self.wait();
        self.value.lock().take().expect("the reply was not taken before")
    }
}
