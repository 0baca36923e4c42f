//! Starts asynchronous transfers.
//!
//! A large one is held back while the device has other transfers to get on with. If the very next work is a transfer
//! the other way, as it is in a stream of frames, the two go as a pair. Any other work must release it first.

use std::rc::Rc;

use super::blocking::{Transfers, can_pin};
use super::bounce::BounceBuffer;
use super::paired::{PinnedBox, repays_bouncing};
use super::region::Region;
use super::running::{HostEnd, Running};
use super::ticket::{Download, Upload};
use crate::error::Result;
use crate::gl::buffer::Direction;
use crate::gl::context::Gl;
use crate::gl::fence::Fence;
use crate::gl::texture::Texture;
use crate::id::ArrayId;
use crate::rect::Rect;
use crate::settings::Settings;

/// What starting a transfer needs from the rest of the runtime.
pub(crate) trait Services {
    fn blocking(&mut self) -> &mut Transfers;

    /// Launches the kernel that makes both transfers, which share neither texture nor memory. It does not wait.
    fn launch_pair(&mut self, up: &PinnedBox, down: &PinnedBox) -> Result<Fence>;

    /// An upload to this array was given to the device just now, or failed to be.
    fn record_upload(&mut self, array: ArrayId, outcome: &Result<()>);
}

/// A transfer that is ready for the device.
struct Prepared {
    array: ArrayId,
    direction: Direction,
    texels: PinnedBox,
    host: HostEnd,
}

pub(crate) struct AsyncTransfers {
    /// The newest transfer, while it waits for one the other way.
    held: Option<Prepared>,
    running: Running,
    can_pin: bool,
    can_pair: bool,
    gl: Rc<Gl>,
}

impl AsyncTransfers {
    pub(crate) fn new(gl: &Rc<Gl>, settings: &Settings, uses_compute: bool) -> Self {
        // An adopted context has no thread that could release a held transfer later.
        let can_pair = (gl.quirks.transfers_take_turns || settings.staging) && uses_compute && !gl.is_adopted();
        Self { held: None, running: Running::new(gl), can_pin: can_pin(gl, settings), can_pair, gl: gl.clone() }
    }

    /// Call before the array of a new transfer is looked at. Releases the held transfer unless the two could pair.
    pub(crate) fn make_way_for(&mut self, array: ArrayId, direction: Direction, services: &mut impl Services) {
        if self.held.as_ref().is_some_and(|held| held.array == array || held.direction == direction) {
            self.release_held(services);
        }
    }

    pub(crate) fn upload(
        &mut self,
        array: ArrayId,
        texture: Rc<Texture>,
        rect: Rect,
        ticket: Box<dyn Upload>,
        services: &mut impl Services,
    ) {
        let (region, bytes, cells) = (Region::Cells(&texture, rect), texture.stored_bytes(rect), ticket.cells());
        let (pinned, host, copied) = if let Some(pinned) = services.blocking().pinned(region, cells) {
            (pinned, HostEnd::Pinned(ticket), None)
        } else if self.held.is_some()
            && repays_bouncing(bytes)
            && let Some(mut buffer) = self.bounce_buffer(bytes)
        {
            buffer.fill(cells, bytes, texture.cell, || self.running.end_oldest_if_done());
            (buffer.start(), HostEnd::BouncedUpload(buffer), Some(ticket))
        } else {
            // Alone it is quicker through the staging ring, where copying and sending overlap.
            self.release_held(services);
            let outcome = self.gl.guarded(|| services.blocking().upload(region, cells));
            services.record_upload(array, &outcome);
            return ticket.end(outcome);
        };
        let texels = PinnedBox { texture, rect, pinned };
        self.hold_or_start(Prepared { array, direction: Direction::Upload, texels, host }, services);
        copied.into_iter().for_each(|ticket| ticket.end(Ok(())));
    }

    pub(crate) fn download(
        &mut self,
        array: ArrayId,
        texture: Rc<Texture>,
        rect: Rect,
        mut ticket: Box<dyn Download>,
        services: &mut impl Services,
    ) {
        let (region, bytes) = (Region::Cells(&texture, rect), texture.stored_bytes(rect));
        let (pinned, host) = if let Some(pinned) = services.blocking().pinned(region, ticket.cells()) {
            (pinned, HostEnd::Pinned(ticket))
        } else if let Some(buffer) = self.bounce_buffer(bytes) {
            (buffer.start(), HostEnd::BouncedDownload { buffer, bytes, cell: texture.cell, ticket })
        } else {
            self.release_held(services);
            let outcome = self.gl.guarded(|| services.blocking().download(region, ticket.cells()));
            return ticket.end(outcome);
        };
        let texels = PinnedBox { texture, rect, pinned };
        self.hold_or_start(Prepared { array, direction: Direction::Download, texels, host }, services);
    }

    pub(crate) fn is_holding(&self) -> bool {
        self.held.is_some()
    }

    /// Call before any work that is not an asynchronous transfer, and when the device has no other transfer.
    pub(crate) fn release_held(&mut self, services: &mut impl Services) {
        if let Some(transfer) = self.held.take() {
            self.start_alone(transfer, services);
        }
    }

    pub(crate) fn is_running(&self) -> bool {
        !self.running.is_empty()
    }

    /// Ends the oldest transfer if the device is done with it.
    pub(crate) fn poll(&mut self) {
        self.running.end_oldest_if_done();
    }

    /// Waits for every transfer that was started, and ends it.
    pub(crate) fn finish(&mut self) {
        self.running.end_all();
    }

    fn bounce_buffer(&mut self, bytes: usize) -> Option<BounceBuffer> {
        let held_bytes = self.held.as_ref().map_or(0, |held| held.host.bounced_bytes());
        self.can_pin.then(|| self.running.bounce_buffer(bytes, held_bytes))?
    }

    fn hold_or_start(&mut self, transfer: Prepared, services: &mut impl Services) {
        if !(self.can_pair && transfer.texels.suits_a_pair()) {
            self.release_held(services);
            return self.start_alone(transfer, services);
        }
        if self.held.as_ref().is_some_and(|held| held.texels.shares_memory_with(&transfer.texels)) {
            self.release_held(services);
        }
        let Some(partner) = self.held.take() else { return self.held = Some(transfer) };
        let [up, down] =
            if transfer.direction == Direction::Upload { [transfer, partner] } else { [partner, transfer] };
        let fence = self.gl.guarded(|| services.launch_pair(&up.texels, &down.texels)).map(Rc::new);
        [up, down].into_iter().for_each(|transfer| self.started(transfer, fence.clone(), services));
    }

    fn start_alone(&mut self, transfer: Prepared, services: &mut impl Services) {
        let PinnedBox { texture, rect, pinned } = &transfer.texels;
        let fence = self.gl.guarded(|| texture.exchange([*rect], pinned, transfer.direction));
        self.started(transfer, fence.map(Rc::new), services);
    }

    fn started(&mut self, transfer: Prepared, fence: Result<Rc<Fence>>, services: &mut impl Services) {
        if transfer.direction == Direction::Upload {
            services.record_upload(transfer.array, &fence.clone().map(drop));
        }
        match fence {
            Ok(fence) => self.running.add(fence, transfer.host),
            Err(error) => transfer.host.fail(error),
        }
    }
}
