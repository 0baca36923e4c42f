//! Pipelines a large transfer through a ring of pinned memory.
//!
//! A GPU copies by itself only from and to pinned memory. So a transfer is cut into bands, and while the GPU moves some
//! bands, a pool of threads copies others between the ring and the caller's memory.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rayon::{ScopeFifo, ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::repack::{stream_cells_to_texels, texels_to_cells};
use crate::cell::CellType;
use crate::error::Result;
use crate::gl::buffer::{Buffer, Mapped, Pinned};
use crate::gl::context::{Fence, Gl};
use crate::gl::texture::Texture;
use crate::os::process;
use crate::os::signal::{CPUS, Signal};
use crate::rect::Rect;

const SLOTS: usize = 8;
/// The smallest slot holds the longest row.
const SLOT_BYTES: Range<usize> = 512 << 10..8 << 20;
/// The bands that may be with the copying threads at once. The others are with the GPU.
const COPYING_BANDS: usize = 3;
/// A smaller transfer is over before the threads would be awake.
const MIN_THREADED_BYTES: usize = 2 << 20;
/// Each band is shared between this many threads.
const PIECES: usize = 16;

/// Longer than a band takes, because being woken would add a good share to that.
const BAND_SPIN: Duration = Duration::from_micros(500);

/// The threads that share a copy of this size, if it is worth sharing.
pub(crate) fn copiers_for(bytes: usize) -> Option<&'static ThreadPool> {
    static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
    let spawn =
        |thread: ThreadBuilder| process::spawn("copy", 1 << 20, || thread.run()).map(drop).map_err(io::Error::other);
    // More than 15 only compete for the memory bus.
    let build = || ThreadPoolBuilder::new().num_threads((*CPUS - 1).min(15)).spawn_handler(spawn).build().ok();
    (bytes >= MIN_THREADED_BYTES).then(|| POOL.get_or_init(|| (*CPUS > 1).then(build).flatten()))?.as_ref()
}

pub(crate) struct Staging {
    ring: Mapped,
    /// For each slot: passes when the GPU is done with it.
    in_use: [Option<Fence>; SLOTS],
    /// The slot after the last one used, where the next transfer starts.
    next: usize,
}

/// The device's end of a transfer.
#[derive(Clone, Copy)]
pub(crate) enum Remote<'a> {
    Cells(&'a Texture, Rect),
    /// A buffer, from this offset on.
    Bytes(&'a Buffer, usize),
}

impl Remote<'_> {
    /// The cells that are copied. A buffer's bytes are copied as those of any cell that needs no repacking.
    fn cell(self) -> CellType {
        if let Self::Cells(texture, _) = self { texture.cell } else { CellType::FLOAT }
    }

    /// The size in the ring of this many of the caller's bytes.
    pub(crate) fn staged_bytes(self, host_bytes: usize) -> usize {
        host_bytes * self.cell().stored().components() / self.cell().components()
    }

    /// A band is a whole number of these, in the caller's bytes.
    fn row_bytes(self) -> usize {
        if let Self::Cells(texture, rect) = self { rect.width as usize * texture.cell.bytes() } else { 4096 }
    }

    /// Has the GPU move a stretch of the caller's bytes between here and a pinned buffer. It does not wait.
    pub(crate) fn exchange(self, stretch: Range<usize>, pinned: &Pinned, is_upload: bool) -> Result<Fence> {
        match self {
            Self::Cells(texture, rect) => {
                let [skipped, height] = [stretch.start, stretch.len()].map(|bytes| (bytes / self.row_bytes()) as u32);
                texture.exchange(Rect { y: rect.y + skipped, height, ..rect }, pinned, is_upload)
            }
            Self::Bytes(buffer, start) => Ok(buffer.exchange(start + stretch.start, stretch.len(), pinned, is_upload)),
        }
    }
}

/// A stretch of the caller's bytes, and its slot.
#[derive(Clone)]
struct Band {
    stretch: Range<usize>,
    slot: usize,
}

impl Staging {
    pub(crate) fn slot_bytes_for(staged_bytes: usize) -> usize {
        // Each band costs the GL thread about as long as the GPU needs for 1 MiB, so a short transfer has only four.
        (staged_bytes / SLOTS)
            .max((staged_bytes / 4).min(1 << 20))
            .next_power_of_two()
            .clamp(SLOT_BYTES.start, SLOT_BYTES.end)
    }

    pub(crate) fn new(gl: &Rc<Gl>, slot_bytes: usize) -> Result<Self> {
        Ok(Self { ring: Mapped::new(gl, (SLOTS * slot_bytes) as i32)?, in_use: Default::default(), next: 0 })
    }

    pub(crate) fn slot_bytes(&self) -> usize {
        self.ring.memory.len() / SLOTS
    }

