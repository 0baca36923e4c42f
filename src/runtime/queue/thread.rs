//! The GL thread, and the bounded ring that feeds it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use parking_lot::Mutex;
use rtrb::{Consumer, Producer, RingBuffer};

use super::message::Message;
use crate::error::{Error, Result, catching};
use crate::gl::fence::Fence;
use crate::os::exit::{self, Busy, Drain};
use crate::os::signal::{CPUS, Polling, SPIN, Signal};
use crate::os::{process, thread};
use crate::runtime::executor::Executor;
use crate::runtime::launcher::DRIVER_STACK_BYTES;
use crate::runtime::reply::Reply;

const CAPACITY: usize = 4096;
/// Launches that are held back run once the caller has made no call for this long, and the device has nothing else to do.
const PAUSE: Duration = Duration::from_micros(50);
/// The most that a caller which slept should take to call again.
const WAKING: Duration = Duration::from_millis(1);
/// With nothing held, the thread waits no longer than this for it before it sleeps too.
const MAX_IDLE_SPIN: Duration = Duration::from_micros(300);
/// Being woken would add a good share to a shorter wait. So a caller spins this long, where no other thread needs its core.
const GPU_SPIN: Duration = Duration::from_millis(2);
const AMPLE_CPUS: usize = 8;

/// What the thread and its callers tell each other beside the ring.
#[derive(Default)]
struct Signals {
    /// Wakes the GL thread.
    work: Signal,
    /// Wakes those who wait for room or for a drain.
    progress: Signal,
    is_closing: AtomicBool,
    /// Comes with the order to close, so that `exit` waits for the end of the thread.
    closing: Mutex<Option<Busy>>,
    drains_asked: AtomicU64,
    drains_done: AtomicU64,
}

impl Signals {
    fn report_drained(&self, tickets: u64) {
        self.drains_done.store(tickets, Ordering::Release);
        self.progress.notify();
    }
}

impl Drain for Signals {
    fn drain(&self) {
        let ticket = self.drains_asked.fetch_add(1, Ordering::SeqCst) + 1;
        self.work.notify();
        self.progress.wait(|| self.drains_done.load(Ordering::Acquire) >= ticket);
    }
}

/// The callers' end. Dropping it ends the thread and destroys the GL context.
pub(super) struct GlThread {
    producer: Producer<Message>,
    signals: Arc<Signals>,
    thread: Option<JoinHandle<()>>,
    /// How long a caller waits for an answer before it sleeps.
    pub(super) callers_spin: Duration,
}

impl GlThread {
    /// `open` runs on the new thread.
    pub(super) fn start(open: impl FnOnce() -> Result<Executor> + Send + 'static) -> Result<Self> {
        let (producer, consumer) = RingBuffer::new(CAPACITY);
        let (signals, (replier, mut opened), busy) = (Arc::<Signals>::default(), Reply::new(), Busy::new()?);
        let theirs = signals.clone();
        let thread = thread::spawn("gl", DRIVER_STACK_BYTES, move || {
            let executor = catching(open).inspect(|executor| {
                exit::watch(&executor.gl.caps.info.renderer);
                exit::drain_at_exit(&theirs);
            });
            let outcome = executor.as_ref().map(|it| it.gl.caps.info.is_gpu).map_err(Clone::clone);
            match executor {
                Ok(mut executor) => {
                    drop(busy);
                    replier.give(outcome);
                    serve(&mut executor, consumer, &theirs);
                    theirs.closing.lock().take().expect("it came with the order").keep_until_thread_ends();
                }
                Err(_) => {
                    busy.keep_until_thread_ends();
                    replier.give(outcome);
                }
            }
            theirs.report_drained(u64::MAX);
        })?;
        let mut this = Self { producer, signals, thread: Some(thread), callers_spin: SPIN };
        if opened.outcome()? && *CPUS >= AMPLE_CPUS {
            this.callers_spin = GPU_SPIN;
        }
        Ok(this)
    }

