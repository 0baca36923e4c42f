//! Framebuffers, through which textures are drawn to and read.

use std::rc::Rc;

use glow::HasContext;

use super::context::{Gl, changes};
use crate::error::Result;

pub(crate) struct Framebuffer {
    gl: Rc<Gl>,
    name: glow::Framebuffer,
}

impl Framebuffer {
    /// Makes and binds one that draws to these textures, in order.
    pub(super) fn new(gl: &Rc<Gl>, textures: impl IntoIterator<Item = glow::Texture>) -> Result<Self> {
        // SAFETY: the textures are live.
        let attach = || unsafe {
            let framebuffer = Self { gl: gl.clone(), name: gl.create_framebuffer()? };
            framebuffer.bind();
            let mut attachments = Vec::new();
            for (attachment, texture) in (glow::COLOR_ATTACHMENT0..).zip(textures) {
                gl.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment, glow::TEXTURE_2D, Some(texture), 0);
                attachments.push(attachment);
            }
            gl.draw_buffers(&attachments);
            Ok(framebuffer)
        };
        gl.checked(|| "a framebuffer".into(), attach)
    }

    pub(crate) fn bind_window(gl: &Gl) {
        gl.bound.borrow_mut().framebuffer = None;
        // SAFETY: a plain call.
        unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, None) };
    }

    pub(super) fn bind(&self) {
        if changes(&mut self.gl.bound.borrow_mut().framebuffer, self.name) {
            // SAFETY: the framebuffer is live.
            unsafe { self.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.name)) };
        }
    }
}

impl Drop for Framebuffer {
    fn drop(&mut self) {
        self.gl.bound.borrow_mut().framebuffer.take_if(|name| *name == self.name);
        // SAFETY: this is the only owner.
        unsafe { self.gl.delete_framebuffer(self.name) }
    }
}
