//! What the passes may know.

use super::faults::Faults;
use super::state::StateBuffer;
use crate::compiler::interface::Interface;
use crate::compiler::ir::{Body, Code};
use crate::compiler::target::{Linkage, Target};

/// Which faults a shader looks for, and how it tells of them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reporting {
    /// Stray reads, and outputs that were not written.
    pub(crate) is_checked: bool,
    pub(crate) checks_loops: bool,
    /// For a device with no state buffer: discard each sound cell, and give each faulty one its record as output.
    pub(crate) is_probe: bool,
}

pub(crate) struct Lowering<'a> {
    pub(super) interface: &'a Interface,
    pub(super) target: &'a Target,
    pub(super) linkage: Linkage,
    pub(super) body: &'a Body,
    pub(super) reporting: Reporting,
    pub(super) faults: Option<Faults>,
    pub(super) state: Option<StateBuffer>,
}

impl<'a> Lowering<'a> {
    /// What this writes to `start` must come before the kernel's code.
    pub(crate) fn new(
        start: &mut Code<'_>,
        (interface, body): (&'a Interface, &'a Body),
        (target, linkage): (&'a Target, Linkage),
        reporting: Reporting,
    ) -> Self {
        let state = target.state.map(|access| StateBuffer::declare(start.module, access));
        let can_report = state.is_some() || reporting.is_probe;
        let faults = (can_report && (reporting.is_checked || reporting.checks_loops))
            .then(|| Faults::declare(start, 2 + usize::from(interface.reads_a_volume())));
        Self { interface, target, linkage, body, reporting, faults, state }
    }

    /// Where a checked program keeps its faults.
    pub(super) fn checks(&self) -> Option<&Faults> {
        self.faults.as_ref().filter(|_| self.reporting.is_checked)
    }
}
