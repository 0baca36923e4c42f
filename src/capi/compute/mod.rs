//! The compute calls, the type tags of their constants, and recordings of calls.

mod recordings;

use std::ffi::{CStr, c_char, c_int, c_void};

use smallvec::SmallVec;

use super::arguments::{self, box3, c_string, not_null};
use super::registry::status;
use super::types::*;
use crate::cell::{CellType, Scalar};
use crate::context::Value;
use crate::error::{Result, error};
use crate::id::{ArrayId, BufferId, ProgramId};

const fn tag(text: &[u8; 2]) -> [c_char; 3] {
    [text[0] as c_char, text[1] as c_char, 0]
}

/// The type tags of constants: 1 to 4 values of float (F), uint32_t (U), int32_t (I) or double (D).
/// A tag is recognised by its address, never by its text.
#[unsafe(no_mangle)]
pub static GPCOGL_C_1F: [c_char; 3] = tag(b"1F");
#[unsafe(no_mangle)]
pub static GPCOGL_C_2F: [c_char; 3] = tag(b"2F");
#[unsafe(no_mangle)]
pub static GPCOGL_C_3F: [c_char; 3] = tag(b"3F");
#[unsafe(no_mangle)]
pub static GPCOGL_C_4F: [c_char; 3] = tag(b"4F");
#[unsafe(no_mangle)]
pub static GPCOGL_C_1U: [c_char; 3] = tag(b"1U");
#[unsafe(no_mangle)]
pub static GPCOGL_C_2U: [c_char; 3] = tag(b"2U");
#[unsafe(no_mangle)]
pub static GPCOGL_C_3U: [c_char; 3] = tag(b"3U");
#[unsafe(no_mangle)]
pub static GPCOGL_C_4U: [c_char; 3] = tag(b"4U");
#[unsafe(no_mangle)]
pub static GPCOGL_C_1I: [c_char; 3] = tag(b"1I");
#[unsafe(no_mangle)]
pub static GPCOGL_C_2I: [c_char; 3] = tag(b"2I");
#[unsafe(no_mangle)]
pub static GPCOGL_C_3I: [c_char; 3] = tag(b"3I");
#[unsafe(no_mangle)]
pub static GPCOGL_C_4I: [c_char; 3] = tag(b"4I");
#[unsafe(no_mangle)]
pub static GPCOGL_C_1D: [c_char; 3] = tag(b"1D");
#[unsafe(no_mangle)]
pub static GPCOGL_C_2D: [c_char; 3] = tag(b"2D");
#[unsafe(no_mangle)]
pub static GPCOGL_C_3D: [c_char; 3] = tag(b"3D");
#[unsafe(no_mangle)]
pub static GPCOGL_C_4D: [c_char; 3] = tag(b"4D");

/// The tag of a buffer, whose name is that of the shader's block and whose value is a gpcogl_buffer_id_t.
/// For that one call, the buffer stands in for the one on the block's binding.
#[unsafe(no_mangle)]
pub static GPCOGL_C_BUFFER: [c_char; 3] = tag(b"1B");

/// The type of the value that comes with a tag, and whether that is a buffer's id.
fn tag_type(tag: *const c_char) -> Option<(CellType, bool)> {
    #[rustfmt::skip]
    static TAGS: [&[c_char; 3]; 17] = [
        &GPCOGL_C_1F, &GPCOGL_C_2F, &GPCOGL_C_3F, &GPCOGL_C_4F,
        &GPCOGL_C_1I, &GPCOGL_C_2I, &GPCOGL_C_3I, &GPCOGL_C_4I,
        &GPCOGL_C_1U, &GPCOGL_C_2U, &GPCOGL_C_3U, &GPCOGL_C_4U,
        &GPCOGL_C_1D, &GPCOGL_C_2D, &GPCOGL_C_3D, &GPCOGL_C_4D,
        &GPCOGL_C_BUFFER,
    ];
    // The dynamic linker may move a tag into the program. The table is then right, and a folded address is not.
    let tags = std::hint::black_box(&TAGS);
    let place = tags.iter().position(|known| known.as_ptr() == tag)?;
    let scalar = [Scalar::Float, Scalar::Int, Scalar::Uint, Scalar::Double, Scalar::Uint][place / 4];
    Some((CellType::of(scalar, place as u8 % 4 + 1), place == 16))
}

/// The arguments of gpcogl_acompute_box, for gpcogl_compute_call.
#[repr(C)]
pub struct gpcogl_call_s {
    pub src_name: *const *const c_char,
    pub src_aid: *const gpcogl_array_id_t,
    pub const_type: *const *const c_char,
    pub const_name: *const *const c_char,
    pub const_val: *const *const c_void,
    pub pid: gpcogl_prog_id_t,
    pub dst: gpcogl_array_id_t,
    pub x0: GLint,
    pub y0: GLint,
    pub w: GLsizei,
    pub h: GLsizei,
}
pub type gpcogl_call_t = gpcogl_call_s;

