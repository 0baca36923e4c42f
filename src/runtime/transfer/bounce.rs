//! Bounce buffers: pinned memory that stands in for the caller's during a whole asynchronous transfer.
//!
//! The copying threads fill and empty them, so that the GL thread is free to keep the device busy.

use std::collections::VecDeque;
use std::ops::Range;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::copiers::{Countdown, copiers_for};
use super::repack::Repack;
use super::ticket::Download;
use crate::cell::CellType;
use crate::error::caught;
use crate::gl::buffer::{Direction, Mapped, Pinned, overlap};

/// What one thread copies in one go.
const PIECE_CELLS: usize = 1 << 15;

/// Room for the texels of one transfer. The device is done with it whenever it is filled or emptied.
pub(super) struct BounceBuffer {
    mapped: Mapped,
    /// The last copy out of it.
    emptying: Option<Countdown>,
    /// The addresses that this copy writes.
    target: Range<usize>,
}

impl BounceBuffer {
    pub(super) fn new(mapped: Mapped) -> Self {
        Self { mapped, emptying: None, target: 0..0 }
    }

    pub(super) fn start(&self) -> Pinned {
        self.mapped.at(0)
    }

    pub(super) fn bytes(&self) -> usize {
        self.mapped.memory.len()
    }

    pub(super) fn is_free(&self) -> bool {
        self.emptying.iter().all(Countdown::is_done)
    }

    pub(super) fn wait_until_free(&self) {
        self.emptying.iter().for_each(Countdown::wait);
    }

    /// Copies the caller's cells here, as this many bytes of texels.
    /// It calls `meanwhile` again and again while other threads do that.
    pub(super) fn fill(&mut self, cells: &[u8], bytes: usize, cell: CellType, mut meanwhile: impl FnMut()) {
        // SAFETY: neither the device nor a copy is using the memory.
        let texels = unsafe { &mut self.mapped.memory.as_mut()[..bytes] };
        let (pool, left, mut outcome) = (copiers_for(cells.len()), Countdown::new(1), Ok(()));
        let mut copy = || in_pieces(pool, Repack::new(cell, Direction::Upload).streaming(), texels, cells);
        let Some(pool) = pool else { return copy() };
        pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                outcome = caught(copy);
                left.finish_piece();
            });
            while !left.is_done() {
                meanwhile();
            }
        });
        outcome.expect("the sizes agree");
    }

    /// Starts to copy the texels from here to the caller's cells, and ends the ticket after that.
    /// It first waits for any copy of the `others` to the same memory, so that the two do not race.
    pub(super) fn empty(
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
        let (pool, left) = (copiers_for(bytes), self.emptying.insert(Countdown::new(1)).clone());
        let copy = move || {
            let repack = Repack::new(cell, Direction::Download).streaming();
            let outcome = caught(|| in_pieces(pool, repack, download.cells(), texels));
            drop(caught(|| download.end(outcome)));
            left.finish_piece();
        };
        match pool {
            Some(pool) => pool.spawn(copy),
            None => copy(),
        }
    }
}

impl Drop for BounceBuffer {
    fn drop(&mut self) {
        self.wait_until_free();
    }
}

/// With a pool, it must be called on one of that pool's threads.
fn in_pieces(pool: Option<&ThreadPool>, repack: Repack, to: &mut [u8], from: &[u8]) {
    if pool.is_none() {
        return repack.run(to, from);
    }
    let [to_bytes, from_bytes] = repack.cell_bytes().map(|bytes| PIECE_CELLS * bytes);
    let pieces = to.par_chunks_mut(to_bytes).zip(from.par_chunks(from_bytes));
    pieces.with_max_len(1).for_each(|(to, from)| repack.run(to, from));
}
