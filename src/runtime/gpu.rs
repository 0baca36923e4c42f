//! All that a context owns on its device, and the commands that work on it.
//!
//! A failure that is found after its call returned stays with the arrays, buffers and counters that it spoiled. It
//! spreads to whatever is computed from them, fails every read, and ends when they are wholly written afresh.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::HostBytes;
use super::array::Array;
use super::compute::Instance;
use super::program::{Compiled, Program, Recipe};
use super::queue::checkpoints::Checkpoint;
use super::queue::command::Command;
use super::timer::Moment;
use super::transfer::AsyncTransfers;
use super::transfer::Region;
use super::tuning;
use super::workshop::Workshop;
use crate::cache::Key;
use crate::compiler::Variant;
use crate::error::{Error, ErrorKind, Result, caught, error};
use crate::gl::DeviceInfo;
use crate::gl::buffer::Buffer;
use crate::gl::context::Gl;
use crate::id::{ArrayId, BufferId, CounterId, ProgramId};
use crate::settings::Settings;

/// A driver holds small commands back to send them together. A device that may be idle gets the first few, and then
/// twice as many each time, up to the most.
const BATCH: Range<u32> = 12..96;

/// Something on the device, with whether its contents can be trusted.
pub(crate) struct Tracked<T> {
    pub(crate) value: T,
    pub(crate) fault: Option<Error>,
    /// The audit that will cover its latest change.
    audit: u64,
}

impl<T> Tracked<T> {
    pub(crate) fn trusted(&self) -> Result<&T> {
        self.fault.clone().map_or(Ok(&self.value), Err)
    }

    /// Records a write that was wholly new, or partial, and how it went.
    pub(crate) fn wrote<V>(&mut self, is_whole: bool, outcome: &Result<V>, audit: u64) {
        self.audit = audit;
        match outcome {
            Err(fault) => self.fault = Some(fault.clone()),
            Ok(_) if is_whole => self.fault = None,
            Ok(_) => {}
        }
    }
}

pub(crate) struct Gpu {
    pub(crate) async_transfers: AsyncTransfers,
    pub(crate) arrays: FxHashMap<ArrayId, Tracked<Array>>,
    pub(crate) buffers: FxHashMap<BufferId, Tracked<Rc<Buffer>>>,
    /// Each counter's place in the state buffer.
    pub(crate) counters: FxHashMap<CounterId, Tracked<u32>>,
    pub(crate) programs: FxHashMap<ProgramId, Box<Instance>>,
    pub(crate) workshop: Workshop,
    pub(crate) timer: Option<Moment>,
    pub(crate) checkpoint: Checkpoint,
    /// What the window shows.
    pub(crate) last_output: Option<ArrayId>,
    /// The number of times that GL was asked for errors.
    pub(crate) audits: u64,
    /// What ended this context, if anything has.
    lost: Option<Error>,
    /// The commands since the driver was last told to start.
    unsubmitted: u32,
    /// The value of `unsubmitted` at which it is told next.
    batch: u32,
}

impl Gpu {
    pub(crate) fn new(gl: Rc<Gl>, settings: &Settings) -> Result<Self> {
        let (arrays, buffers, counters, programs, timer, last_output) = Default::default();
        let workshop = Workshop::new(gl, settings)?;
        Ok(Self {
            async_transfers: AsyncTransfers::new(&workshop.gl, settings, workshop.uses_compute()),
            arrays,
            buffers,
            counters,
            programs,
            workshop,
            timer,
            checkpoint: Checkpoint::first(),
            last_output,
            audits: 0,
            lost: None,
            unsubmitted: 0,
            batch: BATCH.start,
        })
    }

    pub(crate) fn info(&self) -> &DeviceInfo {
        &self.workshop.gl.caps.info
    }

    pub(crate) fn recipe(&self) -> Recipe {
        let (target, info) = (self.workshop.target.clone(), self.info().clone());
        let plain = if self.workshop.uses_compute() { tuning::PLAIN } else { Variant::FRAGMENT };
        Recipe { driver: [info.vendor, info.renderer, info.driver], target, plain }
    }

