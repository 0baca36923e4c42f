//! Pipelines a large transfer through a ring of pinned memory.
//!
//! A GPU copies by itself only from and to pinned memory. So a transfer is cut into bands, and while the GPU moves some
//! bands, a pool of threads copies others between the ring and the caller's memory.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::{ScopeFifo, ThreadPool, ThreadPoolBuilder};

use super::buffer::{Mapped, move_box};
use super::gl::{Fence, Gl};
use super::repack::{stream_cells_to_texels, texels_to_cells};
use super::signal::{CPUS, Signal};
use super::texture::Texture;
use crate::error::Result;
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

fn copiers() -> Option<&'static ThreadPool> {
    // The threads inherit the GL thread's blocked signals. More than 15 only compete for the memory bus.
    static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
    let build =
        || ThreadPoolBuilder::new().num_threads((*CPUS - 1).min(15)).thread_name(|_| "gpcogl-copy".into()).build().ok();
    POOL.get_or_init(|| (*CPUS > 2).then(build).flatten()).as_ref()
}

pub(super) struct Staging {
    ring: Mapped,
    /// For each slot: passes when the GPU is done with it.
    in_use: [Option<Fence>; SLOTS],
    /// The slot after the last one used, where the next transfer starts.
    next: usize,
}

/// One band of a transfer, in its slot.
#[derive(Clone, Copy)]
struct Band {
    rect: Rect,
    slot: usize,
}

impl Staging {
    pub(super) fn slot_bytes_for(bytes: usize) -> usize {
        (bytes / SLOTS).next_power_of_two().clamp(SLOT_BYTES.start, SLOT_BYTES.end)
    }

    pub(super) fn new(gl: &Rc<Gl>, slot_bytes: usize) -> Result<Self> {
        Ok(Self { ring: Mapped::new(gl, (SLOTS * slot_bytes) as i32)?, in_use: Default::default(), next: 0 })
    }

    pub(super) fn slot_bytes(&self) -> usize {
        self.ring.memory.len() / SLOTS
    }

    /// The bands of a transfer, and the bytes of host data in each but the last.
    fn bands(&mut self, texture: &Texture, rect: Rect) -> (impl Iterator<Item = Band> + Clone + use<>, usize) {
        let rows = texture.rows_within(rect, Self::slot_bytes_for(texture.stored_bytes(rect)));
        let first = self.next;
        self.next = (first + rect.height.div_ceil(rows) as usize) % SLOTS;
        let bands = rect.bands(rows).zip(first..).map(|(rect, slot)| Band { rect, slot: slot % SLOTS });
        (bands, rows as usize * rect.width as usize * texture.cell.bytes())
    }

    /// Waits for the GPU, and lends a band's slot.
    ///
    /// # Safety
    /// The slot is not lent again, or given to the GPU, while the result is in use.
    unsafe fn lend<'a>(&mut self, texture: &Texture, band: Band) -> &'a mut [u8] {
        self.in_use[band.slot].take().inspect(Fence::wait);
        // SAFETY: the slot lies in the mapping, and the caller keeps it to itself.
        unsafe {
            std::slice::from_raw_parts_mut(
                self.ring.memory.cast::<u8>().as_ptr().add(band.slot * self.slot_bytes()),
                texture.stored_bytes(band.rect),
            )
        }
    }

    /// Has the GPU move a band between its slot and the texture.
    fn submit(&mut self, texture: &Texture, band: Band, is_upload: bool) -> Result<()> {
        let offset = (band.slot * self.slot_bytes()) as u32;
        self.in_use[band.slot] = Some(move_box(texture, band.rect, self.ring.name(), offset, is_upload)?);
        Ok(())
    }

    /// Is done with `cells` when it returns, though the GPU may still be moving the last bands.
    pub(super) fn upload(&mut self, texture: &Texture, rect: Rect, cells: &[u8]) -> Result<()> {
        let ((bands, host_bytes), cell) = (self.bands(texture, rect), texture.cell);
        let sizes = [cell.stored().bytes(), cell.bytes()];
        Copies::run(cells.len(), |copies| {
            for (band, cells) in bands.zip(cells.chunks(host_bytes)) {
                // SAFETY: the GPU gets the slot only when its copy is done, and fewer bands are copied than there are slots.
                copies.start(band, unsafe { self.lend(texture, band) }, cells, sizes, move |to, from| {
                    stream_cells_to_texels(to, from, cell)
                });
                copies.finish_down_to(COPYING_BANDS - 1, |band| self.submit(texture, band, true))?;
            }
            copies.finish_down_to(0, |band| self.submit(texture, band, true))
        })
    }

    pub(super) fn download(&mut self, texture: &Texture, rect: Rect, cells: &mut [u8]) -> Result<()> {
        let ((bands, host_bytes), cell) = (self.bands(texture, rect), texture.cell);
        let (sizes, mut ahead) = ([cell.bytes(), cell.stored().bytes()], bands.clone());
        ahead.by_ref().take(SLOTS).try_for_each(|band| self.submit(texture, band, false))?;
        Copies::run(cells.len(), |copies| {
            for (band, cells) in bands.zip(cells.chunks_mut(host_bytes)) {
                // SAFETY: as in `upload`. The next band ahead has the slot of the one whose copy is done.
                copies.start(band, cells, unsafe { self.lend(texture, band) }, sizes, move |to, from| {
                    texels_to_cells(to, from, cell)
                });
                copies.finish_down_to(COPYING_BANDS - 1, |_| {
                    ahead.next().map_or(Ok(()), |band| self.submit(texture, band, false))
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
        match (bytes >= MIN_THREADED_BYTES).then(copiers).flatten() {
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
        let cells = band.rect.cells().div_ceil(PIECES).next_multiple_of(1024);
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
            BAND_DONE.wait(|| is_done(&left));
            pass_on(band)?;
        }
    }
}
