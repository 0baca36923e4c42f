//! Programs.

use std::ffi::{c_char, c_int};
use std::ptr;

use super::types::*;
use super::{c_string, status, with_context};
use crate::id::ProgramId;

/// Compiles a GLSL fragment shader. Returns 0 on failure, with a message that gives the line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_compile(ctx: *mut gpcogl_t, fragment_shader: *const c_char) -> gpcogl_prog_id_t {
    // SAFETY: the caller's pointers.
    unsafe {
        with_context("gpcogl_compile", ctx, 0, |context| {
            Ok(context.compile(c_string(fragment_shader, "the shader")?.to_bytes())?.0)
        })
    }
}

/// Frees a program. Work that is already queued with it still runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_prog_free(ctx: *mut gpcogl_t, pid: gpcogl_prog_id_t) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        status("gpcogl_prog_free", ctx, |context| {
            context.program_free(ProgramId(pid)).map(|()| context.forget_texts(ProgramId(pid)))
        })
    }
}

/// Says how the program's latest call ran and why, and gives the GLSL that the driver got.
/// The text lives as long as the program. Returns NULL on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_prog_explain(ctx: *mut gpcogl_t, pid: gpcogl_prog_id_t) -> *const c_char {
    let program = ProgramId(pid);
    // SAFETY: the caller's pointer.
    unsafe {
        with_context("gpcogl_prog_explain", ctx, ptr::null(), |context| {
            Ok(context.lend(Some(program), &context.explain(program)?))
        })
    }
}
