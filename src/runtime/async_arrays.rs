//! Asynchronous transfers of arrays: finds their textures, and records what became of them.

use rustc_hash::FxHashMap;

use super::array::Array;
use super::gpu::{Gpu, Tracked};
use super::transfer::{AsyncTransfers, Download, PinnedBox, Services, Transfers, Upload};
use super::workshop::Workshop;
use crate::error::Result;
use crate::gl::buffer::Direction;
use crate::gl::fence::Fence;
use crate::id::ArrayId;
use crate::rect::Rect;

struct TransferServices<'a> {
    arrays: &'a mut FxHashMap<ArrayId, Tracked<Array>>,
    workshop: &'a mut Workshop,
    audit: u64,
}

impl Services for TransferServices<'_> {
    fn blocking(&mut self) -> &mut Transfers {
        &mut self.workshop.transfers
    }

    fn launch_pair(&mut self, up: &PinnedBox, down: &PinnedBox) -> Result<Fence> {
        self.workshop.duplex(up, down)
    }

    fn record_upload(&mut self, array: ArrayId, outcome: &Result<()>) {
        self.arrays.get_mut(&array).expect("the id was checked").wrote(false, outcome, self.audit);
    }
}

impl Gpu {
    fn starting(&mut self, start: impl FnOnce(&mut AsyncTransfers, &mut TransferServices<'_>)) {
        let mut services =
            TransferServices { arrays: &mut self.arrays, workshop: &mut self.workshop, audit: self.audits };
        start(&mut self.async_transfers, &mut services);
    }

    pub(crate) fn put_async(&mut self, array: ArrayId, rect: Rect, ticket: Box<dyn Upload>) {
        self.starting(|transfers, services| transfers.make_way_for(array, Direction::Upload, services));
        match self.writing(array, rect, |_, texture| Ok(texture.clone())) {
            Ok(texture) => {
                self.starting(|transfers, services| transfers.upload(array, texture, rect, ticket, services))
            }
            Err(error) => ticket.end(Err(error)),
        }
    }

    pub(crate) fn get_async(&mut self, array: ArrayId, rect: Rect, ticket: Box<dyn Download>) {
        self.starting(|transfers, services| transfers.make_way_for(array, Direction::Download, services));
        match self.audit().and_then(|()| self.source(array)) {
            Ok(texture) => {
                self.starting(|transfers, services| transfers.download(array, texture, rect, ticket, services))
            }
            Err(error) => ticket.end(Err(error)),
        }
    }

    pub(crate) fn release_held(&mut self) {
        if self.async_transfers.is_holding() {
            self.surviving(|gpu| gpu.starting(|transfers, services| transfers.release_held(services)));
        }
    }

    /// For when no message is waiting. Returns whether any transfer is left.
    pub(crate) fn tend_transfers(&mut self) -> bool {
        self.async_transfers.poll();
        if !self.async_transfers.is_running() {
            self.release_held();
        }
        self.async_transfers.is_running()
    }

    pub(crate) fn finish_transfers(&mut self) {
        self.release_held();
        self.async_transfers.finish();
    }
}
