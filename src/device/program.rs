//! A kernel on a device: its linked variants, and which of them runs a call.

use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::call::Call;
use super::executable::Executable;
use super::faults::{self, Record};
use super::link::Binary;
use super::process::Task;
use super::tuning::{self, Site, Subject};
use super::workshop::Workshop;
use crate::cache::Key;
use crate::compiler::target::{Known, Linkage, Request, Target};
use crate::compiler::{Fault, Kernel, Shader, Variant};
use crate::error::Result;

/// A program keeps shaders for this many linkages, and tuning for this many sites of each. The oldest then goes.
const MAX_KEPT: usize = 32;

/// What a device needs from the compiler, and what decides it.
#[derive(Clone, Serialize)]
pub(crate) struct Recipe {
    pub(super) driver: [String; 3],
    pub(super) target: Target,
    /// The variant that a kernel starts on, unless it needs the rasteriser.
    pub(super) plain: Variant,
}

/// A kernel with the shader for its usual call, as the cache keeps it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Compiled {
    pub(crate) kernel: Arc<Kernel>,
    shader: Shader,
    binary: Option<Binary>,
}

impl Recipe {
    fn plain_for(&self, kernel: &Kernel) -> Variant {
        if kernel.traits.needs_rasteriser.is_some() { Variant::FRAGMENT } else { self.plain }
    }

    /// Must run on a compiler thread.
    pub(crate) fn compile(&self, kernel: Kernel) -> Result<Compiled> {
        let (linkage, variant) = (Linkage::usual(&kernel.interface), self.plain_for(&kernel));
        let shader = kernel.generate(&Request {
            target: &self.target,
            linkage,
            variant,
            known: &Known::default(),
            is_probe: false,
        })?;
        Ok(Compiled { kernel: Arc::new(kernel), shader, binary: None })
    }
}

struct Linked {
    subject: Subject,
    plain: Rc<Executable>,
    /// Finds faults on a device with no state buffer.
    probe: Option<Rc<Executable>>,
    forced: Option<Rc<Executable>>,
    sites: Vec<Site>,
}

pub(super) struct Program {
    pub(super) kernel: Arc<Kernel>,
    key: Key,
    /// Most recently used first.
    linked: Vec<Linked>,
    pub(super) forced: Option<Variant>,
    latest: Rc<Executable>,
    is_settled: bool,
}

impl Program {
    /// If `is_new`, also stores it in the cache under `key`.
    pub(super) fn new(
        Compiled { kernel, shader, binary }: Compiled,
        key: Key,
        is_new: bool,
        workshop: &Workshop,
    ) -> Result<Self> {
        let plain = Executable::link(&workshop.gl, shader, binary)?;
        if is_new && workshop.cache.is_enabled() {
            workshop.cache.store(
                key,
                &Compiled { kernel: kernel.clone(), shader: plain.shader.clone(), binary: plain.program.binary() },
            );
        }
        let mut program =
            Self { key, linked: Vec::new(), forced: None, latest: plain.clone(), is_settled: false, kernel };
        program.add(Linkage::usual(&program.kernel.interface), Some(plain), workshop)?;
        Ok(program)
    }

    fn add(&mut self, linkage: Linkage, plain: Option<Rc<Executable>>, workshop: &Workshop) -> Result<()> {
        let subject = Subject { kernel: self.kernel.clone(), target: workshop.target.clone(), linkage, key: self.key };
        let variant = self.linked.first().map_or(self.latest.shader.variant, |linked| linked.plain.shader.variant);
        let plain = plain.map_or_else(|| build(&subject, variant, Known::default(), false, workshop), Ok)?;
        let needs_probe = workshop.state.is_none()
            && (self.kernel.is_checked || (subject.target.cuts_loops && plain.shader.has_loop));
        let probe = needs_probe.then(|| build(&subject, variant, Known::default(), true, workshop)).transpose()?;
        self.linked.truncate(MAX_KEPT - 1);
        self.linked.insert(0, Linked { subject, plain, probe, forced: None, sites: Vec::new() });
        Ok(())
    }

