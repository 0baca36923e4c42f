//! What a context's callers share, behind one lock.

use parking_lot::{Mutex, MutexGuard};

use super::compute_call::ComputeCall;
use super::ledger::Ledger;
use crate::error::Result;
use crate::os::process;
use crate::runtime::plan::Port;
use crate::runtime::{Executor, Queue};

/// The queue to a device, and the ledger of what will be on that device once the queue has run.
pub(super) struct Connection {
    pub(super) queue: Queue,
    pub(super) ledger: Ledger,
    /// Room for the call that is being made.
    pub(super) compute_call: ComputeCall,
    pub(super) ports: Vec<Port>,
}

impl Connection {
    pub(super) fn new(queue: Queue) -> Self {
        Self { queue, ledger: Ledger::new(), compute_call: ComputeCall::new(), ports: Vec::new() }
    }

    pub(super) fn lock(this: &Mutex<Self>) -> Result<MutexGuard<'_, Self>> {
        process::check_open()?;
        let connection = this.lock();
        connection.queue.check_caller().map(|()| connection)
    }

    /// Runs what `check` returns on the device, and waits for it while other threads go on calling.
    pub(super) fn call<T: Send, Body>(this: &Mutex<Self>, check: impl FnOnce(&Ledger) -> Result<Body>) -> Result<T>
    where
        Body: FnOnce(&mut Executor) -> Result<T> + Send,
    {
        let mut connection = Self::lock(this)?;
        let body = check(&connection.ledger)?;
        let pending = connection.queue.call(body);
        drop(connection);
        pending.wait()
    }
}
