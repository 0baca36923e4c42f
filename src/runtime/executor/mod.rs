//! Builds the runtime's parts on a GL context, hands each command to one of them, and keeps the driver fed.

mod async_arrays;
mod checkpoint;
mod command;
mod submission;
mod timer;

use std::rc::Rc;

use self::async_arrays::AsyncArrays;
use self::checkpoint::Checkpoint;
pub(crate) use self::command::{Command, QUEUED_BYTES};
use self::submission::Submissions;
use self::timer::Timer;
use super::fusion::{Fuser, Runner};
use super::kernels::Kernels;
use super::launcher::StateBuffer;
use super::plan::Reduction;
use super::primitives::Primitives;
use super::programs::{self, Linker, Programs};
use super::store::Store;
use super::transfer::{AsyncTransfers, Download, HostBytes, Upload};
use super::tuning::Tuner;
use crate::cache::Cache;
use crate::cell::Operation;
use crate::compiler::Variant;
use crate::error::{Result, caught, error};
use crate::gl::context::Gl;
use crate::gl::probe;
use crate::gl::triangle::Triangle;
use crate::id::{ArrayId, ProgramId};
use crate::os::process;
use crate::rect::Rect;
use crate::settings::Settings;

/// A launch of this many cells is started at once. Smaller ones wait to be sent together.
const PROMPT_CELLS: usize = 1 << 21;

pub(crate) struct Executor {
    async_arrays: AsyncArrays,
    fuser: Fuser,
    pub(crate) primitives: Primitives,
    pub(crate) store: Store,
    pub(crate) programs: Programs,
    kernels: Rc<Kernels>,
    timer: Timer,
    checkpoint: Checkpoint,
    submissions: Submissions,
    /// What the window shows.
    last_output: Option<ArrayId>,
    /// It stays bound for every draw.
    pub(super) triangle: Triangle,
    pub(crate) gl: Rc<Gl>,
}

impl Executor {
    /// If it `is_guest` in the application's context, that may look at any result as soon as its call returns.
    pub(super) fn new(gl: Rc<Gl>, settings: &Settings, is_guest: bool) -> Result<Self> {
        let (triangle, uses_compute) = (Triangle::new(&gl)?, programs::uses_compute(&gl, settings));
        let linker = Linker::new(&gl, gl.caps.target(&gl.quirks, probe::cuts_loops(&gl)?), Cache::new(settings.cache));
        let state = gl.caps.info.has_counters.then(|| StateBuffer::new(&gl).map(Rc::new)).transpose()?;
        let kernels = Rc::new(Kernels::new(&gl, state.clone(), uses_compute, settings));
        let transfers = AsyncTransfers::new(&gl, settings, uses_compute);
        Ok(Self {
            async_arrays: AsyncArrays { transfers, kernels: kernels.clone() },
            fuser: Fuser::new(settings.fuse, is_guest.then_some("an adopted context runs each call at once")),
            primitives: Primitives::new(&kernels),
            store: Store::new(&kernels, state),
            programs: Programs::new(linker, Tuner::new(&kernels, settings), settings),
            kernels,
            timer: Timer::default(),
            checkpoint: Checkpoint::first(),
            submissions: Submissions::new(),
            last_output: None,
            triangle,
            gl,
        })
    }

    pub(super) fn execute(&mut self, command: Command) {
        match command {
            // These do not depend on the launches that are held.
            Command::Amend(..) | Command::Launch { .. } | Command::CreateArray { .. } => {}
            Command::ExpectReduction(array, operation) => self.run_held_before(array, operation),
            Command::Reduce { src, operation, rect, .. } if rect.size() == self.store.arrays.shape(src).1 => {
                self.run_held_before(src, operation)
            }
            _ => self.run_held(),
        }
        if !matches!(command, Command::Amend(..) | Command::Launch { .. }) && self.submissions.count() {
            self.gl.submit();
        }
        self.surviving(|this| this.dispatch(command));
    }

