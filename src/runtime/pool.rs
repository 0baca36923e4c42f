//! Freed textures, kept for reuse. Allocating a large one costs far more than a pass over it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use crate::cell::CellType;
use crate::error::Result;
use crate::extent::Extent;
use crate::gl::context::Gl;
use crate::gl::texture::Texture;

const MAX_TEXTURES: usize = 32;

pub(crate) struct Pool {
    gl: Rc<Gl>,
    /// Oldest first.
    spare: RefCell<VecDeque<Rc<Texture>>>,
    max_bytes: usize,
}

impl Pool {
    pub(crate) fn new(gl: &Rc<Gl>) -> Self {
        Self {
            gl: gl.clone(),
            spare: RefCell::default(),
            max_bytes: if gl.caps.info.is_gpu { 1 << 30 } else { 256 << 20 },
        }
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
        let rounded = size
            .map(|side| side.next_multiple_of((side.next_power_of_two() / 8).max(16)).min(self.gl.caps.info.max_size));
        self.take(cell, rounded)
    }

    /// Allocates. If that fails, frees every spare texture and tries again.
    pub(crate) fn making_room<T>(&self, allocate: impl Fn(&Rc<Gl>) -> Result<T>) -> Result<T> {
        allocate(&self.gl).or_else(|_| {
            self.spare.borrow_mut().clear();
            allocate(&self.gl)
        })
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

    /// Takes the texture of a freed array. After this, the pool is within its bound.
    pub(crate) fn recycle(&self, texture: Rc<Texture>) {
        self.spare.borrow_mut().retain(|spare| spare.bytes() <= self.max_bytes);
        if texture.bytes() <= self.max_bytes {
            self.give_back(texture);
        }
    }
}
