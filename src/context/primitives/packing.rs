//! Work on buffers that stays on the device.

use crate::context::ledger::Ledger;
use crate::context::open::Context;
use crate::context::steps::Step;
use crate::error::{Result, ensure};
use crate::id::{ArrayId, BufferId};
use crate::runtime::primitives::Primitive;

impl Context {
    /// Copies all cells of `src` into a buffer, packed as in host memory. It does not wait.
    ///
    /// The byte `offset` is a multiple of 4. If the cells end within a word, the buffer has all of that word.
    pub fn array_to_buffer(&self, buffer: BufferId, offset: usize, src: ArrayId) -> Result<()> {
        self.on_buffer(buffer, Some((src, offset)), Primitive::Pack { array: src, buffer, offset })
    }

    /// The other way round: fills `dst` from a buffer.
    pub fn array_from_buffer(&self, dst: ArrayId, buffer: BufferId, offset: usize) -> Result<()> {
        self.on_buffer(buffer, Some((dst, offset)), Primitive::Unpack { array: dst, buffer, offset })
    }

    /// Sets every byte of a buffer to zero. It does not wait.
    pub fn buffer_clear(&self, buffer: BufferId) -> Result<()> {
        self.on_buffer(buffer, None, Primitive::Clear(buffer))
    }

    fn on_buffer(&self, buffer: BufferId, cells: Option<(ArrayId, usize)>, primitive: Primitive) -> Result<()> {
        self.info.check_compute("work on a buffer")?;
        self.step(|ledger| {
            let bytes = match cells {
                Some((array, offset)) => check_room(ledger, buffer, array, offset)?,
                None => ledger.buffers.size(buffer)?,
            };
            Ok(Step::OnBuffer { primitive, buffer, array: cells.map(|(array, _)| array), bytes })
        })
    }
}

/// Returns the bytes of the array's cells.
fn check_room(ledger: &Ledger, buffer: BufferId, array: ArrayId, offset: usize) -> Result<usize> {
    let (bytes, size) = (ledger.array(array)?.bytes(), ledger.buffers.size(buffer)?);
    ledger.buffers.check_range(buffer, offset, bytes)?;
    ensure!(offset.is_multiple_of(4), Argument, "the offset {offset} is not a multiple of 4");
    let end = offset + bytes.next_multiple_of(4);
    ensure!(end <= size, Argument, "the device moves whole words, so the buffer needs {end} bytes, not {size}");
    Ok(bytes)
}
