//! GL buffers: the user's, the state buffer's, and those that are mapped into host memory.

use std::ptr::NonNull;
use std::rc::Rc;

use glow::{HasContext, PixelPackData, PixelUnpackData};

use super::gl::{Fence, Gl, Usage, changes};
use super::texture::Texture;
use crate::error::Result;
use crate::rect::Rect;

/// Buffers are bound here to be edited, and nothing else uses this target.
const EDIT: u32 = glow::COPY_WRITE_BUFFER;

pub(super) struct Buffer {
    gl: Rc<Gl>,
    pub(super) name: glow::Buffer,
    pub(super) bytes: usize,
    pub(super) usage: Usage,
}

impl Buffer {
    fn allocate<T>(gl: &Rc<Gl>, bytes: usize, fill: impl FnOnce() -> Result<T, String>) -> Result<(Self, T)> {
        let create = || {
            // SAFETY: a plain call.
            let buffer = Self { gl: gl.clone(), name: unsafe { gl.create_buffer() }?, bytes, usage: Usage::default() };
            buffer.bind_to_edit();
            fill().map(|filled| (buffer, filled))
        };
        gl.checked(|| format!("a buffer of {bytes} bytes"), create)
    }

    pub(super) fn new(gl: &Rc<Gl>, contents: &[u8]) -> Result<Self> {
        // SAFETY: glow passes the slice's own length.
        Ok(Self::allocate(gl, contents.len(), || {
            Ok(unsafe { gl.buffer_data_u8_slice(EDIT, contents, glow::DYNAMIC_COPY) })
        })?
        .0)
    }

    fn bind_to_edit(&self) {
        self.gl.before_access(&self.usage);
        // SAFETY: the buffer is live.
        unsafe { self.gl.bind_buffer(EDIT, Some(self.name)) }
    }

    pub(super) fn bind_as_storage(&self, binding: u32) {
        if changes(&mut self.gl.bound.borrow_mut().storage[binding as usize], self.name) {
            // SAFETY: the buffer is live, and storage buffers are made only from OpenGL 4.3 on.
            unsafe { self.gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, binding, Some(self.name)) }
        }
    }

    pub(super) fn write(&self, offset: usize, bytes: &[u8]) {
        self.bind_to_edit();
        // SAFETY: glow passes the slice's own length.
        unsafe { self.gl.buffer_sub_data_u8_slice(EDIT, offset as i32, bytes) }
    }

    pub(super) fn read(&self, offset: usize, bytes: &mut [u8]) {
        self.bind_to_edit();
        // SAFETY: glow passes the slice's own length.
        unsafe { self.gl.get_buffer_sub_data(EDIT, offset as i32, bytes) }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.gl
            .bound
            .borrow_mut()
            .storage
            .iter_mut()
            .for_each(|binding| _ = binding.take_if(|name| *name == self.name));
        // SAFETY: this is the only owner. Deleting a buffer also unmaps it.
        unsafe { self.gl.delete_buffer(self.name) }
    }
}

/// Pinned host memory, which the device reads and writes by itself.
pub(super) struct Mapped {
    buffer: Buffer,
    pub(super) memory: NonNull<[u8]>,
}

impl Mapped {
    /// Needs `Caps::persistent_mapping`.
    pub(super) fn new(gl: &Rc<Gl>, bytes: i32) -> Result<Self> {
        let access = glow::MAP_READ_BIT | glow::MAP_WRITE_BIT | glow::MAP_PERSISTENT_BIT | glow::MAP_COHERENT_BIT;
        // SAFETY: no pointer is passed, and the device has the call.
        let map = || unsafe {
            gl.buffer_storage(EDIT, bytes, None, access | glow::CLIENT_STORAGE_BIT);
            NonNull::new(gl.map_buffer_range(EDIT, 0, bytes, access)).ok_or_else(String::new)
        };
        let (buffer, start) = Buffer::allocate(gl, bytes as usize, map)?;
        Ok(Self { buffer, memory: NonNull::slice_from_raw_parts(start, bytes as usize) })
    }

    pub(super) fn name(&self) -> glow::Buffer {
        self.buffer.name
    }
}

/// Has the GPU move a box between a texture and a pinned buffer, from this offset on. It does not wait.
pub(super) fn move_box(
    texture: &Texture,
    rect: Rect,
    buffer: glow::Buffer,
    offset: u32,
    is_upload: bool,
) -> Result<Fence> {
    let target = if is_upload { glow::PIXEL_UNPACK_BUFFER } else { glow::PIXEL_PACK_BUFFER };
    // SAFETY: a plain call.
    let bind = |buffer| unsafe { texture.gl.bind_buffer(target, buffer) };
    bind(Some(buffer));
    let outcome = match is_upload {
        true => Ok(texture.write(rect, PixelUnpackData::BufferOffset(offset))),
        false => texture.read(rect, PixelPackData::BufferOffset(offset)),
    };
    bind(None);
    outcome.map(|()| Fence::new(&texture.gl))
}
