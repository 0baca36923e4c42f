//! Waiting for another thread: a short spin, then sleep.

use std::sync::atomic::{AtomicBool, Ordering, fence};
use std::sync::{Condvar, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// About what it costs to sleep and be woken. A tiny compute and its download fit in it.
pub(crate) const SPIN: Duration = Duration::from_micros(50);

pub(crate) static CPUS: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// Asking again and again for what cannot wake a thread, such as a fence. After a while it naps in between.
pub(crate) struct Polling(Instant);

impl Polling {
    const SPIN: Duration = Duration::from_millis(2);

    pub(crate) fn start() -> Self {
        Self(Instant::now())
    }

    pub(crate) fn pause(&self) {
        if self.0.elapsed() > Self::SPIN {
            std::thread::sleep(Self::SPIN / 16);
        }
    }
}

/// Its lock is the standard library's, which does not allocate when a thread first sleeps.
#[derive(Default)]
pub(crate) struct Signal {
    /// Whoever clears it wakes the sleepers. Waking takes long, and later calls need not ask for it again.
    has_sleepers: AtomicBool,
    lock: Mutex<()>,
    changed: Condvar,
}

impl Signal {
    /// Returns whether `is_ready` came true within the limit. It never yields: that can cost a whole time slice.
    pub(crate) fn spin_for(limit: Duration, mut is_ready: impl FnMut() -> bool) -> bool {
        let mut start = None;
        while !is_ready() {
            if *CPUS == 1 || start.get_or_insert_with(Instant::now).elapsed() > limit {
                return false;
            }
            std::hint::spin_loop();
        }
        true
    }

    pub(crate) fn sleep(&self, mut is_ready: impl FnMut() -> bool) {
        let mut guard = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
        while !is_ready() {
            self.has_sleepers.store(true, Ordering::SeqCst);
            fence(Ordering::SeqCst);
            if is_ready() {
                return;
            }
            guard = self.changed.wait(guard).unwrap_or_else(PoisonError::into_inner);
        }
    }

    pub(crate) fn wait(&self, is_ready: impl FnMut() -> bool) {
        self.wait_spinning(SPIN, is_ready);
    }

    pub(crate) fn wait_spinning(&self, limit: Duration, mut is_ready: impl FnMut() -> bool) {
        if !Self::spin_for(limit, &mut is_ready) {
            self.sleep(is_ready);
        }
    }

    /// Call after making a waiter's condition true.
    pub(crate) fn notify(&self) {
        fence(Ordering::SeqCst);
        if self.has_sleepers.load(Ordering::Relaxed) && self.has_sleepers.swap(false, Ordering::SeqCst) {
            drop(self.lock.lock());
            self.changed.notify_all();
        }
    }
}
