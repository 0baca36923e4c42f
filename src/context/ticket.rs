//! The two ends of an asynchronous transfer.

use parking_lot::Mutex;

use crate::error::{Result, error};
use crate::os::process;
use crate::runtime::reply::{Replier, Reply};
use crate::runtime::{Download, Ticket, Upload};

/// How a transfer went, and its memory. The device never drops that itself, since the drop may call the context.
type Ending<B> = (Result<()>, B);

/// A transfer that is under way. It owns the host memory `B` until it is done. Dropping it waits for that.
#[must_use = "only waiting shows whether the transfer worked"]
pub struct Transfer<B>(Mutex<Reply<Ending<B>>>);

impl<B> Transfer<B> {
    pub(super) fn new(cells: B, bytes: usize) -> (Self, Box<Promise<B>>) {
        let (replier, reply) = Reply::new();
        (Self(Mutex::new(reply)), Box::new(Promise { open: Some((replier, cells)), bytes }))
    }

    /// Whether it is done, or the reason why it failed.
    pub fn poll(&self) -> Result<bool> {
        process::check_open()?;
        self.0.lock().peek().map_or(Ok(false), |(outcome, _)| outcome.clone().map(|()| true))
    }

    /// Waits until it is done, and gives the memory back.
    pub fn wait(mut self) -> Result<B> {
        process::check_open()?;
        let (outcome, cells) = self.0.get_mut().wait().expect("a promise is always kept");
        outcome.map(|()| cells)
    }
}

impl<B> Drop for Transfer<B> {
    fn drop(&mut self) {
        if process::check_open().is_ok() {
            self.0.get_mut().wait();
        }
    }
}

/// The device's hold on a transfer. It ends the transfer also if a panic drops it.
pub(super) struct Promise<B> {
    open: Option<(Replier<Ending<B>>, B)>,
    bytes: usize,
}

impl<B> Promise<B> {
    fn keep(&mut self, outcome: impl FnOnce() -> Result<()>) {
        if let Some((replier, cells)) = self.open.take() {
            replier.give((outcome(), cells));
        }
    }
}

impl<B: Send> Ticket for Promise<B> {
    fn end(mut self: Box<Self>, outcome: Result<()>) {
        self.keep(|| outcome);
    }
}

impl<B: AsRef<[u8]> + Send> Upload for Promise<B> {
    fn cells(&self) -> &[u8] {
        checked(self.open.as_ref().expect("it has not ended").1.as_ref(), self.bytes)
    }
}

impl<B: AsMut<[u8]> + Send> Download for Promise<B> {
    fn cells(&mut self) -> &mut [u8] {
        checked(self.open.as_mut().expect("it has not ended").1.as_mut(), self.bytes)
    }
}

impl<B> Drop for Promise<B> {
    fn drop(&mut self) {
        self.keep(|| Err(error!(Internal, "the transfer was abandoned")));
    }
}

/// `AsRef` is the caller's code, and need not give the same slice twice.
fn checked<S: AsRef<[u8]>>(cells: S, bytes: usize) -> S {
    assert_eq!(cells.as_ref().len(), bytes, "the host memory changed its length");
    cells
}
