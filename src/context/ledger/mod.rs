//! What callers know of a context's arrays, programs, buffers and counters: enough to check any call with no device.

pub(super) mod arguments;
pub(super) mod arrays;
mod bindings;
pub(super) mod programs;

use rustc_hash::FxHashMap;

use self::arrays::ArrayShape;
use self::bindings::Bindings;
use self::programs::ProgramRecord;
use crate::error::{Error, Result, ensure, error};
use crate::id::{ArrayId, BufferId, CounterId, ProgramId};

pub(super) struct Ledger {
    pub(super) arrays: FxHashMap<ArrayId, ArrayShape>,
    pub(super) programs: FxHashMap<ProgramId, ProgramRecord>,
    pub(super) buffers: Bindings<BufferId>,
    pub(super) counters: Bindings<CounterId>,
}

impl Ledger {
    pub(super) fn new() -> Self {
        let (arrays, programs) = Default::default();
        Self { arrays, programs, buffers: Bindings::new("buffer"), counters: Bindings::new("counter") }
    }

    #[inline]
    pub(super) fn program(&self, id: ProgramId) -> Result<&ProgramRecord> {
        self.programs.get(&id).ok_or_else(unknown_program)
    }

    pub(super) fn program_mut(&mut self, id: ProgramId) -> Result<&mut ProgramRecord> {
        self.programs.get_mut(&id).ok_or_else(unknown_program)
    }

    /// The shapes of two arrays that must have the same cell type.
    pub(super) fn same_cells(&self, dst: ArrayId, src: ArrayId) -> Result<(ArrayShape, ArrayShape)> {
        let (to, from) = (*self.array(dst)?, *self.array(src)?);
        ensure!(
            to.cell == from.cell,
            Argument,
            "the destination has the cell type {}, but the source has {}",
            to.cell,
            from.cell
        );
        Ok((to, from))
    }

    /// The shape of two arrays that must have the same cell type and size.
    pub(super) fn alike(&self, dst: ArrayId, src: ArrayId) -> Result<ArrayShape> {
        let (ArrayShape { size, .. }, from) = self.same_cells(dst, src)?;
        ensure!(size == from.size, Argument, "the destination has the size {size}, but the source has {}", from.size);
        Ok(from)
    }

    #[inline]
    pub(super) fn array(&self, id: ArrayId) -> Result<&ArrayShape> {
        self.arrays.get(&id).ok_or_else(|| unknown_array(id))
    }
}

#[cold]
fn unknown_array(id: ArrayId) -> Error {
    match id.0 {
        0 => error!(Handle, "the array is gpcogl_no_array"),
        _ => error!(Handle, "the array was freed, or belongs to another context"),
    }
}

#[cold]
pub(super) fn unknown_program() -> Error {
    error!(Handle, "the program was freed, did not compile, or belongs to another context")
}
