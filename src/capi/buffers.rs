//! Buffers and counters.

use std::ffi::{c_int, c_void};

use super::arguments::{bytes, bytes_mut, not_negative, not_null};
use super::registry::{status, with_context};
use super::types::*;
use crate::context::Context;
use crate::error::{Result, error};
use crate::id::{BINDINGS, BufferId, CounterId};

fn counter(context: &Context, binding_or_id: GLuint) -> Result<CounterId> {
    if binding_or_id < BINDINGS { context.counter_at(binding_or_id) } else { Ok(CounterId(binding_or_id)) }
}

/// For a buffer that calls take by name, with GPCOGL_C_BUFFER, or that is bound later.
pub const GPCOGL_NO_BINDING: GLuint = 4294967295;

/// Makes a storage buffer (OpenGL 4.3) on a binding below 4096, for every program of the context, or on
/// GPCOGL_NO_BINDING. With a NULL `inp` it holds zeros. What the binding held stays readable by its id.
/// Returns 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_buffer_init(
    ctx: *mut gpcogl_t,
    binding: GLuint,
    inp: *const c_void,
    size_in_bytes: c_int,
) -> gpcogl_buffer_id_t {
    // SAFETY: the caller's pointers.
    unsafe {
        with_context("gpcogl_buffer_init", ctx, 0, |context| {
            let size = not_negative(size_in_bytes, "the size")?;
            let binding = Some(binding).filter(|&binding| binding != GPCOGL_NO_BINDING);
            context.check_buffer(binding, size)?;
            let buffer = match inp.is_null() {
                true => context.buffer_init(
                    binding,
                    &memmap2::MmapMut::map_anon(size).map_err(|cause| error!(Memory, "{cause}"))?,
                ),
                false => context.buffer_init(binding, bytes(inp, size, "inp")?),
            };
            Ok(buffer?.0)
        })
    }
}

/// Downloads part of a buffer, once the work that it depends on is done.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_buffer_get(
    ctx: *mut gpcogl_t,
    buffid: gpcogl_buffer_id_t,
    dst: *mut c_void,
    offset: GLintptr,
    size_in_bytes: GLsizeiptr,
) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe {
        status("gpcogl_buffer_get", ctx, |context| {
            let (offset, size) = range(context, buffid, offset, size_in_bytes)?;
            context.buffer_get(BufferId(buffid), bytes_mut(dst, size, "dst")?, offset)
        })
    }
}

/// Checks the range before a slice of that length is made.
fn range(context: &Context, buffid: gpcogl_buffer_id_t, offset: GLintptr, size: GLsizeiptr) -> Result<(usize, usize)> {
    let (offset, size) = (not_negative(offset, "the offset")?, not_negative(size, "the size")?);
    context.check_buffer_range(BufferId(buffid), offset, size).map(|()| (offset, size))
}

/// Frees a buffer, and empties the bindings that it is on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_buffer_free(ctx: *mut gpcogl_t, buffid: gpcogl_buffer_id_t) {
    // SAFETY: the caller's pointer.
    unsafe { status("gpcogl_buffer_free", ctx, |context| context.buffer_free(BufferId(buffid))) };
}

/// Makes an atomic counter (OpenGL 4.2) on a binding below 4096, for every program of the context.
/// Counters have bindings of their own, apart from buffers. Returns 0 on failure.
/// Ids are above 4096, so the other counter calls take either the binding or the id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_actr_init(ctx: *mut gpcogl_t, binding: GLuint, initval: GLuint) -> gpcogl_actr_id_t {
    // SAFETY: the caller's pointer.
    unsafe { with_context("gpcogl_actr_init", ctx, 0, |context| Ok(context.counter_init(binding, initval)?.0)) }
}

/// A counter's value. It has no failure value: it then logs, sets gpcogl_error and returns 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_actr_get(ctx: *mut gpcogl_t, binding: GLuint) -> GLuint {
    // SAFETY: the caller's pointer.
    unsafe { with_context("gpcogl_actr_get", ctx, 0, |context| context.counter_get(counter(context, binding)?)) }
}

/// Frees a counter, and empties its binding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_actr_free(ctx: *mut gpcogl_t, actr_id: gpcogl_actr_id_t) {
    // SAFETY: the caller's pointer.
    unsafe { status("gpcogl_actr_free", ctx, |context| context.counter_free(counter(context, actr_id)?)) };
}

/// Writes part of a buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_buffer_put(
    ctx: *mut gpcogl_t,
    buffid: gpcogl_buffer_id_t,
    src: *const c_void,
    offset: GLintptr,
    size_in_bytes: GLsizeiptr,
) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe {
        status("gpcogl_buffer_put", ctx, |context| {
            let (offset, size) = range(context, buffid, offset, size_in_bytes)?;
            context.buffer_put(BufferId(buffid), bytes(src, size, "src")?, offset)
        })
    }
}

/// Sets every byte of a buffer to zero. It does not wait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_buffer_clear(ctx: *mut gpcogl_t, buffid: gpcogl_buffer_id_t) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe { status("gpcogl_buffer_clear", ctx, |context| context.buffer_clear(BufferId(buffid))) }
}

/// Copies all cells of src into a buffer, packed as in host memory. It does not wait.
/// The byte offset is a multiple of 4. If the cells end within a word, the buffer has all of that word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_to_buffer(
    ctx: *mut gpcogl_t,
    buffid: gpcogl_buffer_id_t,
    offset: GLintptr,
    src: gpcogl_array_id_t,
) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        status("gpcogl_array_to_buffer", ctx, |context| {
            context.array_to_buffer(BufferId(buffid), not_negative(offset, "the offset")?, src.into())
        })
    }
}

/// The other way round: fills dst from a buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_from_buffer(
    ctx: *mut gpcogl_t,
    dst: gpcogl_array_id_t,
    buffid: gpcogl_buffer_id_t,
    offset: GLintptr,
) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        status("gpcogl_array_from_buffer", ctx, |context| {
            context.array_from_buffer(dst.into(), BufferId(buffid), not_negative(offset, "the offset")?)
        })
    }
}

/// Puts a buffer on a binding. It also stays on any others that it is on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_buffer_bind(ctx: *mut gpcogl_t, buffid: gpcogl_buffer_id_t, binding: GLuint) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe { status("gpcogl_buffer_bind", ctx, |context| context.buffer_bind(BufferId(buffid), binding)) }
}

/// Sets a counter, given its binding or its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_actr_set(ctx: *mut gpcogl_t, binding: GLuint, value: GLuint) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        status("gpcogl_actr_set", ctx, |context| match binding < BINDINGS {
            true => context.counter_set_at(binding, value),
            false => context.counter_set(CounterId(binding), value),
        })
    }
}

/// Like gpcogl_actr_get, with a failure value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_actr_read(ctx: *mut gpcogl_t, binding: GLuint, value: *mut GLuint) -> c_int {
    // SAFETY: the caller's pointers, and `value` is not null.
    unsafe {
        status("gpcogl_actr_read", ctx, |context| {
            not_null(value, "value")?;
            context.counter_get(counter(context, binding)?).map(|read| value.write(read))
        })
    }
}