    pub(crate) fn track<T>(&self, value: T) -> Tracked<T> {
        Tracked { value, fault: None, audit: self.audits }
    }

    pub(crate) fn execute(&mut self, command: Command) {
        if self.unsubmitted >= self.batch {
            self.flush();
            self.batch = BATCH.end.min(2 * self.batch);
        }
        self.unsubmitted += 1;
        self.surviving(|gpu| gpu.dispatch(command));
    }

    /// Failures stay with what they spoil. Only a panic gets here, and after one nothing can be trusted.
    pub(crate) fn surviving(&mut self, work: impl FnOnce(&mut Self)) {
        self.lost = caught(|| work(self)).err().or(self.lost.take());
    }

    fn dispatch(&mut self, command: Command) {
        match command {
            Command::CreateArray { array, cell, size } => _ = self.create_array(array, cell, size),
            Command::Put { array, rect, bytes } => _ = self.put(array, rect, &bytes),
            Command::Clear(array) => self.clear(array),
            Command::Copy { dst, at, src, rect } => self.copy(dst, at, src, rect),
            Command::Reduce { dst, at, src, operation, rect } => self.reduce_to(dst, at, src, operation, rect),
            Command::Scan { dst, src, operation } => self.scan(dst, src, operation),
            Command::StartTimer => self.start_timer(),
            Command::FreeArray(array) => self.free_array(array),
            Command::FreeBuffer(buffer) => _ = self.buffers.remove(&buffer),
            Command::SetCounter(counter, value) => self.set_counter(counter, value),
            Command::FreeCounter(counter) => {
                if let Some((counter, state)) = self.counters.remove(&counter).zip(self.workshop.state.as_mut()) {
                    state.release(counter.value);
                }
            }
            Command::Amend(program, change) => self.instance(program).draft.apply(change),
            Command::Launch { program, rect, extent } => {
                let launch = self.instance(program).draft.launch(rect, extent);
                self.compute(&launch);
            }
            Command::FreeProgram(program) => _ = self.programs.remove(&program),
            Command::Flush => self.flush(),
        }
    }

    /// Starts the work that the driver is holding back.
    pub(crate) fn flush(&mut self) {
        if std::mem::take(&mut self.unsubmitted) > 0 {
            self.workshop.gl.submit();
        }
    }

    /// For when the device may run out of work.
    pub(crate) fn start_small_batches(&mut self) {
        self.batch = BATCH.start;
    }

    /// Leaves the driver with nothing to do.
    pub(crate) fn settle(&mut self) {
        self.finish_transfers();
        self.workshop.gl.wait_idle();
        self.unsubmitted = 0;
    }

    pub(crate) fn finish(&mut self) -> Result<()> {
        self.settle();
        self.audit()
    }

    /// Asks GL for errors. It cannot say which call caused one, so that spoils all that changed since the last audit.
    pub(crate) fn audit(&mut self) -> Result<()> {
        match self.workshop.gl.take_error() {
            Some(error) if error.kind() == ErrorKind::Device => self.lost = Some(error),
            Some(error) => {
                let arrays = self.arrays.values_mut().map(|array| (array.audit, &mut array.fault));
                let buffers = self.buffers.values_mut().map(|buffer| (buffer.audit, &mut buffer.fault));
                let counters = self.counters.values_mut().map(|counter| (counter.audit, &mut counter.fault));
                let changed = arrays.chain(buffers).chain(counters).filter(|(audit, _)| *audit == self.audits);
                changed.for_each(|(_, fault)| _ = fault.get_or_insert_with(|| error.clone()));
            }
            None => {}
        }
        self.audits += 1;
        self.check_alive()
    }

    pub(crate) fn check_alive(&self) -> Result<()> {
        self.lost.clone().map_or(Ok(()), Err)
    }

