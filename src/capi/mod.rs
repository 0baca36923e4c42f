//! The C API: pointers in, one panic guard, codes out. Its doc comments become `include/gpcogl.h`.
//!
//! Every function here trusts its caller in the way that C does: a pointer is null, or points to as much as the
//! header says. That is the reason behind each `unsafe` block that gives no other.

#![allow(unsafe_code, non_camel_case_types, non_upper_case_globals, clippy::missing_safety_doc)]

mod arrays;
mod buffers;
mod builder;
mod compute;
mod contexts;
mod errors;
mod programs;
mod reductions;
mod registry;
mod tickets;
mod types;

use std::ffi::{CStr, c_char, c_int, c_void};

use self::errors::guard;
use self::registry::Handle;
use self::types::gpcogl_t;
use crate::error::{Result, ensure, error};
use crate::rect::Rect;

/// Runs `body` on a context, behind the guard.
///
/// # Safety
/// `ctx` is null or readable.
unsafe fn with_context<T>(
    function: &str,
    ctx: *const gpcogl_t,
    failure: T,
    body: impl FnOnce(&Handle) -> Result<T>,
) -> T {
    // SAFETY: by the contract above.
    guard(function, failure, || body(&*registry::find(unsafe { ctx.as_ref() })?))
}

/// The same for a function that returns 0 or -1.
///
/// # Safety
/// `ctx` is null or readable.
unsafe fn status(function: &str, ctx: *const gpcogl_t, body: impl FnOnce(&Handle) -> Result<()>) -> c_int {
    // SAFETY: by the contract above.
    unsafe { with_context(function, ctx, -1, |context| body(context).map(|()| 0)) }
}

fn not_null<T>(pointer: *const T, name: &str) -> Result<()> {
    ensure!(!pointer.is_null(), Argument, "{name} is NULL");
    Ok(())
}

/// # Safety
/// `pointer` is null or a C string that outlives `'a`.
unsafe fn c_string<'a>(pointer: *const c_char, name: &str) -> Result<&'a CStr> {
    // SAFETY: by the contract above.
    not_null(pointer, name).map(|()| unsafe { CStr::from_ptr(pointer) })
}

/// # Safety
/// As for [`c_string`].
unsafe fn c_text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    // SAFETY: by the contract above.
    unsafe { c_string(pointer, name) }?.to_str().map_err(|_| error!(Argument, "{name} is not UTF-8"))
}

/// # Safety
/// `pointer` is null or has `length` bytes that outlive `'a`.
unsafe fn bytes<'a>(pointer: *const c_void, length: usize, name: &str) -> Result<&'a [u8]> {
    ensure!(length <= isize::MAX as usize, Argument, "no {name} has {length} bytes");
    // SAFETY: by the contract above.
    not_null(pointer, name).map(|()| unsafe { std::slice::from_raw_parts(pointer.cast(), length) })
}

/// # Safety
/// `pointer` is null or has `length` writable bytes that outlive `'a`.
unsafe fn bytes_mut<'a>(pointer: *mut c_void, length: usize, name: &str) -> Result<&'a mut [u8]> {
    // SAFETY: by the contract above.
    not_null(pointer, name).map(|()| unsafe { std::slice::from_raw_parts_mut(pointer.cast(), length) })
}

fn not_negative<T: Copy + std::fmt::Display, U: TryFrom<T>>(value: T, name: &str) -> Result<U> {
    U::try_from(value).map_err(|_| error!(Argument, "{name} is negative: {value}"))
}

fn rect(x0: c_int, y0: c_int, w: c_int, h: c_int) -> Result<Rect> {
    ensure!(x0.min(y0).min(w).min(h) >= 0, Argument, "the box {w} x {h} at {x0}, {y0} has a negative number");
    Ok(Rect::new(x0 as u32, y0 as u32, w as u32, h as u32))
}

/// Copies as much of `text` as fits, with a NUL after it.
fn copy_text(to: &mut [c_char], text: &str) {
    let text = &text.as_bytes()[..text.floor_char_boundary(to.len() - 1)];
    to[..text.len()].copy_from_slice(bytemuck::cast_slice(text));
    to[text.len()] = 0;
}
