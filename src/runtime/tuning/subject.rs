//! What is tuned, and what a variant of it may assume.

use std::sync::Arc;

use crate::cache::Key;
use crate::compiler::Request;
use crate::compiler::interface::FIRST_STEADY;
use crate::compiler::target::{Known, Linkage, Target};
use crate::compiler::{Kernel, Variant};
use crate::runtime::launcher::{Call, Executable};

/// A smaller box is over before any variant could matter.
const MIN_CELLS: usize = 1024;

/// A kernel, for one device and one linkage.
#[derive(Clone)]
pub(crate) struct Subject {
    pub(crate) kernel: Arc<Kernel>,
    pub(crate) target: Target,
    pub(crate) linkage: Linkage,
    /// The kernel's key in the cache.
    pub(crate) key: Key,
}

impl Subject {
    pub(crate) fn request<'a>(&'a self, variant: Variant, known: &'a Known) -> Request<'a> {
        Request { target: &self.target, linkage: self.linkage, variant, known, is_probe: false }
    }
}

/// A trial runs a kernel again, and a tile may run a cell twice. So neither may have any effect but its outputs.
pub(crate) fn is_tunable(kernel: &Kernel, plain: &Executable) -> bool {
    plain.shader.variant.group().is_some() && !kernel.interface.has_side_effects() && !kernel.is_checked
}

pub(crate) fn applies(kernel: &Kernel, plain: &Executable, call: &Call) -> bool {
    call.rect.cells() >= MIN_CELLS && !call.outputs.is_empty() && is_tunable(kernel, plain)
}

/// What a variant may assume about this call: the parameter words that are steady.
pub(crate) fn known(call: &Call, is_steady: impl Fn(usize) -> bool) -> Known {
    let words = call
        .parameters
        .iter()
        .enumerate()
        .map(|(word, &value)| (word >= FIRST_STEADY && is_steady(word)).then_some(value));
    Known { words: words.collect(), gatherable: call.gatherable(), output_components: Some(call.output_components()) }
}
