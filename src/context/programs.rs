//! Programs, and the compute call.

use std::sync::Arc;

use bytemuck::Pod;
use smallvec::SmallVec;

use super::builder::Builder;
use super::connection::Connection;
use super::ledger::arguments::{Named, Value, whole_words, wrong_kind};
use super::ledger::programs::ProgramRecord;
use super::open::Context;
use super::steps::{Assignments, Rehearsal, Step};
use crate::cache::Key;
use crate::compiler::{Job, Kernel, Resource, Variant};
use crate::error::{Result, ensure};
use crate::gl::DeviceInfo;
use crate::id::{self, ArrayId, ProgramId};
use crate::os::process;
use crate::os::thread::Task;
use crate::rect::Rect;
use crate::runtime::{Command, Compiled, Executor};

impl Context {
    /// Compiles a GLSL fragment shader, of any desktop version or ES 3.
    pub fn compile(&self, source: impl AsRef<[u8]>) -> Result<ProgramId> {
        Builder::new().source(source)?.build(self)
    }

    pub(super) fn build(&self, mut job: Job) -> Result<ProgramId> {
        process::check_open()?;
        job.options.checked |= self.is_checked;
        let key = Key::of(&(&job, &self.recipe));
        let (compiled, is_new) = match self.cache.load::<Compiled>(key) {
            Some(compiled) => (compiled, false),
            None => {
                let (recipe, info) = (self.recipe.clone(), self.info.clone());
                let compile = move || {
                    job.kernel().and_then(|kernel| check_fits(&kernel, &info).and_then(|()| recipe.compile(kernel)))
                };
                (Task::run(compile)?, true)
            }
        };
        self.install(compiled, key, is_new)
    }

    pub(super) fn install(&self, compiled: Compiled, key: Key, is_new: bool) -> Result<ProgramId> {
        let kernel = compiled.kernel.clone();
        let program = self.call(|ledger| {
            let program = ProgramId(id::short(|id| ledger.programs.contains_key(&ProgramId(id))));
            Ok(move |executor: &mut Executor| {
                executor.programs.create(program, compiled, key, is_new).map(|()| program)
            })
        })?;
        let record = ProgramRecord::new(kernel);
        self.lock()?.ledger.programs.insert(program, record);
        Ok(program)
    }

    /// Runs a program once for each cell in a box of `dst`.
    ///
    /// `arguments` gives the shader's inputs, constants and further outputs by name. Every input that it reads must be
    /// given. A constant keeps its last value. Any output may also be an input: reads then see the cells as they were
    /// before the call. A buffer that is given by its block's name stands in for the one on the binding, in this call.
    ///
    /// A shader with no output needs no `dst`, if the box has an explicit width and height. It may then have up to
    /// 2^31 - 1 cells, in any shape.
    pub fn compute<'a>(
        &self,
        program: ProgramId,
        dst: Option<ArrayId>,
        rect: Rect,
        arguments: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<()> {
        // The iterator is the caller's code, and may itself call this context.
        let arguments: SmallVec<[_; 32]> =
            arguments.into_iter().map(|(name, value)| (name.as_bytes(), value)).collect();
        self.compute_with(program, dst, rect, &arguments)
    }

    pub(crate) fn compute_with(
        &self,
        program: ProgramId,
        dst: Option<ArrayId>,
        rect: Rect,
        arguments: &[(&[u8], Value)],
    ) -> Result<()> {
        let dst = if dst.is_some() { dst } else { self.window_array(program)? };
        self.enqueue(|Connection { ledger, queue, recordings, compute_call, ports }| {
            compute_call.check(ledger, &self.info, program, dst, rect, arguments)?;
            if recordings.is_recording() {
                let step = Step::Compute(compute_call.clone(), ledger.program(program)?.kernel.clone());
                return recordings.keep(step, ledger, ports);
            }
            compute_call.connect(ledger, &Rehearsal::default(), ports)?;
            compute_call.push(ledger, queue, ports);
            Ok(())
        })
    }

