//! The callers' way to a device: through the GL thread, or straight into an adopted context.

mod adopted;
mod backlog;
mod message;
mod pending;
mod progress;
mod thread;

use std::sync::Arc;
use std::time::Duration;

use self::adopted::Adopted;
use self::backlog::Backlog;
pub(crate) use self::backlog::Work;
use self::message::Message;
use self::pending::Pending;
use self::progress::{Lead, Progress};
use self::thread::GlThread;
use super::executor::{Command, Executor};
use crate::error::Result;
use crate::gl::HostGl;
use crate::gl::platform::{devices, window};
use crate::settings::{Settings, WindowSettings};

/// A call can have this many before anything is allocated.
const USUAL_MESSAGES: usize = 64;

/// Dropping it finishes the queued work and frees everything on the device.
pub(crate) struct Queue {
    carrier: Carrier,
    /// The messages of the call that is being made. They travel together.
    outbox: Vec<Message>,
    backlog: Backlog,
    progress: Arc<Progress>,
}

/// What takes messages to the executor.
enum Carrier {
    Thread(GlThread),
    Inline(Box<Adopted>),
}

impl Queue {
    pub(crate) fn open(settings: &Settings, window: Option<WindowSettings>) -> Result<Self> {
        let settings = settings.clone();
        let start = move || match window {
            Some(window) => Executor::new(window::open(&window)?, &settings, false),
            None => devices::open(settings.device.as_deref(), |gl| Executor::new(gl, &settings, false)),
        };
        Ok(Self::new(Carrier::Thread(GlThread::start(start)?)))
    }

    pub(crate) fn adopt(gl: HostGl, settings: &Settings) -> Result<Self> {
        Ok(Self::new(Carrier::Inline(Box::new(Adopted::new(gl, settings)?))))
    }

    fn new(carrier: Carrier) -> Self {
        Self { carrier, outbox: Vec::with_capacity(USUAL_MESSAGES), backlog: Backlog::new(), progress: Progress::new() }
    }

    pub(crate) fn is_adopted(&self) -> bool {
        matches!(self.carrier, Carrier::Inline(_))
    }

    /// Call before anything is pushed.
    pub(crate) fn check_caller(&self) -> Result<()> {
        if let Carrier::Inline(adopted) = &self.carrier { adopted.check_caller() } else { Ok(()) }
    }

    /// Queues a command, which waits for [`Self::send`].
    pub(crate) fn push(&mut self, command: Command) {
        self.outbox.push(Message::Command(command));
    }

    fn empty_outbox(&mut self) {
        // After a panic, the rest are dropped with it.
        let messages = self.outbox.drain(..);
        match &mut self.carrier {
            _ if messages.len() == 0 => {}
            Carrier::Thread(thread) => thread.send(messages),
            Carrier::Inline(adopted) => {
                adopted.visit(|executor| messages.for_each(|message| message.deliver(executor)))
            }
        }
    }

    /// Counts the work of a call that does not wait for it.
    pub(crate) fn expect(&mut self, work: Work, units: usize) {
        while let Some(seconds) = self.progress.take_seconds(self.backlog.timed()) {
            self.backlog.learn(seconds);
        }
        self.backlog.add(work, units);
    }

    /// Whether the work so far must be sent before any more is queued.
    pub(crate) fn is_batch_full(&self) -> bool {
        self.backlog.is_full()
    }

    /// Ends such a call, and sends what it has queued.
    pub(crate) fn send(&mut self) -> Lead {
        let earlier = self.backlog.close_if_full();
        if earlier.is_some() {
            self.outbox.push(Message::Checkpoint(self.progress.clone()));
        }
        self.empty_outbox();
        Lead(earlier.map(|earlier| (self.progress.clone(), earlier)))
    }

    /// Runs `errand` on the device after all that is queued, or gives it the reason why that cannot be.
    pub(crate) fn push_transfer(&mut self, errand: impl FnOnce(Result<&mut Executor>) + Send + 'static) {
        self.outbox.push(Message::Transfer(Box::new(errand)));
    }

    /// Runs `body` on the device, after all that is queued. The caller can unlock the queue before it waits.
    pub(crate) fn call<'a, T: Send + 'a>(
        &mut self,
        body: impl FnOnce(&mut Executor) -> Result<T> + Send + 'a,
    ) -> Pending<'a, T> {
        let spin = if let Carrier::Thread(thread) = &self.carrier { thread.callers_spin } else { Duration::ZERO };
        Pending::start(spin, body, |errand| {
            self.outbox.push(Message::Awaited(errand));
            self.empty_outbox();
        })
    }
}
