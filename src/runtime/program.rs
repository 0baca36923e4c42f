//! A kernel on a device: its linked variants, and which of them runs a call.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::call::Call;
use super::executable::Executable;
use super::faults::{self, Record};
use super::tuning::{self, Site, Subject};
use super::workshop::Workshop;
use crate::cache::Key;
use crate::compiler::target::{Known, Linkage, Request, Target};
use crate::compiler::{Fault, Kernel, Shader, Variant};
use crate::error::{Error, ErrorKind, Result, ensure, error};
use crate::gl::program::Binary;
use crate::os::thread::Task;

/// A program keeps shaders for this many linkages, and tuning for this many sites of each. The oldest then goes.
const MAX_KEPT: usize = 32;

/// What a device needs from the compiler, and what decides it.
#[derive(Clone, Serialize)]
pub(crate) struct Recipe {
    pub(crate) driver: [String; 3],
    pub(crate) target: Target,
    /// The variant that a kernel starts on, unless it needs the rasteriser.
    pub(crate) plain: Variant,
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

pub(crate) struct Program {
    pub(crate) kernel: Arc<Kernel>,
    key: Key,
    /// Most recently used first.
    linked: Vec<Linked>,
    /// The linkages that cannot be built, which would otherwise be tried again at every call.
    refused: VecDeque<(Linkage, Error)>,
    pub(crate) forced: Option<Variant>,
    /// Why the plain variant ran the latest call in place of another.
    stand_in: Option<Error>,
    latest: Rc<Executable>,
    is_settled: bool,
}

impl Program {
    /// If `is_new`, also stores it in the cache under `key`.
    pub(crate) fn new(
        Compiled { kernel, shader, binary }: Compiled,
        key: Key,
        is_new: bool,
        workshop: &Workshop,
    ) -> Result<Self> {
        let subject = Subject::new(&kernel, key, Linkage::usual(&kernel.interface), workshop);
        let variant = shader.variant;
        let plain = Executable::link(&workshop.gl, shader, binary)
            .or_else(|cause| as_fragment(&subject, variant, cause, workshop))?;
        if is_new && workshop.cache.is_enabled() {
            let (shader, binary) = (plain.shader.clone(), plain.program.binary());
            workshop.cache.store(key, &Compiled { kernel: kernel.clone(), shader, binary });
        }
        let (latest, linked) = (plain.clone(), vec![Linked::new(subject, plain, workshop)?]);
        Ok(Self {
            kernel,
            key,
            linked,
            refused: VecDeque::new(),
            forced: None,
            stand_in: None,
            latest,
            is_settled: false,
        })
    }

    fn add(&mut self, linkage: Linkage, workshop: &Workshop) -> Result<()> {
        if let Some((_, cause)) = self.refused.iter().find(|refused| refused.0 == linkage) {
            return Err(cause.clone());
        }
        let (subject, variant) =
            (Subject::new(&self.kernel, self.key, linkage, workshop), self.linked[0].plain.shader.variant);
        let plain = build_cached(&subject, variant, false, workshop)
            .or_else(|cause| as_fragment(&subject, variant, cause, workshop));
        let linked = plain.and_then(|plain| Linked::new(subject, plain, workshop)).inspect_err(|cause| {
            if !matches!(cause.kind(), ErrorKind::Memory | ErrorKind::Device) {
                self.refused.truncate(MAX_KEPT - 1);
                self.refused.push_front((linkage, cause.clone()));
            }
        })?;
        self.linked.truncate(MAX_KEPT - 1);
        self.linked.insert(0, linked);
        Ok(())
    }

    /// Launches the kernel, and fails if it left a fault.
    pub(crate) fn run(&mut self, call: &mut Call, linkage: Linkage, workshop: &mut Workshop) -> Result<()> {
        match self.linked.iter().position(|linked| linked.subject.linkage == linkage) {
            Some(place) => self.linked[..=place].rotate_right(1),
            None => self.add(linkage, workshop)?,
        }
        let (interface, linked) = (&self.kernel.interface, &mut self.linked[0]);
        call.describe(interface);
        if let Some(record) =
            linked.probe.as_ref().map(|probe| faults::probe(probe, call, interface, workshop)).transpose()?.flatten()
        {
            return Err(record.describe(interface, call));
        }

        let mut fault;
        (self.is_settled, self.stand_in) = (true, None);
        if let Some(variant) = self.forced {
            (self.latest, self.stand_in) = match linked.force(variant, call, workshop) {
                Ok(forced) => (forced, None),
                Err(limit) if limit.kind() == ErrorKind::Limit => (linked.plain.clone(), Some(limit)),
                Err(cause) => return Err(cause),
            };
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
            self.stand_in = Some(error!(Limit, "the variant's cells together pass the device's limit on loop turns"));
            fault = faults::launch(&self.latest, call, workshop)?;
        }
        let first = |record: Record| record.first(&self.latest, call, interface, workshop);
        fault.map(first).map_or(Ok(()), |record| Err(record.describe(interface, call)))
    }

