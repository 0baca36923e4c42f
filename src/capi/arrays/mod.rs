//! Arrays.

mod volumes;

use std::ffi::{c_int, c_void};

use super::arguments::{bytes, bytes_mut, case_of, not_negative, not_null, rect};
use super::errors::guard;
use super::registry::{status, with_context};
use super::types::*;
use crate::cell::{CellType, Edge, Filter};
use crate::context::Context;
use crate::error::{Result, ensure, error};
use crate::extent::Extent;
use crate::id::ArrayId;
use crate::rect::Rect;

/// The bytes of host data that a box of an array has.
pub(super) fn box_bytes(context: &Context, array: ArrayId, rect: Rect) -> Result<usize> {
    let (cell, size) = context.shape(array)?;
    Ok(rect.within(size)?.cells() * cell.bytes())
}

/// # Safety
/// `dst` is null or has room for the box.
unsafe fn get(context: &Context, dst: *mut c_void, src: ArrayId, rect: Rect) -> Result<()> {
    // SAFETY: by the contract above.
    context.array_get(unsafe { bytes_mut(dst, box_bytes(context, src, rect)?, "dst") }?, src, rect)
}

/// # Safety
/// `src` is null or holds the box.
unsafe fn put(context: &Context, dst: ArrayId, src: *const c_void, rect: Rect) -> Result<()> {
    // SAFETY: by the contract above.
    context.array_put(dst, unsafe { bytes(src, box_bytes(context, dst, rect)?, "src") }?, rect)
}

/// # Safety
/// `inp` is null or holds the cells.
unsafe fn init(context: &Context, cell: CellType, inp: *const c_void, size: Extent) -> Result<gpcogl_array_id_t> {
    context.info().check_size(size)?;
    // SAFETY: by the contract above.
    Ok(context.init(cell, unsafe { bytes(inp, size.cells() * cell.bytes(), "inp") }?, size)?.into())
}

fn size(sx: c_int, sy: c_int) -> Result<Extent> {
    Ok(Extent::new(not_negative(sx, "the size sx")?, not_negative(sy, "the size sy")?))
}

/// Describes a cell type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_cell_info(ct: CellTypeCode, info: *mut gpcogl_cell_info_t) -> c_int {
    guard("gpcogl_cell_info", -1, || {
        not_null(info, "info")?;
        let cell = cell_type(ct)?;
        let (components, bytes) = (cell.components() as c_int, cell.bytes() as c_int);
        let (host_type, name) = (cell.format().row().host_name.as_ptr(), cell.format().row().name.as_ptr());
        // SAFETY: the caller's pointer, which is not null.
        unsafe { info.write(gpcogl_cell_info_t { components, bytes, host_type, name }) };
        Ok(0)
    })
}

/// Makes an array of sx by sy cells that hold zeros. Returns gpcogl_no_array on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_create(
    ctx: *mut gpcogl_t,
    ct: CellTypeCode,
    sx: c_int,
    sy: c_int,
) -> gpcogl_array_id_t {
    // SAFETY: the caller's pointer.
    unsafe {
        with_context("gpcogl_array_create", ctx, gpcogl_no_array, |context| {
            let size = size(sx, sy)?;
            Ok(context.create(cell_type(ct)?, size)?.into())
        })
    }
}

/// Makes an array from host data: row after row, row 0 first, tightly packed. Returns gpcogl_no_array on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_init(
    ctx: *mut gpcogl_t,
    ct: CellTypeCode,
    inp: *const c_void,
    sx: c_int,
    sy: c_int,
) -> gpcogl_array_id_t {
    // SAFETY: the caller's pointers.
    unsafe {
        with_context("gpcogl_array_init", ctx, gpcogl_no_array, |context| {
            init(context, cell_type(ct)?, inp, size(sx, sy)?)
        })
    }
}

