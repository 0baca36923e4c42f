//! Thin wrappers of GL's objects, and what a device can do. Every call of GL is made here.
//!
//! Each object holds its [`Gl`](context::Gl), which cannot leave its thread, and is used only while its context is
//! current there. That makes the plain GL calls sound. Each `unsafe` block gives only what it needs beyond that.

#![allow(unsafe_code)]

pub(crate) mod buffer;
pub(crate) mod caps;
pub(crate) mod context;
pub(crate) mod fence;
pub(crate) mod framebuffer;
pub(crate) mod platform;
pub(crate) mod probe;
pub(crate) mod program;
pub(crate) mod query;
pub(crate) mod quirks;
pub(crate) mod texture;
pub(crate) mod triangle;

pub use caps::DeviceInfo;
pub use platform::devices::{Device, devices};
pub use platform::host::HostGl;
