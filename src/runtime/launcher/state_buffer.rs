//! The state buffer: one fault record, and then a word for each counter.

use std::ops::Range;
use std::rc::Rc;

use crate::compiler::RECORD_WORDS;
use crate::error::Result;
use crate::gl::buffer::{Buffer, BufferImage};
use crate::gl::context::Gl;

/// The smallest image buffer that OpenGL 4.2 allows has this many words.
const WORDS: u32 = 1 << 16;

pub(crate) struct StateBuffer {
    buffer: Rc<Buffer>,
    /// The buffer as an image, on a device with no storage buffers.
    image: Option<BufferImage>,
}

impl StateBuffer {
    /// The places that counters may have.
    pub(crate) const COUNTER_PLACES: Range<u32> = RECORD_WORDS as u32..WORDS;

    pub(crate) fn new(gl: &Rc<Gl>) -> Result<Self> {
        let buffer = Rc::new(Buffer::new(gl, 4 * WORDS as usize)?);
        buffer.write(0, &[0; 4 * RECORD_WORDS]);
        let image = (!gl.caps.compute).then(|| BufferImage::new(&buffer)).transpose()?;
        Ok(Self { buffer, image })
    }

    /// Call before a launch that uses it.
    pub(crate) fn bind(&self) {
        match &self.image {
            None => self.buffer.bind_as_storage(0, true),
            Some(image) => image.bind(0),
        }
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