    /// The bands of a transfer, and the caller's bytes in each but the last.
    fn bands(&mut self, remote: Remote<'_>, bytes: usize) -> (impl Iterator<Item = Band> + Clone + use<>, usize) {
        let rows = Self::slot_bytes_for(remote.staged_bytes(bytes)) / remote.staged_bytes(remote.row_bytes());
        let (length, first) = (rows * remote.row_bytes(), self.next);
        self.next = (first + bytes.div_ceil(length)) % SLOTS;
        let band =
            move |(start, slot): (usize, usize)| Band { stretch: start..bytes.min(start + length), slot: slot % SLOTS };
        ((0..bytes).step_by(length).zip(first..).map(band), length)
    }

    /// Waits for the GPU, and lends a band's slot.
    ///
    /// # Safety
    /// The slot is not lent again, or given to the GPU, while the result is in use.
    unsafe fn lend<'a>(&mut self, remote: Remote<'_>, band: &Band) -> &'a mut [u8] {
        self.in_use[band.slot].take().inspect(Fence::wait);
        // SAFETY: the slot lies in the mapping, and the caller keeps it to itself.
        unsafe {
            let start = self.ring.memory.cast::<u8>().as_ptr().add(band.slot * self.slot_bytes());
            std::slice::from_raw_parts_mut(start, remote.staged_bytes(band.stretch.len()))
        }
    }

    fn submit(&mut self, remote: Remote<'_>, Band { stretch, slot }: Band, is_upload: bool) -> Result<()> {
        self.in_use[slot] = Some(remote.exchange(stretch, &self.ring.at(slot * self.slot_bytes()), is_upload)?);
        Ok(())
    }

    /// Is done with `cells` when it returns, though the GPU may still be moving the last bands.
    pub(crate) fn upload(&mut self, remote: Remote<'_>, cells: &[u8]) -> Result<()> {
        let ((bands, length), cell) = (self.bands(remote, cells.len()), remote.cell());
        let sizes = [cell.stored().bytes(), cell.bytes()];
        Copies::run(cells.len(), |copies| {
            for (band, cells) in bands.zip(cells.chunks(length)) {
                // SAFETY: the GPU gets the slot only when its copy is done, and fewer bands are copied than there are slots.
                let slot = unsafe { self.lend(remote, &band) };
                copies.start(band, slot, cells, sizes, move |to, from| stream_cells_to_texels(to, from, cell));
                copies.finish_down_to(COPYING_BANDS - 1, |band| self.submit(remote, band, true))?;
            }
            copies.finish_down_to(0, |band| self.submit(remote, band, true))
        })
    }

    pub(crate) fn download(&mut self, remote: Remote<'_>, cells: &mut [u8]) -> Result<()> {
        let ((bands, length), cell) = (self.bands(remote, cells.len()), remote.cell());
        let (sizes, mut ahead) = ([cell.bytes(), cell.stored().bytes()], bands.clone());
        ahead.by_ref().take(SLOTS).try_for_each(|band| self.submit(remote, band, false))?;
        Copies::run(cells.len(), |copies| {
            for (band, cells) in bands.zip(cells.chunks_mut(length)) {
                // SAFETY: as in `upload`. The next band ahead has the slot of the one whose copy is done.
                let slot = unsafe { self.lend(remote, &band) };
                copies.start(band, cells, slot, sizes, move |to, from| texels_to_cells(to, from, cell));
                copies.finish_down_to(COPYING_BANDS - 1, |_| {
                    ahead.next().map_or(Ok(()), |band| self.submit(remote, band, false))
                })?;
            }
            copies.finish_down_to(0, |_| Ok(()))
        })
    }
}

/// The bands that are being copied, oldest first, each with the number of its pieces that are not done.
struct Copies<'a, 'scope> {
    scope: Option<&'a ScopeFifo<'scope>>,
    bands: VecDeque<(Band, Arc<AtomicUsize>)>,
}

static BAND_DONE: std::sync::LazyLock<Signal> = std::sync::LazyLock::new(Signal::default);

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

    /// `sizes` are those of one cell in `to` and in `from`.
    fn start(
        &mut self,
        band: Band,
        to: &'scope mut [u8],
        from: &'scope [u8],
        sizes: [usize; 2],
        copy: impl Fn(&mut [u8], &[u8]) + Copy + Send + 'scope,
    ) {
        let cells = to.len().div_ceil(sizes[0] * PIECES).next_multiple_of(1024);
        let pieces = to.chunks_mut(cells * sizes[0]).zip(from.chunks(cells * sizes[1]));
        let left = Arc::new(AtomicUsize::new(pieces.len()));
        for (to, from) in pieces {
            let left = left.clone();
            let mut piece = move || {
                copy(to, from);
                if left.fetch_sub(1, Ordering::AcqRel) == 1 {
                    BAND_DONE.notify();
                }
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
        let is_done = |left: &AtomicUsize| left.load(Ordering::Acquire) == 0;
        loop {
            let must_wait = self.bands.len() > most;
            let Some((band, left)) = self.bands.pop_front_if(|(_, left)| must_wait || is_done(left)) else {
                return Ok(());
            };
            BAND_DONE.wait_spinning(BAND_SPIN, || is_done(&left));
            pass_on(band)?;
        }
    }
}
