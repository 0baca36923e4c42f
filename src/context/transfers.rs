//! Asynchronous uploads and downloads.

use std::sync::Arc;

use super::Context;
use crate::device::{Errand, Gpu, Mover, Reply, process};
use crate::error::{Result, catching, error};
use crate::id::ArrayId;
use crate::rect::Rect;

/// A transfer that is under way. It owns the host memory `B` until it is done.
#[must_use = "only waiting shows whether the transfer worked"]
pub struct Transfer<B>(Arc<Reply<B>>);

impl<B> Transfer<B> {
    /// Whether it is done, or the reason why it failed.
    pub fn poll(&self) -> Result<bool> {
        process::check_open()?;
        let is_done = self.0.is_ready();
        self.0.error().map_or(Ok(is_done), Err)
    }

    /// Waits until it is done, and gives the memory back.
    pub fn wait(self) -> Result<B> {
        process::check_open()?;
        self.0.take()
    }
}

/// Ends a transfer, also if its errand is dropped by a panic.
struct Promise<B>(Arc<Reply<B>>);

impl<B> Promise<B> {
    fn keep(self, result: Result<B>) {
        self.0.give(result);
    }
}

impl<B> Drop for Promise<B> {
    fn drop(&mut self) {
        if !self.0.is_ready() {
            self.0.give(Err(error!(Internal, "the transfer was abandoned")));
        }
    }
}

impl Context {
    /// Starts to write a box of an array, while kernels and other transfers run. Later calls see the new cells.
    pub fn array_put_async<B: AsRef<[u8]> + Send + 'static>(
        &self,
        array: ArrayId,
        cells: B,
        rect: Rect,
    ) -> Result<Transfer<B>> {
        let bytes = cells.as_ref().len();
        self.start_transfer(array, rect, bytes, Gpu::put_async, move |mover| {
            mover.upload(checked(cells.as_ref(), bytes)).map(|()| cells)
        })
    }

    /// Starts to download a box of an array, as it is after the calls so far. Later calls do not change what arrives.
    pub fn array_get_async<B: AsMut<[u8]> + Send + 'static>(
        &self,
        mut cells: B,
        array: ArrayId,
        rect: Rect,
    ) -> Result<Transfer<B>> {
        let bytes = cells.as_mut().len();
        self.start_transfer(array, rect, bytes, Gpu::get_async, move |mover| {
            mover.download(checked(cells.as_mut(), bytes)).map(|()| cells)
        })
    }

    fn start_transfer<B: Send + 'static>(
        &self,
        array: ArrayId,
        rect: Rect,
        bytes: usize,
        start: fn(&mut Gpu, ArrayId, Rect, Errand),
        transfer: impl FnOnce(Mover<'_>) -> Result<B> + Send + 'static,
    ) -> Result<Transfer<B>> {
        let mut state = self.lock()?;
        let (rect, reply) = (state.array(array)?.host_rect(rect, bytes)?, Reply::new());
        let theirs = Promise(reply.clone());
        let errand: Errand = Box::new(move |mover| {
            let result = catching(|| transfer(mover?));
            let outcome = result.as_ref().map(drop).map_err(Clone::clone);
            theirs.keep(result);
            outcome
        });
        state.queue.post(move |gpu| match gpu {
            Ok(gpu) => start(gpu, array, rect, errand),
            Err(error) => drop(errand(Err(error))),
        });
        Ok(Transfer(reply))
    }
}

/// `AsRef` is the caller's code, and need not give the same slice twice.
fn checked<S: AsRef<[u8]>>(cells: S, bytes: usize) -> S {
    assert_eq!(cells.as_ref().len(), bytes, "the host memory changed its length");
    cells
}
