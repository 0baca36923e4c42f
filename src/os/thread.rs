//! The library's own threads.

use std::thread::{self, JoinHandle};

use super::exit::{self, Busy};
use super::float_mode::DefaultFloatMode;
use crate::error::{Result, catching, error};

/// The stack of a [`Task`], within which the compiler's limits keep it. Only the pages that it touches take memory.
const TASK_STACK_BYTES: usize = 256 << 20;

/// Starts a thread that takes none of the host's signals, and computes in the default floating-point mode.
pub(crate) fn spawn<T: Send + 'static>(
    name: &str,
    stack: usize,
    body: impl FnOnce() -> T + Send + 'static,
) -> Result<JoinHandle<T>> {
    let start = move || {
        std::mem::forget(DefaultFloatMode::enter());
        exit::exempt_this_thread();
        body()
    };
    // SAFETY: the sets are plain data that these calls fill. A thread inherits the mask, and the caller's is put back.
    let spawned = unsafe {
        let (mut all, mut callers) = (std::mem::zeroed(), std::mem::zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut callers);
        let spawned = thread::Builder::new().name(format!("gpcogl-{name}")).stack_size(stack).spawn(start);
        libc::pthread_sigmask(libc::SIG_SETMASK, &callers, std::ptr::null_mut());
        spawned
    };
    spawned.map_err(|cause| error!(Memory, "cannot start a thread: {cause}"))
}

/// Work on a thread of its own, with the stack that the compilers need.
pub(crate) struct Task<T>(JoinHandle<Result<T>>);

impl<T: Send + 'static> Task<T> {
    pub(crate) fn start(body: impl FnOnce() -> Result<T> + Send + 'static) -> Result<Self> {
        exit::wait_for_tasks_when_thread_ends();
        let busy = Busy::new()?;
        let body = move || {
            let _busy = busy;
            catching(body)
        };
        spawn("compile", TASK_STACK_BYTES, body).map(Self)
    }

    pub(crate) fn run(body: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        Self::start(body)?.finish()
    }

    pub(crate) fn is_done(&self) -> bool {
        self.0.is_finished()
    }

    pub(crate) fn finish(self) -> Result<T> {
        self.0.join().expect("the task catches its panics")
    }
}
