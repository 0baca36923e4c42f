//! GL buffers: the user's, the state buffer's, and those that are mapped into host memory.

use std::ops::Range;
use std::ptr::NonNull;
use std::rc::Rc;

use glow::HasContext;

use super::context::{Barrier, Gl, Usage, changes};
use super::fence::Fence;
use crate::error::Result;

/// Buffers are bound here to be edited, and nothing else uses this target.
const EDIT: u32 = glow::COPY_WRITE_BUFFER;

const PINNED: u32 = glow::PIXEL_UNPACK_BUFFER;

/// Which way a transfer goes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Upload,
    Download,
}

pub(crate) struct Buffer {
    gl: Rc<Gl>,
    pub(super) name: glow::Buffer,
    pub(crate) bytes: usize,
    usage: Usage,
    /// What has to come between two launches that use it.
    barrier: Barrier,
}

impl Buffer {
    fn allocate<T>(gl: &Rc<Gl>, bytes: usize, fill: impl FnOnce() -> Result<T, String>) -> Result<(Self, T)> {
        let create = || {
            // SAFETY: a plain call.
            let name = unsafe { gl.create_buffer() }?;
            let buffer = Self { gl: gl.clone(), name, bytes, usage: Usage::default(), barrier: Barrier::Buffers };
            buffer.bind_to_edit();
            fill().map(|filled| (buffer, filled))
        };
        gl.checked(|| format!("a buffer of {bytes} bytes"), create)
    }

    /// Its contents are arbitrary.
    pub(crate) fn new(gl: &Rc<Gl>, bytes: usize) -> Result<Self> {
        let reserve = || {
            // SAFETY: no pointer is passed.
            unsafe { gl.buffer_data_size(EDIT, bytes as i32, glow::DYNAMIC_COPY) };
            Ok(())
        };
        Ok(Self::allocate(gl, bytes, reserve)?.0)
    }

    /// One that every shader declares `coherent`.
    pub(crate) fn coherent(gl: &Rc<Gl>, bytes: usize) -> Result<Self> {
        let mut buffer = Self::new(gl, bytes)?;
        if gl.quirks.coherent_needs_no_fence {
            buffer.barrier = Barrier::Textures;
        }
        Ok(buffer)
    }

    fn bind_to_edit(&self) {
        self.gl.before_access(&self.usage);
        // SAFETY: the buffer is live.
        unsafe { self.gl.bind_buffer(EDIT, Some(self.name)) }
    }

    /// For the next launch.
    pub(crate) fn bind_as_storage(&self, binding: u32, is_written: bool) {
        self.gl.before_launch(&self.usage, self.barrier, is_written);
        if changes(&mut self.gl.bound.borrow_mut().storage[binding as usize], self.name) {
            // SAFETY: the buffer is live, and storage buffers are made only from OpenGL 4.3 on.
            unsafe { self.gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, binding, Some(self.name)) }
        }
    }

    pub(crate) fn write(&self, offset: usize, bytes: &[u8]) {
        self.bind_to_edit();
        // SAFETY: glow passes the slice's own length.
        unsafe { self.gl.buffer_sub_data_u8_slice(EDIT, offset as i32, bytes) }
    }

    /// Has the GPU move bytes between here and a pinned buffer.
    pub(crate) fn exchange(&self, start: usize, length: usize, pinned: &Pinned, direction: Direction) -> Fence {
        let mut ends = [(PINNED, pinned.offset as i32), (EDIT, start as i32)];
        ends.rotate_left(usize::from(direction == Direction::Download));
        self.bind_to_edit();
        // SAFETY: GL checks both ranges against their buffers.
        unsafe {
            self.gl.bind_buffer(PINNED, Some(pinned.buffer.name));
            self.gl.copy_buffer_sub_data(ends[0].0, ends[1].0, ends[0].1, ends[1].1, length as i32);
            self.gl.bind_buffer(PINNED, None);
        }
        Fence::new(&self.gl)
    }

    pub(crate) fn read(&self, offset: usize, bytes: &mut [u8]) {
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

/// A buffer's words as an image, which is how a shader writes them on a device with no storage buffers.
pub(crate) struct BufferImage {
    buffer: Rc<Buffer>,
    name: glow::Texture,
}

impl BufferImage {
    /// Needs OpenGL 4.2.
    pub(crate) fn new(buffer: &Rc<Buffer>) -> Result<Self> {
        let gl = &buffer.gl;
        // SAFETY: the buffer is live, and the version has the calls.
        let create = || unsafe {
            let image = Self { buffer: buffer.clone(), name: gl.create_texture()? };
            gl.bind_texture(glow::TEXTURE_BUFFER, Some(image.name));
            gl.tex_buffer(glow::TEXTURE_BUFFER, glow::R32UI, Some(buffer.name));
            Ok(image)
        };
        gl.checked(|| "counters".into(), create)
    }

    /// For the next launch, which reads and writes it.
    pub(crate) fn bind(&self, unit: u32) {
        let Buffer { gl, usage, barrier, .. } = &*self.buffer;
        gl.before_launch(usage, *barrier, true);
        if changes(&mut gl.bound.borrow_mut().images[unit as usize], self.name) {
            // SAFETY: the texture is live.
            unsafe { gl.bind_image_texture(unit, Some(self.name), 0, false, 0, glow::READ_WRITE, glow::R32UI) }
        }
    }
}

impl Drop for BufferImage {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { self.buffer.gl.delete_texture(self.name) }
    }
}

/// Pinned host memory, which the device reads and writes by itself.
pub(crate) struct Mapped {
    buffer: Rc<Buffer>,
    pub(crate) memory: NonNull<[u8]>,
}

impl Mapped {
    /// Needs `Caps::persistent_mapping`.
    pub(crate) fn new(gl: &Rc<Gl>, bytes: i32) -> Result<Self> {
        let access = glow::MAP_READ_BIT | glow::MAP_WRITE_BIT | glow::MAP_PERSISTENT_BIT | glow::MAP_COHERENT_BIT;
        // SAFETY: no pointer is passed, and the device has the call.
        let map = || unsafe {
            gl.buffer_storage(EDIT, bytes, None, access | glow::CLIENT_STORAGE_BIT);
            NonNull::new(gl.map_buffer_range(EDIT, 0, bytes, access)).ok_or_else(String::new)
        };
        let (buffer, start) = Buffer::allocate(gl, bytes as usize, map)?;
        Ok(Self { buffer: Rc::new(buffer), memory: NonNull::slice_from_raw_parts(start, bytes as usize) })
    }

    pub(crate) fn at(&self, offset: usize) -> Pinned {
        Pinned { buffer: self.buffer.clone(), offset: offset as u32 }
    }
}

/// A place in [`Mapped`] memory, as the device knows it.
pub(crate) struct Pinned {
    pub(crate) buffer: Rc<Buffer>,
    pub(crate) offset: u32,
}

pub(crate) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}
