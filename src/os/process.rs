//! Living in someone else's process: our threads, and what happens at `fork` and `exit`.
//!
//! A driver's exit handlers tear it down under any thread that is still using it, and a forked child inherits a driver
//! whose threads are gone. So `exit` waits for our threads to go quiet, and after either event every call fails.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicPtr, AtomicU8, AtomicUsize, Ordering};
use std::sync::{Arc, Once, OnceLock, Weak};
use std::thread::{self, JoinHandle};

use parking_lot::{Condvar, Mutex};

use super::child_exit;
use crate::compiler::limits::STACK_BYTES;
use crate::error::{Result, bail, catching, error};
use crate::runtime::queue::thread::Shared;

const OPEN: u8 = 0;
const EXITING: u8 = 1;
const FORKED: u8 = 2;
static STATE: AtomicU8 = AtomicU8::new(OPEN);

static QUEUES: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());
/// The threads that are in a compiler or a driver, outside any queue.
static BUSY: Mutex<usize> = Mutex::new(0);
static BUSY_CHANGED: Condvar = Condvar::new();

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
}

impl Drop for Busy {
    fn drop(&mut self) {
        *BUSY.lock() -= 1;
        BUSY_CHANGED.notify_all();
    }
}

/// For something whose drop calls the driver, which may be gone once the process has begun to exit.
pub(crate) fn drop_unless_exiting<T>(value: T) {
    match Busy::new() {
        Ok(busy) => drop((value, busy)),
        Err(_) => keep_to_the_end(value),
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

unsafe extern "C" {
    fn fegetenv(environment: *mut libc::c_void) -> libc::c_int;
    fn fesetenv(environment: *const libc::c_void) -> libc::c_int;
}

/// While it lives, this thread rounds to nearest, traps on nothing, and has the decimal point that GLSL has.
pub(crate) struct DefaultFloatMode {
    /// Room for any platform's `fenv_t`.
    environment: [u64; 16],
    locale: libc::locale_t,
}

impl DefaultFloatMode {
    pub(crate) fn enter() -> Self {
        const FE_DFL_ENV: *const libc::c_void = usize::MAX as _;
        static C_LOCALE: OnceLock<usize> = OnceLock::new();
        let mut environment = [0; 16];
        // SAFETY: these change only this thread, and the array has room for the environment.
        let locale = unsafe {
            fegetenv(environment.as_mut_ptr().cast());
            fesetenv(FE_DFL_ENV);
            libc::uselocale(
                *C_LOCALE
                    .get_or_init(|| libc::newlocale(libc::LC_ALL_MASK, c"C".as_ptr(), std::ptr::null_mut()) as usize)
                    as _,
            )
        };
        Self { environment, locale }
    }
}

impl Drop for DefaultFloatMode {
    fn drop(&mut self) {
        // SAFETY: both are what this thread had.
        unsafe {
            fesetenv(self.environment.as_ptr().cast());
            libc::uselocale(self.locale);
        }
    }
}

/// Starts a thread that takes none of the host's signals, and computes in the default floating-point mode.
pub(crate) fn spawn<T: Send + 'static>(
    name: &str,
    stack: usize,
    body: impl FnOnce() -> T + Send + 'static,
) -> Result<JoinHandle<T>> {
    let start = move || {
        std::mem::forget(DefaultFloatMode::enter());
        IS_OURS.set(true);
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
        drain_when_thread_ends(None);
        let busy = Busy::new()?;
        let body = move || {
            let _busy = busy;
            catching(body)
        };
        spawn("compile", STACK_BYTES, body).map(Self)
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

/// Call before the first use of EGL.
pub(crate) fn watch_for_fork() {
    extern "C" fn in_child() {
        STATE.store(FORKED, Ordering::Relaxed);
    }
    static ONCE: Once = Once::new();
    // SAFETY: the handler only stores to an atomic, and the library is never unloaded.
    ONCE.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(in_child)) });
}

/// Handlers run last to first, and drivers register theirs lazily. So call this once a driver has compiled and drawn.
pub(crate) fn watch_for_exit(driver: &str, queue: Option<&Arc<Shared>>) {
    extern "C" fn close() {
        if STATE.compare_exchange(OPEN, EXITING, Ordering::SeqCst, Ordering::SeqCst).is_ok() {
            drain();
        }
    }
    static ONCE: Once = Once::new();
    // SAFETY: the library is never unloaded.
    ONCE.call_once(|| _ = unsafe { libc::atexit(close) });
    child_exit::skip_handlers_of(driver);
    let mut queues = QUEUES.lock();
    queues.retain(|queue| queue.strong_count() > 0);
    queues.extend(queue.map(Arc::downgrade));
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
struct FedQueues(RefCell<Vec<Weak<Shared>>>);

impl Drop for FedQueues {
    fn drop(&mut self) {
        // SAFETY: plain calls.
        let is_main = unsafe { libc::gettid() == libc::getpid() };
        if is_main { drain() } else { drain_only(|| self.0.take()) }
    }
}

/// `exit` destroys the calling thread's locals before it runs any handler, however late that was registered.
pub(crate) fn drain_when_thread_ends(queue: Option<&Arc<Shared>>) {
    let note = |FedQueues(fed): &FedQueues| {
        let fed = &mut *fed.borrow_mut();
        if let Some(queue) = queue.filter(|queue| fed.iter().all(|known| known.as_ptr() != Arc::as_ptr(queue))) {
            fed.retain(|known| known.strong_count() > 0);
            fed.push(Arc::downgrade(queue));
        }
    };
    if !IS_OURS.get() {
        let _ = FED.try_with(note);
    }
}

extern "C" fn drain() {
    drain_only(|| QUEUES.lock().clone());
}

/// Waits for the work that is in these queues now, and for the tasks that are running.
fn drain_only(queues: impl FnOnce() -> Vec<Weak<Shared>>) {
    if is_forked() {
        return;
    }
    queues().iter().filter_map(Weak::upgrade).for_each(|queue| queue.drain());
    // While the library is open, other threads may start new tasks without end.
    let mut count = BUSY.lock();
    let mut endings = if STATE.load(Ordering::SeqCst) == OPEN { *count } else { usize::MAX };
    while *count > 0 && endings > 0 {
        BUSY_CHANGED.wait(&mut count);
        endings -= 1;
    }
}
