//! The calls that touch no host memory and give nothing back, as values. One is taken at once, or kept in a recording.

mod compute_call;
mod recordings;
mod rehearsal;

use std::sync::Arc;

pub(super) use self::compute_call::ComputeCall;
pub(super) use self::recordings::Recordings;
pub(super) use self::rehearsal::Rehearsal;
use super::ledger::{Ledger, unknown_program};
use crate::cell::Edge;
use crate::compiler::Kernel;
use crate::error::Result;
use crate::id::{ArrayId, BufferId, CounterId};
use crate::runtime::plan::Port;
use crate::runtime::{Command, Executor, Queue, Work};

/// What the device does while the caller waits.
pub(super) type Errand = fn(&mut Executor) -> Result<()>;

/// A call that has passed the checks whose answer no later call can change.
pub(super) enum Step {
    /// The kernel tells the program from a later one with its id.
    Compute(ComputeCall, Arc<Kernel>),
    /// One of the library's own jobs, with the arrays that it needs and the bytes that it works on.
    Job {
        command: Command,
        arrays: [ArrayId; 2],
        work: Work,
        bytes: usize,
    },
    SetEdge(ArrayId, Edge),
    Bind(BufferId, u32),
    SetCounter(CounterId, u32),
    /// Sets the counter that is on a binding.
    SetCounterAt(u32, u32),
    /// One that needs nothing, and is no work.
    Plain(Command),
    Await(Errand),
}

impl Step {
    /// Checks the rest. A compute call leaves its `ports`.
    #[inline]
    fn check(&self, ledger: &Ledger, earlier: &Rehearsal, ports: &mut Vec<Port>) -> Result<()> {
        match *self {
            Self::Compute(ref call, ref kernel) => match Arc::ptr_eq(&ledger.program(call.program)?.kernel, kernel) {
                true => call.connect(ledger, earlier, ports),
                false => Err(unknown_program()),
            },
            Self::Job { arrays, .. } => arrays.into_iter().try_for_each(|array| ledger.array(array).map(drop)),
            Self::SetEdge(array, _) => ledger.array(array).map(drop),
            Self::Bind(buffer, _) => ledger.buffers.size(buffer).map(drop),
            Self::SetCounter(counter, _) => ledger.counters.size(counter).map(drop),
            Self::SetCounterAt(binding, _) => ledger.counters.at(binding).map(drop),
            Self::Plain(_) | Self::Await(_) => Ok(()),
        }
    }

    /// Checks it as the next step of a rehearsal.
    fn rehearse(&self, ledger: &Ledger, rehearsal: &mut Rehearsal, ports: &mut Vec<Port>) -> Result<()> {
        self.check(ledger, rehearsal, ports)?;
        match *self {
            Self::Compute(ref call, _) => {
                let unset = &ledger.program(call.program)?.unset;
                let met = call.met.iter().filter(|first| unset.contains(first));
                rehearsal.met.extend(met.map(|&first| (call.program, first)));
            }
            Self::Bind(buffer, binding) => _ = rehearsal.bound.insert(binding, buffer),
            _ => {}
        }
        Ok(())
    }

    /// Checks it and queues it. The caller is left to wait for an errand, with the queue unlocked.
    pub(super) fn take(&self, ledger: &mut Ledger, queue: &mut Queue, ports: &mut Vec<Port>) -> Result<Option<Errand>> {
        self.check(ledger, &Rehearsal::default(), ports)?;
        match *self {
            Self::Compute(ref call, _) => call.push(ledger, queue, ports),
            Self::Job { ref command, work, bytes, .. } => {
                queue.expect(work, bytes);
                queue.push(command.clone());
            }
            Self::SetEdge(array, edge) => _ = ledger.arrays.entry(array).and_modify(|shape| shape.edge = edge),
            Self::Bind(buffer, binding) => _ = ledger.buffers.add(buffer, ledger.buffers.size(buffer)?, binding),
            Self::SetCounter(counter, value) => queue.push(Command::SetCounter(counter, value)),
            Self::SetCounterAt(binding, value) => queue.push(Command::SetCounter(ledger.counters.at(binding)?, value)),
            Self::Plain(ref command) => queue.push(command.clone()),
            Self::Await(errand) => return Ok(Some(errand)),
        }
        Ok(None)
    }
}
