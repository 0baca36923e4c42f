//! A context's recordings, and those that its threads are making.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::rehearsal::Rehearsal;
use super::{Errand, Step};
use crate::context::ledger::Ledger;
use crate::error::{Error, Result, ensure, error};
use crate::id::{self, RecordingId};
use crate::runtime::Queue;
use crate::runtime::plan::Port;

/// A replay checks them all before it starts, and nothing can interrupt that.
const MAX_STEPS: u64 = 1 << 22;
/// A replay unlocks the queue after at most this many steps.
const STEPS_A_PART: usize = 256;

/// Steps are shared with the recordings that replay them.
type Steps = Vec<Arc<Step>>;

#[derive(Default)]
struct Recorder {
    steps: Steps,
    rehearsal: Rehearsal,
}

#[derive(Default)]
pub(in crate::context) struct Recordings {
    ended: FxHashMap<RecordingId, Steps>,
    by_thread: FxHashMap<u64, Recorder>,
}

impl Recordings {
    /// Whether the calling thread is.
    #[inline]
    pub(in crate::context) fn is_recording(&self) -> bool {
        !self.by_thread.is_empty() && self.by_thread.contains_key(&id::of_this_thread())
    }

    pub(in crate::context) fn start(&mut self) -> Result<()> {
        ensure!(!self.is_recording(), Argument, "this thread is recording already");
        self.by_thread.insert(id::of_this_thread(), Recorder::default());
        Ok(())
    }

    pub(in crate::context) fn end(&mut self) -> Result<RecordingId> {
        let recorder = self.by_thread.remove(&id::of_this_thread()).ok_or_else(not_recording)?;
        let recording = RecordingId(id::short(|id| self.ended.contains_key(&RecordingId(id))));
        self.ended.insert(recording, recorder.steps);
        Ok(recording)
    }

    pub(in crate::context) fn free(&mut self, recording: RecordingId) -> Result<()> {
        self.ended.remove(&recording).map(drop).ok_or_else(unknown_recording)
    }

    /// Adds a step to the calling thread's recording.
    pub(in crate::context) fn keep(&mut self, step: Step, ledger: &Ledger, ports: &mut Vec<Port>) -> Result<()> {
        let recorder = self.by_thread.get_mut(&id::of_this_thread()).ok_or_else(not_recording)?;
        recorder.check_room(1)?;
        step.rehearse(ledger, &mut recorder.rehearsal, ports)?;
        recorder.steps.push(Arc::new(step));
        Ok(())
    }

    /// Adds all the steps of a replay to it.
    pub(in crate::context) fn keep_replay(
        &mut self,
        recording: RecordingId,
        times: u64,
        ledger: &Ledger,
        ports: &mut Vec<Port>,
    ) -> Result<()> {
        let steps = self.ended.get(&recording).ok_or_else(unknown_recording)?;
        let recorder = self.by_thread.get_mut(&id::of_this_thread()).ok_or_else(not_recording)?;
        let count = times.saturating_mul(steps.len() as u64);
        recorder.check_room(count)?;
        recorder.rehearsal = rehearse(steps, times, recorder.rehearsal.clone(), ledger, ports)?;
        recorder.steps.extend(steps.iter().cycle().take(count as usize).cloned());
        Ok(())
    }

    /// Queues a part of a replay, of which `taken` steps are behind. It ends where the caller may have to wait.
    /// Returns whether steps are left, and the errand that comes before those.
    pub(in crate::context) fn take_part(
        &self,
        recording: RecordingId,
        times: u64,
        taken: &mut u64,
        ledger: &mut Ledger,
        queue: &mut Queue,
        ports: &mut Vec<Port>,
    ) -> Result<(bool, Option<Errand>)> {
        let steps = self.ended.get(&recording).ok_or_else(unknown_recording)?;
        let count = times.saturating_mul(steps.len() as u64);
        if *taken >= count {
            return Ok((false, None));
        }
        if *taken == 0 {
            rehearse(steps, times, Rehearsal::default(), ledger, ports)?;
        }
        let (first, mut errand) = ((*taken % steps.len() as u64) as usize, None);
        for index in (first..steps.len()).chain((0..steps.len()).cycle()).take(STEPS_A_PART) {
            errand = steps[index].take(ledger, queue, ports).map_err(|cause| at_step(index, &cause))?;
            *taken += 1;
            if *taken == count || errand.is_some() || queue.is_batch_full() {
                break;
            }
        }
        Ok((*taken < count, errand))
    }
}

impl Recorder {
    fn check_room(&self, more: u64) -> Result<()> {
        ensure!(more <= MAX_STEPS - self.steps.len() as u64, Limit, "a recording holds at most {MAX_STEPS} calls");
        Ok(())
    }
}

fn rehearse(
    steps: &Steps,
    times: u64,
    mut so_far: Rehearsal,
    ledger: &Ledger,
    ports: &mut Vec<Port>,
) -> Result<Rehearsal> {
    // Only a binding can make the second time fail, and nothing the third.
    for _ in 0..times.min(2) {
        for (index, step) in steps.iter().enumerate() {
            step.rehearse(ledger, &mut so_far, ports).map_err(|cause| at_step(index, &cause))?;
        }
        if so_far.bound.is_empty() {
            break;
        }
    }
    Ok(so_far)
}

#[cold]
fn at_step(index: usize, cause: &Error) -> Error {
    Error::new(cause.kind(), format!("call {} of the recording: {cause}", index + 1))
}

fn not_recording() -> Error {
    error!(Argument, "this thread is not recording")
}

fn unknown_recording() -> Error {
    error!(Handle, "the recording was freed, has not ended, or belongs to another context")
}
