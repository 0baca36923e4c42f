//! The jobs on whole arrays that one cell's code cannot do fast.
//!
//! Their kernels need only what OpenGL 4.3 promises, and no work group ever waits for another.

mod fft;
mod sort;

use std::rc::Rc;

use self::fft::Transforms;
use self::sort::Sorter;
use super::kernels::{self, Kernels};
use super::store::Store;
use crate::error::Result;
use crate::id::{ArrayId, BufferId};
use crate::rect::Rect;

pub(crate) use self::sort::item_bytes;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Primitive {
    Sort { keys: ArrayId, values: Option<ArrayId> },
    Fft { dst: ArrayId, src: ArrayId, axes: [bool; 3], is_inverse: bool },
    Pack { array: ArrayId, buffer: BufferId, offset: usize },
    Unpack { array: ArrayId, buffer: BufferId, offset: usize },
    Clear(BufferId),
}

pub(crate) struct Primitives {
    kernels: Rc<Kernels>,
    sorter: Sorter,
    transforms: Transforms,
}

impl Primitives {
    pub(super) fn new(kernels: &Rc<Kernels>) -> Self {
        Self { kernels: kernels.clone(), sorter: Sorter::new(), transforms: Transforms::new() }
    }

    /// Gets the memory that a job needs, and touches no array.
    pub(crate) fn prepare(&self, primitive: Primitive, Store { arrays, .. }: &Store) -> Result<()> {
        match primitive {
            Primitive::Sort { keys, values } => {
                sort::reserve(&self.kernels, arrays.shape(keys).1, values.map(|values| arrays.shape(values).0))
            }
            Primitive::Fft { src, axes, .. } => {
                let (cell, size) = arrays.shape(src);
                self.transforms.prepare(&self.kernels, cell, size, axes)
            }
            Primitive::Pack { .. } | Primitive::Unpack { .. } | Primitive::Clear(_) => Ok(()),
        }
    }

    /// The store keeps a failure with what was to be written.
    pub(super) fn run(&self, primitive: Primitive, Store { arrays, buffers, .. }: &mut Store) {
        let Self { kernels, sorter, transforms } = self;
        match primitive {
            Primitive::Sort { keys, values } => {
                let whole = Rect::sized(arrays.shape(keys).1);
                let (old_keys, old_values) = (arrays.source(keys), values.map(|id| arrays.source(id)).transpose());
                let outcome = arrays.writing(keys, whole, |arrays, new_keys| {
                    let keys = [old_keys?, new_keys.clone()];
                    match values.zip(old_values?) {
                        Some((id, old)) => {
                            arrays.writing(id, whole, |_, new| sorter.sort(kernels, keys, Some([old, new.clone()])))
                        }
                        None => sorter.sort(kernels, keys, None),
                    }
                });
                if let Some(values) = values.filter(|_| outcome.is_err()) {
                    _ = arrays.writing(values, whole, |_, _| outcome);
                }
            }
            Primitive::Fft { dst, src, axes, is_inverse } => {
                let (source, whole) = (arrays.source(src), Rect::sized(arrays.shape(src).1));
                _ = arrays.writing(dst, whole, |_, target| transforms.run(kernels, &source?, target, axes, is_inverse));
            }
            Primitive::Pack { array, buffer, offset } => {
                let (source, (cell, size)) = (arrays.source(array), arrays.shape(array));
                let bytes = size.cells() * cell.bytes();
                _ = buffers.writing(buffer, bytes, |target| kernels::pack(kernels, &source?, target, offset));
            }
            Primitive::Unpack { array, buffer, offset } => {
                let (source, whole) = (buffers.source(buffer), Rect::sized(arrays.shape(array).1));
                _ = arrays.writing(array, whole, |_, target| kernels::unpack(kernels, target, &source?, offset));
            }
            Primitive::Clear(buffer) => {
                _ = buffers.writing(buffer, usize::MAX, |it| kernels::clear_buffer(kernels, it))
            }
        }
    }
}
