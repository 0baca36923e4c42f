//! Asynchronous uploads and downloads, and host memory for them.

use std::sync::Arc;

use parking_lot::Mutex;

use super::connection::Connection;
use super::host_memory::{self, HostMemory};
use super::open::Context;
use crate::error::{Result, ensure, error};
use crate::id::ArrayId;
use crate::os::process;
use crate::rect::Rect;
use crate::runtime::{Download, Gpu, HostBytes, Reply, Ticket, Upload, Work};

/// A transfer that is under way. It owns the host memory `B` until it is done. Dropping it waits for that.
#[must_use = "only waiting shows whether the transfer worked"]
pub struct Transfer<B> {
    outcome: Arc<Reply<()>>,
    /// Where the device leaves the memory. It never drops that itself, since the drop may call the context.
    returned: Arc<Mutex<Option<B>>>,
}

impl<B> Transfer<B> {
    /// Whether it is done, or the reason why it failed.
    pub fn poll(&self) -> Result<bool> {
        process::check_open()?;
        let is_done = self.outcome.is_ready();
        self.outcome.error().map_or(Ok(is_done), Err)
    }

    /// Waits until it is done, and gives the memory back.
    pub fn wait(self) -> Result<B> {
        process::check_open()?;
        self.outcome.take().map(|()| self.returned.lock().take().expect("it is returned before the outcome"))
    }
}

impl<B> Drop for Transfer<B> {
    fn drop(&mut self) {
        if process::check_open().is_ok() {
            self.outcome.wait();
            let _cells = self.returned.lock().take();
        }
    }
}

/// The device's hold on a transfer. It ends the transfer also if a panic drops it.
struct Promise<B> {
    outcome: Arc<Reply<()>>,
    returned: Arc<Mutex<Option<B>>>,
    cells: Option<B>,
    bytes: usize,
}

impl<B> Promise<B> {
    fn keep(&mut self, outcome: Result<()>) {
        *self.returned.lock() = self.cells.take();
        self.outcome.give(outcome);
    }
}

impl<B: Send> Ticket for Promise<B> {
    fn end(mut self: Box<Self>, outcome: Result<()>) {
        self.keep(outcome);
    }
}

impl<B: AsRef<[u8]> + Send> Upload for Promise<B> {
    fn cells(&self) -> &[u8] {
        checked(self.cells.as_ref().expect("it has not ended").as_ref(), self.bytes)
    }
}

impl<B: AsMut<[u8]> + Send> Download for Promise<B> {
    fn cells(&mut self) -> &mut [u8] {
        checked(self.cells.as_mut().expect("it has not ended").as_mut(), self.bytes)
    }
}

impl<B> Drop for Promise<B> {
    fn drop(&mut self) {
        if self.cells.is_some() {
            self.keep(Err(error!(Internal, "the transfer was abandoned")));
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
        self.start_transfer(Work::Upload, array, rect, cells, bytes, |gpu, array, rect, promise| {
            gpu.put_async(array, rect, promise)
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
        self.start_transfer(Work::Download, array, rect, cells, bytes, |gpu, array, rect, promise| {
            gpu.get_async(array, rect, promise)
        })
    }

    /// Allocates host memory that is pinned, where the device gains by that.
    ///
    /// ```
    /// # use gpcogl::{CellType, Context, Rect, Settings};
    /// let context = Context::new(Settings::from_env())?;
    /// let array = context.array_init(CellType::FLOAT, &[1.5f32; 64 * 64], 64, 64)?;
    /// let download = context.array_get_async(context.host_alloc(4 * 64 * 64)?, array, Rect::ALL)?;
    /// assert_eq!(download.wait()?[..4], 1.5f32.to_ne_bytes());
    /// # Ok::<(), gpcogl::Error>(())
    /// ```
    pub fn host_alloc(&self, bytes: usize) -> Result<HostMemory<'static>> {
        Ok(HostMemory::new(self.connection.clone(), self.host_bytes(bytes)?))
    }

    /// Memory that lasts until [`Self::host_free`], or the end of the context.
    pub(crate) fn host_bytes(&self, bytes: usize) -> Result<HostBytes> {
        ensure!(bytes > 0, Argument, "the size of host memory must be at least 1 byte");
        self.call(|_| Ok(|gpu: &mut Gpu| gpu.allocate_host_memory(bytes)))
    }

    pub(crate) fn host_free(&self, address: usize) -> Result<()> {
        host_memory::free(&self.connection, address)
    }

    fn start_transfer<B: Send + 'static>(
        &self,
        work: Work,
        array: ArrayId,
        rect: Rect,
        cells: B,
        bytes: usize,
        start: fn(&mut Gpu, ArrayId, Rect, Box<Promise<B>>),
    ) -> Result<Transfer<B>> {
        let transfer = Transfer { outcome: Reply::new(), returned: Arc::default() };
        let (outcome, returned) = (transfer.outcome.clone(), transfer.returned.clone());
        let promise = Box::new(Promise { outcome, returned, cells: Some(cells), bytes });
        self.enqueue(|Connection { ledger, queue, .. }| {
            let rect = ledger.array(array)?.host_rect(rect, bytes)?;
            queue.expect(work, bytes);
            queue.post_transfer(move |gpu| match gpu {
                Ok(gpu) => start(gpu, array, rect, promise),
                Err(error) => promise.end(Err(error)),
            });
            Ok(())
        })?;
        Ok(transfer)
    }
}

/// `AsRef` is the caller's code, and need not give the same slice twice.
fn checked<S: AsRef<[u8]>>(cells: S, bytes: usize) -> S {
    assert_eq!(cells.as_ref().len(), bytes, "the host memory changed its length");
    cells
}