    /// Sets all of a constant, or of a part such as `w[2]`, for the program's later calls.
    ///
    /// `values` has exactly its components, tightly packed: a matrix column by column, and a `bool` as a `u32`.
    pub fn program_set<T: Pod>(&self, program: ProgramId, name: &str, values: &[T]) -> Result<()> {
        self.step(|ledger| {
            let (record, mut assignments) = (ledger.program(program)?, Assignments::default());
            let interface = &record.kernel.interface;
            let named = record.names.find(name, interface)?;
            let Named::Constant { index, offset, depth } = named else {
                return Err(wrong_kind(name, "a constant", named, interface));
            };
            let words = whole_words(&interface.constants[index], depth, name, bytemuck::cast_slice(values))?;
            assignments.add(record, &interface.constants[index], offset, &words);
            Ok(Step::SetConstant(program, record.kernel.clone(), assignments))
        })
    }

    /// Makes a program's calls fail while its shader uses a constant that has no initialiser and was never set.
    /// A checked program always does that. In any other, such a constant is zero. An array or matrix may be set in part.
    pub fn require_constants(&self, program: ProgramId) -> Result<()> {
        self.lock()?.ledger.program_mut(program)?.requires_constants = true;
        Ok(())
    }

    /// What a name takes in a call: `array`, `buffer`, or the GLSL type of a constant or a part of one, such as `mat2[3]`.
    pub fn argument_type(&self, program: ProgramId, name: &str) -> Result<String> {
        let connection = self.lock()?;
        let program = connection.ledger.program(program)?;
        program.names.type_of(name, &program.kernel.interface)
    }

    /// Frees a program. Work that is already queued with it still runs.
    pub fn program_free(&self, program: ProgramId) -> Result<()> {
        self.send(|ledger, _| {
            ledger.program(program)?;
            ledger.programs.remove(&program);
            Ok(Command::FreeProgram(program))
        })
    }

    /// Everything that a program declares.
    pub fn resources(&self, program: ProgramId) -> Result<Vec<Resource>> {
        Ok(self.kernel(program)?.interface.resources.clone())
    }

    pub(crate) fn kernel(&self, program: ProgramId) -> Result<Arc<Kernel>> {
        Ok(self.lock()?.ledger.program(program)?.kernel.clone())
    }

    /// How the program's latest call ran and why, and the GLSL that the driver got.
    pub fn explain(&self, program: ProgramId) -> Result<String> {
        self.call(|ledger| {
            ledger.program(program).map(|_| move |executor: &mut Executor| Ok(executor.explain(program)))
        })
    }

    /// Every variant that the tuner could choose for this program. The first is the one that it starts on.
    pub fn variants(&self, program: ProgramId) -> Result<Vec<Variant>> {
        self.call(|ledger| {
            ledger.program(program).map(|_| move |executor: &mut Executor| Ok(executor.programs.variants(program)))
        })
    }

    /// Runs a program as one of its [`variants`](Self::variants), with no trial, for tests and experiments.
    /// The first variant stands in for a box smaller than the tile. `None` gives the choice back to the tuner.
    pub fn force_variant(&self, program: ProgramId, variant: Option<Variant>) -> Result<()> {
        self.call(|ledger| {
            ledger.program(program).map(|_| move |executor: &mut Executor| executor.force_variant(program, variant))
        })
    }
}

/// Refuses a kernel that needs more than the device has.
fn check_fits(kernel: &Kernel, info: &DeviceInfo) -> Result<()> {
    let (inputs, buffers) = (kernel.interface.used_inputs().count(), kernel.interface.used_buffers().count());
    if buffers > 0 {
        info.check_buffers()?;
    }
    if kernel.interface.used_counters().next().is_some() {
        info.check_counters()?;
    }
    let (max_inputs, max_buffers) = (info.max_inputs, info.max_buffers);
    ensure!(
        inputs <= max_inputs as usize,
        Limit,
        "the shader reads {inputs} input arrays, and this device takes {max_inputs}"
    );
    ensure!(
        buffers <= max_buffers as usize,
        Limit,
        "the shader uses {buffers} buffers, and this device takes {max_buffers}"
    );
    Ok(())
}
