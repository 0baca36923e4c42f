//! Turns the C++ exceptions of glslang and SPIRV-Tools into errors. SPIRV-Cross catches its own.
//!
//! Those two are built without exceptions, but the standard library throws through them. What they held at that moment
//! is not freed.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_int, c_void};

use crate::error::{Result, bail};

unsafe extern "C-unwind" {
    fn gpcogl_catching(
        body: unsafe extern "C-unwind" fn(*mut c_void),
        data: *mut c_void,
        message: *mut u8,
        capacity: usize,
    ) -> c_int;
}

/// `body` must call what may throw through a declaration that is `extern "C-unwind"`.
pub(crate) fn catching<T>(body: impl FnOnce() -> T) -> Result<T> {
    unsafe extern "C-unwind" fn run(data: *mut c_void) {
        // SAFETY: this is the pointer to `call` below.
        unsafe { (*data.cast::<&mut dyn FnMut()>())() }
    }
    let (mut body, mut result, mut message) = (Some(body), None, [0; 256]);
    let mut call: &mut dyn FnMut() = &mut || result = body.take().map(|body| body());
    // SAFETY: both pointers are live throughout the call.
    let status = unsafe { gpcogl_catching(run, (&raw mut call).cast(), message.as_mut_ptr(), message.len()) };
    match (result, status) {
        (Some(result), _) => Ok(result),
        (None, 1) => bail!(Memory, "the compiler ran out of memory"),
        (None, _) => {
            let message = CStr::from_bytes_until_nul(&message).unwrap_or_default();
            bail!(Internal, "internal error: the compiler threw {message:?}")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::catching;
    use crate::error::ErrorKind;

    unsafe extern "C-unwind" {
        #[link_name = "_Znwm"]
        fn operator_new(bytes: usize) -> *mut u8;
    }

    #[test]
    fn a_failed_allocation_is_an_error() {
        // SAFETY: it takes any size.
        let outcome = catching(|| unsafe { operator_new(std::hint::black_box(usize::MAX / 2)) });
        assert_eq!(outcome.map_err(|error| error.kind()), Err(ErrorKind::Memory));
    }

    #[test]
    #[should_panic(expected = "on purpose")]
    fn a_panic_passes_through() {
        _ = catching(|| panic!("on purpose"));
    }
}
