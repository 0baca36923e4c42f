//! The callers' way to a device: through the GL thread, or straight into an adopted context.

mod adopted;
mod backlog;
mod message;
mod pending;
mod progress;
mod thread;

use std::sync::Arc;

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

/// Dropping it finishes the queued work and frees everything on the device.
pub(crate) struct Queue {
    carrier: Carrier,
    backlog: Backlog,
    progress: Arc<Progress>,
}

/// What takes messages to the executor.
enum Carrier {
    Thread(GlThread),
    /// With the messages of the call that is being made, which run in one visit.
    Inline(Box<Adopted>, Vec<Message>),
}

impl Queue {
    pub(crate) fn open(settings: &Settings, window: Option<WindowSettings>) -> Result<Self> {
        let settings = settings.clone();
        let start = move || match window {
            Some(window) => Executor::new(window::open(&window)?, &settings),
            None => devices::open(settings.device.as_deref(), |gl| Executor::new(gl, &settings)),
        };
        Ok(Self::new(Carrier::Thread(GlThread::start(start)?)))
    }

    pub(crate) fn adopt(gl: HostGl, settings: &Settings) -> Result<Self> {
        Ok(Self::new(Carrier::Inline(Box::new(Adopted::new(gl, settings)?), Vec::new())))
    }

    fn new(carrier: Carrier) -> Self {
        Self { carrier, backlog: Backlog::new(), progress: Progress::new() }
    }

    pub(crate) fn is_adopted(&self) -> bool {
        matches!(self.carrier, Carrier::Inline(..))
    }

    /// Call before anything is pushed.
    pub(crate) fn check_caller(&self) -> Result<()> {
        if let Carrier::Inline(adopted, _) = &self.carrier { adopted.check_caller() } else { Ok(()) }
    }

    /// Queues a command, which may wait for the next [`Self::send`].
    pub(crate) fn push(&mut self, command: Command) {
        self.push_message(Message::Command(command));
    }

    fn push_message(&mut self, message: Message) {
        match &mut self.carrier {
            Carrier::Thread(thread) => thread.push(message),
            Carrier::Inline(_, messages) => messages.push(message),
        }
    }

    fn send_message(&mut self, message: Message) {
        self.push_message(message);
        match &mut self.carrier {
            Carrier::Thread(thread) => thread.wake(),
            Carrier::Inline(adopted, messages) => {
                // If the visit panics, they are dropped with it.
                let messages = messages.drain(..);
                adopted.visit(|executor| messages.for_each(|message| message.deliver(executor)));
            }
        }
    }

    pub(crate) fn send(&mut self, command: Command) {
        self.send_message(Message::Command(command));
    }

    /// Counts the work of a call that does not wait for it.
    pub(crate) fn expect(&mut self, work: Work, units: usize) {
        while let Some(seconds) = self.progress.take_seconds(self.backlog.timed()) {
            self.backlog.learn(seconds);
        }
        self.backlog.add(work, units);
    }

    /// Ends such a call, once its messages are sent.
    pub(crate) fn lead(&mut self) -> Lead {
        Lead(self.backlog.close_if_full().map(|earlier| {
            self.send_message(Message::Checkpoint(self.progress.clone()));
            (self.progress.clone(), earlier)
        }))
    }

    /// Runs `errand` on the device after all that is queued, or gives it the reason why that cannot be.
    pub(crate) fn post_transfer(&mut self, errand: impl FnOnce(Result<&mut Executor>) + Send + 'static) {
        self.send_message(Message::Transfer(Box::new(errand)));
    }

    /// Runs `body` on the device, after all that is queued. The caller can unlock the queue before it waits.
    pub(crate) fn call<'a, T: Send + 'a>(
        &mut self,
        body: impl FnOnce(&mut Executor) -> Result<T> + Send + 'a,
    ) -> Pending<'a, T> {
        Pending::start(body, |errand| self.send_message(Message::Awaited(errand)))
    }
}
