//! Living in someone else's process: threads, `exit` and `fork`, and the processor's modes and caches.

#![allow(unsafe_code)]

pub(crate) mod child_exit;
pub(crate) mod exit;
pub(crate) mod float_mode;
pub(crate) mod process;
pub(crate) mod signal;
pub(crate) mod streaming;
pub(crate) mod thread;
