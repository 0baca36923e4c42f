//! Whether this process can still use a driver. It cannot once it exits, nor in a forked child, which inherits a driver
//! whose threads are gone. After either, every call fails.

use std::sync::Once;
use std::sync::atomic::{AtomicU8, Ordering};

use crate::error::{Result, bail};

const OPEN: u8 = 0;
const EXITING: u8 = 1;
const FORKED: u8 = 2;
static STATE: AtomicU8 = AtomicU8::new(OPEN);

/// Fails once this process can no longer use a driver. Call it before taking any lock.
pub(crate) fn check_open() -> Result<()> {
    match STATE.load(Ordering::Relaxed) {
        OPEN => Ok(()),
        EXITING => bail!(Device, "the process is exiting, and the driver may be shut down already"),
        _ => bail!(Device, "this process was forked after OpenGL was loaded, so it cannot use it; exec first"),
    }
}

pub(crate) fn is_forked() -> bool {
    STATE.load(Ordering::Relaxed) == FORKED
}

pub(super) fn is_open() -> bool {
    STATE.load(Ordering::SeqCst) == OPEN
}

/// Makes every later call fail. Returns whether the process was open until now.
pub(super) fn close() -> bool {
    STATE.compare_exchange(OPEN, EXITING, Ordering::SeqCst, Ordering::SeqCst).is_ok()
}

/// Call before the first use of EGL.
pub(crate) fn watch_for_fork() {
    extern "C" fn in_child() {
        STATE.store(FORKED, Ordering::Relaxed);
    }
    static ONCE: Once = Once::new();
    // SAFETY: the handler only stores to an atomic, and the library is never unloaded.
    ONCE.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(in_child)) });
}
