//! Volumes, and the calls that take a box in three dimensions.

use std::ffi::{c_int, c_void};

use super::{get, init, put, size};
use crate::capi::arguments::{box3, not_negative};
use crate::capi::reductions::{OperationCode, operation, reduce};
use crate::capi::registry::{status, with_context};
use crate::capi::tickets::{gpcogl_ticket_t, start_get, start_put};
use crate::capi::types::*;
use crate::error::Result;
use crate::extent::Extent;

fn volume(sx: c_int, sy: c_int, sz: c_int) -> Result<Extent> {
    let slice = size(sx, sy)?;
    Extent::of_volume(slice.width, slice.height, not_negative(sz, "the size sz")?)
}

fn corner(dx: GLint, dy: GLint, dz: GLint) -> Result<[u32; 3]> {
    Ok([not_negative(dx, "dx")?, not_negative(dy, "dy")?, not_negative(dz, "dz")?])
}

/// Makes a volume of sz slices, each of sx by sy cells that hold zeros. Returns gpcogl_no_array on failure.
///
/// A shader reads it through a sampler3D, and finds its own slice in gl_Layer. Every call on arrays takes a volume.
/// A box then covers every slice, and the calls that end in box3 take d slices from z0 on. A d of 0 reaches to the
/// last one. To those calls, a 2D array is one slice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_create_3d(
    ctx: *mut gpcogl_t,
    ct: CellTypeCode,
    sx: c_int,
    sy: c_int,
    sz: c_int,
) -> gpcogl_array_id_t {
    // SAFETY: the caller's pointer.
    unsafe {
        with_context("gpcogl_array_create_3d", ctx, gpcogl_no_array, |context| {
            Ok(context.create(cell_type(ct)?, volume(sx, sy, sz)?)?.into())
        })
    }
}

/// Makes a volume from host data: slice after slice, each as for gpcogl_array_init. Returns gpcogl_no_array on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_init_3d(
    ctx: *mut gpcogl_t,
    ct: CellTypeCode,
    inp: *const c_void,
    sx: c_int,
    sy: c_int,
    sz: c_int,
) -> gpcogl_array_id_t {
    // SAFETY: the caller's pointers.
    unsafe {
        with_context("gpcogl_array_init_3d", ctx, gpcogl_no_array, |context| {
            init(context, cell_type(ct)?, inp, volume(sx, sy, sz)?)
        })
    }
}

/// The slices of a volume, 0 for a 2D array, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_get_depth(ctx: *mut gpcogl_t, aid: gpcogl_array_id_t) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        with_context("gpcogl_array_get_depth", ctx, -1, |context| Ok(context.shape(aid.into())?.1.depth as c_int))
    }
}

/// The most slices that a volume can have, which is at least 256, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_max_depth(ctx: *mut gpcogl_t) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe { with_context("gpcogl_array_max_depth", ctx, -1, |context| Ok(context.info().max_depth as c_int)) }
}

/// Like gpcogl_array_get_box, for d slices from z0 on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_get_box3(
    ctx: *mut gpcogl_t,
    dst: *mut c_void,
    src: gpcogl_array_id_t,
    x0: GLint,
    y0: GLint,
    z0: GLint,
    w: GLsizei,
    h: GLsizei,
    d: GLsizei,
) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe {
        status("gpcogl_array_get_box3", ctx, |context| get(context, dst, src.into(), box3([x0, y0, z0], [w, h, d])?))
    }
}

/// Like gpcogl_array_put_box, for d slices from z0 on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_put_box3(
    ctx: *mut gpcogl_t,
    dst: gpcogl_array_id_t,
    src: *const c_void,
    x0: GLint,
    y0: GLint,
    z0: GLint,
    w: GLsizei,
    h: GLsizei,
    d: GLsizei,
) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe {
        status("gpcogl_array_put_box3", ctx, |context| put(context, dst.into(), src, box3([x0, y0, z0], [w, h, d])?))
    }
}

/// Like gpcogl_array_get_async, for d slices from z0 on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_get_async_box3(
    ctx: *mut gpcogl_t,
    dst: *mut c_void,
    src: gpcogl_array_id_t,
    x0: GLint,
    y0: GLint,
    z0: GLint,
    w: GLsizei,
    h: GLsizei,
    d: GLsizei,
) -> gpcogl_ticket_t {
    // SAFETY: the caller's pointers.
    unsafe {
        with_context("gpcogl_array_get_async_box3", ctx, 0, |context| {
            start_get(context, dst, src.into(), box3([x0, y0, z0], [w, h, d])?)
        })
    }
}

/// Like gpcogl_array_put_async, for d slices from z0 on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_put_async_box3(
    ctx: *mut gpcogl_t,
    dst: gpcogl_array_id_t,
    src: *const c_void,
    x0: GLint,
    y0: GLint,
    z0: GLint,
    w: GLsizei,
    h: GLsizei,
    d: GLsizei,
) -> gpcogl_ticket_t {
    // SAFETY: the caller's pointers.
    unsafe {
        with_context("gpcogl_array_put_async_box3", ctx, 0, |context| {
            start_put(context, dst.into(), src, box3([x0, y0, z0], [w, h, d])?)
        })
    }
}

/// Like gpcogl_array_copy_box, for d slices from z0 on, to those from dz on. One slice can go to or from a 2D array.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_copy_box3(
    ctx: *mut gpcogl_t,
    dst: gpcogl_array_id_t,
    dx: GLint,
    dy: GLint,
    dz: GLint,
    src: gpcogl_array_id_t,
    x0: GLint,
    y0: GLint,
    z0: GLint,
    w: GLsizei,
    h: GLsizei,
    d: GLsizei,
) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        status("gpcogl_array_copy_box3", ctx, |context| {
            context.array_copy_3d(dst.into(), corner(dx, dy, dz)?, src.into(), box3([x0, y0, z0], [w, h, d])?)
        })
    }
}

/// Like gpcogl_array_reduce, for d slices from z0 on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_reduce_box3(
    ctx: *mut gpcogl_t,
    cell: *mut c_void,
    src: gpcogl_array_id_t,
    op: OperationCode,
    x0: GLint,
    y0: GLint,
    z0: GLint,
    w: GLsizei,
    h: GLsizei,
    d: GLsizei,
) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe {
        status("gpcogl_array_reduce_box3", ctx, |context| {
            reduce(context, cell, src.into(), op, box3([x0, y0, z0], [w, h, d])?)
        })
    }
}

/// Like gpcogl_array_reduce_to, for d slices from z0 on, and into the cell dx, dy, dz.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_reduce_to_box3(
    ctx: *mut gpcogl_t,
    dst: gpcogl_array_id_t,
    dx: GLint,
    dy: GLint,
    dz: GLint,
    src: gpcogl_array_id_t,
    op: OperationCode,
    x0: GLint,
    y0: GLint,
    z0: GLint,
    w: GLsizei,
    h: GLsizei,
    d: GLsizei,
) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        status("gpcogl_array_reduce_to_box3", ctx, |context| {
            let rect = box3([x0, y0, z0], [w, h, d])?;
            context.array_reduce_to_3d(dst.into(), corner(dx, dy, dz)?, src.into(), operation(op)?, rect)
        })
    }
}
