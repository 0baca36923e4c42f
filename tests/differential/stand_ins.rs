//! Has the library adopt a context in which some of the driver's functions are ours.

use std::ffi::{CStr, c_void};

use gpcogl::{Context, HostGl, Settings};

use crate::driver::Driver;

thread_local! {
    pub static DRIVER: Driver = Driver::on_first_device();
}

/// # Safety
/// Each of the `stand_ins` has the type of the function that it is named for.
pub unsafe fn adopt(stand_ins: &[(&CStr, *const c_void)], fragment_only: bool) -> Context {
    DRIVER.with(|driver| {
        let find =
            |name: &CStr| stand_ins.iter().find(|it| it.0 == name).map_or_else(|| driver.function(name), |it| it.1);
        // SAFETY: the driver's context is current until this thread ends.
        let gl = unsafe { HostGl::new(find) }.unwrap();
        Context::adopt(gl, Settings { fragment_only, tune: false, cache: false, ..Settings::default() }).unwrap()
    })
}
