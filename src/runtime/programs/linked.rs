//! A kernel's shaders for each linkage that it was called with.

use std::collections::VecDeque;
use std::rc::Rc;

use super::linker::Linker;
use super::pieces;
use crate::compiler::Variant;
use crate::compiler::target::Linkage;
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::runtime::launcher::{Call, Executable};
use crate::runtime::tuning::{self, Site, Subject, Tuner};

/// A program keeps shaders for this many linkages, and tuning for this many sites of each. The oldest then goes.
const MAX_KEPT: usize = 32;

/// The shaders for one linkage.
pub(super) struct Linked {
    pub(super) subject: Subject,
    pub(super) plain: Rc<Executable>,
    /// Finds faults on a device with no state buffer.
    pub(super) probe: Option<Rc<Executable>>,
    forced: Option<Rc<Executable>>,
    /// Most recently used first.
    pub(super) sites: Vec<Site>,
}

impl Linked {
    pub(super) fn new(subject: Subject, plain: Rc<Executable>, linker: &Linker) -> Result<Self> {
        let needs_probe = subject.target.state.is_none()
            && (subject.kernel.is_checked || (subject.target.cuts_loops && plain.shader.has_loop));
        let probe = needs_probe.then(|| linker.general(&subject, plain.shader.variant, true)).transpose()?;
        Ok(Self { subject, plain, probe, forced: None, sites: Vec::new() })
    }

    /// The forced variant, made for this call's constants.
    pub(super) fn force(&mut self, variant: Variant, call: &Call, linker: &Linker) -> Result<Rc<Executable>> {
        if variant == self.plain.shader.variant {
            return Ok(self.plain.clone());
        }
        ensure!(variant.fits(call.rect.size()), Limit, "the box is smaller than the variant's tile");
        let forced = match self.forced.take().filter(|forced| forced.shader.variant == variant && forced.serves(call)) {
            Some(forced) => forced,
            None => linker.build(&self.subject, variant, tuning::known(call, |_| true), false)?,
        };
        Ok(self.forced.insert(forced).clone())
    }

    /// Puts this call's site first.
    pub(super) fn select_site(&mut self, call: &Call, tuner: &Tuner) {
        let key = Site::key_of(call);
        let place = self.sites.iter().position(|site| site.key == key).unwrap_or_else(|| {
            self.sites.truncate(MAX_KEPT - 1);
            self.sites.push(Site::new(key, &self.subject, call, tuner));
            self.sites.len() - 1
        });
        self.sites[..=place].rotate_right(1);
    }
}

pub(super) struct Linkages {
    /// Most recently used first. It is never empty.
    linked: Vec<Linked>,
    /// Those that cannot be built, which would otherwise be tried again at every call.
    refused: VecDeque<(Linkage, Error)>,
}

impl Linkages {
    pub(super) fn new(usual: Linked) -> Self {
        Self { linked: vec![usual], refused: VecDeque::new() }
    }

    pub(super) fn latest(&self) -> &Linked {
        &self.linked[0]
    }

    pub(super) fn select(&mut self, linkage: Linkage, linker: &Linker) -> Result<&mut Linked> {
        match self.linked.iter().position(|linked| linked.subject.linkage == linkage) {
            Some(place) => self.linked[..=place].rotate_right(1),
            None => self.add(linkage, linker)?,
        }
        Ok(&mut self.linked[0])
    }

    fn add(&mut self, linkage: Linkage, linker: &Linker) -> Result<()> {
        if let Some((_, cause)) = self.refused.iter().find(|refused| refused.0 == linkage) {
            return Err(cause.clone());
        }
        let subject = Subject { linkage, ..self.latest().subject.clone() };
        let variant =
            self.latest().plain.shader.variant.group().map_or(Variant::FRAGMENT, |_| pieces::plain(linkage.far));
        let plain = linker.plain(&subject, variant);
        let linked = plain.and_then(|plain| Linked::new(subject, plain, linker)).inspect_err(|cause| {
            if !matches!(cause.kind(), ErrorKind::Memory | ErrorKind::Device) {
                self.refused.truncate(MAX_KEPT - 1);
                self.refused.push_front((linkage, cause.clone()));
            }
        })?;
        self.linked.truncate(MAX_KEPT - 1);
        self.linked.insert(0, linked);
        Ok(())
    }
}
