//! The callers' way to a device: through the GL thread, or straight into an adopted context.

pub(crate) mod backlog;
pub(crate) mod checkpoints;
pub(crate) mod command;
pub(crate) mod reply;
pub(crate) mod thread;

use std::marker::PhantomData;
use std::sync::Arc;

use self::backlog::{Backlog, Work};
use self::checkpoints::{Lead, Progress};
use self::command::Command;
use self::reply::Reply;
use self::thread::GlThread;
use super::adopted::Adopted;
use super::gpu::Gpu;
use crate::error::{Result, catching, error};
use crate::gl::HostGl;
use crate::gl::platform::devices;
use crate::gl::platform::window;
use crate::os::process;
use crate::settings::{Settings, WindowSettings};

type Job<'a> = Box<dyn FnOnce(Result<&mut Gpu>) + Send + 'a>;

pub(crate) enum Message {
    Command(Command),
    Job(Job<'static>),
    /// A job that starts an asynchronous transfer.
    Transfer(Job<'static>),
    Checkpoint(Arc<Progress>),
}

impl Message {
    pub(crate) fn deliver(self, gpu: &mut Gpu) {
        if matches!(self, Self::Job(_)) {
            gpu.start_small_batches();
        }
        if matches!(self, Self::Command(_) | Self::Job(_)) {
            gpu.release_held();
        }
        match (self, process::check_open().and_then(|()| gpu.check_alive())) {
            (Self::Job(job), state) => job(state.map(|()| gpu)),
            (Self::Transfer(job), state) => gpu.surviving(|gpu| job(state.map(|()| gpu))),
            (Self::Command(command), Ok(())) => gpu.execute(command),
            (Self::Command(_), Err(_)) => {}
            (Self::Checkpoint(progress), state) => progress.advance(state.map_or(0.0, |()| gpu.pass_checkpoint())),
        }
    }
}

/// Dropping it finishes the queued work and frees everything on the device.
pub(crate) struct Queue {
    route: Route,
    backlog: Backlog,
    progress: Arc<Progress>,
}

enum Route {
    Thread(GlThread),
    /// With the messages of the call that is being made, which run in one visit.
    Inline(Box<Adopted>, Vec<Message>),
}

impl Queue {
    pub(crate) fn open(settings: &Settings, window: Option<WindowSettings>) -> Result<Self> {
        let settings = settings.clone();
        let start = move || match window {
            Some(window) => Gpu::new(window::open(&window)?, &settings),
            None => devices::open(settings.device.as_deref(), |gl| Gpu::new(gl, &settings)),
        };
        Ok(Self::new(Route::Thread(GlThread::start(start)?)))
    }

    pub(crate) fn adopt(gl: HostGl, settings: &Settings) -> Result<Self> {
        Ok(Self::new(Route::Inline(Box::new(Adopted::new(gl, settings)?), Vec::new())))
    }

    fn new(route: Route) -> Self {
        Self { route, backlog: Backlog::new(), progress: Progress::new() }
    }

    pub(crate) fn is_adopted(&self) -> bool {
        matches!(self.route, Route::Inline(..))
    }

    /// Call before anything is pushed.
    pub(crate) fn check_caller(&self) -> Result<()> {
        if let Route::Inline(adopted, _) = &self.route { adopted.check_caller() } else { Ok(()) }
    }

    /// Queues a command, which may wait for the next [`Self::send`].
    pub(crate) fn push(&mut self, command: Command) {
        self.push_message(Message::Command(command));
    }

    fn push_message(&mut self, message: Message) {
        match &mut self.route {
            Route::Thread(thread) => thread.push(message),
            Route::Inline(_, messages) => messages.push(message),
        }
    }

    fn send_message(&mut self, message: Message) {
        self.push_message(message);
        match &mut self.route {
            Route::Thread(thread) => thread.wake(),
            Route::Inline(adopted, messages) => {
                // If the visit panics, they are dropped with it.
                let messages = messages.drain(..);
                adopted.visit(|gpu| {
                    let gpu = gpu.as_mut().expect("it is there until the drop");
                    messages.for_each(|message| message.deliver(gpu));
                });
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

    /// Runs `job` on the device after all that is queued, or gives it the reason why that cannot be.
    pub(crate) fn post_transfer(&mut self, job: impl FnOnce(Result<&mut Gpu>) + Send + 'static) {
        self.send_message(Message::Transfer(Box::new(job)));
    }

    /// Runs `body` on the device, after all that is queued. The caller can unlock the queue before it waits.
    pub(crate) fn call<'a, T: Send + 'a>(
        &mut self,
        body: impl FnOnce(&mut Gpu) -> Result<T> + Send + 'a,
    ) -> Pending<'a, T> {
        let pending = Pending { reply: Reply::new(), borrows: PhantomData };
        let errand = Errand { body: Some(body), reply: pending.reply.clone() };
        let job: Job<'a> = Box::new(move |gpu| errand.run(gpu));
        // SAFETY: only the lifetime changes. `pending` waits for the job to run or be dropped, and is never leaked.
        self.send_message(Message::Job(unsafe { std::mem::transmute::<Job<'a>, Job<'static>>(job) }));
        pending
    }
}

/// The device's end of a call. It replies also if a panic drops it, and only once it has let go of `body`.
struct Errand<Body, T> {
    body: Option<Body>,
    reply: Arc<Reply<T>>,
}

impl<Body: FnOnce(&mut Gpu) -> Result<T>, T> Errand<Body, T> {
    fn run(mut self, gpu: Result<&mut Gpu>) {
        let body = self.body.take().expect("it runs once");
        self.reply.give(catching(move || body(gpu?)));
    }
}

impl<Body, T> Drop for Errand<Body, T> {
    fn drop(&mut self) {
        if self.body.take().map(drop).is_some() {
            self.reply.give(Err(error!(Internal, "the call was abandoned")));
        }
    }
}

#[must_use]
pub(crate) struct Pending<'a, T> {
    reply: Arc<Reply<T>>,
    borrows: PhantomData<&'a mut ()>,
}

impl<T> Pending<'_, T> {
    pub(crate) fn wait(self) -> Result<T> {
        self.reply.take()
    }
}

impl<T> Drop for Pending<'_, T> {
    fn drop(&mut self) {
        self.reply.wait();
    }
}
