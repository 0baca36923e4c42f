//! Recordings.

use std::ffi::c_int;

use crate::capi::arguments::not_negative;
use crate::capi::registry::{status, with_context};
use crate::capi::types::*;
use crate::error::error;
use crate::id::RecordingId;

/// Names calls that were recorded. 0 is none.
pub type gpcogl_recording_t = GLuint;

/// Until gpcogl_record_end, this thread's calls are checked and kept, not run. Other threads' calls run as usual.
///
/// Those that move data to or from the host, or make a buffer or a counter, are refused. Compiling, freeing and
/// asking about an object take effect at once. A new array is made at once, and each replay makes it as new again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_record(ctx: *mut gpcogl_t) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe { status("gpcogl_record", ctx, |context| context.record()) }
}

/// Ends this thread's recording. Returns 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_record_end(ctx: *mut gpcogl_t) -> gpcogl_recording_t {
    // SAFETY: the caller's pointer.
    unsafe { with_context("gpcogl_record_end", ctx, 0, |context| Ok(context.record_end()?.0)) }
}

/// As if the recorded calls were made that often. If any would be refused, as for a freed array, none is made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_replay(ctx: *mut gpcogl_t, recording: gpcogl_recording_t, times: c_int) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        status("gpcogl_replay", ctx, |context| context.replay(RecordingId(recording), not_negative(times, "times")?))
    }
}

/// A gpcogl_replay that can be stopped. It makes the next few calls, and counts them in *made, which starts as 0.
/// Returns 1 while more are left, then 0, or -1 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_replay_part(
    ctx: *mut gpcogl_t,
    recording: gpcogl_recording_t,
    times: i64,
    made: *mut u64,
) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe {
        with_context("gpcogl_replay_part", ctx, -1, |context| {
            let made = made.as_mut().ok_or_else(|| error!(Argument, "made is NULL"))?;
            context.replay_part(RecordingId(recording), not_negative(times, "times")?, made).map(c_int::from)
        })
    }
}

/// Frees a recording. Others in which it was replayed still work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_recording_free(ctx: *mut gpcogl_t, recording: gpcogl_recording_t) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe { status("gpcogl_recording_free", ctx, |context| context.recording_free(RecordingId(recording))) }
}