    /// Lets the fuser run launches, unless nothing can be trusted any more.
    fn fusing(&mut self, work: impl FnOnce(&mut Fuser, &mut Runner<'_>)) {
        if process::check_open().and_then(|()| self.store.check_alive()).is_err() {
            return;
        }
        self.surviving(|Self { fuser, programs, store, submissions, gl, .. }| {
            let launched = &mut |cells: usize| {
                if submissions.count() | (cells >= PROMPT_CELLS && submissions.take()) {
                    gl.submit();
                }
            };
            work(fuser, &mut Runner { programs, store, launched });
        });
    }

    /// Call before any work that may depend on a launch.
    pub(super) fn run_held(&mut self) {
        self.fusing(|fuser, runner| fuser.empty(None, runner));
    }

    fn run_held_before(&mut self, array: ArrayId, operation: Operation) {
        let reduction = Reduction { array, operation, rows: self.kernels.run_rows() };
        // The totals of runs have the array's cell type, and a fused launch combines only 32 bits.
        let (cell, size) = self.store.arrays.shape(array);
        let reduction = (cell.bytes() == 4 * cell.components() && !size.is_volume()).then_some(reduction);
        self.fusing(|fuser, runner| fuser.empty(reduction, runner));
    }

    pub(super) fn holds_launches(&self) -> bool {
        self.fuser.is_holding()
    }

    pub(super) fn surviving(&mut self, work: impl FnOnce(&mut Self)) {
        caught(|| work(self)).unwrap_or_else(|panic| self.store.lose(panic));
    }

    /// Nobody waits for a command. The store keeps each failure with what it spoiled.
    fn dispatch(&mut self, command: Command) {
        let Store { arrays, buffers, counters, .. } = &mut self.store;
        match command {
            Command::CreateArray { array, cell, size } => _ = arrays.create(array, cell, size),
            Command::Put { array, rect, bytes } => _ = arrays.put(array, rect, &bytes),
            Command::Clear(array) => _ = arrays.clear(array),
            Command::Copy { dst, at, src, rect } => _ = arrays.copy(dst, at, src, rect),
            Command::Reduce { dst, at, src, operation, rect } => _ = arrays.reduce(dst, at, src, operation, rect),
            Command::ExpectReduction(..) => {}
            Command::ReduceLines { dst, src, operation, axis } => _ = arrays.reduce_lines(dst, src, operation, axis),
            Command::Scan { dst, src, scan } => _ = arrays.scan(dst, src, scan),
            Command::Primitive(primitive) => self.primitives.run(primitive, &mut self.store),
            Command::FreeArray(array) => arrays.free(array),
            Command::FreeBuffer(buffer) => buffers.free(buffer),
            Command::SetCounter(counter, value) => counters.set(counter, value),
            Command::FreeCounter(counter) => counters.free(counter),
            Command::Amend(program, change) => self.programs.draft(program).apply(change),
            Command::Launch { program, rect, extent } => {
                let launch = self.programs.draft(program).launch(rect, extent);
                self.last_output = launch.dst().or(self.last_output);
                self.fusing(|fuser, runner| fuser.push(launch, runner));
            }
            Command::FreeProgram(program) => {
                self.fuser.forget(program);
                self.programs.free(program);
            }
            Command::StartTimer => self.timer.start(&self.gl),
            Command::Flush => self.flush(),
        }
    }

    /// How a program's latest call ran, and why.
    pub(crate) fn explain(&self, program: ProgramId) -> String {
        self.programs.explain(program, self.fuser.explain(program))
    }

    pub(crate) fn force_variant(&mut self, program: ProgramId, variant: Option<Variant>) -> Result<()> {
        self.fuser.forget(program);
        self.programs.force_variant(program, variant)
    }

    /// Starts the work that we or the driver are holding back.
    pub(super) fn flush(&mut self) {
        self.run_held();
        if self.submissions.take() {
            self.gl.submit();
        }
    }

    /// For when the device may run out of work.
    pub(super) fn expect_idle_device(&mut self) {
        self.submissions.expect_idle_device();
    }

    /// Ends a batch, and returns the time of the one before.
    pub(super) fn pass_checkpoint(&mut self) -> f64 {
        let mut held_seconds = 0.0;
        self.fusing(|fuser, runner| held_seconds = fuser.end_batch(runner));
        self.checkpoint.pass(&self.gl, held_seconds, || self.async_arrays.transfers.poll())
    }

    /// Leaves the driver with nothing to do.
    pub(super) fn settle(&mut self) {
        self.run_held();
        self.async_arrays.finish(&mut self.store);
        self.gl.wait_idle();
        self.submissions.take();
    }

    pub(crate) fn finish(&mut self) -> Result<()> {
        self.settle();
        self.store.audit()
    }

    pub(crate) fn stop_timer(&mut self) -> Result<f64> {
        let seconds = self.timer.stop(&self.gl)?;
        self.store.audit()?;
        seconds.ok_or_else(|| error!(Memory, "the device is out of memory for a timer"))
    }

    /// Shows the last output in the window.
    pub(crate) fn show(&mut self) -> Result<()> {
        self.last_output.map_or(Ok(()), |array| self.store.show(array))
    }

    pub(crate) fn put_async(&mut self, array: ArrayId, rect: Rect, ticket: Box<dyn Upload>) {
        self.async_arrays.put(&mut self.store, array, rect, ticket);
    }

    pub(crate) fn get_async(&mut self, array: ArrayId, rect: Rect, ticket: Box<dyn Download>) {
        self.async_arrays.get(&mut self.store, array, rect, ticket);
    }

    /// Call before any work that is not an asynchronous transfer.
    pub(super) fn release_held_transfer(&mut self) {
        self.async_arrays.release_held(&mut self.store);
    }

    /// Ends the oldest transfer if the device is done with it.
    pub(super) fn poll_transfers(&mut self) {
        self.async_arrays.transfers.poll();
    }

    /// For when no message is waiting. Returns whether any transfer is left.
    pub(super) fn tend_transfers(&mut self) -> bool {
        self.async_arrays.tend(&mut self.store)
    }

    pub(crate) fn allocate_host_memory(&mut self, length: usize) -> Result<HostBytes> {
        self.kernels.transfers().allocate(length)
    }

    pub(crate) fn free_host_memory(&mut self, address: usize) -> Result<()> {
        self.async_arrays.finish(&mut self.store);
        self.kernels.transfers().free(address)
    }
}
