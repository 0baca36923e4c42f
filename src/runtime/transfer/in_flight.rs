//! Asynchronous transfers that have been started.
//!
//! The device moves the bytes while the GL thread goes on to later commands, and the thread ends the caller's ticket
//! when a fence has passed. So the copying for one transfer overlaps the device's work on others. It is all one GL
//! context: more would only take turns on the device, and pay for each change.

use std::collections::VecDeque;
use std::rc::Rc;

use super::parking::Parking;
use super::takeoff::Leg;
use crate::cell::CellType;
use crate::error::{Error, Result};
use crate::gl::buffer::Mapped;
use crate::gl::context::Fence;
use crate::runtime::gpu::Gpu;

const MAX_FLIGHTS: usize = 64;
/// All the pinned memory that transfers may wait in. A larger one holds the GL thread, as a blocking one does.
const MAX_PARKED_BYTES: usize = 384 << 20;
/// A stream with three frames in flight keeps up to six parkings in use. With fewer, it would only wait for them.
pub(crate) const MAX_PACKED_BYTES: usize = MAX_PARKED_BYTES / 6;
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

pub(crate) enum Flight {
    /// The device reads or writes the caller's pinned memory.
    Direct(Box<dyn Ticket>),
    /// The device writes this many bytes of texels to our memory, from where they are copied.
    Parked(Box<dyn Download>, Parking, usize, CellType),
    /// The device reads a copy of an upload, whose ticket has ended.
    Packed(Parking),
}

impl Flight {
    pub(crate) fn fail(self, error: Error) {
        match self {
            Self::Direct(ticket) => ticket.end(Err(error)),
            Self::Parked(download, ..) => download.end(Err(error)),
            Self::Packed(_) => {}
        }
    }
}

#[derive(Default)]
pub(crate) struct InFlight {
    /// Oldest first.
    flights: VecDeque<(Rc<Fence>, Flight)>,
    /// The newest transfer, while it waits for one the other way.
    pub(crate) held: Option<Leg>,
    /// Oldest first.
    spare: VecDeque<Parking>,
}

impl InFlight {
    fn parked_bytes(&self) -> usize {
        let flights = self.flights.iter().map(|(_, flight)| flight).chain(self.held.iter().map(|held| &held.flight));
        let in_use = flights.filter_map(|flight| match flight {
            Flight::Direct(_) => None,
            Flight::Parked(_, parking, ..) | Flight::Packed(parking) => Some(parking),
        });
        in_use.chain(&self.spare).map(Parking::bytes).sum()
    }
}

impl Gpu {
    /// Pinned memory for a transfer to wait in. It may first wait for earlier ones, to stay within the bound.
    pub(crate) fn parking(&mut self, bytes: usize) -> Option<Parking> {
        if !(MIN_PARKED_BYTES..=MAX_PARKED_BYTES).contains(&bytes) || !self.workshop.transfers.can_pin {
            return None;
        }
        loop {
            let has_room = self.in_flight.parked_bytes() + bytes <= MAX_PARKED_BYTES;
            let fits = |parking: &Parking| (bytes..=2 * bytes).contains(&parking.bytes());
            let spare = &mut self.in_flight.spare;
            if let Some(place) = spare.iter().position(|parking| fits(parking) && (parking.is_free() || !has_room)) {
                return spare.remove(place).inspect(Parking::wait_until_free);
            }
            if has_room {
                return Mapped::new(&self.workshop.gl, bytes as i32).ok().map(Parking::new);
            }
            if spare.pop_front().is_none() {
                self.land_next()?;
            }
        }
    }

    pub(crate) fn take_off(&mut self, fence: Rc<Fence>, flight: Flight) {
        self.in_flight.flights.push_back((fence, flight));
        // An adopted context has no thread that could end the transfer later.
        if self.workshop.gl.owner.is_none() {
            self.land_all();
        } else if self.in_flight.flights.len() > MAX_FLIGHTS {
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
            Flight::Packed(parking) => self.in_flight.spare.push_back(parking),
            Flight::Parked(download, ..) if outcome.is_err() => download.end(outcome),
            Flight::Parked(download, mut parking, bytes, cell) => {
                parking.unpack(download, bytes, cell, &self.in_flight.spare);
                self.in_flight.spare.push_back(parking);
            }
        }
        Some(())
    }

    /// Ends the oldest transfer if the device is done with it.
    pub(crate) fn land_if_ready(&mut self) {
        if self.in_flight.flights.front().is_some_and(|(fence, _)| fence.has_passed()) {
            self.land_next();
        }
    }

    /// For when no message is waiting. Returns whether any transfer is left.
    pub(crate) fn tend_transfers(&mut self) -> bool {
        self.land_if_ready();
        if self.in_flight.flights.is_empty() {
            self.release_held();
        }
        !self.in_flight.flights.is_empty()
    }

    pub(crate) fn land_all(&mut self) {
        self.release_held();
        while self.land_next().is_some() {}
        self.in_flight.spare.iter().for_each(Parking::wait_until_free);
    }
}
