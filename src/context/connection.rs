//! What a context's callers share, behind one lock.

use parking_lot::{Mutex, MutexGuard};

use super::ledger::Ledger;
use super::steps::{ComputeCall, Errand, Recordings, Step};
use crate::error::{Result, ensure};
use crate::os::process;
use crate::runtime::plan::Port;
use crate::runtime::{Executor, Queue};

/// The queue to a device, and the ledger of what will be on that device once the queue has run.
pub(super) struct Connection {
    pub(super) queue: Queue,
    pub(super) ledger: Ledger,
    pub(super) recordings: Recordings,
    /// Room for the call that is being made.
    pub(super) compute_call: ComputeCall,
    pub(super) ports: Vec<Port>,
}

impl Connection {
    pub(super) fn new(queue: Queue) -> Self {
        Self {
            queue,
            ledger: Ledger::new(),
            recordings: Recordings::default(),
            compute_call: ComputeCall::new(),
            ports: Vec::new(),
        }
    }

    pub(super) fn lock(this: &Mutex<Self>) -> Result<MutexGuard<'_, Self>> {
        process::check_open()?;
        let connection = this.lock();
        connection.queue.check_caller().map(|()| connection)
    }

    /// Takes a step, or keeps it if this thread is recording.
    pub(super) fn step(&mut self, step: Step) -> Result<Option<Errand>> {
        let Self { queue, ledger, recordings, ports, .. } = self;
        match recordings.is_recording() {
            true => recordings.keep(step, ledger, ports).map(|()| None),
            false => step.take(ledger, queue, ports),
        }
    }

    /// For a call that cannot be recorded. `what` says what it does.
    pub(super) fn check_not_recording(&self, what: &str) -> Result<()> {
        ensure!(!self.recordings.is_recording(), Argument, "this thread is recording, and {what} cannot be recorded");
        Ok(())
    }

    /// Runs what `check` returns on the device, and waits for it while other threads go on calling.
    pub(super) fn call<T: Send, Body>(this: &Mutex<Self>, check: impl FnOnce(&Self) -> Result<Body>) -> Result<T>
    where
        Body: FnOnce(&mut Executor) -> Result<T> + Send,
    {
        let mut connection = Self::lock(this)?;
        let body = check(&connection)?;
        let pending = connection.queue.call(body);
        drop(connection);
        pending.wait()
    }
}
