//! Sorting and Fourier transforms.

use std::ffi::c_int;

use super::arguments::case_of;
use super::registry::status;
use super::types::*;
use crate::context::{Axes, Direction};

/// An array's axes. Where a call takes several, join them with |.
#[repr(C)]
#[allow(dead_code, reason = "it is declared for the header")]
pub enum gpcogl_axis_e {
    /// All that the array has.
    GPCOGL_ALL_AXES = 0,
    /// Along each row.
    GPCOGL_AXIS_X = 1,
    /// Along each column.
    GPCOGL_AXIS_Y = 2,
    /// Through the slices of a volume.
    GPCOGL_AXIS_Z = 4,
}

/// Which way a Fourier transform goes.
#[repr(C)]
#[allow(dead_code, reason = "it is declared for the header")]
pub enum gpcogl_direction_e {
    /// The exponent is negative, and nothing is scaled.
    GPCOGL_FORWARD,
    /// The exponent is positive, and the result is divided by the length of each axis.
    GPCOGL_INVERSE,
}
#[allow(dead_code, reason = "it is declared for the header")]
pub type gpcogl_direction_t = gpcogl_direction_e;
pub type DirectionCode = c_int;

/// Sorts the cells of keys in memory order, least first (OpenGL 4.3). Each is one float, int or uint of 32 bits.
/// Equal keys keep their order. -0 equals 0, and NaNs go last.
/// Unless values is gpcogl_no_array, its cells move with their keys. It has the same size, and any cell type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_sort(
    ctx: *mut gpcogl_t,
    keys: gpcogl_array_id_t,
    values: gpcogl_array_id_t,
) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe { status("gpcogl_array_sort", ctx, |context| context.array_sort(keys.into(), values.if_given())) }
}

/// Writes the discrete Fourier transform of src along axes to dst, scaled as NumPy's is (OpenGL 4.3).
/// A cell is GPCOGL_CT_2_FLOAT32 or GPCOGL_CT_2_FLOAT64: the real and the imaginary part.
/// dst has src's cell type and size, which may be any, and may be src.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_fft(
    ctx: *mut gpcogl_t,
    dst: gpcogl_array_id_t,
    src: gpcogl_array_id_t,
    axes: c_int,
    direction: DirectionCode,
) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        status("gpcogl_array_fft", ctx, |context| {
            let direction = case_of(&[Direction::Forward, Direction::Inverse], direction, "a direction")?;
            context.array_fft(dst.into(), src.into(), Axes::from_bits(axes)?, direction)
        })
    }
}
