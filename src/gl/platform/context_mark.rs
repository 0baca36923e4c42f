//! Tells the GL context that was adopted from every other, with no help from EGL or GLX.
//!
//! Any context may have objects with the names that ours have, and a new one may get the handle of one that is gone.
//! But contexts never share a vertex array. So one of those holds a random number, as the offsets of its attributes.

use std::ffi::{CStr, c_void};
use std::mem::transmute_copy;

use glow::HasContext;

use crate::error::Result;
use crate::gl::context::Gl;

/// The functions that glow lacks.
pub(crate) struct MarkQueries {
    is_vertex_array: unsafe extern "system" fn(u32) -> u8,
    get_offset: unsafe extern "system" fn(u32, u32, *mut *mut c_void),
}

impl MarkQueries {
    /// # Safety
    /// `find` gives null, or the GL function of that name.
    pub(crate) unsafe fn load(find: impl Fn(&CStr) -> *const c_void) -> Option<Self> {
        // SAFETY: by the contract above.
        unsafe {
            Some(Self {
                is_vertex_array: transmute_copy::<_, Option<_>>(&find(c"glIsVertexArray"))?,
                get_offset: transmute_copy::<_, Option<_>>(&find(c"glGetVertexAttribPointerv"))?,
            })
        }
    }
}

pub(crate) struct ContextMark {
    array: glow::VertexArray,
    buffer: glow::Buffer,
    offsets: [i32; 3],
    queries: MarkQueries,
}

impl ContextMark {
    /// It changes which vertex array and array buffer are bound.
    pub(crate) fn new(gl: &Gl, queries: MarkQueries) -> Result<Self> {
        let offsets = [(); 3].map(|()| 4 * fastrand::i32(1..1 << 29));
        // SAFETY: the attributes are never enabled, so nothing is read at their offsets.
        let create = || unsafe {
            let (array, buffer) = (gl.create_vertex_array()?, gl.create_buffer()?);
            gl.bind_vertex_array(Some(array));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            for (index, offset) in (0..).zip(offsets) {
                gl.vertex_attrib_pointer_f32(index, 1, glow::FLOAT, false, 0, offset);
            }
            Ok(Self { array, buffer, offsets, queries })
        };
        gl.checked(|| "a vertex array".into(), create)
    }

    /// It leaves whatever context is current as it was.
    pub(crate) fn is_current(&self, gl: &Gl) -> bool {
        // SAFETY: with no current context, a GL call does nothing and gives zero. Each query gives one value.
        unsafe {
            if (self.queries.is_vertex_array)(self.array.0.get()) == 0 {
                return false;
            }
            let bound = gl.get_parameter_vertex_array(glow::VERTEX_ARRAY_BINDING);
            gl.bind_vertex_array(Some(self.array));
            let is_ours = (0..).zip(self.offsets).all(|(index, offset)| {
                let mut found = std::ptr::null_mut();
                (self.queries.get_offset)(index, glow::VERTEX_ATTRIB_ARRAY_POINTER, &mut found);
                found.addr() == offset as usize
            });
            gl.bind_vertex_array(bound);
            is_ours
        }
    }

    /// # Safety
    /// Its context is current.
    pub(crate) unsafe fn delete(self, gl: &Gl) {
        // SAFETY: this is the only owner.
        unsafe {
            gl.delete_vertex_array(self.array);
            gl.delete_buffer(self.buffer);
        }
    }
}
