//! Keeps `exit` from pulling a driver from under our threads.
//!
//! A driver's exit handlers tear it down whoever is still using it. So ours run first, and wait until all is quiet.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once, Weak};

use parking_lot::{Condvar, Mutex};

use super::child_exit;
use super::process::{self, check_open};
use crate::error::Result;

/// Work that another thread does in a driver, and that `exit` must wait for.
pub(crate) trait Drain: Send + Sync + 'static {
    /// Waits until the device has finished all that is queued now. If the library is closed, that is its last work.
    fn drain(&self);
}

static QUEUES: Mutex<Vec<Weak<dyn Drain>>> = Mutex::new(Vec::new());
/// The threads that are in a compiler or a driver, outside any queue.
static BUSY: Mutex<usize> = Mutex::new(0);
static BUSY_CHANGED: Condvar = Condvar::new();

/// Keeps `exit` waiting while it lives.
pub(crate) struct Busy(());

impl Busy {
    pub(crate) fn new() -> Result<Self> {
        check_open()?;
        let mut count = BUSY.lock();
        check_open()?;
        *count += 1;
        Ok(Self(()))
    }

    /// Keeps it until this thread has ended. A driver has destructors for the threads that used it, and those must not
    /// meet its exit handlers either.
    pub(crate) fn keep_until_thread_ends(self) {
        static KEY: LazyLock<Option<libc::pthread_key_t>> = LazyLock::new(|| {
            let mut key = 0;
            // SAFETY: the library is never unloaded.
            (unsafe { libc::pthread_key_create(&mut key, Some(count_down)) } == 0).then_some(key)
        });
        fn drop_after(rounds: usize, busy: Busy) {
            // SAFETY: the key exists, and its value is only a number.
            if KEY.is_some_and(|key| rounds > 0 && unsafe { libc::pthread_setspecific(key, rounds as _) } == 0) {
                std::mem::forget(busy);
            }
        }
        extern "C" fn count_down(rounds: *mut c_void) {
            drop_after(rounds.addr() - 1, Busy(()));
        }
        // A destructor that sets its key again is called again, after all the others.
        drop_after(2, self);
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        *BUSY.lock() -= 1;
        BUSY_CHANGED.notify_all();
    }
}

/// Never drops it, but leaves it reachable, so that a leak checker does not report it. It takes no lock.
pub(crate) fn keep_to_the_end<T>(value: T) {
    static NEWEST: AtomicPtr<()> = AtomicPtr::new(std::ptr::null_mut());
    let node = Box::leak(Box::new((value, AtomicPtr::<()>::default())));
    let older = NEWEST.swap(std::ptr::from_mut(node).cast(), Ordering::SeqCst);
    node.1.store(older, Ordering::SeqCst);
    // Nothing reads the list, and the compiler must not drop it for that.
    std::hint::black_box(&NEWEST);
}

/// Handlers run last to first, and drivers register theirs lazily. So call this once a driver has compiled and drawn.
pub(crate) fn watch(driver: &str) {
    extern "C" fn close() {
        if process::close() {
            drain();
            // That waited for the contexts that were being made, whose queues it did not know yet.
            drain();
        }
    }
    static ONCE: Once = Once::new();
    // SAFETY: the library is never unloaded.
    ONCE.call_once(|| _ = unsafe { libc::atexit(close) });
    child_exit::skip_handlers_of(driver);
}

/// Makes `exit` drain this queue for as long as it lives.
pub(crate) fn drain_at_exit(queue: &Arc<impl Drain>) {
    let mut queues = QUEUES.lock();
    queues.retain(|queue| queue.strong_count() > 0);
    queues.push(Arc::downgrade(queue) as _);
}

/// A driver registers more handlers as it meets new kinds of shader. This puts a drain ahead of those, the first few
/// times. It does not close the library, because the host's own later handlers may still call it.
pub(crate) fn drain_before_new_handlers() {
    static TIMES: AtomicUsize = AtomicUsize::new(0);
    if TIMES.fetch_add(1, Ordering::Relaxed) < 16 {
        // SAFETY: the library is never unloaded.
        unsafe { libc::atexit(drain) };
    }
}

thread_local! {
    static FED: FedQueues = const { FedQueues(RefCell::new(Vec::new())) };
    static IS_OURS: Cell<bool> = const { Cell::new(false) };
}

/// The queues that a thread has given work to. They are drained when it ends, which cannot be told from its `exit`.
struct FedQueues(RefCell<Vec<Weak<dyn Drain>>>);

impl Drop for FedQueues {
    fn drop(&mut self) {
        // SAFETY: plain calls.
        let is_main = unsafe { libc::gettid() == libc::getpid() };
        if is_main { drain() } else { drain_only(|| self.0.take()) }
    }
}

/// For our own threads, which never call `exit`, and must not wait for their own work when they end.
pub(super) fn exempt_this_thread() {
    IS_OURS.set(true);
}

/// `exit` destroys the calling thread's locals before it runs any handler, however late that was registered.
fn with_fed_queues(edit: impl FnOnce(&mut Vec<Weak<dyn Drain>>)) {
    if !IS_OURS.get() {
        let _ = FED.try_with(|fed| edit(&mut fed.0.borrow_mut()));
    }
}

pub(super) fn wait_for_tasks_when_thread_ends() {
    with_fed_queues(|_| ());
}

pub(crate) fn drain_when_thread_ends(queue: &Arc<impl Drain>) {
    with_fed_queues(|fed| {
        if !fed.iter().any(|known| std::ptr::addr_eq(known.as_ptr(), Arc::as_ptr(queue))) {
            fed.retain(|known| known.strong_count() > 0);
            fed.push(Arc::downgrade(queue) as _);
        }
    });
}

extern "C" fn drain() {
    drain_only(|| QUEUES.lock().clone());
}

/// Waits for the work that is in these queues now, and for the tasks that are running.
fn drain_only(queues: impl FnOnce() -> Vec<Weak<dyn Drain>>) {
    if process::is_forked() {
        return;
    }
    queues().iter().filter_map(Weak::upgrade).for_each(|queue| queue.drain());
    // While the library is open, other threads may start new tasks without end.
    let mut count = BUSY.lock();
    let mut endings = if process::is_open() { *count } else { usize::MAX };
    while *count > 0 && endings > 0 {
        BUSY_CHANGED.wait(&mut count);
        endings -= 1;
    }
}
