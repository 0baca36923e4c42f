//! The one vertex array: a triangle that covers any viewport.

use std::rc::Rc;

use glow::HasContext;

use super::context::Gl;
use crate::error::Result;

pub(crate) struct Triangle {
    gl: Rc<Gl>,
    array: glow::VertexArray,
    corners: glow::Buffer,
}

impl Triangle {
    /// It is left bound.
    pub(crate) fn new(gl: &Rc<Gl>) -> Result<Self> {
        let points: [f32; 6] = [-1.0, -1.0, 3.0, -1.0, -1.0, 3.0];
        // SAFETY: the attribute reads three pairs of floats from the buffer, which has them.
        let create = || unsafe {
            let triangle = Self { gl: gl.clone(), array: gl.create_vertex_array()?, corners: gl.create_buffer()? };
            triangle.bind();
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(triangle.corners));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(&points), glow::STATIC_DRAW);
            gl.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 0, 0);
            gl.enable_vertex_attrib_array(0);
            Ok(triangle)
        };
        gl.checked(|| "a triangle".into(), create)
    }

    pub(crate) fn bind(&self) {
        // SAFETY: the array is live.
        unsafe { self.gl.bind_vertex_array(Some(self.array)) }
    }
}

impl Drop for Triangle {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe {
            self.gl.delete_vertex_array(self.array);
            self.gl.delete_buffer(self.corners);
        }
    }
}
