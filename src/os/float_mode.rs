//! The rounding mode, traps and locale that compilers and drivers expect, whatever the host has set.

use std::sync::OnceLock;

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
