//! A value that one thread gives and another waits for, with a short spin before it sleeps.
//!
//! The channel is the standard library's, because that one still works in a C thread's last destructors.

use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};

use crate::error::{Result, error};
use crate::os::signal::Signal;

pub(crate) struct Replier<T>(SyncSender<T>);

impl<T> Replier<T> {
    pub(crate) fn give(self, value: T) {
        drop(self.0.send(value));
    }
}

pub(crate) struct Reply<T> {
    /// `None` once the value has come, or never will.
    receiver: Option<Receiver<T>>,
    value: Option<T>,
}

impl<T> Reply<T> {
    pub(crate) fn new() -> (Replier<T>, Self) {
        let (sender, receiver) = sync_channel(1);
        (Replier(sender), Self { receiver: Some(receiver), value: None })
    }

    pub(crate) fn is_ready(&mut self) -> bool {
        match self.receiver.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return false,
            Some(received) => (self.receiver, self.value) = (None, received.ok()),
            None => {}
        }
        true
    }

    pub(crate) fn peek(&mut self) -> Option<&T> {
        self.is_ready().then_some(self.value.as_ref())?
    }

    /// `None` if the replier was dropped unused, or the value was taken before.
    pub(crate) fn wait(&mut self) -> Option<T> {
        if Signal::spin(|| self.is_ready()) { self.value.take() } else { self.receiver.take()?.recv().ok() }
    }
}

impl<T> Reply<Result<T>> {
    pub(crate) fn outcome(&mut self) -> Result<T> {
        self.wait().unwrap_or_else(|| Err(error!(Internal, "the call was abandoned")))
    }
}
