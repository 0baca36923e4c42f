//! Thin wrappers of GL's objects, and what a device can do.

#![allow(unsafe_code)]

pub(crate) mod buffer;
pub(crate) mod caps;
pub(crate) mod context;
pub(crate) mod formats;
pub(crate) mod link;
pub(crate) mod platform;
pub(crate) mod probe;
pub(crate) mod quirks;
pub(crate) mod texture;

pub use caps::DeviceInfo;
pub use platform::egl::{Device, devices};
