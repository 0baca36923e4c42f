//! Pipelines a large transfer through a ring of pinned memory.
//!
//! A GPU copies by itself only from and to pinned memory. So a transfer is cut into bands, and while the GPU moves some
//! bands, a pool of threads copies others between the ring and the caller's memory.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use rayon::ScopeFifo;

use super::copiers::{Countdown, copiers_for};
use super::region::Region;
use super::repack::Repack;
use crate::error::Result;
use crate::gl::buffer::{Direction, Mapped};
use crate::gl::context::Gl;
use crate::gl::fence::Fence;

const SLOTS: usize = 8;
/// The smallest slot holds the longest row.
const SLOT_BYTES: Range<usize> = 512 << 10..8 << 20;
/// The bands that may be with the copying threads at once. The others are with the GPU.
const COPYING_BANDS: usize = 2;
/// Each band is shared between this many threads.
const PIECES: usize = 16;

/// Longer than a band takes, because being woken would add a good share to that.
const BAND_SPIN: Duration = Duration::from_micros(500);

pub(super) struct Staging {
    ring: Mapped,
    /// For each slot: passes when the GPU is done with it.
    in_use: [Option<Fence>; SLOTS],
    /// The slot after the last one used, where the next transfer starts.
    next: usize,
}

/// A stretch of the caller's bytes, and its slot.
#[derive(Clone)]
struct Band {
    stretch: Range<usize>,
    slot: usize,
}

impl Staging {
    pub(super) fn slot_bytes_for(staged_bytes: usize) -> usize {
        // Each band costs the GL thread and the GPU about as long as 1 MiB does, so a short transfer has only four.
        (staged_bytes / 4).next_power_of_two().clamp(SLOT_BYTES.start, SLOT_BYTES.end)
    }

    pub(super) fn new(gl: &Rc<Gl>, slot_bytes: usize) -> Result<Self> {
        Ok(Self { ring: Mapped::new(gl, (SLOTS * slot_bytes) as i32)?, in_use: Default::default(), next: 0 })
    }

    pub(super) fn slot_bytes(&self) -> usize {
        self.ring.memory.len() / SLOTS
    }

    /// The GPU waits for the first band of an upload, and the caller for the last of a download. So that one is short.
    fn bands(&mut self, region: Region<'_>, bytes: usize, direction: Direction) -> Vec<Band> {
        let slot_bytes = Self::slot_bytes_for(region.staged_bytes(bytes));
        let (mut room, mut left, mut lengths) = (SLOT_BYTES.start.max(slot_bytes / 2), bytes, Vec::new());
        while left > 0 {
            let length = left.min(room / region.staged_bytes(region.row_bytes()) * region.row_bytes());
            lengths.push(length);
            (room, left) = (slot_bytes, left - length);
        }
        if direction == Direction::Download {
            lengths.reverse();
        }
        let bands = lengths.into_iter().scan(0, |end, length| {
            let (start, slot) = (std::mem::replace(end, *end + length), self.next);
            self.next = (slot + 1) % SLOTS;
            Some(Band { stretch: start..*end, slot })
        });
        bands.collect()
    }

