//! Reduce and scan.

use std::ffi::{c_int, c_void};

use super::arguments::{box3, bytes_mut, case_of, not_negative, not_null, rect};
use super::registry::status;
use super::types::*;
use crate::cell::Operation;
use crate::context::{Axes, Context, ScanKind};
use crate::error::{Result, ensure};
use crate::id::ArrayId;
use crate::rect::Rect;

/// How reduce and scan combine cells. They work on each component. Integers wrap, and a NaN spreads.
/// Float sums go by a tree, and repeat bit for bit. Those of narrow floats have 32 bits until a result is stored.
#[repr(C)]
#[allow(dead_code, reason = "it is declared for the header")]
pub enum gpcogl_op_e {
    GPCOGL_SUM,
    GPCOGL_MIN,
    GPCOGL_MAX,
    /// Sums into 64 bits a component: int64_t or uint64_t, which is exact, or double. It goes only to the host.
    GPCOGL_SUM64 = 64,
}
#[allow(dead_code, reason = "it is declared for the header")]
pub type gpcogl_op_t = gpcogl_op_e;
pub type OperationCode = c_int;

const SUM64: OperationCode = gpcogl_op_e::GPCOGL_SUM64 as OperationCode;

pub(super) fn operation(code: OperationCode) -> Result<Operation> {
    ensure!(
        code != SUM64,
        Argument,
        "no array holds the 64 bits of the operation GPCOGL_SUM64. Use gpcogl_array_reduce"
    );
    case_of(&[Operation::Sum, Operation::Min, Operation::Max], code, "an operation")
}

/// `None` is the sum of 64 bits.
fn operation_to_host(code: OperationCode) -> Result<Option<Operation>> {
    (code != SUM64).then(|| operation(code)).transpose()
}

/// # Safety
/// `cell` is null or has room for the result.
pub(super) unsafe fn reduce(
    context: &Context,
    cell: *mut c_void,
    src: ArrayId,
    op: OperationCode,
    rect: Rect,
) -> Result<()> {
    let operation = operation_to_host(op)?;
    // SAFETY: by the contract above.
    let cell = unsafe { bytes_mut(cell, context.reduced_bytes(src, operation, None)?, "cell") }?;
    context.box_to_host(cell, src, operation, rect)
}

/// Combines a box of src into one cell in host memory. A w or h of 0 reaches to the array's edge: 0 never means empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_reduce(
    ctx: *mut gpcogl_t,
    cell: *mut c_void,
    src: gpcogl_array_id_t,
    op: OperationCode,
    x0: GLint,
    y0: GLint,
    w: GLsizei,
    h: GLsizei,
) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe { status("gpcogl_array_reduce", ctx, |context| reduce(context, cell, src.into(), op, rect(x0, y0, w, h)?)) }
}

/// Combines a box of src into the cell dx, dy of dst, which has the same cell type. It does not wait.
/// A w or h of 0 reaches to the array's edge: 0 never means empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_reduce_to(
    ctx: *mut gpcogl_t,
    dst: gpcogl_array_id_t,
    dx: GLint,
    dy: GLint,
    src: gpcogl_array_id_t,
    op: OperationCode,
    x0: GLint,
    y0: GLint,
    w: GLsizei,
    h: GLsizei,
) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        status("gpcogl_array_reduce_to", ctx, |context| {
            context.array_reduce_to(
                dst.into(),
                not_negative(dx, "dx")?,
                not_negative(dy, "dy")?,
                src.into(),
                operation(op)?,
                rect(x0, y0, w, h)?,
            )
        })
    }
}

/// An inclusive scan over all cells in memory order. dst has src's cell type and size, and may be src.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_scan(
    ctx: *mut gpcogl_t,
    dst: gpcogl_array_id_t,
    src: gpcogl_array_id_t,
    op: OperationCode,
) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe { status("gpcogl_array_scan", ctx, |context| context.array_scan(dst.into(), src.into(), operation(op)?)) }
}

/// Combines each line of src along one axis into a cell in host memory (OpenGL 4.3).
/// `cells` holds an array of src's size, but for a length of 1 along that axis.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_reduce_along(
    ctx: *mut gpcogl_t,
    cells: *mut c_void,
    src: gpcogl_array_id_t,
    op: OperationCode,
    axis: c_int,
) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe {
        status("gpcogl_array_reduce_along", ctx, |context| {
            let (operation, axis) = (operation_to_host(op)?, Axes::from_bits(axis)?);
            let cells = bytes_mut(cells, context.reduced_bytes(src.into(), operation, Some(axis))?, "cells")?;
            context.lines_to_host(cells, src.into(), operation, axis)
        })
    }
}

/// The same into another array, which has src's cell type. A 2D array is one slice. It does not wait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_reduce_along_to(
    ctx: *mut gpcogl_t,
    dst: gpcogl_array_id_t,
    src: gpcogl_array_id_t,
    op: OperationCode,
    axis: c_int,
) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        status("gpcogl_array_reduce_along_to", ctx, |context| {
            context.array_reduce_along_to(dst.into(), src.into(), operation(op)?, Axes::from_bits(axis)?)
        })
    }
}

/// Whether a cell's result in a scan takes in the cell itself.
#[repr(C)]
#[allow(dead_code, reason = "it is declared for the header")]
pub enum gpcogl_scan_e {
    GPCOGL_INCLUSIVE,
    /// It has only the cells before it. The first gets 0 for a sum, and else the value that loses to every other.
    GPCOGL_EXCLUSIVE,
}
#[allow(dead_code, reason = "it is declared for the header")]
pub type gpcogl_scan_t = gpcogl_scan_e;
pub type ScanCode = c_int;

/// Like gpcogl_array_scan, for each line along one axis (OpenGL 4.3), or with GPCOGL_ALL_AXES for all cells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_scan_along(
    ctx: *mut gpcogl_t,
    dst: gpcogl_array_id_t,
    src: gpcogl_array_id_t,
    op: OperationCode,
    axis: c_int,
    kind: ScanCode,
) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        status("gpcogl_array_scan_along", ctx, |context| {
            let kind = case_of(&[ScanKind::Inclusive, ScanKind::Exclusive], kind, "a kind of scan")?;
            context.array_scan_along(dst.into(), src.into(), operation(op)?, Axes::from_bits(axis)?, kind)
        })
    }
}

/// # Safety
/// `xyz` is null or has room for three.
unsafe fn locate(context: &Context, xyz: *mut GLint, src: ArrayId, operation: Operation, rect: Rect) -> Result<()> {
    not_null(xyz, "xyz")?;
    let place = context.locate(src, operation, rect)?.map(|coordinate| coordinate as GLint);
    // SAFETY: by the contract above.
    unsafe { xyz.cast::<[GLint; 3]>().write(place) };
    Ok(())
}

/// Writes three numbers to xyz: where in src the least cell of a box is. Six zeros are the whole array.
/// Cells have one component. Of equal ones it is the first in memory order. -0 equals 0, and a NaN wins.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_argmin(
    ctx: *mut gpcogl_t,
    xyz: *mut GLint,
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
        status("gpcogl_array_argmin", ctx, |context| {
            locate(context, xyz, src.into(), Operation::Min, box3([x0, y0, z0], [w, h, d])?)
        })
    }
}

/// The same for the greatest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_argmax(
    ctx: *mut gpcogl_t,
    xyz: *mut GLint,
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
        status("gpcogl_array_argmax", ctx, |context| {
            locate(context, xyz, src.into(), Operation::Max, box3([x0, y0, z0], [w, h, d])?)
        })
    }
}
