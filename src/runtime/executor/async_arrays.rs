//! Asynchronous transfers of arrays: finds their textures, and records what became of them.

use std::cell::RefMut;
use std::rc::Rc;

use crate::error::{Result, caught};
use crate::gl::buffer::Direction;
use crate::gl::fence::Fence;
use crate::id::ArrayId;
use crate::rect::Rect;
use crate::runtime::kernels::{self, Kernels};
use crate::runtime::plan::Resource;
use crate::runtime::store::Store;
use crate::runtime::transfer::{AsyncTransfers, Download, PinnedBox, Services, Transfers, Upload};

struct TransferServices<'a> {
    store: &'a mut Store,
    blocking: RefMut<'a, Transfers>,
    kernels: &'a Kernels,
}

impl Services for TransferServices<'_> {
    fn blocking(&mut self) -> &mut Transfers {
        &mut self.blocking
    }

    fn launch_pair(&mut self, up: &PinnedBox, down: &PinnedBox) -> Result<Fence> {
        kernels::duplex(self.kernels, up, down)
    }

    fn record_upload(&mut self, array: ArrayId, outcome: &Result<()>) {
        self.store.wrote(Resource::Array(array), false, outcome);
    }
}

pub(super) struct AsyncArrays {
    pub(super) transfers: AsyncTransfers,
    pub(super) kernels: Rc<Kernels>,
}

impl AsyncArrays {
    fn with(&mut self, store: &mut Store, start: impl FnOnce(&mut AsyncTransfers, &mut TransferServices<'_>)) {
        start(
            &mut self.transfers,
            &mut TransferServices { store, blocking: self.kernels.transfers(), kernels: &self.kernels },
        );
    }

    pub(super) fn put(&mut self, store: &mut Store, array: ArrayId, rect: Rect, ticket: Box<dyn Upload>) {
        self.with(store, |transfers, services| {
            transfers.make_way_for(array, Direction::Upload, services);
            match services.store.arrays.writing(array, rect, |_, texture| Ok(texture.clone())) {
                Ok(texture) => transfers.upload(array, texture, rect, ticket, services),
                Err(error) => ticket.end(Err(error)),
            }
        });
    }

    pub(super) fn get(&mut self, store: &mut Store, array: ArrayId, rect: Rect, ticket: Box<dyn Download>) {
        self.with(store, |transfers, services| {
            transfers.make_way_for(array, Direction::Download, services);
            match services.store.audit().and_then(|()| services.store.arrays.source(array)) {
                Ok(texture) => transfers.download(array, texture, rect, ticket, services),
                Err(error) => ticket.end(Err(error)),
            }
        });
    }

    pub(super) fn release_held(&mut self, store: &mut Store) {
        if self.transfers.is_holding()
            && let Err(panic) = caught(|| self.with(store, |transfers, services| transfers.release_held(services)))
        {
            store.lose(panic);
        }
    }

    /// For when no message is waiting. Returns whether any transfer is left.
    pub(super) fn tend(&mut self, store: &mut Store) -> bool {
        self.transfers.poll();
        if !self.transfers.is_running() {
            self.release_held(store);
        }
        self.transfers.is_running()
    }

    pub(super) fn finish(&mut self, store: &mut Store) {
        self.release_held(store);
        self.transfers.finish();
    }
}