    /// Waits for the GPU, and lends a band's slot.
    ///
    /// # Safety
    /// The slot is not lent again, or given to the GPU, while the result is in use.
    unsafe fn lend<'a>(&mut self, region: Region<'_>, band: &Band) -> &'a mut [u8] {
        self.in_use[band.slot].take().inspect(Fence::wait);
        // SAFETY: the slot lies in the mapping, and the caller keeps it to itself.
        unsafe {
            let start = self.ring.memory.cast::<u8>().as_ptr().add(band.slot * self.slot_bytes());
            std::slice::from_raw_parts_mut(start, region.staged_bytes(band.stretch.len()))
        }
    }

    fn submit(&mut self, region: Region<'_>, Band { stretch, slot }: Band, direction: Direction) -> Result<()> {
        self.in_use[slot] = Some(region.exchange(stretch, &self.ring.at(slot * self.slot_bytes()), direction)?);
        Ok(())
    }

    /// Is done with `cells` when it returns, though the GPU may still be moving the last bands.
    pub(super) fn upload(&mut self, region: Region<'_>, cells: &[u8]) -> Result<()> {
        let bands = self.bands(region, cells.len(), Direction::Upload);
        let repack = Repack::new(region.cell(), Direction::Upload).streaming();
        Copies::run(cells.len(), |copies| {
            for band in bands {
                let cells = &cells[band.stretch.clone()];
                // SAFETY: the GPU gets the slot only when its copy is done, and there are more slots than copies.
                let slot = unsafe { self.lend(region, &band) };
                copies.start(band, repack, slot, cells);
                copies.finish_down_to(COPYING_BANDS - 1, |band| self.submit(region, band, Direction::Upload))?;
            }
            copies.finish_down_to(0, |band| self.submit(region, band, Direction::Upload))
        })
    }

    pub(super) fn download(&mut self, region: Region<'_>, mut cells: &mut [u8]) -> Result<()> {
        let bands = self.bands(region, cells.len(), Direction::Download);
        let (repack, mut ahead) = (Repack::new(region.cell(), Direction::Download), bands.iter().cloned());
        ahead.by_ref().take(SLOTS).try_for_each(|band| self.submit(region, band, Direction::Download))?;
        Copies::run(cells.len(), |copies| {
            for band in bands.iter().cloned() {
                let cells = cells.split_off_mut(..band.stretch.len()).expect("the bands cover the cells");
                // SAFETY: as in `upload`. The next band ahead has the slot of the one whose copy is done.
                let slot = unsafe { self.lend(region, &band) };
                copies.start(band, repack, cells, slot);
                copies.finish_down_to(COPYING_BANDS - 1, |_| {
                    ahead.next().map_or(Ok(()), |band| self.submit(region, band, Direction::Download))
                })?;
            }
            copies.finish_down_to(0, |_| Ok(()))
        })
    }
}

/// The bands that are being copied, oldest first, each with its pieces that are not done.
struct Copies<'a, 'scope> {
    scope: Option<&'a ScopeFifo<'scope>>,
    bands: VecDeque<(Band, Countdown)>,
}

impl<'scope> Copies<'_, 'scope> {
    /// Returns only when every copy that `body` started is done.
    fn run<T>(bytes: usize, body: impl FnOnce(&mut Copies<'_, 'scope>) -> T) -> T {
        match copiers_for(bytes) {
            Some(pool) => {
                pool.in_place_scope_fifo(|scope| body(&mut Copies { scope: Some(scope), bands: VecDeque::new() }))
            }
            None => body(&mut Copies { scope: None, bands: VecDeque::new() }),
        }
    }

    fn start(&mut self, band: Band, repack: Repack, to: &'scope mut [u8], from: &'scope [u8]) {
        let [to_bytes, from_bytes] = repack.cell_bytes();
        let cells = to.len().div_ceil(to_bytes * PIECES).next_multiple_of(1024);
        let pieces = to.chunks_mut(cells * to_bytes).zip(from.chunks(cells * from_bytes));
        let left = Countdown::new(pieces.len());
        for (to, from) in pieces {
            let left = left.clone();
            let mut piece = move || {
                repack.run(to, from);
                left.finish_piece();
            };
            match self.scope {
                Some(scope) => scope.spawn_fifo(move |_| piece()),
                None => piece(),
            }
        }
        self.bands.push_back((band, left));
    }

    /// Passes on the bands that are done, in order, and waits for more until at most `most` are left.
    fn finish_down_to(&mut self, most: usize, mut pass_on: impl FnMut(Band) -> Result<()>) -> Result<()> {
        loop {
            let must_wait = self.bands.len() > most;
            let Some((band, left)) = self.bands.pop_front_if(|(_, left)| must_wait || left.is_done()) else {
                return Ok(());
            };
            left.wait_spinning(BAND_SPIN);
            pass_on(band)?;
        }
    }
}
