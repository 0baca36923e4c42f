//! Starts asynchronous transfers.
//!
//! A large one is held back while the device has other transfers to get on with. If the very next message is a
//! transfer the other way, as it is in a stream of frames, the two go at once. Any other message releases it first.

use std::rc::Rc;

use super::in_flight::{Download, Flight, MAX_PACKED_BYTES, Upload};
use super::parking::Parking;
use super::staging::Remote;
use crate::error::Result;
use crate::gl::buffer::Pinned;
use crate::gl::context::Fence;
use crate::gl::texture::Texture;
use crate::id::ArrayId;
use crate::rect::Rect;
use crate::runtime::gpu::Gpu;
use crate::runtime::kernels::Route;

/// A transfer that is ready for the device.
pub(crate) struct Leg {
    array: ArrayId,
    is_upload: bool,
    route: Route,
    pub(crate) flight: Flight,
}

impl Gpu {
    pub(crate) fn put_async(&mut self, array: ArrayId, rect: Rect, upload: Box<dyn Upload>) {
        self.keep_partner(array, true);
        match self.writing(array, rect, |gpu, texture| gpu.place_upload(texture, rect, upload.cells())) {
            Ok(Some((route, None))) => {
                self.start(Leg { array, is_upload: true, route, flight: Flight::Direct(upload) })
            }
            Ok(Some((route, Some(parking)))) => {
                self.start(Leg { array, is_upload: true, route, flight: Flight::Packed(parking) });
                upload.end(Ok(()));
            }
            over => upload.end(over.map(drop)),
        }
    }

    /// The pinned memory that has the cells: the caller's own, or a parking. `None` if they have been sent already.
    fn place_upload(
        &mut self,
        texture: &Rc<Texture>,
        rect: Rect,
        cells: &[u8],
    ) -> Result<Option<(Route, Option<Parking>)>> {
        let (remote, bytes) = (Remote::Cells(texture, rect), texture.stored_bytes(rect));
        let route = |pinned: Pinned| Route { texture: texture.clone(), rect, pinned };
        if let Some(pinned) = self.workshop.transfers.pinned(remote, cells) {
            return Ok(Some((route(pinned), None)));
        }
        let can_pair =
            self.in_flight.held.is_some() && bytes <= MAX_PACKED_BYTES && self.workshop.gains_from_duplex(bytes);
        if let Some(mut parking) = can_pair.then(|| self.parking(bytes)).flatten() {
            parking.pack(cells, bytes, texture.cell, || self.land_if_ready());
            return Ok(Some((route(parking.mapped.at(0)), Some(parking))));
        }
        // Alone it is quicker through the staging ring, where copying and sending overlap.
        self.release_held();
        texture.gl.guarded(|| self.workshop.transfers.upload(remote, cells)).map(|()| None)
    }

    pub(crate) fn get_async(&mut self, array: ArrayId, rect: Rect, mut download: Box<dyn Download>) {
        self.keep_partner(array, false);
        let texture = match self.audit().and_then(|()| self.source(array)) {
            Ok(texture) => texture,
            Err(error) => return download.end(Err(error)),
        };
        let (remote, bytes) = (Remote::Cells(&texture, rect), texture.stored_bytes(rect));
        let (pinned, flight) = if let Some(pinned) = self.workshop.transfers.pinned(remote, download.cells()) {
            (pinned, Flight::Direct(download))
        } else if let Some(parking) = self.parking(bytes) {
            (parking.mapped.at(0), Flight::Parked(download, parking, bytes, texture.cell))
        } else {
            self.release_held();
            let outcome = texture.gl.guarded(|| self.workshop.transfers.download(remote, download.cells()));
            return download.end(outcome);
        };
        self.start(Leg { array, is_upload: false, route: Route { texture, rect, pinned }, flight });
    }

    /// Releases the held transfer unless it could go with this one.
    fn keep_partner(&mut self, array: ArrayId, is_upload: bool) {
        if self.in_flight.held.as_ref().is_some_and(|held| held.array == array || held.is_upload == is_upload) {
            self.release_held();
        }
    }

    fn start(&mut self, leg: Leg) {
        // An adopted context has no thread that could release it later.
        if !self.workshop.suits_duplex(&leg.route) || self.workshop.gl.owner.is_none() {
            self.release_held();
            return self.launch_alone(leg);
        }
        if self.in_flight.held.as_ref().is_some_and(|held| held.route.shares_memory_with(&leg.route)) {
            self.release_held();
        }
        let Some(partner) = self.in_flight.held.take() else { return self.in_flight.held = Some(leg) };
        let (up, down) = if leg.is_upload { (leg, partner) } else { (partner, leg) };
        let fence = up.route.texture.gl.guarded(|| self.workshop.duplex(&up.route, &down.route)).map(Rc::new);
        [up, down].into_iter().for_each(|leg| self.launched(leg, fence.clone()));
    }

    pub(crate) fn release_held(&mut self) {
        if let Some(leg) = self.in_flight.held.take() {
            self.surviving(|gpu| gpu.launch_alone(leg));
        }
    }

    fn launch_alone(&mut self, leg: Leg) {
        let Route { texture, rect, pinned } = &leg.route;
        let fence = texture.gl.guarded(|| texture.exchange(*rect, pinned, leg.is_upload));
        self.launched(leg, fence.map(Rc::new));
    }

    fn launched(&mut self, leg: Leg, fence: Result<Rc<Fence>>) {
        if leg.is_upload {
            let audit = self.audits;
            self.array(leg.array).wrote(false, &fence, audit);
        }
        match fence {
            Ok(fence) => self.take_off(fence, leg.flight),
            Err(error) => leg.flight.fail(error),
        }
    }
}
