//! C's pointers, strings and numbers, checked and made into Rust's.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::NonNull;

use crate::error::{Result, ensure, error};
use crate::rect::Rect;

pub(super) fn not_null<T>(pointer: *const T, name: &str) -> Result<()> {
    ensure!(!pointer.is_null(), Argument, "{name} is NULL");
    Ok(())
}

/// # Safety
/// `pointer` is null or a C string that outlives `'a`.
pub(super) unsafe fn c_string<'a>(pointer: *const c_char, name: &str) -> Result<&'a CStr> {
    // SAFETY: by the contract above.
    not_null(pointer, name).map(|()| unsafe { CStr::from_ptr(pointer) })
}

/// # Safety
/// As for [`c_string`].
pub(super) unsafe fn c_text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    // SAFETY: by the contract above.
    unsafe { c_string(pointer, name) }?.to_str().map_err(|_| error!(Argument, "{name} is not UTF-8"))
}

/// # Safety
/// `pointer` is null or has `length` bytes that outlive `'a`.
pub(super) unsafe fn bytes<'a>(pointer: *const c_void, length: usize, name: &str) -> Result<&'a [u8]> {
    ensure!(length <= isize::MAX as usize, Argument, "no {name} has {length} bytes");
    // SAFETY: by the contract above.
    not_null(pointer, name).map(|()| unsafe { std::slice::from_raw_parts(pointer.cast(), length) })
}

/// # Safety
/// `pointer` is null or has `length` writable bytes that outlive `'a`.
pub(super) unsafe fn bytes_mut<'a>(pointer: *mut c_void, length: usize, name: &str) -> Result<&'a mut [u8]> {
    // SAFETY: by the contract above.
    not_null(pointer, name).map(|()| unsafe { std::slice::from_raw_parts_mut(pointer.cast(), length) })
}

pub(super) fn not_negative<T: Copy + std::fmt::Display, U: TryFrom<T>>(value: T, name: &str) -> Result<U> {
    U::try_from(value).map_err(|_| error!(Argument, "{name} is negative: {value}"))
}

/// The case of a C enum that counts from 0. `what` is such as "a filter".
pub(super) fn case_of<T: Copy>(cases: &[T], code: c_int, what: &str) -> Result<T> {
    cases.get(code as usize).copied().ok_or_else(|| error!(Argument, "{code} is not {what}"))
}

pub(super) fn rect(x0: c_int, y0: c_int, w: c_int, h: c_int) -> Result<Rect> {
    ensure!(x0.min(y0).min(w).min(h) >= 0, Argument, "the box {w} x {h} at {x0}, {y0} has a negative number");
    Ok(Rect::new(x0 as u32, y0 as u32, w as u32, h as u32))
}

pub(super) fn box3([x0, y0, z0]: [c_int; 3], [w, h, d]: [c_int; 3]) -> Result<Rect> {
    Ok(rect(x0, y0, w, h)?.in_slices(not_negative(z0, "z0")?, not_negative(d, "the depth d")?))
}

/// Copies as much of `text` as fits, with a NUL after it.
pub(super) fn copy_text(to: &mut [c_char], text: &str) {
    let text = &text.as_bytes()[..text.floor_char_boundary(to.len() - 1)];
    to[..text.len()].copy_from_slice(bytemuck::cast_slice(text));
    to[text.len()] = 0;
}

/// Memory that a caller lends to a transfer. It is ours until the transfer's ticket ends.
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
