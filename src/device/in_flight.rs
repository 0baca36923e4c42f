//! Asynchronous transfers.
//!
//! The device moves the bytes while the GL thread goes on to later commands, and the thread ends the caller's ticket
//! when a fence has passed. So its copying for one transfer overlaps the device's work on others. It is all one GL
//! context: more would only take turns on the device, and pay for each change.

use std::collections::VecDeque;

use super::buffer::Mapped;
use super::gl::Fence;
use super::gpu::Gpu;
use super::staging::{self, Remote};
use crate::cell::CellType;
use crate::error::{Result, catching};
use crate::id::ArrayId;
use crate::rect::Rect;

const MAX_FLIGHTS: usize = 64;
/// All the pinned memory that downloads may wait in. A larger one holds the GL thread, as a blocking one does.
const MAX_PARKED_BYTES: usize = 192 << 20;
/// A shorter download is over before it could be put off.
const MIN_PARKED_BYTES: usize = 256 << 10;

/// The caller's end of a transfer.
pub(crate) trait Ticket: Send {
    fn end(self: Box<Self>, outcome: Result<()>);
}

pub(crate) trait Upload: Ticket {
    fn cells(&self) -> &[u8];
}

pub(crate) trait Download: Ticket {
    fn cells(&mut self) -> &mut [u8];
}

enum Flight {
    /// The device reads or writes the caller's pinned memory.
    Direct(Box<dyn Ticket>),
    /// The device writes this many bytes of texels to our memory, from where they are copied.
    Parked(Box<dyn Download>, Mapped, usize, CellType),
}

#[derive(Default)]
pub(super) struct InFlight {
    /// Oldest first.
    flights: VecDeque<(Fence, Flight)>,
    spare: Vec<Mapped>,
}

impl InFlight {
    fn parked_bytes(&self) -> usize {
        let in_use = self.flights.iter().filter_map(|(_, flight)| match flight {
            Flight::Direct(_) => None,
            Flight::Parked(_, parking, ..) => Some(parking),
        });
        in_use.chain(&self.spare).map(|parking| parking.memory.len()).sum()
    }
}

impl Gpu {
    pub(crate) fn put_async(&mut self, id: ArrayId, rect: Rect, upload: Box<dyn Upload>) {
        let mut direct = None;
        let outcome = self.writing(id, rect, |gpu, texture| {
            let (transfers, remote, cells) =
                (&mut gpu.workshop.transfers, Remote::Cells(texture, rect), upload.cells());
            texture.gl.guarded(|| match transfers.pinned(remote, cells) {
                Some((buffer, offset)) => {
                    texture.exchange(rect, buffer, offset, true).map(|fence| direct = Some(fence))
                }
                // It returns once the cells are in the staging ring.
                None => transfers.upload(remote, cells),
            })
        });
        match direct.filter(|_| outcome.is_ok()) {
            Some(fence) => self.take_off(fence, Flight::Direct(upload)),
            None => upload.end(outcome),
        }
    }

    pub(crate) fn get_async(&mut self, id: ArrayId, rect: Rect, mut download: Box<dyn Download>) {
        let texture = match self.audit().and_then(|()| self.source(id)) {
            Ok(texture) => texture,
            Err(error) => return download.end(Err(error)),
        };
        let (remote, bytes, cells) = (Remote::Cells(&texture, rect), texture.stored_bytes(rect), download.cells());
        let pinned = self.workshop.transfers.pinned(remote, cells);
        let parking = pinned.is_none().then(|| self.parking(bytes)).flatten();
        let started = texture.gl.guarded(|| match pinned.or(parking.as_ref().map(|parking| (parking.name(), 0))) {
            Some((buffer, offset)) => texture.exchange(rect, buffer, offset, false).map(Some),
            None => self.workshop.transfers.download(remote, cells).map(|()| None),
        });
        match (started, parking) {
            (Ok(Some(fence)), None) => self.take_off(fence, Flight::Direct(download)),
            (Ok(Some(fence)), Some(parking)) => {
                self.take_off(fence, Flight::Parked(download, parking, bytes, texture.cell))
            }
            (outcome, _) => download.end(outcome.map(drop)),
        }
    }

    /// Pinned memory for a download to wait in. It may first wait for earlier ones, to stay within the bound.
    fn parking(&mut self, bytes: usize) -> Option<Mapped> {
        if !(MIN_PARKED_BYTES..=MAX_PARKED_BYTES).contains(&bytes) || !self.workshop.transfers.can_pin {
            return None;
        }
        loop {
            let spare = &mut self.in_flight.spare;
            if let Some(place) = spare.iter().position(|spare| (bytes..=2 * bytes).contains(&spare.memory.len())) {
                return Some(spare.swap_remove(place));
            }
            if self.in_flight.parked_bytes() + bytes <= MAX_PARKED_BYTES {
                return Mapped::new(&self.workshop.gl, bytes as i32).ok();
            }
            if self.in_flight.spare.pop().is_none() {
                self.land_next()?;
            }
        }
    }

    fn take_off(&mut self, fence: Fence, flight: Flight) {
        self.in_flight.flights.push_back((fence, flight));
        // An adopted context has no thread that could end the transfer later.
        if self.in_flight.flights.len() > MAX_FLIGHTS || self.workshop.gl.owner.is_none() {
            self.land_next();
        }
    }

    /// Waits for the oldest transfer, if there is one, and ends it.
    fn land_next(&mut self) -> Option<()> {
        let (fence, flight) = self.in_flight.flights.pop_front()?;
        fence.wait();
        // A fence also passes when the device is lost.
        let outcome = self.audit();
        match flight {
            Flight::Direct(ticket) => ticket.end(outcome),
            Flight::Parked(mut download, parking, bytes, cell) => {
                // SAFETY: the fence has passed, so the device is done with the buffer.
                let texels = unsafe { &parking.memory.as_ref()[..bytes] };
                let outcome = outcome.and_then(|()| catching(|| staging::unpack(download.cells(), texels, cell)));
                self.in_flight.spare.push(parking);
                download.end(outcome);
            }
        }
        Some(())
    }

    /// Ends the oldest transfer if the device is done with it. Returns whether any is left.
    pub(super) fn land_if_ready(&mut self) -> bool {
        if self.in_flight.flights.front().is_some_and(|(fence, _)| fence.has_passed()) {
            self.land_next();
        }
        !self.in_flight.flights.is_empty()
    }

    pub(super) fn land_all(&mut self) {
        while self.land_next().is_some() {}
    }
}
