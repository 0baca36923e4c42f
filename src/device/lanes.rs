//! Asynchronous transfers.
//!
//! One GL context does one thing after another. So on a GPU, uploads and downloads each get a *lane*: a thread with a
//! context of its own that shares our textures. A lane works only on a scratch texture. An upload's is put in place when
//! its array is next used, and a download's is a copy made at the call. So a lane never races with a kernel.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use super::gl::{Fence, Gl, SharedFence};
use super::gpu::Gpu;
use super::process::{self, Busy};
use super::reply::Reply;
use super::staging::Remote;
use super::texture::Texture;
use super::transfer::Transfers;
use crate::cell::CellType;
use crate::error::{Result, catching};
use crate::id::ArrayId;
use crate::rect::Rect;

/// A smaller transfer is over before it could be handed to a lane.
const MIN_LANE_BYTES: usize = 512 << 10;
/// Transfers under way in each direction, and spare textures for uploads. Each holds a texture of its size.
const MAX_SHIPMENTS: usize = 3;

/// Moves the caller's memory to or from a box of a texture, and ends the caller's ticket. It gets an error instead if
/// the transfer cannot be made.
pub(crate) type Errand = Box<dyn FnOnce(Result<Mover<'_>>) -> Result<()> + Send>;

pub(crate) struct Mover<'a> {
    transfers: &'a mut Transfers,
    texture: &'a Texture,
    rect: Rect,
}

impl Mover<'_> {
    pub(crate) fn upload(self, cells: &[u8]) -> Result<()> {
        self.texture.gl.guarded(|| self.transfers.upload(Remote::Cells(self.texture, self.rect), cells))
    }

    pub(crate) fn download(self, cells: &mut [u8]) -> Result<()> {
        self.texture.gl.guarded(|| self.transfers.download(Remote::Cells(self.texture, self.rect), cells))
    }
}

struct Job {
    texture: (glow::Texture, CellType, [u32; 2]),
    /// Passes when the main context is done with the texture.
    released: SharedFence,
    errand: Errand,
    done: Arc<Reply<()>>,
}

/// A scratch texture that a lane is working on.
struct Shipment {
    texture: Rc<Texture>,
    _released: Fence,
    done: Arc<Reply<()>>,
}

struct Lane {
    jobs: Option<SyncSender<Job>>,
    thread: Option<JoinHandle<()>>,
}

impl Lane {
    fn start(gl: &Gl, main: &Transfers) -> Option<Self> {
        let (sibling, pinned) = (gl.owner.as_ref()?.sibling()?, main.pinned_ranges());
        let ((jobs, queue), started) = (sync_channel::<Job>(MAX_SHIPMENTS), Reply::new());
        let theirs = started.clone();
        let serve = move || {
            let gl = match catching(|| sibling.start()) {
                Ok(gl) => gl,
                Err(error) => return theirs.give(Err(error)),
            };
            let mut transfers = Transfers::new(&gl, pinned);
            theirs.give(Ok(()));
            for Job { texture: (name, cell, size), released, errand, done } in queue {
                done.give(catching(|| {
                    let _busy = match Busy::new() {
                        Ok(busy) => busy,
                        Err(error) => return errand(Err(error)),
                    };
                    released.wait(&gl);
                    let texture = Texture::borrowed(&gl, name, cell, size);
                    errand(Ok(Mover { transfers: &mut transfers, texture: &texture, rect: Rect::sized(size) }))
                        .map(|()| Fence::new(&gl).wait())
                }));
            }
        };
        let lane = Self { jobs: Some(jobs), thread: Some(process::spawn("transfer", 8 << 20, serve).ok()?) };
        started.take().ok().map(|()| lane)
    }

    fn ship(&self, texture: Rc<Texture>, released: Fence, errand: Errand) -> Shipment {
        let done = Reply::new();
        let job = Job {
            texture: (texture.name, texture.cell, texture.size),
            released: released.share(),
            errand,
            done: done.clone(),
        };
        self.jobs.as_ref().and_then(|jobs| jobs.send(job).ok()).expect("a lane runs until it is dropped");
        Shipment { texture, _released: released, done }
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        self.jobs = None;
        drop(self.thread.take().map(JoinHandle::join));
    }
}

#[derive(Default)]
pub(super) struct Lanes {
    /// Up and down. The outer `None` is for one that was not needed yet.
    lanes: [Option<Option<Lane>>; 2],
    /// Each with the array and the box that it is for.
    incoming: VecDeque<(ArrayId, Rect, Shipment)>,
    outgoing: VecDeque<Shipment>,
    /// Textures for uploads, each with the point at which the main context was done with it. One from the pool would
    /// have to wait for all the work so far, and so could not overlap it.
    spare: VecDeque<(Rc<Texture>, Fence)>,
}

const UP: usize = 0;
const DOWN: usize = 1;

