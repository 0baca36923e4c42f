//! Programs.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::arguments::Names;
use super::{Builder, Context, State};
use crate::cache::Key;
use crate::compiler::{Job, Kernel, Resource, Variant};
use crate::error::{Error, Result, ensure, error};
use crate::id::{self, ProgramId};
use crate::os::process;
use crate::os::thread::Task;
use crate::runtime::queue::command::{Command, Port};
use crate::runtime::{Compiled, Gpu};

/// A program, with what the device was last told about it.
pub(super) struct ProgramState {
    pub(super) kernel: Arc<Kernel>,
    pub(super) names: Names,
    pub(super) parameters: Vec<u32>,
    pub(super) ports: Vec<Port>,
    /// The requirements of constants that no call has met yet.
    pub(super) unset: BTreeSet<usize>,
    pub(super) requires_constants: bool,
}

pub(super) fn unknown_program() -> Error {
    error!(Handle, "the program was freed, did not compile, or belongs to another context")
}

impl State {
    fn program(&self, id: ProgramId) -> Result<&ProgramState> {
        self.programs.get(&id).ok_or_else(unknown_program)
    }
}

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
        let program = self.call(|state| {
            let program = ProgramId(id::short(|id| state.programs.contains_key(&ProgramId(id))));
            Ok(move |gpu: &mut Gpu| gpu.create_program(program, compiled, key, is_new).map(|()| program))
        })?;
        let state = ProgramState {
            names: Names::of(&kernel.interface),
            parameters: kernel.interface.parameters.clone(),
            ports: Vec::new(),
            unset: kernel.interface.constants.iter().filter_map(|constant| constant.requirement).collect(),
            requires_constants: kernel.is_checked,
            kernel,
        };
        self.lock()?.programs.insert(program, state);
        Ok(program)
    }

    /// Makes a program's calls fail while its shader uses a constant that has no initialiser and was never set.
    /// A checked program always does that. In any other, such a constant is zero. An array or matrix may be set in part.
    pub fn require_constants(&self, program: ProgramId) -> Result<()> {
        self.lock()?.programs.get_mut(&program).ok_or_else(unknown_program)?.requires_constants = true;
        Ok(())
    }

    /// What a name takes in a call: `array`, or the GLSL type of a constant or a part of one, such as `mat2[3]`.
    pub fn argument_type(&self, program: ProgramId, name: &str) -> Result<String> {
        let state = self.lock()?;
        let program = state.program(program)?;
        program.names.type_of(name, &program.kernel.interface)
    }

    /// Frees a program. Work that is already queued with it still runs.
    pub fn program_free(&self, program: ProgramId) -> Result<()> {
        self.send(|state| {
            state.programs.remove(&program).map(|_| Command::FreeProgram(program)).ok_or_else(unknown_program)
        })
    }

    /// Everything that a program declares.
    pub fn resources(&self, program: ProgramId) -> Result<Vec<Resource>> {
        Ok(self.kernel(program)?.interface.resources.clone())
    }

    pub(crate) fn kernel(&self, program: ProgramId) -> Result<Arc<Kernel>> {
        Ok(self.lock()?.program(program)?.kernel.clone())
    }

    /// How the program's latest call ran and why, and the GLSL that the driver got.
    pub fn explain(&self, program: ProgramId) -> Result<String> {
        self.call(|state| state.program(program).map(|_| move |gpu: &mut Gpu| Ok(gpu.explain(program))))
    }

    /// Every variant that the tuner could choose for this program. The first is the one that it starts on.
    pub fn variants(&self, program: ProgramId) -> Result<Vec<Variant>> {
        self.call(|state| state.program(program).map(|_| move |gpu: &mut Gpu| Ok(gpu.variants(program))))
    }

    /// Runs a program as one of its [`variants`](Self::variants), with no trial, for tests and experiments.
    /// The first variant stands in for a box smaller than the tile. `None` gives the choice back to the tuner.
    pub fn force_variant(&self, program: ProgramId, variant: Option<Variant>) -> Result<()> {
        self.call(|state| state.program(program).map(|_| move |gpu: &mut Gpu| gpu.force_variant(program, variant)))
    }
}

/// Refuses a kernel that needs more than the device has.
fn check_fits(kernel: &Kernel, info: &crate::DeviceInfo) -> Result<()> {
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
