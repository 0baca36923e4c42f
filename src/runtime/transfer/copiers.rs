//! The threads that share large copies in host memory.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use crate::os::signal::{CPUS, Signal};
use crate::os::thread;

/// A smaller transfer is over before the threads would be awake.
const MIN_THREADED_BYTES: usize = 2 << 20;

/// The threads that share a copy of this size, if it is worth sharing.
pub(super) fn copiers_for(bytes: usize) -> Option<&'static ThreadPool> {
    static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
    let spawn =
        |thread: ThreadBuilder| thread::spawn("copy", 1 << 20, || thread.run()).map(drop).map_err(io::Error::other);
    // More than 15 only compete for the memory bus.
    let build = || ThreadPoolBuilder::new().num_threads((*CPUS - 1).min(15)).spawn_handler(spawn).build().ok();
    (bytes >= MIN_THREADED_BYTES).then(|| POOL.get_or_init(|| (*CPUS > 1).then(build).flatten()))?.as_ref()
}

static COPY_DONE: LazyLock<Signal> = LazyLock::new(Signal::default);

/// The pieces of a copy that are not done.
#[derive(Clone)]
pub(super) struct Countdown(Arc<AtomicUsize>);

impl Countdown {
    pub(super) fn new(pieces: usize) -> Self {
        Self(Arc::new(AtomicUsize::new(pieces)))
    }

    pub(super) fn finish_piece(&self) {
        if self.0.fetch_sub(1, Ordering::AcqRel) == 1 {
            COPY_DONE.notify();
        }
    }

    pub(super) fn is_done(&self) -> bool {
        self.0.load(Ordering::Acquire) == 0
    }

    pub(super) fn wait(&self) {
        COPY_DONE.wait(|| self.is_done());
    }

    pub(super) fn wait_spinning(&self, limit: Duration) {
        COPY_DONE.wait_spinning(limit, || self.is_done());
    }
}
