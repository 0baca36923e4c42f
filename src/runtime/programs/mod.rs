//! A context's programs, and the running of their launches.

mod explanation;
mod linked;
mod linker;
mod pieces;
mod prober;
mod program;
mod recipe;
mod wiring;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(super) use self::explanation::FusionNote;
pub(super) use self::linker::Linker;
use self::program::Program;
pub(crate) use self::recipe::{Compiled, Recipe};
use self::wiring::Wiring;
use super::launcher::Executable;
use super::plan::{Constants, Draft, Launch, MAX_SOURCES};
use super::store::Store;
use super::tuning::{self, Device, Tuner};
use crate::cache::Key;
use crate::compiler::interface::Interface;
use crate::compiler::target::Target;
use crate::compiler::{Kernel, Variant};
use crate::error::{Result, bail, ensure};
use crate::gl::context::Gl;
use crate::id::ProgramId;
use crate::settings::Settings;

/// Whether kernels run as compute shaders where they can.
pub(super) fn uses_compute(gl: &Gl, settings: &Settings) -> bool {
    gl.caps.info.computes && !settings.fragment_only
}

/// The most words of constants that a program can have and still be fused.
const MAX_FUSED_WORDS: usize = 256;

/// What a launch took.
pub(super) struct Cost {
    pub(super) seconds: f64,
    /// Whether the next with the same box will take as long.
    pub(super) is_steady: bool,
}

struct Entry {
    kernel: Arc<Kernel>,
    draft: Draft,
    wiring: Wiring,
    program: Program,
}

pub(crate) struct Programs {
    entries: FxHashMap<ProgramId, Entry>,
    linker: Linker,
    pub(super) tuner: Rc<Tuner>,
    /// The variant that a kernel starts on, unless it needs the rasteriser.
    plain: Variant,
    is_fragment_forced: bool,
}

impl Programs {
    pub(super) fn new(linker: Linker, tuner: Tuner, settings: &Settings) -> Self {
        let plain = if uses_compute(&linker.gl, settings) { tuning::PLAIN } else { Variant::FRAGMENT };
        Self {
            entries: FxHashMap::default(),
            linker,
            tuner: Rc::new(tuner),
            plain,
            is_fragment_forced: settings.fragment_only,
        }
    }

    pub(crate) fn recipe(&self) -> Recipe {
        let info = self.linker.gl.caps.info.clone();
        Recipe {
            driver: [info.vendor, info.renderer, info.driver],
            target: self.linker.target.clone(),
            plain: self.plain,
        }
    }

    /// If `is_new`, also stores it in the cache under `key`.
    pub(crate) fn create(&mut self, id: ProgramId, compiled: Compiled, key: Key, is_new: bool) -> Result<()> {
        let (kernel, program) = (compiled.kernel.clone(), Program::new(compiled, key, is_new, &self.linker)?);
        let constants = Constants::new(&kernel.interface.parameters);
        let draft = Draft::new(id, constants.clone(), kernel.traits.discards);
        self.entries.insert(id, Entry { wiring: Wiring::new(&kernel.interface, constants), kernel, draft, program });
        Ok(())
    }

    pub(super) fn free(&mut self, id: ProgramId) {
        self.entries.remove(&id);
    }

    pub(super) fn interfaces(&self) -> impl Iterator<Item = &Interface> {
        self.entries.values().map(|entry| &entry.kernel.interface)
    }

    fn entry(&mut self, id: ProgramId) -> &mut Entry {
        self.entries.get_mut(&id).expect("the id was checked")
    }

    pub(super) fn draft(&mut self, id: ProgramId) -> &mut Draft {
        &mut self.entry(id).draft
    }

    /// A failure stays with what the launch writes. While it `may_be_fused`, its kernel's search for variants rests.
    pub(super) fn run(&mut self, launch: &Launch, store: &mut Store, may_be_fused: bool) -> Cost {
        let Entry { kernel, wiring, program, .. } = self.entries.get_mut(&launch.program).expect("the id was checked");
        wiring.around(launch, &kernel.interface, store, |call| {
            program.run(call, launch.linkage(), may_be_fused, &self.linker, &self.tuner)
        });
        let seconds = program.latest.seconds.max(tuning::LEAST_LAUNCH_SECONDS);
        Cost { seconds, is_steady: kernel.traits.loop_constants.is_empty() }
    }

    pub(super) fn target(&self) -> &Target {
        &self.linker.target
    }

    /// A program's kernel, and its key in the cache.
    pub(super) fn kernel(&self, id: ProgramId) -> (Arc<Kernel>, Key) {
        let subject = &self.entries[&id].program.linkages.latest().subject;
        (subject.kernel.clone(), subject.key)
    }

    /// The compute shader that any call like this one can run.
    pub(super) fn plain(&mut self, launch: &Launch) -> Result<Rc<Executable>> {
        let program = &mut self.entries.get_mut(&launch.program).expect("the id was checked").program;
        let plain = program.linkages.select(launch.linkage(), &self.linker)?.plain.clone();
        ensure!(plain.shader.variant.group().is_some(), Unsupported, "one of the calls runs as a fragment shader");
        Ok(plain)
    }

    /// Why none of a program's calls can be fused.
    pub(super) fn obstacle_to_fusion(&self, id: ProgramId) -> Option<&'static str> {
        let program = &self.entries[&id].program;
        let Kernel { interface, traits, is_checked, .. } = &*program.kernel;
        let has_bindings = !interface.buffers.is_empty() || !interface.counters.is_empty();
        let obstacles = [
            (program.linkages.latest().plain.shader.variant.group().is_none(), "it runs as a fragment shader"),
            (*is_checked, "it is checked"),
            (has_bindings, "it has buffers or counters"),
            (traits.data_steers_a_loop(), "what it reads decides how long its loops run"),
            (interface.used_inputs().count() + interface.outputs.len() > MAX_SOURCES, "it has too many arrays"),
            (interface.parameters.len() - interface.first_constant() > MAX_FUSED_WORDS, "it has too many constants"),
            (program.forced.is_some(), "its variant is forced"),
        ];
        obstacles.into_iter().find_map(|(is_met, obstacle)| is_met.then_some(obstacle))
    }

    pub(super) fn explain(&self, id: ProgramId, fusion: FusionNote) -> String {
        let (program, gl) = (&self.entries[&id].program, &self.linker.gl);
        explanation::explain(program, fusion, gl, self.is_fragment_forced, self.tuner.searches)
    }

    pub(crate) fn variants(&self, id: ProgramId) -> Vec<Variant> {
        self.entries[&id].program.variants(Device::of(&self.linker.gl.caps))
    }

    pub(super) fn force_variant(&mut self, id: ProgramId, variant: Option<Variant>) -> Result<()> {
        if let Some(variant) = variant.filter(|variant| !self.variants(id).contains(variant)) {
            bail!(Argument, "'{variant}' is not a variant of this program on this device");
        }
        self.entry(id).program.forced = variant;
        Ok(())
    }
}