    /// Puts as many on the ring at once as fit, since each time costs a trip between the two threads' caches.
    pub(super) fn send(&mut self, mut messages: impl ExactSizeIterator<Item = Message>) {
        exit::drain_when_thread_ends(&self.signals);
        while messages.len() > 0 {
            match self.producer.write_chunk_uninit(messages.len().min(CAPACITY / 2)) {
                Ok(room) => _ = room.fill_from_iter(&mut messages),
                Err(_) => self.signals.progress.sleep(|| self.producer.slots() >= CAPACITY / 2),
            }
            self.signals.work.notify();
        }
    }
}

impl Drop for GlThread {
    fn drop(&mut self) {
        let thread = self.thread.take();
        let Ok(busy) = Busy::new() else { return exit::keep_to_the_end(thread) };
        *self.signals.closing.lock() = Some(busy);
        self.signals.is_closing.store(true, Ordering::SeqCst);
        self.signals.work.notify();
        drop(thread.map(JoinHandle::join));
    }
}

fn serve(executor: &mut Executor, mut messages: Consumer<Message>, signals: &Signals) {
    let (mut drained, mut caller_waited) = (0, false);
    loop {
        let is_closing = signals.is_closing.load(Ordering::SeqCst);
        let drains = signals.drains_asked.load(Ordering::SeqCst);
        for left in (0..messages.slots()).rev() {
            let message = messages.pop().expect("the message was counted");
            caller_waited = matches!(message, Message::Checkpoint(_) | Message::Awaited(_));
            message.deliver(executor);
            executor.poll_transfers();
            if left % (CAPACITY / 4) == 0 {
                signals.progress.notify();
            }
        }
        if drains > drained || is_closing {
            executor.settle();
            drained = drains;
            if let Err(cause) = process::check_open() {
                return refuse_all(messages, signals, &cause);
            }
            signals.report_drained(drained);
        }
        if is_closing {
            return;
        }
        let has_work = || {
            !messages.is_empty()
                || signals.is_closing.load(Ordering::SeqCst)
                || signals.drains_asked.load(Ordering::SeqCst) > drained
        };
        // A caller that was waiting for us has not paused of its own will, and may take a while to wake.
        let patience = if caller_waited { WAKING } else { PAUSE };
        if executor.holds_launches() {
            if Signal::spin_for(patience, has_work) || comes_in_time(executor, has_work) {
                continue;
            }
            flush(executor);
        }
        // The thread cannot sleep on a fence and on the ring at once.
        let polling = Polling::start();
        while !has_work() && executor.tend_transfers() {
            polling.pause();
        }
        if !Signal::spin_for(patience.min(MAX_IDLE_SPIN), has_work) {
            flush(executor);
            signals.work.sleep(has_work);
            executor.expect_idle_device();
        }
    }
}

/// Takes over from `serve` once the process is exiting. Callers that were under way still get their answers.
fn refuse_all(mut messages: Consumer<Message>, signals: &Signals, cause: &Error) {
    let is_closing = || signals.is_closing.load(Ordering::SeqCst);
    signals.report_drained(u64::MAX);
    while !(is_closing() && messages.is_empty()) {
        signals.work.sleep(|| is_closing() || !messages.is_empty());
        std::iter::from_fn(|| messages.pop().ok()).for_each(|message| message.refuse(cause.clone()));
        signals.progress.notify();
    }
}

/// Whether more work comes before the device is done with what it has.
fn comes_in_time(executor: &mut Executor, has_work: impl Fn() -> bool) -> bool {
    let Ok(fence) = process::check_open().map(|()| Fence::new(&executor.gl)) else { return false };
    let polling = Polling::start();
    while !has_work() && !fence.has_passed() {
        executor.poll_transfers();
        polling.pause();
    }
    has_work()
}

fn flush(executor: &mut Executor) {
    if process::check_open().is_ok() {
        executor.flush();
    }
}