/// Sets every cell to zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_clear(ctx: *mut gpcogl_t, dst: gpcogl_array_id_t) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe { status("gpcogl_array_clear", ctx, |context| context.array_clear(dst.into())) }
}

/// Downloads an array, once the work that it depends on is done. It fails if any of that work failed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_get(ctx: *mut gpcogl_t, dst: *mut c_void, src: gpcogl_array_id_t) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe { status("gpcogl_array_get", ctx, |context| get(context, dst, src.into(), Rect::ALL)) }
}

/// Downloads a box, as w by h cells. A w or h of 0 reaches to the array's edge: 0 never means empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_get_box(
    ctx: *mut gpcogl_t,
    dst: *mut c_void,
    src: gpcogl_array_id_t,
    x0: GLint,
    y0: GLint,
    w: GLsizei,
    h: GLsizei,
) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe { status("gpcogl_array_get_box", ctx, |context| get(context, dst, src.into(), rect(x0, y0, w, h)?)) }
}

/// Writes a whole array from host data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_put(ctx: *mut gpcogl_t, dst: gpcogl_array_id_t, src: *const c_void) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe { status("gpcogl_array_put", ctx, |context| put(context, dst.into(), src, Rect::ALL)) }
}

/// Writes a box from w by h cells. A w or h of 0 reaches to the array's edge: 0 never means empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_put_box(
    ctx: *mut gpcogl_t,
    dst: gpcogl_array_id_t,
    src: *const c_void,
    x0: GLint,
    y0: GLint,
    w: GLsizei,
    h: GLsizei,
) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe { status("gpcogl_array_put_box", ctx, |context| put(context, dst.into(), src, rect(x0, y0, w, h)?)) }
}

/// Gives an array's columns and rows. One of the pointers may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_get_size(
    ctx: *mut gpcogl_t,
    sx: *mut GLint,
    sy: *mut GLint,
    src: gpcogl_array_id_t,
) -> c_int {
    // SAFETY: the caller's pointers, each written only if it is not null.
    unsafe {
        status("gpcogl_array_get_size", ctx, |context| {
            ensure!(!(sx.is_null() && sy.is_null()), Argument, "sx and sy are both NULL");
            let (_, width, height) = context.array_shape(src.into())?;
            [(sx, width), (sy, height)]
                .into_iter()
                .filter(|(to, _)| !to.is_null())
                .for_each(|(to, side)| to.write(side as GLint));
            Ok(())
        })
    }
}

/// An array's gpcogl_cell_type_t, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_get_type(ctx: *mut gpcogl_t, aid: gpcogl_array_id_t) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        with_context("gpcogl_array_get_type", ctx, -1, |context| Ok(cell_type_code(context.array_shape(aid.into())?.0)))
    }
}

/// 1 if the id is a live array of this context, else 0. Asking about a dead id is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_is_valid(ctx: *mut gpcogl_t, aid: gpcogl_array_id_t) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        with_context("gpcogl_array_is_valid", ctx, 0, |context| Ok(context.array_shape(aid.into()).is_ok().into()))
    }
}

/// Frees an array. Work that is already queued on it still runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_free(ctx: *mut gpcogl_t, aid: gpcogl_array_id_t) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe { status("gpcogl_array_free", ctx, |context| context.array_free(aid.into())) }
}

/// Copies a box of src to dx, dy of dst. The two may be one array, and overlap. Another cell type is converted as by
/// a shader's read and store. A float becomes an integer by truncating, NaN gives 0, and integers saturate.
/// A w or h of 0 reaches to src's edge: 0 never means empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_copy_box(
    ctx: *mut gpcogl_t,
    dst: gpcogl_array_id_t,
    dx: GLint,
    dy: GLint,
    src: gpcogl_array_id_t,
    x0: GLint,
    y0: GLint,
    w: GLsizei,
    h: GLsizei,
) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        status("gpcogl_array_copy_box", ctx, |context| {
            context.array_copy(
                dst.into(),
                not_negative(dx, "dx")?,
                not_negative(dy, "dy")?,
                src.into(),
                rect(x0, y0, w, h)?,
            )
        })
    }
}

