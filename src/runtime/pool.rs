//! Freed textures and scratch buffers, kept for reuse. Allocating a large one costs far more than a pass over it.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use crate::cell::CellType;
use crate::error::Result;
use crate::extent::Extent;
use crate::gl::buffer::Buffer;
use crate::gl::context::Gl;
use crate::gl::texture::Texture;

const MAX_TEXTURES: usize = 32;

/// Something that keeps textures, and can do without them.
pub(crate) trait Hoard {
    /// It may launch kernels, and gives the textures back to the pool.
    fn give_up(&self);
}

pub(crate) struct Pool {
    gl: Rc<Gl>,
    /// Oldest first.
    spare: RefCell<VecDeque<Rc<Texture>>>,
    /// Three for a job, and one for transfers.
    buffers: RefCell<[Option<Rc<Buffer>>; 4]>,
    pub(crate) max_bytes: usize,
    hoard: OnceCell<Weak<dyn Hoard>>,
}

impl Pool {
    pub(crate) fn new(gl: &Rc<Gl>) -> Self {
        Self {
            gl: gl.clone(),
            spare: RefCell::default(),
            buffers: RefCell::default(),
            max_bytes: if gl.caps.info.is_gpu { 1 << 30 } else { 256 << 20 },
            hoard: OnceCell::new(),
        }
    }

    pub(crate) fn set_hoard(&self, hoard: Weak<dyn Hoard>) {
        self.hoard.get_or_init(|| hoard);
    }

    /// A texture with arbitrary contents.
    pub(crate) fn take(&self, cell: CellType, size: Extent) -> Result<Rc<Texture>> {
        let place = self.spare.borrow().iter().rposition(|texture| texture.cell == cell && texture.size == size);
        match place.and_then(|place| self.spare.borrow_mut().remove(place)) {
            Some(texture) => Ok(texture),
            None => self.making_room(|gl| Texture::new(gl, cell, size)).map(Rc::new),
        }
    }

    /// A texture of at least this size. Sizes are rounded up, so that boxes of many sizes share a few.
    pub(crate) fn take_scratch(&self, cell: CellType, size: Extent) -> Result<Rc<Texture>> {
        let round = |side: u32, step: u32, limit: u32| {
            side.next_multiple_of((side.next_power_of_two() / 8).max(step)).min(limit)
        };
        let info = &self.gl.caps.info;
        self.take(
            cell,
            size.flat().map(|side| round(side, 16, info.max_size)).with_depth(round(size.depth, 1, info.max_depth)),
        )
    }

    /// A buffer of at least this size, with arbitrary contents. It is the job's until the next asks for that slot.
    pub(crate) fn scratch_buffer(&self, slot: usize, bytes: usize) -> Result<Rc<Buffer>> {
        let rounded = bytes.next_multiple_of((bytes.next_power_of_two() / 16).max(256));
        let allocate = |gl: &Rc<Gl>| Buffer::new(gl, rounded.min(gl.caps.info.max_buffer_bytes)).map(Rc::new);
        let kept = self.buffers.borrow_mut()[slot].take().filter(|buffer| buffer.bytes >= bytes);
        let buffer = kept.map_or_else(|| self.making_room(allocate), Ok)?;
        Ok(self.buffers.borrow_mut()[slot].insert(buffer).clone())
    }

    /// A larger buffer is kept only until an array is freed.
    pub(crate) fn max_buffer_bytes(&self) -> usize {
        self.max_bytes / 4
    }

    /// Frees the buffers of more than this size that no job is using.
    fn drop_buffers(&self, bytes: usize) {
        for slot in &mut *self.buffers.borrow_mut() {
            slot.take_if(|buffer| buffer.bytes > bytes && Rc::strong_count(buffer) == 1);
        }
    }

    /// Allocates. If that fails, frees all that is spare and tries again, and then the hoard's too.
    pub(crate) fn making_room<T>(&self, allocate: impl Fn(&Rc<Gl>) -> Result<T>) -> Result<T> {
        let with_no_spares = || {
            self.spare.borrow_mut().clear();
            self.drop_buffers(0);
            allocate(&self.gl)
        };
        allocate(&self.gl).or_else(|_| with_no_spares()).or_else(|cause| {
            self.hoard.get().and_then(Weak::upgrade).ok_or(cause)?.give_up();
            with_no_spares()
        })
    }

    /// Takes back a texture, unless something else has it too.
    pub(crate) fn release(&self, texture: Rc<Texture>) {
        if Rc::strong_count(&texture) == 1 {
            self.give_back(texture);
        }
    }

    /// Takes back a scratch texture. The newest is kept whatever its size, because the next call will want it.
    pub(crate) fn give_back(&self, texture: Rc<Texture>) {
        let mut spare = self.spare.borrow_mut();
        spare.push_back(texture);
        let mut bytes: usize = spare.iter().map(|texture| texture.bytes()).sum();
        while spare.len() > MAX_TEXTURES || (bytes > self.max_bytes && spare.len() > 1) {
            bytes -= spare.pop_front().map_or(0, |texture| texture.bytes());
        }
    }

    /// Takes the texture of a freed array. After this, the pool is within its bounds.
    pub(crate) fn recycle(&self, texture: Rc<Texture>) {
        self.spare.borrow_mut().retain(|spare| spare.bytes() <= self.max_bytes);
        self.drop_buffers(self.max_buffer_bytes());
        if texture.bytes() <= self.max_bytes {
            self.give_back(texture);
        }
    }
}
