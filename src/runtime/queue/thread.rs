//! The GL thread, and the bounded ring that feeds it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::JoinHandle;

use rtrb::{Consumer, Producer, RingBuffer};

use super::Message;
use super::reply::Reply;
use crate::error::{Result, catching};
use crate::os::exit::{self, Busy, Drain};
use crate::os::signal::{Polling, Signal};
use crate::os::{process, thread};
use crate::runtime::gpu::Gpu;

const CAPACITY: usize = 4096;
/// Drivers compile on the calling thread, and recurse as deeply as the shader nests.
pub(crate) const STACK_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(crate) struct Shared {
    /// Wakes the GL thread.
    work: Signal,
    /// Wakes those who wait for room or for a drain.
    progress: Signal,
    is_closing: AtomicBool,
    drains_asked: AtomicU64,
    drains_done: AtomicU64,
}

impl Drain for Shared {
    fn drain(&self) {
        let ticket = self.drains_asked.fetch_add(1, Ordering::SeqCst) + 1;
        self.work.notify();
        self.progress.wait(|| self.drains_done.load(Ordering::Acquire) >= ticket);
    }
}

/// The callers' end. Dropping it ends the thread and destroys the GL context.
pub(crate) struct GlThread {
    producer: Producer<Message>,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl GlThread {
    /// `open` runs on the new thread.
    pub(crate) fn start(open: impl FnOnce() -> Result<Gpu> + Send + 'static) -> Result<Self> {
        let (producer, consumer) = RingBuffer::new(CAPACITY);
        let (shared, opened, busy) = (Arc::<Shared>::default(), Reply::new(), Busy::new()?);
        let (theirs, outcome) = (shared.clone(), opened.clone());
        let thread = thread::spawn("gl", STACK_BYTES, move || {
            let gpu = catching(open).inspect(|gpu| {
                exit::watch(&gpu.info().renderer);
                exit::drain_at_exit(&theirs);
            });
            drop(busy);
            outcome.give(gpu.as_ref().map(drop).map_err(Clone::clone));
            if let Ok(mut gpu) = gpu {
                serve(&mut gpu, consumer, &theirs);
                exit::drop_unless_exiting(gpu);
            }
            theirs.drains_done.store(u64::MAX, Ordering::Release);
            theirs.progress.notify();
        })?;
        let this = Self { producer, shared, thread: Some(thread) };
        opened.take().map(|()| this)
    }

    /// The thread may not notice the message before [`Self::wake`].
    pub(crate) fn push(&mut self, message: Message) {
        if self.producer.is_full() {
            self.wake();
            self.shared.progress.sleep(|| self.producer.slots() >= CAPACITY / 2);
        }
        assert!(self.producer.push(message).is_ok(), "the ring has room");
    }

    pub(crate) fn wake(&self) {
        exit::drain_when_thread_ends(&self.shared);
        self.shared.work.notify();
    }
}

impl Drop for GlThread {
    fn drop(&mut self) {
        let thread = self.thread.take();
        if process::check_open().is_err() {
            return exit::keep_to_the_end(thread);
        }
        self.shared.is_closing.store(true, Ordering::SeqCst);
        self.shared.work.notify();
        drop(thread.map(JoinHandle::join));
    }
}

fn serve(gpu: &mut Gpu, mut messages: Consumer<Message>, shared: &Shared) {
    let mut drained = 0;
    loop {
        let is_closing = shared.is_closing.load(Ordering::SeqCst);
        let drains = shared.drains_asked.load(Ordering::SeqCst);
        for left in (0..messages.slots()).rev() {
            messages.pop().expect("the message was counted").deliver(gpu);
            gpu.async_transfers.poll();
            if left % (CAPACITY / 4) == 0 {
                shared.progress.notify();
            }
        }
        if drains > drained || is_closing {
            gpu.settle();
            drained = drains;
            shared.drains_done.store(drained, Ordering::Release);
            shared.progress.notify();
        }
        if is_closing {
            return;
        }
        let has_work = || {
            !messages.is_empty()
                || shared.is_closing.load(Ordering::SeqCst)
                || shared.drains_asked.load(Ordering::SeqCst) > drained
        };
        // The thread cannot sleep on a fence and on the ring at once.
        let polling = Polling::start();
        while !has_work() && gpu.tend_transfers() {
            polling.pause();
        }
        if !Signal::spin(has_work) {
            if process::check_open().is_ok() {
                gpu.flush();
            }
            shared.work.sleep(has_work);
            gpu.start_small_batches();
        }
    }
}