/// What a shader reads outside an array.
#[repr(C)]
#[allow(dead_code, reason = "it is declared for the header")]
pub enum gpcogl_edge_e {
    /// texture clamps, and texelFetch reads zeros.
    GPCOGL_EDGE_DEFAULT,
    GPCOGL_EDGE_CLAMP,
    GPCOGL_EDGE_ZERO,
    GPCOGL_EDGE_WRAP,
    /// The array is reflected, and the edge cell is repeated.
    GPCOGL_EDGE_MIRROR,
    /// The array is reflected about the edge cell, which is not repeated.
    GPCOGL_EDGE_REFLECT101,
}
#[allow(dead_code, reason = "it is declared for the header")]
pub type gpcogl_edge_t = gpcogl_edge_e;
pub type EdgeCode = c_int;

/// Sets what later calls read outside this array, through texture and texelFetch alike.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_set_edge(ctx: *mut gpcogl_t, aid: gpcogl_array_id_t, edge: EdgeCode) -> c_int {
    let known = || case_of(&Edge::ALL, edge, "an edge mode");
    // SAFETY: the caller's pointer.
    unsafe { status("gpcogl_array_set_edge", ctx, |context| context.array_set_edge(aid.into(), known()?)) }
}

/// What texture gives between the centres of cells. texelFetch and textureGather always give whole cells.
#[repr(C)]
#[allow(dead_code, reason = "it is declared for the header")]
pub enum gpcogl_filter_e {
    /// The cell that the point lies in. It is the default.
    GPCOGL_FILTER_NEAREST,
    /// A blend of the four cells around the point, or the eight in a volume, with weights that are floats.
    /// The array's edge mode applies to each.
    GPCOGL_FILTER_LINEAR,
}
#[allow(dead_code, reason = "it is declared for the header")]
pub type gpcogl_filter_t = gpcogl_filter_e;
pub type FilterCode = c_int;

/// Sets how later calls read this array through texture. An array that shaders see as integers cannot be blended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_set_filter(
    ctx: *mut gpcogl_t,
    aid: gpcogl_array_id_t,
    filter: FilterCode,
) -> c_int {
    let known = || case_of(&[Filter::Nearest, Filter::Linear], filter, "a filter");
    // SAFETY: the caller's pointer.
    unsafe { status("gpcogl_array_set_filter", ctx, |context| context.array_set_filter(aid.into(), known()?)) }
}

/// In an adopted context, the GL_TEXTURE_2D that holds an array, or the GL_TEXTURE_2D_ARRAY of a volume. It is good
/// until the array is next written. Three components are held as four, with alpha 1, and a double as two of 32UI.
/// Returns 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_texture(ctx: *mut gpcogl_t, aid: gpcogl_array_id_t) -> GLuint {
    // SAFETY: the caller's pointer.
    unsafe { with_context("gpcogl_array_texture", ctx, 0, |context| Ok(context.array_texture(aid.into())?.get())) }
}

/// In an adopted context, makes an array of level 0 of the application's GL_TEXTURE_2D, with no copy.
/// A GL_TEXTURE_2D_ARRAY makes a volume.
/// Its format is R, RG or RGBA, of 32F, 32I, 32UI, 8, 16, 16F, 8UI, 16UI or 16I.
/// The application keeps ownership, also when the array is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_array_wrap(ctx: *mut gpcogl_t, texture: GLuint) -> gpcogl_array_id_t {
    let name = || texture.try_into().map_err(|_| error!(Argument, "0 is not a texture"));
    // SAFETY: the caller's pointer.
    unsafe {
        with_context("gpcogl_array_wrap", ctx, gpcogl_no_array, |context| Ok(context.array_wrap(name()?)?.into()))
    }
}
