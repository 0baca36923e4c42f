//! The panic guard, each thread's last error, and the log.

use std::cell::{Cell, UnsafeCell};
use std::ffi::{CString, c_char, c_int, c_void};

use parking_lot::RwLock;

use super::arguments::copy_text;
use crate::error::{Error, ErrorKind, Result, catching};

/// Why a call failed.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum gpcogl_error_e {
    /// No call of this thread has failed.
    GPCOGL_OK,
    /// A NULL, a box outside its array, or a size or value that makes no sense.
    GPCOGL_E_ARGUMENT,
    /// An id or context that was freed, or that belongs to another context.
    GPCOGL_E_HANDLE,
    /// The shader does not compile.
    GPCOGL_E_COMPILE,
    /// The names, types or bindings of a call do not fit the shader.
    GPCOGL_E_BINDING,
    /// The host or the device is out of memory.
    GPCOGL_E_MEMORY,
    /// A stated limit of the library or of the device was passed.
    GPCOGL_E_LIMIT,
    /// The device or the library cannot do this.
    GPCOGL_E_UNSUPPORTED,
    /// There is no usable device, it was lost, or the process has forked or is exiting.
    GPCOGL_E_DEVICE,
    /// A checked program read outside an array or buffer.
    GPCOGL_E_BOUNDS,
    /// A fault in this library or in the driver.
    GPCOGL_E_INTERNAL,
}
pub type gpcogl_error_t = gpcogl_error_e;

/// The level of a failed call's message.
pub const GPCOGL_LOG_ERROR: c_int = 0;
/// The level of a message from a call that succeeded, such as that a GPU did not work and was passed over.
pub const GPCOGL_LOG_WARNING: c_int = 1;

type Log = unsafe extern "C" fn(user: *mut c_void, level: c_int, message: *const c_char);

/// The function, and the address that it is given.
static LOG: RwLock<Option<(Log, usize)>> = RwLock::new(Some((log_to_stderr, 0)));

// These have no destructor, so they still work in exit handlers.
thread_local! {
    static CODE: Cell<gpcogl_error_t> = const { Cell::new(gpcogl_error_t::GPCOGL_OK) };
    static MESSAGE: UnsafeCell<[c_char; 4096]> = const { UnsafeCell::new([0; 4096]) };
}

/// Runs the body of a C function. An error or a panic is recorded and logged, and gives `failure`.
pub(super) fn guard<T>(function: &str, failure: T, body: impl FnOnce() -> Result<T>) -> T {
    catching(body).unwrap_or_else(|error| {
        report(function, &error);
        failure
    })
}

#[cold]
fn report(function: &str, error: &Error) {
    use gpcogl_error_e::*;
    let (code, message) = (
        match error.kind() {
            ErrorKind::Argument => GPCOGL_E_ARGUMENT,
            ErrorKind::Handle => GPCOGL_E_HANDLE,
            ErrorKind::Compile => GPCOGL_E_COMPILE,
            ErrorKind::Binding => GPCOGL_E_BINDING,
            ErrorKind::Memory => GPCOGL_E_MEMORY,
            ErrorKind::Limit => GPCOGL_E_LIMIT,
            ErrorKind::Unsupported => GPCOGL_E_UNSUPPORTED,
            ErrorKind::Device => GPCOGL_E_DEVICE,
            ErrorKind::Bounds => GPCOGL_E_BOUNDS,
            ErrorKind::Internal => GPCOGL_E_INTERNAL,
        },
        // A compile error starts with its place, as editors expect.
        if error.kind() == ErrorKind::Compile { error.to_string() } else { format!("{function}: {error}") }
            .replace('\0', " "),
    );
    CODE.set(code);
    // SAFETY: only this thread writes its message, and no reference to it is live.
    MESSAGE.with(|text| copy_text(unsafe { &mut *text.get() }, &message));
    log(GPCOGL_LOG_ERROR, &message);
}

pub(super) fn log(level: c_int, message: &str) {
    let log = *LOG.read();
    if let (Some((log, user)), Ok(message)) = (log, CString::new(message)) {
        // SAFETY: the caller of `gpcogl_set_log` vouched for the pair.
        unsafe { log(std::ptr::with_exposed_provenance_mut(user), level, message.as_ptr()) }
    }
}

/// Takes no lock, so that it also works in a forked child.
unsafe extern "C" fn log_to_stderr(_: *mut c_void, _: c_int, message: *const c_char) {
    // SAFETY: the message is a C string, and the line has the length that is passed.
    unsafe {
        let line = [b"gpcogl: ", std::ffi::CStr::from_ptr(message).to_bytes(), b"\n"].concat();
        libc::write(libc::STDERR_FILENO, line.as_ptr().cast(), line.len());
    }
}

/// The code of the calling thread's last failed call. A call that succeeds does not change it.
#[unsafe(no_mangle)]
pub extern "C" fn gpcogl_error() -> gpcogl_error_t {
    CODE.get()
}

/// The message of the calling thread's last failed call, or "". The thread's next failure replaces it.
#[unsafe(no_mangle)]
pub extern "C" fn gpcogl_error_message() -> *const c_char {
    MESSAGE.with(|text| text.get().cast_const().cast())
}

/// Sends messages to `log` in place of stderr. NULL silences them.
/// It is called on the thread that made the call, and may call this library.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_set_log(
    log: Option<unsafe extern "C" fn(user: *mut c_void, level: c_int, message: *const c_char)>,
    user: *mut c_void,
) {
    *LOG.write() = log.map(|log| (log, user.expose_provenance()));
}

/// The library's version, as "major.minor.patch".
#[unsafe(no_mangle)]
pub extern "C" fn gpcogl_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
