//! The types of the C API.
//!
//! C can put any integer into an enum, and Rust cannot. So functions take each enum as a `...Code`, a plain integer,
//! which the header shows under the enum's name.

use std::ffi::{c_char, c_int, c_uchar, c_uint, c_void};

use crate::cell::{CellType, Format};
use crate::error::{Result, error};
use crate::id::ArrayId;

pub type GLint = c_int;
pub type GLuint = c_uint;
pub type GLsizei = c_int;
pub type GLintptr = isize;
pub type GLsizeiptr = isize;

/// A context. The caller owns the struct, need not zero it, and may read its fields once it is made.
#[repr(C)]
pub struct gpcogl_s {
    /// The most columns or rows that an array can have.
    pub array_max_size: GLint,
    /// At least 16. A program reads up to array_max_active - 2 input arrays.
    pub array_max_active: GLint,
    pub glver_major: GLint,
    pub glver_minor: GLint,
    /// GL_VENDOR
    pub gl_vendor: *const c_uchar,
    /// GL_RENDERER
    pub renderer_vendor: *const c_uchar,
    pub private_: [*mut c_void; 8],
}
pub type gpcogl_t = gpcogl_s;

/// An array's id. It is passed by value, through the variadic calls too.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gpcogl_array_id_s {
    pub private_: [u32; 2],
}
pub type gpcogl_array_id_t = gpcogl_array_id_s;

impl From<ArrayId> for gpcogl_array_id_t {
    fn from(array: ArrayId) -> Self {
        Self { private_: bytemuck::cast(array.0) }
    }
}

impl From<gpcogl_array_id_t> for ArrayId {
    fn from(id: gpcogl_array_id_t) -> Self {
        Self(bytemuck::cast(id.private_))
    }
}

impl gpcogl_array_id_t {
    /// `None` for `gpcogl_no_array`.
    pub(super) fn if_given(self) -> Option<ArrayId> {
        Some(ArrayId::from(self)).filter(|array| array.0 != 0)
    }
}

/// The id of no array: all bits zero.
#[unsafe(no_mangle)]
pub static gpcogl_no_array: gpcogl_array_id_t = gpcogl_array_id_t { private_: [0; 2] };

pub type gpcogl_prog_id_t = GLuint;
pub type gpcogl_buffer_id_t = GLuint;
pub type gpcogl_actr_id_t = GLuint;

/// What an array's cells hold: the number of components, and their type.
#[repr(C)]
#[allow(dead_code, reason = "it is declared for the header")]
pub enum gpcogl_cell_type_e {
    GPCOGL_CT_1_FLOAT32,
    GPCOGL_CT_2_FLOAT32,
    GPCOGL_CT_3_FLOAT32,
    GPCOGL_CT_4_FLOAT32,
    GPCOGL_CT_1_INT32,
    GPCOGL_CT_2_INT32,
    GPCOGL_CT_3_INT32,
    GPCOGL_CT_4_INT32,
    GPCOGL_CT_1_UINT32,
    GPCOGL_CT_2_UINT32,
    GPCOGL_CT_3_UINT32,
    GPCOGL_CT_4_UINT32,
    /// The number of the types above, which have 32 bits a component. It is no type itself.
    GPCOGL_CT_max,
    /// uint8_t and uint16_t, seen as floats from 0 to 1. A store clamps and rounds to nearest, and NaN gives 0.
    GPCOGL_CT_1_UNORM8 = 16,
    GPCOGL_CT_2_UNORM8,
    GPCOGL_CT_3_UNORM8,
    GPCOGL_CT_4_UNORM8,
    GPCOGL_CT_1_UNORM16,
    GPCOGL_CT_2_UNORM16,
    GPCOGL_CT_3_UNORM16,
    GPCOGL_CT_4_UNORM16,
    /// Half-precision floats. A store rounds to nearest even.
    GPCOGL_CT_1_FLOAT16,
    GPCOGL_CT_2_FLOAT16,
    GPCOGL_CT_3_FLOAT16,
    GPCOGL_CT_4_FLOAT16,
    /// Narrow integers. A store saturates.
    GPCOGL_CT_1_UINT8,
    GPCOGL_CT_2_UINT8,
    GPCOGL_CT_3_UINT8,
    GPCOGL_CT_4_UINT8,
    GPCOGL_CT_1_UINT16,
    GPCOGL_CT_2_UINT16,
    GPCOGL_CT_3_UINT16,
    GPCOGL_CT_4_UINT16,
    GPCOGL_CT_1_INT16,
    GPCOGL_CT_2_INT16,
    GPCOGL_CT_3_INT16,
    GPCOGL_CT_4_INT16,
    /// Doubles, which a shader reads through a dsampler2DRect, a dsampler2D or a dsampler3D.
    GPCOGL_CT_1_FLOAT64,
    GPCOGL_CT_2_FLOAT64,
}
#[allow(dead_code, reason = "it is declared for the header")]
pub type gpcogl_cell_type_t = gpcogl_cell_type_e;
pub type CellTypeCode = c_int;

pub(super) fn cell_type(code: CellTypeCode) -> Result<CellType> {
    let cell = usize::try_from(code).ok().and_then(CellType::from_code);
    cell.ok_or_else(|| error!(Argument, "{code} is not a cell type"))
}

pub(super) fn cell_type_code(cell: CellType) -> CellTypeCode {
    cell.code() as CellTypeCode
}

const _: () = assert!(
    gpcogl_cell_type_e::GPCOGL_CT_1_FLOAT64 as usize == 4 * Format::ALL[Format::ALL.len() - 1] as usize,
    "each format has C names"
);

/// How the host holds a cell.
#[repr(C)]
pub struct gpcogl_cell_info_s {
    pub components: c_int,
    /// The size of all of them.
    pub bytes: c_int,
    /// The type of one, as NumPy spells it, such as "float32". The text lives as long as the process.
    pub host_type: *const c_char,
    /// The T of GPCOGL_CT_n_T in lower case, such as "unorm8". It lives as long.
    pub name: *const c_char,
}
pub type gpcogl_cell_info_t = gpcogl_cell_info_s;

/// A device that a context can be made on.
#[repr(C)]
pub struct gpcogl_device_s {
    pub name: [c_char; 256],
    /// Its DRM node, or "".
    pub path: [c_char; 256],
    /// 0 for a software renderer.
    pub is_gpu: c_int,
}
pub type gpcogl_device_t = gpcogl_device_s;
