//! A call that borrows its caller's memory while the executor runs it.

use std::marker::PhantomData;
use std::time::Duration;

use super::message::Errand;
use crate::error::{Result, catching};
use crate::runtime::executor::Executor;
use crate::runtime::reply::{Replier, Reply};

/// The device's end. Whether it is run or dropped, it lets go of `body` before `replier`.
struct Answerer<Body, T> {
    body: Body,
    replier: Replier<Result<T>>,
}

impl<Body: FnOnce(&mut Executor) -> Result<T>, T> Answerer<Body, T> {
    fn run(self, executor: Result<&mut Executor>) {
        let Self { body, replier } = self;
        replier.give(catching(move || body(executor?)));
    }
}

/// The caller's end. Dropping it waits too.
#[must_use]
pub(crate) struct Pending<'a, T> {
    reply: Reply<Result<T>>,
    borrows: PhantomData<&'a mut ()>,
}

impl<'a, T: Send + 'a> Pending<'a, T> {
    #[expect(unsafe_code, reason = "the queue outlives the caller's memory")]
    pub(super) fn start(
        spin: Duration,
        body: impl FnOnce(&mut Executor) -> Result<T> + Send + 'a,
        send: impl FnOnce(Errand<'static>),
    ) -> Self {
        let (replier, reply) = Reply::spinning(spin);
        let (pending, answerer) = (Self { reply, borrows: PhantomData }, Answerer { body, replier });
        let errand: Errand<'a> = Box::new(move |executor| answerer.run(executor));
        // SAFETY: only the lifetime changes. `pending` waits for the errand to run or be dropped, and is never leaked.
        send(unsafe { std::mem::transmute::<Errand<'a>, Errand<'static>>(errand) });
        pending
    }

    pub(crate) fn wait(mut self) -> Result<T> {
        self.reply.outcome()
    }
}

impl<T> Drop for Pending<'_, T> {
    fn drop(&mut self) {
        self.reply.wait();
    }
}
