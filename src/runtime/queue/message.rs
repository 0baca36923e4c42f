//! What a queue carries to the executor.

use std::sync::Arc;

use super::progress::Progress;
use crate::error::{Error, Result};
use crate::os::process;
use crate::runtime::executor::{Command, Executor};

/// It is given the executor, or the reason why that can do no more.
pub(super) type Errand<'a> = Box<dyn FnOnce(Result<&mut Executor>) + Send + 'a>;

/// A tag of its own keeps every move aligned. Within the command's spare bytes, it stalls the processor at each one.
#[repr(u64)]
pub(super) enum Message {
    Command(Command),
    /// An errand that its caller waits for.
    Awaited(Errand<'static>),
    /// One that starts an asynchronous transfer.
    Transfer(Errand<'static>),
    Checkpoint(Arc<Progress>),
}

impl Message {
    pub(super) fn deliver(self, executor: &mut Executor) {
        if matches!(self, Self::Awaited(_)) {
            executor.expect_idle_device();
        }
        if matches!(self, Self::Command(_) | Self::Awaited(_)) {
            executor.release_held_transfer();
        }
        if matches!(self, Self::Awaited(_) | Self::Transfer(_)) {
            executor.run_held();
        }
        if let Err(cause) = process::check_open().and_then(|()| executor.store.check_alive()) {
            return self.refuse(cause);
        }
        match self {
            Self::Awaited(errand) => errand(Ok(executor)),
            Self::Transfer(errand) => executor.surviving(|executor| errand(Ok(executor))),
            Self::Command(command) => executor.execute(command),
            Self::Checkpoint(progress) => progress.advance(executor.pass_checkpoint()),
        }
    }

    /// Answers whoever waits for it, with no call to the driver.
    pub(super) fn refuse(self, cause: Error) {
        match self {
            Self::Awaited(errand) | Self::Transfer(errand) => errand(Err(cause)),
            Self::Command(_) => {}
            Self::Checkpoint(progress) => progress.advance(0.0),
        }
    }
}
