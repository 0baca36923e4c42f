//! The calls that touch no host memory and give nothing back, as values. One is taken at once, or kept in a recording.

mod assignments;
mod compute_call;
mod recordings;
mod rehearsal;

use std::sync::Arc;

pub(super) use self::assignments::Assignments;
pub(super) use self::compute_call::ComputeCall;
pub(super) use self::recordings::Recordings;
pub(super) use self::rehearsal::Rehearsal;
use super::ledger::{Ledger, unknown_program};
use crate::cell::{Edge, Filter};
use crate::compiler::Kernel;
use crate::error::Result;
use crate::id::{ArrayId, BufferId, CounterId, ProgramId};
use crate::runtime::plan::Port;
use crate::runtime::primitives::Primitive;
use crate::runtime::{Command, Executor, Queue, Work};

/// What the device does while the caller waits.
pub(super) type Errand = fn(&mut Executor) -> Result<()>;

/// A call that has passed the checks whose answer no later call can change.
pub(super) enum Step {
    /// The kernel tells the program from a later one with its id.
    Compute(ComputeCall, Arc<Kernel>),
    SetConstant(ProgramId, Arc<Kernel>, Assignments),
    /// One of the library's own jobs, with the arrays that it needs and the bytes that it works on.
    Job {
        command: Command,
        arrays: [ArrayId; 2],
        work: Work,
        bytes: usize,
    },
    /// One of those on a buffer, which may need an array too.
    OnBuffer {
        primitive: Primitive,
        buffer: BufferId,
        array: Option<ArrayId>,
        bytes: usize,
    },
    /// Sets those that are given.
    SetReading(ArrayId, Option<Edge>, Option<Filter>),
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
            Self::Compute(ref call, ref kernel) => {
                check_program(ledger, call.program, kernel).and_then(|()| call.connect(ledger, earlier, ports))
            }
            Self::SetConstant(program, ref kernel, _) => check_program(ledger, program, kernel),
            Self::Job { arrays, .. } => arrays.into_iter().try_for_each(|array| ledger.array(array).map(drop)),
            Self::OnBuffer { buffer, array, .. } => {
                ledger.buffers.size(buffer).and(array.map_or(Ok(()), |array| ledger.array(array).map(drop)))
            }
            Self::SetReading(array, ..) => ledger.array(array).map(drop),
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
            Self::Compute(ComputeCall { program, ref constants, .. }, _)
            | Self::SetConstant(program, _, ref constants) => {
                let unset = &ledger.program(program)?.unset;
                let met = constants.met.iter().filter(|first| unset.contains(first));
                rehearsal.met.extend(met.map(|&first| (program, first)));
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
            Self::SetConstant(program, _, ref constant) => constant.push(program, ledger.program_mut(program)?, queue),
            Self::Job { ref command, work, bytes, .. } => {
                queue.expect(work, bytes);
                queue.push(command.clone());
            }
            Self::OnBuffer { primitive, bytes, .. } => {
                queue.expect(Work::Copy, bytes);
                queue.push(Command::Primitive(primitive));
            }
            Self::SetReading(array, edge, filter) => {
                let shape = ledger.arrays.get_mut(&array).expect("the id was checked");
                (shape.edge, shape.filter) = (edge.unwrap_or(shape.edge), filter.unwrap_or(shape.filter));
            }
            Self::Bind(buffer, binding) => ledger.buffers.bind(buffer, binding),
            Self::SetCounter(counter, value) => queue.push(Command::SetCounter(counter, value)),
            Self::SetCounterAt(binding, value) => queue.push(Command::SetCounter(ledger.counters.at(binding)?, value)),
            Self::Plain(ref command) => queue.push(command.clone()),
            Self::Await(errand) => return Ok(Some(errand)),
        }
        Ok(None)
    }
}

#[inline]
fn check_program(ledger: &Ledger, program: ProgramId, kernel: &Arc<Kernel>) -> Result<()> {
    if Arc::ptr_eq(&ledger.program(program)?.kernel, kernel) { Ok(()) } else { Err(unknown_program()) }
}
