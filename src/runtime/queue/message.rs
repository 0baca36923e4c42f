//! What a queue carries to the executor.

use std::sync::Arc;

use super::progress::Progress;
use crate::error::Result;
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
        match (self, process::check_open().and_then(|()| executor.store.check_alive())) {
            (Self::Awaited(errand), health) => errand(health.map(|()| executor)),
            (Self::Transfer(errand), health) => executor.surviving(|executor| errand(health.map(|()| executor))),
            (Self::Command(command), Ok(())) => executor.execute(command),
            (Self::Command(_), Err(_)) => {}
            (Self::Checkpoint(progress), health) => {
                progress.advance(health.map_or(0.0, |()| executor.pass_checkpoint()))
            }
        }
    }
}
