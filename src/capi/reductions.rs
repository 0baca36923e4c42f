//! Reduce and scan.

use std::ffi::{c_int, c_void};

use super::arguments::{bytes_mut, not_negative, rect};
use super::registry::status;
use super::types::*;
use crate::cell::Operation;
use crate::context::Context;
use crate::error::{Result, ensure, error};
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
    /// Sums into 64 bits a component: int64_t or uint64_t, which is exact, or double. Only gpcogl_array_reduce takes it.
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
    [Operation::Sum, Operation::Min, Operation::Max]
        .get(code as usize)
        .copied()
        .ok_or_else(|| error!(Argument, "{code} is not an operation"))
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
    let (ct, _) = context.shape(src)?;
    // SAFETY: by the contract above.
    let room = |bytes: usize| unsafe { bytes_mut(cell, bytes, "cell") };
    match op {
        SUM64 => context.array_sum64(room(8 * ct.components())?, src, rect),
        _ => context.array_reduce(room(ct.bytes())?, src, operation(op)?, rect),
    }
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
