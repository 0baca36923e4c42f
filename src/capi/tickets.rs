//! Asynchronous transfers, and timers.

use std::ffi::{c_int, c_void};

use super::arguments::{Lent, not_null, rect};
use super::arrays::box_bytes;
use super::registry::{Handle, status, with_context};
use super::types::*;
use crate::context::Transfer;
use crate::error::{Error, Result, error};
use crate::id::{self, ArrayId};
use crate::rect::Rect;

/// Names a transfer that is under way. 0 is none.
pub type gpcogl_ticket_t = GLuint;

fn issue(context: &Handle, transfer: Transfer<Lent>) -> gpcogl_ticket_t {
    let mut tickets = context.tickets.lock();
    let ticket = id::short(|id| tickets.contains_key(&id));
    tickets.insert(ticket, transfer);
    ticket
}

pub(super) fn start_get(context: &Handle, dst: *mut c_void, src: ArrayId, rect: Rect) -> Result<gpcogl_ticket_t> {
    let cells = Lent::new(dst, box_bytes(context, src, rect)?, "dst")?;
    Ok(issue(context, context.array_get_async(cells, src, rect)?))
}

pub(super) fn start_put(context: &Handle, dst: ArrayId, src: *const c_void, rect: Rect) -> Result<gpcogl_ticket_t> {
    let cells = Lent::new(src, box_bytes(context, dst, rect)?, "src")?;
    Ok(issue(context, context.array_put_async(dst, cells, rect)?))
}

fn unknown_ticket() -> Error {
    error!(Handle, "the ticket has ended, or belongs to another context")
}

/// Starts to download a box, as it is after the calls so far. Leave dst alone until the ticket is done.
/// A w or h of 0 reaches to the array's edge: 0 never means empty. Returns 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_get_async(
    ctx: *mut gpcogl_t,
    dst: *mut c_void,
    src: gpcogl_array_id_t,
    x0: GLint,
    y0: GLint,
    w: GLsizei,
    h: GLsizei,
) -> gpcogl_ticket_t {
    // SAFETY: the caller's pointers.
    unsafe {
        with_context("gpcogl_array_get_async", ctx, 0, |context| {
            start_get(context, dst, src.into(), rect(x0, y0, w, h)?)
        })
    }
}

/// Starts to write a box. Later calls see the new cells. Leave src alone until the ticket is done.
/// A w or h of 0 reaches to the array's edge: 0 never means empty. Returns 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_put_async(
    ctx: *mut gpcogl_t,
    dst: gpcogl_array_id_t,
    src: *const c_void,
    x0: GLint,
    y0: GLint,
    w: GLsizei,
    h: GLsizei,
) -> gpcogl_ticket_t {
    // SAFETY: the caller's pointers.
    unsafe {
        with_context("gpcogl_array_put_async", ctx, 0, |context| {
            start_put(context, dst.into(), src, rect(x0, y0, w, h)?)
        })
    }
}

/// 1 if the transfer is done, 0 if not yet, and -1 if it failed. The ticket still needs its gpcogl_wait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_poll(ctx: *mut gpcogl_t, ticket: gpcogl_ticket_t) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        with_context("gpcogl_poll", ctx, -1, |context| {
            Ok(context.tickets.lock().get(&ticket).ok_or_else(unknown_ticket)?.poll()?.into())
        })
    }
}

/// Waits for a transfer, and ends its ticket. Every ticket gets one wait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_wait(ctx: *mut gpcogl_t, ticket: gpcogl_ticket_t) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        status("gpcogl_wait", ctx, |context| {
            let transfer = context.tickets.lock().remove(&ticket);
            transfer.ok_or_else(unknown_ticket)?.wait().map(drop)
        })
    }
}

/// Starts the context's timer at this point in its work. It does not wait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_timer_start(ctx: *mut gpcogl_t) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe { status("gpcogl_timer_start", ctx, |context| context.timer_start()) }
}

/// Waits for the work since gpcogl_timer_start, and gives the time that it took on the device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_timer_stop(ctx: *mut gpcogl_t, device_seconds: *mut f64) -> c_int {
    // SAFETY: the caller's pointers, and `device_seconds` is not null.
    unsafe {
        status("gpcogl_timer_stop", ctx, |context| {
            not_null(device_seconds, "device_seconds")?;
            context.timer_stop().map(|time| device_seconds.write(time.as_secs_f64()))
        })
    }
}