    pub(crate) fn variants(&self, workshop: &Workshop) -> Vec<Variant> {
        let plain = &self.linked[0].plain;
        let tuned = tuning::is_tunable(&self.kernel, plain)
            .then(|| tuning::every_variant(&self.kernel, workshop.gl.caps.info.is_gpu));
        let mut variants = vec![plain.shader.variant];
        variants.extend(tuned.into_iter().flatten().filter(|&variant| variant != plain.shader.variant));
        variants
    }

    pub(crate) fn explain(&self, workshop: &Workshop) -> String {
        let (Shader { variant, glsl, .. }, caps) = (&self.latest.shader, &workshop.gl.caps);
        let why = match &self.kernel.traits.needs_rasteriser {
            _ if variant.group.is_some() && self.kernel.interface.has_side_effects() => {
                "it takes no derivatives, so it needs no rasteriser. It writes a buffer or counter, so it is never run twice to be tuned"
                    .into()
            }
            _ if variant.group.is_some() => "it takes no derivatives, so it needs no rasteriser".into(),
            _ if workshop.settings.fragment_only => "the fragment path is forced (GPCOGL_PATH=fragment)".into(),
            _ if workshop.gl.quirks.avoids_compute => "this driver's compiler crashes on some compute shaders".into(),
            _ if !caps.compute => {
                format!("compute shaders need OpenGL 4.3, and this is {}.{}", caps.info.version.0, caps.info.version.1)
            }
            Some(instruction) => format!("{instruction} needs the rasteriser, as all derivatives do"),
            None => "the driver cannot link it as a compute shader".into(),
        };
        let tuning = match (workshop.settings.tune, self.is_settled) {
            (false, _) => "off",
            (true, true) => "settled",
            (true, false) => "open",
        };
        let path = if variant.group.is_some() { "compute" } else { "fragment" };
        let history = self.linked[0].sites.first().map_or("", |site| &site.history);
        let stand_in = self.stand_in.as_ref().map_or(String::new(), |limit| format!("stands in: {limit}\n"));
        format!("path: {path}\nwhy: {why}\nvariant: {variant}\n{stand_in}tuning: {tuning}\n{history}\n{glsl}")
    }
}

impl Linked {
    fn new(subject: Subject, plain: Rc<Executable>, workshop: &Workshop) -> Result<Self> {
        let needs_probe = workshop.state.is_none()
            && (subject.kernel.is_checked || (subject.target.cuts_loops && plain.shader.has_loop));
        let probe = needs_probe.then(|| build_cached(&subject, plain.shader.variant, true, workshop)).transpose()?;
        Ok(Self { subject, plain, probe, forced: None, sites: Vec::new() })
    }

    /// The forced variant, made for this call's constants.
    fn force(&mut self, variant: Variant, call: &Call, workshop: &Workshop) -> Result<Rc<Executable>> {
        if variant == self.plain.shader.variant {
            return Ok(self.plain.clone());
        }
        ensure!(variant.fits(call.rect.size()), Limit, "the box is smaller than the variant's tile");
        let forced = match self.forced.take().filter(|forced| forced.shader.variant == variant && forced.serves(call)) {
            Some(forced) => forced,
            None => build(&self.subject, variant, tuning::known(call, |_| true), false, workshop)?,
        };
        Ok(self.forced.insert(forced).clone())
    }
}

/// A device's limits may be smaller for compute shaders than for fragment shaders.
fn as_fragment(subject: &Subject, failed: Variant, cause: Error, workshop: &Workshop) -> Result<Rc<Executable>> {
    if failed == Variant::FRAGMENT || cause.kind() != ErrorKind::Unsupported {
        return Err(cause);
    }
    build_cached(subject, Variant::FRAGMENT, false, workshop).map_err(|_| cause)
}

/// A shader that assumes nothing.
fn build_cached(subject: &Subject, variant: Variant, is_probe: bool, workshop: &Workshop) -> Result<Rc<Executable>> {
    let key = Key::of(&(subject.key, subject.linkage, variant, is_probe));
    if let Some((shader, binary)) = workshop.cache.load(key) {
        return Executable::link(&workshop.gl, shader, binary);
    }
    let built = build(subject, variant, Known::default(), is_probe, workshop)?;
    if workshop.cache.is_enabled() {
        workshop.cache.store(key, &(&built.shader, built.program.binary()));
    }
    Ok(built)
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

#[cfg(test)]
impl Compiled {
    /// Makes the shader one that no driver links.
    pub(crate) fn spoil(&mut self) {
        self.shader.glsl += "not GLSL";
    }
}
