//! Framebuffers, through which textures are drawn to and read.

use std::borrow::Borrow;
use std::rc::Rc;

use glow::HasContext;

use super::context::{Gl, changes};
use super::texture::Texture;
use crate::error::Result;

pub(crate) struct Framebuffer {
    gl: Rc<Gl>,
    name: glow::Framebuffer,
    /// The one that is attached.
    slice: Option<u32>,
}

impl Framebuffer {
    /// Makes and binds one that draws to these textures, in order. Of volumes it takes one slice.
    pub(super) fn new(gl: &Rc<Gl>, textures: &[impl Borrow<Texture>], slice: u32) -> Result<Self> {
        // SAFETY: plain calls.
        let attach = || unsafe {
            let mut framebuffer = Self { gl: gl.clone(), name: gl.create_framebuffer()?, slice: None };
            framebuffer.bind(textures, slice);
            gl.draw_buffers(&(glow::COLOR_ATTACHMENT0..).take(textures.len()).collect::<Vec<_>>());
            Ok(framebuffer)
        };
        gl.checked(|| "a framebuffer".into(), attach)
    }

    pub(crate) fn bind_window(gl: &Gl) {
        gl.bound.borrow_mut().framebuffer = None;
        // SAFETY: a plain call.
        unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, None) };
    }

    /// The textures are those that it was made with.
    pub(crate) fn bind(&mut self, textures: &[impl Borrow<Texture>], slice: u32) {
        let gl = &self.gl;
        if changes(&mut gl.bound.borrow_mut().framebuffer, self.name) {
            // SAFETY: the framebuffer is live.
            unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.name)) };
        }
        if !changes(&mut self.slice, slice) {
            return;
        }
        for (attachment, texture) in (glow::COLOR_ATTACHMENT0..).zip(textures) {
            let &Texture { name, size, .. } = texture.borrow();
            // SAFETY: the texture is live.
            unsafe {
                match size.is_volume() {
                    true => gl.framebuffer_texture_layer(glow::FRAMEBUFFER, attachment, Some(name), 0, slice as i32),
                    false => gl.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment, glow::TEXTURE_2D, Some(name), 0),
                }
            }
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
