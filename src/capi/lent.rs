//! Memory that a C caller lends to a transfer.

use std::ffi::c_void;
use std::ptr::NonNull;

use super::arguments::not_null;
use crate::error::Result;

/// It is ours until the transfer's ticket ends.
pub(super) struct Lent(NonNull<[u8]>);

// SAFETY: the caller leaves the memory alone until then.
unsafe impl Send for Lent {}

impl Lent {
    pub(super) fn new(start: *const c_void, length: usize, name: &str) -> Result<Self> {
        not_null(start, name)?;
        Ok(Self(NonNull::slice_from_raw_parts(NonNull::new(start.cast_mut().cast()).expect("it is not null"), length)))
    }
}

impl AsRef<[u8]> for Lent {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: the caller's memory.
        unsafe { self.0.as_ref() }
    }
}

impl AsMut<[u8]> for Lent {
    fn as_mut(&mut self) -> &mut [u8] {
        // SAFETY: the caller's memory. Only a download asks for this, and its memory is writable.
        unsafe { self.0.as_mut() }
    }
}
