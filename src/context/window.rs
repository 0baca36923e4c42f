//! A context with the debug window.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::Context;
use crate::cell::CellType;
use crate::error::{Result, ensure};
use crate::extent::Extent;
use crate::id::{ArrayId, ProgramId};
use crate::runtime::Queue;
use crate::settings::{Settings, WindowSettings};

/// X takes sizes of 15 bits.
const MAX_SIDE: u32 = i16::MAX as u32;

/// The arrays that stand for the window when a call has no dst: one for each type of output.
pub(super) struct WindowArrays {
    size: Extent,
    arrays: Mutex<FxHashMap<CellType, ArrayId>>,
}

impl Context {
    /// Opens a window on an X display, on that display's device. [`flush`](Self::flush) shows the last output in it,
    /// and a compute call with no `dst` has the window's size. Everything else works as usual.
    pub fn with_window(window: WindowSettings, settings: Settings) -> Result<Self> {
        let size = Extent::new(window.width, window.height);
        ensure!(size.sides().all(|side| (1..=MAX_SIDE).contains(&side)), Argument, "no window has the size {size}");
        let context = Self::around(Queue::open(&settings, Some(window))?, &settings)?;
        context.check_size(size.width, size.height)?;
        Ok(Self { window: Some(WindowArrays { size, arrays: Mutex::default() }), ..context })
    }

    /// The array that takes a program's output in place of a missing dst, if there is a window and an output.
    pub(super) fn window_array(&self, program: ProgramId) -> Result<Option<ArrayId>> {
        let Some(WindowArrays { size, arrays }) = &self.window else { return Ok(None) };
        let Some(cell) = self.kernel(program)?.interface.outputs.first().map(|output| output.cell) else {
            return Ok(None);
        };
        let mut arrays = arrays.lock();
        let array = arrays.get(&cell).copied().map_or_else(|| self.array_create(cell, size.width, size.height), Ok)?;
        Ok(Some(*arrays.entry(cell).or_insert(array)))
    }
}
