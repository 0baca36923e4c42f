//! The one error type of every layer.

/// The kind of a failure. The C API's `gpcogl_error_t` has one code for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A null pointer, a box outside its array, or a size or value that makes no sense.
    Argument,
    /// An id or context that was freed, or that belongs to another context.
    Handle,
    /// The shader does not compile.
    Compile,
    /// The names, types or bindings of a call do not fit the shader.
    Binding,
    /// The host or the device is out of memory.
    Memory,
    /// A stated limit of the library or of the device was passed.
    Limit,
    /// The device or the library cannot do this.
    Unsupported,
    /// There is no usable device, it was lost, or the process can no longer use it.
    Device,
    /// A checked program read outside an array or buffer.
    Bounds,
    /// A fault in this library or in the driver.
    Internal,
}

/// A failure, with a message that names its cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

/// Boxed, so that the result of a call that succeeds fits in a register.
#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: Box<str>,
}

/// The result of any call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<Box<str>>) -> Self {
        Self(Box::new(Details { kind, message: message.into() }))
    }

    /// Keeps the message of a caught panic.
    pub(crate) fn from_panic(payload: &(dyn std::any::Any + Send)) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied());
        Self::new(ErrorKind::Internal, format!("internal error: {}", text.unwrap_or("panic")))
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

/// Makes an [`Error`] from a kind and a format string.
macro_rules! error {
    ($kind:ident, $($format:tt)+) => {
        $crate::error::Error::new($crate::error::ErrorKind::$kind, format!($($format)+))
    };
}

/// Returns an [`Error`] from the enclosing function.
macro_rules! bail {
    ($($argument:tt)+) => {
        return Err($crate::error::error!($($argument)+).into())
    };
}

/// Returns an [`Error`] from the enclosing function unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($argument:tt)+) => {
        if !$condition {
            $crate::error::bail!($($argument)+);
        }
    };
}

pub(crate) use {bail, ensure, error};

/// Runs `body`, and turns a panic into an error.
pub(crate) fn catching<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(body))
        .unwrap_or_else(|payload| Err(Error::from_panic(&*payload)))
}

/// [`catching`], for a body that fails only by a panic.
pub(crate) fn caught<T>(body: impl FnOnce() -> T) -> Result<T> {
    catching(|| Ok(body()))
}
