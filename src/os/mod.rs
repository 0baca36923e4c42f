//! Living in someone else's process.

#![allow(unsafe_code)]

pub(crate) mod child_exit;
pub(crate) mod process;
pub(crate) mod signal;
