//! Where a GL context comes from: EGL, an X11 window, or the application.

pub(crate) mod context_mark;
pub(crate) mod egl;
pub(crate) mod host_state;
pub(crate) mod window;
