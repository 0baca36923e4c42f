//! The GL functions that glow lacks.

use std::ffi::{CStr, c_void};
use std::mem::transmute_copy;

/// Each may be called only where the device's version has it.
pub(in crate::gl) struct MoreFunctions {
    pub(in crate::gl) clear_tex_image: Option<unsafe extern "system" fn(u32, i32, u32, u32, *const c_void)>,
    pub(in crate::gl) texture_view: Option<unsafe extern "system" fn(u32, u32, u32, u32, u32, u32, u32, u32)>,
    pub(in crate::gl) get_texture_sub_image: Option<GetTextureSubImage>,
    pub(super) graphics_reset_status: Option<unsafe extern "system" fn() -> u32>,
    pub(in crate::gl) get_integer_indexed: Option<unsafe extern "system" fn(u32, u32, *mut i32)>,
    pub(in crate::gl) is_enabled_indexed: Option<unsafe extern "system" fn(u32, u32) -> u8>,
    pub(in crate::gl) clamp_color: Option<unsafe extern "system" fn(u32, u32)>,
    pub(in crate::gl) pixel_transfer: Option<unsafe extern "system" fn(u32, f32)>,
    pub(in crate::gl) get_query: Option<unsafe extern "system" fn(u32, u32, *mut i32)>,
    pub(in crate::gl) begin_conditional_render: Option<unsafe extern "system" fn(u32, u32)>,
    pub(in crate::gl) end_conditional_render: Option<unsafe extern "system" fn()>,
    pub(in crate::gl) is_vertex_array: Option<unsafe extern "system" fn(u32) -> u8>,
    pub(in crate::gl) get_attribute_offset: Option<unsafe extern "system" fn(u32, u32, *mut *mut c_void)>,
    /// glow's takes only 32-bit sizes.
    pub(in crate::gl) bind_buffer_range: Option<unsafe extern "system" fn(u32, u32, u32, isize, isize)>,
    /// By rows, from 1.
    pub(in crate::gl) uniform_doubles: [Option<UniformDoubles>; 4],
    /// By columns and then rows, from 2.
    pub(in crate::gl) uniform_double_matrices: [[Option<UniformDoubleMatrices>; 3]; 3],
}

type GetTextureSubImage = unsafe extern "system" fn(u32, i32, i32, i32, i32, i32, i32, i32, u32, u32, i32, *mut c_void);
type UniformDoubles = unsafe extern "system" fn(i32, i32, *const f64);
type UniformDoubleMatrices = unsafe extern "system" fn(i32, i32, u8, *const f64);

impl MoreFunctions {
    /// # Safety
    /// `find` gives null, or the GL function of that name.
    pub(super) unsafe fn load(find: impl Fn(&CStr) -> *const c_void) -> Self {
        // SAFETY: by the contract above, and each field has its function's signature.
        unsafe {
            Self {
                clear_tex_image: transmute_copy(&find(c"glClearTexImage")),
                texture_view: transmute_copy(&find(c"glTextureView")),
                get_texture_sub_image: transmute_copy(&find(c"glGetTextureSubImage")),
                graphics_reset_status: transmute_copy(&find(c"glGetGraphicsResetStatus")),
                get_integer_indexed: transmute_copy(&find(c"glGetIntegeri_v")),
                is_enabled_indexed: transmute_copy(&find(c"glIsEnabledi")),
                clamp_color: transmute_copy(&find(c"glClampColor")),
                pixel_transfer: transmute_copy(&find(c"glPixelTransferf")),
                get_query: transmute_copy(&find(c"glGetQueryiv")),
                begin_conditional_render: transmute_copy(&find(c"glBeginConditionalRender")),
                end_conditional_render: transmute_copy(&find(c"glEndConditionalRender")),
                is_vertex_array: transmute_copy(&find(c"glIsVertexArray")),
                get_attribute_offset: transmute_copy(&find(c"glGetVertexAttribPointerv")),
                bind_buffer_range: transmute_copy(&find(c"glBindBufferRange")),
                uniform_doubles: [c"glUniform1dv", c"glUniform2dv", c"glUniform3dv", c"glUniform4dv"]
                    .map(|name| transmute_copy(&find(name))),
                uniform_double_matrices: [
                    [c"glUniformMatrix2dv", c"glUniformMatrix2x3dv", c"glUniformMatrix2x4dv"],
                    [c"glUniformMatrix3x2dv", c"glUniformMatrix3dv", c"glUniformMatrix3x4dv"],
                    [c"glUniformMatrix4x2dv", c"glUniformMatrix4x3dv", c"glUniformMatrix4dv"],
                ]
                .map(|names| names.map(|name| transmute_copy(&find(name)))),
            }
        }
    }
}
