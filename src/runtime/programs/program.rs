//! A kernel on a device, and which of its shaders runs a call.

use std::rc::Rc;
use std::sync::Arc;

use super::linked::{Linkages, Linked};
use super::linker::Linker;
use super::pieces::pieces;
use super::prober;
use super::recipe::Compiled;
use crate::cache::Key;
use crate::compiler::target::Linkage;
use crate::compiler::{Fault, Kernel, Variant};
use crate::error::{Error, ErrorKind, Result, error};
use crate::rect::Rect;
use crate::runtime::launcher::{Call, Executable, Launcher, Record};
use crate::runtime::plan::scratch_shift;
use crate::runtime::tuning::{self, Tuner};

/// How the latest call ran.
pub(super) struct Run {
    pub(super) executable: Rc<Executable>,
    /// Why the plain variant ran in place of another.
    pub(super) stand_in: Option<Error>,
    pub(super) is_settled: bool,
    /// About how long it took, as far as that is known.
    pub(super) seconds: f64,
}

pub(super) struct Program {
    pub(super) kernel: Arc<Kernel>,
    pub(super) linkages: Linkages,
    pub(super) forced: Option<Variant>,
    pub(super) latest: Run,
}

impl Program {
    /// If `is_new`, also stores it in the cache under `key`.
    pub(super) fn new(compiled: Compiled, key: Key, is_new: bool, linker: &Linker) -> Result<Self> {
        let kernel = compiled.kernel.clone();
        let subject = linker.subject(&kernel, key, Linkage::usual(&kernel.interface));
        let plain = linker.link(&subject, compiled, is_new)?;
        let latest = Run { executable: plain.clone(), stand_in: None, is_settled: false, seconds: 0.0 };
        Ok(Self { kernel, linkages: Linkages::new(Linked::new(subject, plain, linker)?), forced: None, latest })
    }

    /// Launches the kernel, and fails if it left a fault.
    pub(super) fn run(
        &mut self,
        call: &mut Call,
        linkage: Linkage,
        may_be_fused: bool,
        linker: &Linker,
        tuner: &Tuner,
    ) -> Result<()> {
        if linkage.far.is_none() {
            return self.run_at_once(call, linkage, may_be_fused, linker, tuner);
        }
        pieces(call.rect, self.linkages.select(linkage, linker)?.plain.shader.variant).try_for_each(|piece| {
            (call.rect, call.shift) = (piece, scratch_shift(piece));
            self.run_at_once(call, linkage, may_be_fused, linker, tuner)
        })
    }

    fn run_at_once(
        &mut self,
        call: &mut Call,
        linkage: Linkage,
        may_be_fused: bool,
        linker: &Linker,
        tuner: &Tuner,
    ) -> Result<()> {
        let launcher = &tuner.kernels.launcher;
        let (interface, linked, run) =
            (&self.kernel.interface, self.linkages.select(linkage, linker)?, &mut self.latest);
        call.describe(interface);
        if let Some(probe) = &linked.probe
            && let Some(record) = prober::first_fault(&tuner.kernels, probe, call, interface)?
        {
            return Err(record.describe(interface, call));
        }

        let mut fault;
        (run.is_settled, run.stand_in, run.seconds) = (true, None, 0.0);
        if let Some(variant) = self.forced.filter(|_| linkage.far.is_none()) {
            (run.executable, run.stand_in) = match linked.force(variant, call, linker) {
                Ok(forced) => (forced, None),
                Err(limit) if limit.kind() == ErrorKind::Limit => (linked.plain.clone(), Some(limit)),
                Err(cause) => return Err(cause),
            };
            fault = launcher.launch(&run.executable, call)?;
        } else if tuning::applies(&self.kernel, &linked.plain, call) {
            linked.select_site(call, tuner);
            let site = &mut linked.sites[0];
            (run.executable, fault) = site.run(&linked.subject, &linked.plain, call, may_be_fused, tuner)?;
            (run.is_settled, run.seconds) = (site.is_settled(), site.seconds_per_call());
        } else {
            run.executable = linked.plain.clone();
            fault = launcher.launch(&run.executable, call)?;
        }
        // The cells of an invocation share its loop turns. A limit that only this variant hit is not the kernel's fault.
        if fault.is_some_and(|record| record.fault == Fault::LoopCutShort)
            && !Rc::ptr_eq(&run.executable, &linked.plain)
        {
            run.executable = linked.plain.clone();
            run.stand_in = Some(error!(Limit, "the variant's cells together pass the device's limit on loop turns"));
            fault = launcher.launch(&run.executable, call)?;
        }
        fault.map_or(Ok(()), |record| Err(self.first_fault(record, call, launcher).describe(interface, call)))
    }

    /// Where it is safe, runs the first faulty cell alone to get that one's record.
    fn first_fault(&self, record: Record, call: &mut Call, launcher: &Launcher) -> Record {
        let is_safe = !self.kernel.interface.has_side_effects() && self.linkages.latest().subject.linkage.far.is_none();
        let cell = record.overtaken_cell().filter(|_| is_safe);
        let alone = cell.and_then(|cell| {
            call.set_rect(Rect::sized(call.rect.size().map(|_| 1)).at(cell));
            launcher.launch(&self.latest.executable, call).ok()?
        });
        alone.unwrap_or(record)
    }

    pub(super) fn variants(&self, device: tuning::Device) -> Vec<Variant> {
        let plain = &self.linkages.latest().plain;
        let tuned = tuning::is_tunable(&self.kernel, plain).then(|| tuning::every_variant(&self.kernel, device));
        let mut variants = vec![plain.shader.variant];
        variants.extend(tuned.into_iter().flatten().filter(|&variant| variant != plain.shader.variant));
        variants
    }
}