impl gpcogl_call_t {
    /// # Safety
    /// The lists are as the header describes them, and outlive `arguments`.
    unsafe fn read(&self, arguments: &mut SmallVec<[(&[u8], Value); 32]>) -> Result<()> {
        // SAFETY: by the contract above. Each list is read only up to the NULL of the one that it runs beside.
        unsafe {
            let entries = |list: *const *const c_char| {
                (0..).take_while(move |&index| !list.is_null() && !(*list.add(index)).is_null())
            };
            for index in entries(self.src_name) {
                not_null(self.src_aid, "src_aid")?;
                arguments.push((
                    CStr::from_ptr(*self.src_name.add(index)).to_bytes(),
                    ArrayId::from(*self.src_aid.add(index)).into(),
                ));
            }
            for index in entries(self.const_type) {
                not_null(self.const_name, "const_name")?;
                not_null(self.const_val, "const_val")?;
                let (name, value) =
                    (c_string(*self.const_name.add(index), "a constant's name")?, *self.const_val.add(index));
                let cell = tag_type(*self.const_type.add(index));
                let (cell, is_buffer) = cell.ok_or_else(|| {
                    error!(Argument, "the type of {name:?} is not a GPCOGL_C_* tag. A copy of a tag's text is no tag")
                })?;
                let value = arguments::bytes(value, cell.bytes(), "")
                    .map_err(|_| error!(Argument, "the value of {name:?} is NULL"))?;
                let value = match is_buffer {
                    true => BufferId(bytemuck::pod_read_unaligned(value)).into(),
                    false => Value::constant(cell, value),
                };
                arguments.push((name.to_bytes(), value));
            }
        }
        Ok(())
    }
}

/// Runs a program once for each cell of dst. dst may also be an input: reads then see it as it was before the call.
///
/// src_name ends with NULL, and src_aid runs beside it. const_type ends with NULL, and const_name and const_val run
/// beside it. An empty list may be NULL pointers. A constant keeps its last value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_acompute(
    ctx: *mut gpcogl_t,
    pid: gpcogl_prog_id_t,
    dst: gpcogl_array_id_t,
    src_name: *mut *const c_char,
    src_aid: *mut gpcogl_array_id_t,
    const_type: *mut *const c_char,
    const_name: *mut *const c_char,
    const_val: *mut *const c_void,
) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe { gpcogl_acompute_box(ctx, pid, dst, 0, 0, 0, 0, src_name, src_aid, const_type, const_name, const_val) }
}

/// Like gpcogl_acompute, for a box of dst. A w or h of 0 reaches to the array's edge: 0 never means empty.
/// For a shader with no output, dst may be gpcogl_no_array if w and h are given. The box may then have up to
/// 2^31 - 1 cells, in any shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_acompute_box(
    ctx: *mut gpcogl_t,
    pid: gpcogl_prog_id_t,
    dst: gpcogl_array_id_t,
    x0: GLint,
    y0: GLint,
    w: GLsizei,
    h: GLsizei,
    src_name: *mut *const c_char,
    src_aid: *mut gpcogl_array_id_t,
    const_type: *mut *const c_char,
    const_name: *mut *const c_char,
    const_val: *mut *const c_void,
) -> c_int {
    let call = gpcogl_call_t { src_name, src_aid, const_type, const_name, const_val, pid, dst, x0, y0, w, h };
    // SAFETY: the caller's pointers.
    unsafe { gpcogl_compute_call(ctx, &call) }
}

/// Like gpcogl_acompute_box, for bindings to languages in which each argument of a C call costs time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_compute_call(ctx: *mut gpcogl_t, call: *const gpcogl_call_t) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe { compute(ctx, call.as_ref().map(|call| (call, 0, 0))) }
}

/// Like gpcogl_acompute_box, for d slices from z0 on. With gpcogl_no_array, d must be given too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_acompute_box3(
    ctx: *mut gpcogl_t,
    pid: gpcogl_prog_id_t,
    dst: gpcogl_array_id_t,
    x0: GLint,
    y0: GLint,
    z0: GLint,
    w: GLsizei,
    h: GLsizei,
    d: GLsizei,
    src_name: *mut *const c_char,
    src_aid: *mut gpcogl_array_id_t,
    const_type: *mut *const c_char,
    const_name: *mut *const c_char,
    const_val: *mut *const c_void,
) -> c_int {
    let call = gpcogl_call_t { src_name, src_aid, const_type, const_name, const_val, pid, dst, x0, y0, w, h };
    // SAFETY: the caller's pointers.
    unsafe { compute(ctx, Some((&call, z0, d))) }
}

/// The arguments of gpcogl_acompute_box3, for gpcogl_compute_call3.
#[repr(C)]
pub struct gpcogl_call3_s {
    pub call: gpcogl_call_t,
    pub z0: GLint,
    pub d: GLsizei,
}
pub type gpcogl_call3_t = gpcogl_call3_s;

/// Like gpcogl_compute_call, for d slices from z0 on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_compute_call3(ctx: *mut gpcogl_t, call: *const gpcogl_call3_t) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe { compute(ctx, call.as_ref().map(|it| (&it.call, it.z0, it.d))) }
}

/// Makes a call, in the slices that come with it.
///
/// # Safety
/// The pointers are as the header describes them.
unsafe fn compute(ctx: *mut gpcogl_t, call: Option<(&gpcogl_call_t, GLint, GLsizei)>) -> c_int {
    // SAFETY: by the contract above.
    unsafe {
        status("compute", ctx, |context| {
            let (call, z0, d) = call.ok_or_else(|| error!(Argument, "call is NULL"))?;
            let mut arguments = SmallVec::new();
            call.read(&mut arguments)?;
            let rect = box3([call.x0, call.y0, z0], [call.w, call.h, d])?;
            context.compute_with(ProgramId(call.pid), call.dst.if_given(), rect, &arguments)
        })
    }
}
