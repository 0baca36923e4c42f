//! Tells the GL context that was adopted from every other, with no help from EGL or GLX.
//!
//! Any context may have objects with the names that ours have, and a new one may get the handle of one that is gone.
//! But contexts never share a vertex array. So one of those holds a random number, as the offsets of its attributes.

use std::rc::Rc;

use glow::HasContext;

use crate::error::Result;
use crate::gl::context::Gl;

pub(super) struct ContextMark {
    gl: Rc<Gl>,
    array: glow::VertexArray,
    buffer: glow::Buffer,
    offsets: [i32; 3],
}

impl ContextMark {
    pub(super) fn is_possible(gl: &Gl) -> bool {
        gl.more.is_vertex_array.is_some() && gl.more.get_attribute_offset.is_some()
    }

    /// It changes which vertex array and array buffer are bound.
    pub(super) fn new(gl: &Rc<Gl>) -> Result<Self> {
        let offsets = [(); 3].map(|()| 4 * fastrand::i32(1..1 << 29));
        // SAFETY: the attributes are never enabled, so nothing is read at their offsets.
        let create = || unsafe {
            let (array, buffer) = (gl.create_vertex_array()?, gl.create_buffer()?);
            gl.bind_vertex_array(Some(array));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            for (index, offset) in (0..).zip(offsets) {
                gl.vertex_attrib_pointer_f32(index, 1, glow::FLOAT, false, 0, offset);
            }
            Ok(Self { gl: gl.clone(), array, buffer, offsets })
        };
        gl.checked(|| "a vertex array".into(), create)
    }

    /// It leaves whatever context is current as it was.
    pub(super) fn is_current(&self) -> bool {
        let gl = &self.gl;
        let Some((is_vertex_array, get_offset)) = gl.more.is_vertex_array.zip(gl.more.get_attribute_offset) else {
            return false;
        };
        // SAFETY: with no current context, a GL call does nothing and gives zero. Each query gives one value.
        unsafe {
            if is_vertex_array(self.array.0.get()) == 0 {
                return false;
            }
            let bound = gl.get_parameter_vertex_array(glow::VERTEX_ARRAY_BINDING);
            gl.bind_vertex_array(Some(self.array));
            let is_ours = (0..).zip(self.offsets).all(|(index, offset)| {
                let mut found = std::ptr::null_mut();
                get_offset(index, glow::VERTEX_ATTRIB_ARRAY_POINTER, &mut found);
                found.addr() == offset as usize
            });
            gl.bind_vertex_array(bound);
            is_ours
        }
    }
}

impl Drop for ContextMark {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe {
            self.gl.delete_vertex_array(self.array);
            self.gl.delete_buffer(self.buffer);
        }
    }
}
