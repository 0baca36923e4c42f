//! Where a GL context comes from: a device that EGL lists, an X11 window, or the application.

mod context_mark;
pub(crate) mod devices;
pub(crate) mod egl;
pub(crate) mod host;
pub(crate) mod host_state;
pub(crate) mod window;
mod x11;