    /// Runs a download, and fails if it went wrong or if `fault` finds that its source was spoiled.
    pub(crate) fn reading<T>(
        &mut self,
        fault: impl Fn(&mut Self) -> Option<Error>,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.audit()?;
        fault(self).map_or(Ok(()), Err)?;
        let value = read(self)?;
        let error = self.workshop.gl.take_error();
        self.lost = error.clone().filter(|error| error.kind() == ErrorKind::Device);
        error.map_or(Ok(value), Err)
    }

    pub(crate) fn create_buffer(&mut self, id: BufferId, contents: &[u8]) -> Result<()> {
        let buffer = self.workshop.pool.making_room(|gl| Buffer::new(gl, contents.len()))?;
        self.workshop.transfers.upload(Region::Bytes(&buffer, 0), contents)?;
        self.buffers.insert(id, self.track(Rc::new(buffer)));
        Ok(())
    }

    pub(crate) fn write_buffer(&mut self, id: BufferId, offset: usize, bytes: &[u8]) -> Result<()> {
        let buffer = self.buffers.get_mut(&id).expect("the id was checked");
        let outcome = self.workshop.transfers.upload(Region::Bytes(&buffer.value, offset), bytes);
        buffer.wrote(bytes.len() == buffer.value.bytes, &outcome, self.audits);
        outcome
    }

    pub(crate) fn read_buffer(&mut self, id: BufferId, offset: usize, bytes: &mut [u8]) -> Result<()> {
        self.reading(
            |gpu| gpu.buffers[&id].fault.clone(),
            |gpu| gpu.workshop.transfers.download(Region::Bytes(&gpu.buffers[&id].value, offset), bytes),
        )
    }

    pub(crate) fn create_counter(&mut self, id: CounterId, value: u32) -> Result<()> {
        let place = self.workshop.state.as_mut().expect("the device has counters").allocate()?;
        self.counters.insert(id, self.track(place));
        self.set_counter(id, value);
        Ok(())
    }

    fn set_counter(&mut self, id: CounterId, value: u32) {
        let counter = self.counters.get_mut(&id).expect("the id was checked");
        self.workshop.state.as_ref().expect("the device has counters").write(counter.value, value);
        counter.wrote(true, &Ok(()), self.audits);
    }

    pub(crate) fn read_counter(&mut self, id: CounterId) -> Result<u32> {
        let read = |gpu: &mut Self| {
            Ok(gpu.workshop.state.as_ref().expect("the device has counters").read::<1>(gpu.counters[&id].value)[0])
        };
        self.reading(|gpu| gpu.counters[&id].fault.clone(), read)
    }

    pub(crate) fn create_program(&mut self, id: ProgramId, compiled: Compiled, key: Key, is_new: bool) -> Result<()> {
        let program = Program::new(compiled, key, is_new, &self.workshop)?;
        self.programs.insert(id, Instance::new(id, program));
        Ok(())
    }

    fn instance(&mut self, id: ProgramId) -> &mut Instance {
        self.programs.get_mut(&id).expect("the id was checked")
    }

    pub(crate) fn explain(&self, id: ProgramId) -> String {
        self.programs[&id].program.explain(&self.workshop)
    }

    pub(crate) fn variants(&self, id: ProgramId) -> Vec<Variant> {
        self.programs[&id].program.variants(&self.workshop)
    }

    pub(crate) fn force_variant(&mut self, id: ProgramId, variant: Option<Variant>) -> Result<()> {
        if let Some(variant) = variant.filter(|variant| !self.variants(id).contains(variant)) {
            return Err(error!(Argument, "'{variant}' is not a variant of this program on this device"));
        }
        self.instance(id).program.forced = variant;
        Ok(())
    }

    pub(crate) fn allocate_host_memory(&mut self, length: usize) -> Result<HostBytes> {
        self.workshop.transfers.allocate(length)
    }

    pub(crate) fn free_host_memory(&mut self, address: usize) -> Result<()> {
        self.finish_transfers();
        self.workshop.transfers.free(address)
    }
}
