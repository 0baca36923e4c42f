//! The state buffer: one fault record, and then a word for each counter.

use std::rc::Rc;

use glow::HasContext;

use crate::compiler::RECORD_WORDS;
use crate::error::{Result, error};
use crate::gl::buffer::Buffer;
use crate::gl::context::{Barrier, Gl, changes};

/// The smallest image buffer that OpenGL 4.2 allows has this many words.
const WORDS: u32 = 1 << 16;

pub(crate) struct State {
    gl: Rc<Gl>,
    buffer: Buffer,
    /// The buffer as an image, on a device with no storage buffers.
    image: Option<glow::Texture>,
    free: Vec<u32>,
    unused: std::ops::Range<u32>,
}

impl State {
    pub(crate) fn new(gl: &Rc<Gl>) -> Result<Self> {
        let buffer = Buffer::new(gl, 4 * WORDS as usize)?;
        buffer.write(0, &[0; 4 * RECORD_WORDS]);
        // SAFETY: the buffer is live, and the state buffer is made only from OpenGL 4.2 on.
        let as_image = || unsafe {
            let image = gl.create_texture()?;
            gl.bind_texture(glow::TEXTURE_BUFFER, Some(image));
            gl.tex_buffer(glow::TEXTURE_BUFFER, glow::R32UI, Some(buffer.name));
            Ok(image)
        };
        let image = (!gl.caps.compute).then(|| gl.checked(|| "counters".into(), as_image)).transpose()?;
        Ok(Self { gl: gl.clone(), buffer, image, free: Vec::new(), unused: RECORD_WORDS as u32..WORDS })
    }

    /// Call before a launch that uses it.
    pub(crate) fn bind(&self) {
        self.gl.before_launch(&self.buffer.usage, Barrier::Buffers, true);
        match self.image {
            None => self.buffer.bind_as_storage(0),
            Some(image) if changes(&mut self.gl.bound.borrow_mut().images[0], image) => {
                // SAFETY: the texture is live.
                unsafe { self.gl.bind_image_texture(0, Some(image), 0, false, 0, glow::READ_WRITE, glow::R32UI) }
            }
            Some(_) => {}
        }
    }

    pub(crate) fn allocate(&mut self) -> Result<u32> {
        self.free
            .pop()
            .or_else(|| self.unused.next())
            .ok_or_else(|| error!(Limit, "a context has at most {} counters", WORDS - RECORD_WORDS as u32))
    }

    pub(crate) fn release(&mut self, place: u32) {
        self.free.push(place);
    }

    pub(crate) fn write(&self, place: u32, value: u32) {
        self.buffer.write(4 * place as usize, &value.to_ne_bytes());
    }

    pub(crate) fn read<const N: usize>(&self, place: u32) -> [u32; N] {
        let mut words = [0; N];
        self.buffer.read(4 * place as usize, bytemuck::cast_slice_mut(&mut words));
        words
    }

    /// Waits for the last launch, and takes the record that it left, if any.
    pub(crate) fn take_record(&self) -> Option<[u32; RECORD_WORDS]> {
        let record = Some(self.read(0)).filter(|record| record[0] != 0)?;
        self.buffer.write(0, &[0; 4 * RECORD_WORDS]);
        Some(record)
    }
}

impl Drop for State {
    fn drop(&mut self) {
        if let Some(image) = self.image {
            // SAFETY: this is the only owner.
            unsafe { self.gl.delete_texture(image) }
        }
    }
}
