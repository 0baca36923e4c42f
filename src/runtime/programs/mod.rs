//! A context's programs, and the running of their launches.

mod explanation;
mod linked;
mod linker;
mod prober;
mod program;
mod recipe;
mod wiring;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(super) use self::linker::Linker;
pub(super) use self::prober::Prober;
use self::program::Program;
pub(crate) use self::recipe::{Compiled, Recipe};
use self::wiring::Wiring;
use super::launcher::Launcher;
use super::plan::{Constants, Draft, Launch};
use super::store::Store;
use super::tuning::{self, Tuner};
use crate::cache::Key;
use crate::compiler::interface::Interface;
use crate::compiler::{Kernel, Variant};
use crate::error::{Result, bail};
use crate::gl::context::Gl;
use crate::id::ProgramId;
use crate::settings::Settings;

/// Whether kernels run as compute shaders where they can.
pub(super) fn uses_compute(gl: &Gl, settings: &Settings) -> bool {
    gl.caps.compute && !gl.quirks.avoids_compute && !settings.fragment_only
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
    tuner: Tuner,
    launcher: Rc<Launcher>,
    prober: Prober,
    /// The variant that a kernel starts on, unless it needs the rasteriser.
    plain: Variant,
    is_fragment_forced: bool,
}

impl Programs {
    pub(super) fn new(
        linker: Linker,
        tuner: Tuner,
        launcher: Rc<Launcher>,
        prober: Prober,
        settings: &Settings,
    ) -> Self {
        let plain = if uses_compute(&linker.gl, settings) { tuning::PLAIN } else { Variant::FRAGMENT };
        Self {
            entries: FxHashMap::default(),
            linker,
            tuner,
            launcher,
            prober,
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

    /// A failure stays with what the launch writes.
    pub(super) fn run(&mut self, launch: &Launch, store: &mut Store) {
        let Entry { kernel, wiring, program, .. } = self.entries.get_mut(&launch.program).expect("the id was checked");
        wiring.around(launch, &kernel.interface, store, |call| {
            program.run(call, launch.linkage(), &self.linker, &self.tuner, &self.launcher, &self.prober)
        });
    }

    pub(crate) fn explain(&self, id: ProgramId) -> String {
        explanation::explain(&self.entries[&id].program, &self.linker.gl, self.is_fragment_forced, self.tuner.searches)
    }

    pub(crate) fn variants(&self, id: ProgramId) -> Vec<Variant> {
        self.entries[&id].program.variants(self.linker.gl.caps.info.is_gpu)
    }

    pub(crate) fn force_variant(&mut self, id: ProgramId, variant: Option<Variant>) -> Result<()> {
        if let Some(variant) = variant.filter(|variant| !self.variants(id).contains(variant)) {
            bail!(Argument, "'{variant}' is not a variant of this program on this device");
        }
        self.entry(id).program.forced = variant;
        Ok(())
    }
}
