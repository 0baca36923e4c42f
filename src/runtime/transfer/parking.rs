//! Pinned memory in which whole asynchronous transfers wait, and the copies into and out of it.
//!
//! The copying threads make those copies, so that the GL thread is free to keep the device busy.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::in_flight::Download;
use super::repack::{stream_cells_to_texels, stream_texels_to_cells};
use super::staging::copiers_for;
use crate::cell::CellType;
use crate::error::caught;
use crate::gl::buffer::{Mapped, overlap};
use crate::runtime::queue::reply::Reply;

/// What one thread copies in one go.
const PIECE_CELLS: usize = 1 << 15;

/// Room for the texels of one transfer. The device is done with it whenever it is packed or unpacked.
pub(crate) struct Parking {
    pub(crate) mapped: Mapped,
    /// The last copy out of it.
    unpacking: Option<Arc<Reply<()>>>,
    /// The addresses that this copy writes.
    target: Range<usize>,
}

impl Parking {
    pub(crate) fn new(mapped: Mapped) -> Self {
        Self { mapped, unpacking: None, target: 0..0 }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.mapped.memory.len()
    }

    pub(crate) fn is_free(&self) -> bool {
        self.unpacking.iter().all(|copy| copy.is_ready())
    }

    pub(crate) fn wait_until_free(&self) {
        self.unpacking.iter().for_each(|copy| copy.wait());
    }

    /// Copies the caller's cells here, as this many bytes of texels.
    /// It calls `meanwhile` again and again while other threads do that.
    pub(crate) fn pack(&mut self, cells: &[u8], bytes: usize, cell: CellType, mut meanwhile: impl FnMut()) {
        // SAFETY: neither the device nor a copy is using the memory.
        let texels = unsafe { &mut self.mapped.memory.as_mut()[..bytes] };
        let (pool, is_done) = (copiers_for(cells.len()), Reply::new());
        let mut copy = || {
            in_pieces(pool, (texels, cell.stored()), (cells, cell), |to, from| stream_cells_to_texels(to, from, cell))
        };
        let Some(pool) = pool else { return copy() };
        pool.in_place_scope(|scope| {
            scope.spawn(|_| is_done.give(caught(copy)));
            while !is_done.is_ready() {
                meanwhile();
            }
        });
        is_done.take().expect("the sizes agree");
    }

    /// Starts to copy the texels from here to the caller's cells, and ends the ticket after that.
    /// It first waits for any copy of the `others` to the same memory, so that the two do not race.
    pub(crate) fn unpack(
        &mut self,
        mut download: Box<dyn Download>,
        bytes: usize,
        cell: CellType,
        others: &VecDeque<Self>,
    ) {
        let Ok(target) = caught(|| download.cells().as_ptr_range()) else { return };
        self.target = target.start.addr()..target.end.addr();
        others.iter().filter(|other| overlap(&other.target, &self.target)).for_each(Self::wait_until_free);
        // SAFETY: the device is done with the memory, which is not used again or freed until the copy ends.
        let texels: &'static [u8] = unsafe { &self.mapped.memory.as_ref()[..bytes] };
        let (pool, is_done) = (copiers_for(bytes), self.unpacking.insert(Reply::new()).clone());
        let copy = move || {
            let outcome = caught(|| {
                in_pieces(pool, (download.cells(), cell), (texels, cell.stored()), |to, from| {
                    stream_texels_to_cells(to, from, cell)
                })
            });
            is_done.give(caught(|| download.end(outcome)));
        };
        match pool {
            Some(pool) => pool.spawn(copy),
            None => copy(),
        }
    }
}

impl Drop for Parking {
    fn drop(&mut self) {
        self.wait_until_free();
    }
}

/// With a pool, it must be called on one of that pool's threads.
fn in_pieces(
    pool: Option<&ThreadPool>,
    (to, to_cell): (&mut [u8], CellType),
    (from, from_cell): (&[u8], CellType),
    copy: impl Fn(&mut [u8], &[u8]) + Sync,
) {
    if pool.is_none() {
        return copy(to, from);
    }
    let pieces = to.par_chunks_mut(PIECE_CELLS * to_cell.bytes()).zip(from.par_chunks(PIECE_CELLS * from_cell.bytes()));
    pieces.with_max_len(1).for_each(|(to, from)| copy(to, from));
}
