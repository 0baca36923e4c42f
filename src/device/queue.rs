//! The GL thread, and the bounded queue that feeds it.

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::JoinHandle;

use parking_lot::Mutex;
use rtrb::{Consumer, Producer, RingBuffer};

use super::command::Command;
use super::gpu::Gpu;
use super::process::{self, Busy};
use super::signal::Signal;
use super::{DeviceInfo, egl};
use crate::error::{Result, catching, error};
use crate::settings::Settings;

const CAPACITY: usize = 4096;
/// Drivers compile on the calling thread, and recurse as deeply as the shader nests.
const STACK_BYTES: usize = 64 << 20;

type Job<'a> = Box<dyn FnOnce(Result<&mut Gpu>) + Send + 'a>;

enum Message {
    Command(Command),
    /// Its caller is waiting, so it may borrow the caller's memory.
    Call(Job<'static>),
}

#[derive(Default)]
pub(super) struct Shared {
    /// Wakes the GL thread.
    work: Signal,
    /// Wakes those who wait for room, a reply or a drain.
    progress: Signal,
    is_closing: AtomicBool,
    drains_asked: AtomicU64,
    drains_done: AtomicU64,
}

impl Shared {
    /// Waits until the device has finished all that is queued now.
    pub(super) fn drain(&self) {
        let ticket = self.drains_asked.fetch_add(1, Ordering::SeqCst) + 1;
        self.work.notify();
        self.progress.wait(|| self.drains_done.load(Ordering::Acquire) >= ticket);
    }
}

/// The callers' end. Dropping it ends the thread and destroys the GL context.
pub(crate) struct Queue {
    producer: Producer<Message>,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Queue {
    pub(crate) fn open(settings: &Settings) -> Result<(Self, DeviceInfo)> {
        let (producer, consumer) = RingBuffer::new(CAPACITY);
        let (shared, (opened, outcome)) = (Arc::<Shared>::default(), std::sync::mpsc::sync_channel(1));
        let (theirs, settings, busy) = (shared.clone(), settings.clone(), Busy::new()?);
        let thread = process::spawn("gl", STACK_BYTES, move || {
            let started = catching(|| egl::open(settings.device.as_deref(), |gl| Gpu::new(gl, &settings)));
            let info = started.as_ref().map(|(gpu, _)| gpu.info().clone()).map_err(Clone::clone);
            if info.is_ok() {
                process::watch_for_exit(&theirs);
            }
            drop((opened.send(info), busy));
            if let Ok((mut gpu, context)) = started {
                serve(&mut gpu, consumer, &theirs);
                match Busy::new() {
                    Ok(busy) => drop((gpu, context, busy)),
                    Err(_) => std::mem::forget((gpu, context)),
                }
            }
            theirs.drains_done.store(u64::MAX, Ordering::Release);
            theirs.progress.notify();
        })?;
        let queue = Self { producer, shared, thread: Some(thread) };
        Ok((queue, outcome.recv().map_err(|_| error!(Internal, "the GL thread ended at its start"))??))
    }

    /// Queues a command. The GL thread may not notice it before [`Self::wake`].
    pub(crate) fn push(&mut self, command: Command) {
        self.push_message(Message::Command(command));
    }

    fn push_message(&mut self, message: Message) {
        if self.producer.is_full() {
            self.wake();
            self.shared.progress.sleep(|| self.producer.slots() >= CAPACITY / 2);
        }
        assert!(self.producer.push(message).is_ok(), "the queue has room");
    }

    pub(crate) fn wake(&self) {
        process::drain_when_thread_ends();
        self.shared.work.notify();
    }

    pub(crate) fn send(&mut self, command: Command) {
        self.push(command);
        self.wake();
    }

    /// Runs `body` on the GL thread, after all that is queued. The caller can unlock the queue before it waits.
    pub(crate) fn call<'a, T: Send + 'a>(
        &mut self,
        body: impl FnOnce(&mut Gpu) -> Result<T> + Send + 'a,
    ) -> Pending<'a, T> {
        let reply = Arc::new(Reply { is_ready: AtomicBool::new(false), value: Mutex::new(None) });
        let theirs = reply.clone();
        let job: Job<'a> = Box::new(move |gpu| {
            *theirs.value.lock() = Some(catching(move || body(gpu?)));
            theirs.is_ready.store(true, Ordering::Release);
        });
        // SAFETY: only the lifetime changes. `Pending` waits for the job when it is dropped, and is never leaked.
        self.push_message(Message::Call(unsafe { std::mem::transmute::<Job<'a>, Job<'static>>(job) }));
        self.wake();
        Pending { reply, shared: self.shared.clone(), borrows: PhantomData }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        let thread = self.thread.take();
        if process::check_open().is_err() {
            return std::mem::forget(thread);
        }
        self.shared.is_closing.store(true, Ordering::SeqCst);
        self.shared.work.notify();
        drop(thread.map(JoinHandle::join));
    }
}

struct Reply<T> {
    is_ready: AtomicBool,
    value: Mutex<Option<Result<T>>>,
}

#[must_use]
pub(crate) struct Pending<'a, T> {
    reply: Arc<Reply<T>>,
    shared: Arc<Shared>,
    borrows: PhantomData<&'a mut ()>,
}

impl<T> Pending<'_, T> {
    pub(crate) fn wait(self) -> Result<T> {
        let reply = self.reply.clone();
        drop(self);
        reply.value.lock().take().expect("a ready reply has a value")
    }
}

impl<T> Drop for Pending<'_, T> {
    fn drop(&mut self) {
        self.shared.progress.wait(|| self.reply.is_ready.load(Ordering::Acquire));
    }
}

fn serve(gpu: &mut Gpu, mut messages: Consumer<Message>, shared: &Shared) {
    let mut drained = 0;
    loop {
        let is_closing = shared.is_closing.load(Ordering::SeqCst);
        let drains = shared.drains_asked.load(Ordering::SeqCst);
        for left in (0..messages.slots()).rev() {
            match (messages.pop().expect("the message was counted"), process::check_open()) {
                (Message::Call(job), state) => {
                    job(state.and(gpu.check_alive()).map(|()| &mut *gpu));
                    shared.progress.notify();
                }
                (Message::Command(command), Ok(())) => gpu.execute(command),
                (Message::Command(_), Err(_)) => {}
            }
            if left % (CAPACITY / 4) == 0 && left > 0 {
                shared.progress.notify();
            }
        }
        if drains > drained || is_closing {
            gpu.settle();
            drained = drains;
            shared.drains_done.store(drained, Ordering::Release);
        }
        shared.progress.notify();
        if is_closing {
            return;
        }
        let has_work = || {
            !messages.is_empty()
                || shared.is_closing.load(Ordering::SeqCst)
                || shared.drains_asked.load(Ordering::SeqCst) > drained
        };
        if !Signal::spin(has_work) {
            if process::check_open().is_ok() {
                gpu.flush();
            }
            shared.work.sleep(has_work);
        }
    }
}
