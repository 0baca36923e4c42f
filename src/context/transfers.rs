//! Asynchronous uploads and downloads, and host memory for them.

use super::connection::Connection;
use super::host_memory::{self, HostMemory};
use super::open::Context;
use super::ticket::{Promise, Transfer};
use crate::error::{Result, ensure};
use crate::id::ArrayId;
use crate::rect::Rect;
use crate::runtime::{Executor, HostBytes, Ticket, Work};

impl Context {
    /// Starts to write a box of an array, while kernels and other transfers run. Later calls see the new cells.
    pub fn array_put_async<B: AsRef<[u8]> + Send + 'static>(
        &self,
        array: ArrayId,
        cells: B,
        rect: Rect,
    ) -> Result<Transfer<B>> {
        let bytes = cells.as_ref().len();
        self.start_transfer(Work::Upload, array, rect, cells, bytes, |executor, array, rect, promise| {
            executor.put_async(array, rect, promise)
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
        self.start_transfer(Work::Download, array, rect, cells, bytes, |executor, array, rect, promise| {
            executor.get_async(array, rect, promise)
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
        self.call(|_| Ok(|executor: &mut Executor| executor.allocate_host_memory(bytes)))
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
        start: fn(&mut Executor, ArrayId, Rect, Box<Promise<B>>),
    ) -> Result<Transfer<B>> {
        let (transfer, promise) = Transfer::new(cells, bytes);
        self.enqueue(|connection| {
            connection.check_not_recording("a transfer")?;
            let Connection { ledger, queue, .. } = connection;
            let rect = ledger.array(array)?.host_rect(rect, bytes)?;
            queue.expect(work, bytes);
            queue.push_transfer(move |executor| match executor {
                Ok(executor) => start(executor, array, rect, promise),
                Err(error) => promise.end(Err(error)),
            });
            Ok(())
        })?;
        Ok(transfer)
    }
}