    /// Launches the kernel, and fails if it left a fault.
    pub(super) fn run(&mut self, call: &mut Call, linkage: Linkage, workshop: &mut Workshop) -> Result<()> {
        match self.linked.iter().position(|linked| linked.subject.linkage == linkage) {
            Some(place) => self.linked[..=place].rotate_right(1),
            None => self.add(linkage, None, workshop)?,
        }
        let (interface, linked) = (&self.kernel.interface, &mut self.linked[0]);
        call.describe(interface);
        if let Some(record) =
            linked.probe.as_ref().map(|probe| faults::probe(probe, call, interface, workshop)).transpose()?.flatten()
        {
            return Err(record.describe(interface, call));
        }

        let mut fault;
        self.is_settled = true;
        if let Some(variant) = self.forced {
            self.latest = linked.force(variant, call, workshop);
            fault = faults::launch(&self.latest, call, workshop)?;
        } else if tuning::applies(&self.kernel, &linked.plain, call) {
            let key = Site::key_of(call);
            let place = linked.sites.iter().position(|site| site.key == key).unwrap_or_else(|| {
                linked.sites.truncate(MAX_KEPT - 1);
                linked.sites.push(Site::new(key, &linked.subject, call, workshop));
                linked.sites.len() - 1
            });
            linked.sites[..=place].rotate_right(1);
            (self.latest, fault) = linked.sites[0].run(&linked.subject, &linked.plain, call, workshop)?;
            self.is_settled = linked.sites[0].is_settled();
        } else {
            self.latest = linked.plain.clone();
            fault = faults::launch(&self.latest, call, workshop)?;
        }
        // The cells of an invocation share its loop turns. A limit that only this variant hit is not the kernel's fault.
        if fault.is_some_and(|record| record.fault == Fault::LoopCutShort) && !Rc::ptr_eq(&self.latest, &linked.plain) {
            self.latest = linked.plain.clone();
            fault = faults::launch(&self.latest, call, workshop)?;
        }
        let first = |record: Record| record.first(&self.latest, call, interface, workshop);
        fault.map(first).map_or(Ok(()), |record| Err(record.describe(interface, call)))
    }

    pub(super) fn variants(&self, workshop: &Workshop) -> Vec<Variant> {
        let plain = &self.linked[0].plain;
        let tuned = tuning::is_tunable(&self.kernel, plain)
            .then(|| tuning::every_variant(&self.kernel, workshop.gl.caps.info.is_gpu));
        let mut variants = vec![plain.shader.variant];
        variants.extend(tuned.into_iter().flatten().filter(|&variant| variant != plain.shader.variant));
        variants
    }

    pub(super) fn explain(&self, workshop: &Workshop) -> String {
        let (Shader { variant, glsl, .. }, caps) = (&self.latest.shader, &workshop.gl.caps);
        let why = match &self.kernel.traits.needs_rasteriser {
            _ if variant.group.is_some() && self.kernel.interface.has_side_effects() => {
                "it takes no derivatives, so it needs no rasteriser. It writes a buffer or counter, so it is never run twice to be tuned"
                    .into()
            }
            _ if variant.group.is_some() => "it takes no derivatives, so it needs no rasteriser".into(),
            _ if workshop.settings.fragment_only => "the fragment path is forced (GPCOGL_PATH=fragment)".into(),
            _ if !caps.compute => {
                format!("compute shaders need OpenGL 4.3, and this is {}.{}", caps.info.version.0, caps.info.version.1)
            }
            Some(instruction) => format!("{instruction} needs the rasteriser, as all derivatives do"),
            None => "it is the fastest variant on this device".into(),
        };
        let tuning = match (workshop.settings.tune, self.is_settled) {
            (false, _) => "off",
            (true, true) => "settled",
            (true, false) => "open",
        };
        let path = if variant.group.is_some() { "compute" } else { "fragment" };
        let history = self.linked[0].sites.first().map_or("", |site| &site.history);
        format!("path: {path}\nwhy: {why}\nvariant: {variant}\ntuning: {tuning}\n{history}\n{glsl}")
    }
}

impl Linked {
    /// The forced variant, made for this call's constants. The plain one stands in where that is not possible.
    fn force(&mut self, variant: Variant, call: &Call, workshop: &Workshop) -> Rc<Executable> {
        if variant == self.plain.shader.variant || !variant.fits(call.rect.size()) {
            return self.plain.clone();
        }
        if !self.forced.as_ref().is_some_and(|forced| forced.shader.variant == variant && forced.serves(call)) {
            self.forced = build(&self.subject, variant, tuning::known(call, |_| true), false, workshop).ok();
        }
        self.forced.as_ref().unwrap_or(&self.plain).clone()
    }
}

fn build(
    subject: &Subject,
    variant: Variant,
    known: Known,
    is_probe: bool,
    workshop: &Workshop,
) -> Result<Rc<Executable>> {
    let theirs = subject.clone();
    let shader = Task::run(move || theirs.kernel.generate(&Request { is_probe, ..theirs.request(variant, &known) }))?;
    Executable::link(&workshop.gl, shader, None)
}