impl Lanes {
    /// Waits until no lane is using the caller's memory or a texture.
    pub(super) fn wait(&self) {
        self.incoming
            .iter()
            .map(|incoming| &incoming.2)
            .chain(&self.outgoing)
            .for_each(|shipment| shipment.done.wait());
    }

    pub(super) fn has_incoming(&self, array: ArrayId) -> bool {
        self.incoming.iter().any(|incoming| incoming.0 == array)
    }

    fn lane(&self, direction: usize) -> &Lane {
        self.lanes[direction].as_ref().and_then(Option::as_ref).expect("the lane was started")
    }
}

fn release(texture: &Texture) -> Fence {
    texture.gl.before_access(&texture.usage);
    Fence::new(&texture.gl)
}

impl Gpu {
    fn has_lane(&mut self, direction: usize, bytes: usize) -> bool {
        let (gl, transfers) = (&self.workshop.gl, &self.workshop.transfers);
        let is_useful = bytes >= MIN_LANE_BYTES && gl.caps.has_lanes;
        is_useful && self.lanes.lanes[direction].get_or_insert_with(|| Lane::start(gl, transfers)).is_some()
    }

    pub(crate) fn put_async(&mut self, id: ArrayId, rect: Rect, errand: Errand) {
        let cell = self.arrays[&id].value.cell;
        let spare =
            self.has_lane(UP, rect.cells() * cell.bytes()).then(|| self.spare_texture(cell, rect.size())).flatten();
        if let Some((texture, released)) = spare {
            let shipment = self.lanes.lane(UP).ship(texture, released, errand);
            return self.lanes.incoming.push_back((id, rect, shipment));
        }
        let mut errand = Some(errand);
        let outcome = self.writing(id, rect, |gpu, texture| {
            errand.take().expect("it runs once")(Ok(Mover { transfers: &mut gpu.workshop.transfers, texture, rect }))
        });
        if let (Some(errand), Err(error)) = (errand, outcome) {
            drop(errand(Err(error)));
        }
    }

    fn spare_texture(&mut self, cell: CellType, size: [u32; 2]) -> Option<(Rc<Texture>, Fence)> {
        while self.lanes.incoming.len() >= MAX_SHIPMENTS {
            self.land_next();
        }
        let place = self.lanes.spare.iter().position(|(texture, _)| texture.cell == cell && texture.size == size);
        place.and_then(|place| self.lanes.spare.remove(place)).or_else(|| {
            let texture = self.workshop.pool.take(cell, size).ok()?;
            let released = release(&texture);
            Some((texture, released))
        })
    }

    /// Waits for the oldest upload, and puts it in its array.
    pub(super) fn land_next(&mut self) {
        let Some((id, rect, Shipment { mut texture, done, .. })) = self.lanes.incoming.pop_front() else { return };
        let (uploaded, array) =
            (done.take(), self.arrays.get_mut(&id).expect("an array is freed only after its uploads"));
        // GL shows another context's changes only once the texture is bound again.
        texture.forget_bindings();
        let is_whole = array.value.is_all(rect);
        let outcome = uploaded.and_then(|()| array.value.texture(!is_whole, &mut self.workshop).map(drop));
        let outcome =
            outcome.and_then(|()| array.value.take_cells(&mut texture, rect.at([0, 0]), rect, &mut self.workshop));
        array.wrote(is_whole, &outcome, self.audits);
        let released = release(&texture);
        self.lanes.spare.push_back((texture, released));
        if self.lanes.spare.len() > MAX_SHIPMENTS {
            self.lanes.spare.pop_front();
        }
    }

    pub(crate) fn get_async(&mut self, id: ArrayId, rect: Rect, errand: Errand) {
        let source = match self.audit().and_then(|()| self.source(id)) {
            Ok(source) => source,
            Err(error) => return drop(errand(Err(error))),
        };
        match self.has_lane(DOWN, source.stored_bytes(rect)).then(|| self.snapshot(&source, rect).ok()).flatten() {
            Some(copy) => {
                let released = release(&copy);
                let shipment = self.lanes.lane(DOWN).ship(copy, released, errand);
                self.lanes.outgoing.push_back(shipment);
            }
            None => drop(errand(Ok(Mover { transfers: &mut self.workshop.transfers, texture: &source, rect }))),
        }
    }

    fn snapshot(&mut self, source: &Rc<Texture>, rect: Rect) -> Result<Rc<Texture>> {
        let mut excess = (self.lanes.outgoing.len() + 1).saturating_sub(MAX_SHIPMENTS);
        while let Some(shipment) = self.lanes.outgoing.pop_front_if(|shipment| excess > 0 || shipment.done.is_ready()) {
            shipment.done.wait();
            self.workshop.pool.give_back(shipment.texture);
            excess = excess.saturating_sub(1);
        }
        let copy = self.workshop.pool.take(source.cell, rect.size())?;
        copy.gl.guarded(|| self.workshop.copy(&copy, [0, 0], source, rect))?;
        Ok(copy)
    }
}
