//! The variants that are worth trying, by the kind of kernel and of device, the most promising first.

use std::cmp::Reverse;

use super::policy::race::MOST_SLICES;
use super::subject::Subject;
use crate::compiler::target::Known;
use crate::compiler::{Kernel, Variant, Work};
use crate::extent::Extent;
use crate::gl::caps::Caps;

/// A GPU is short of work with fewer invocations than this, and a variant that leaves it so is tried last.
const BUSY_INVOCATIONS: usize = 1 << 16;
/// One that leaves it fewer than this is not tried at all.
const MIN_INVOCATIONS: usize = 1 << 13;

/// What the choice depends on.
#[derive(Clone, Copy)]
pub(crate) struct Device {
    pub(crate) is_gpu: bool,
    /// Those of a subgroup, or 0 where shuffles are not used.
    pub(crate) lanes: u32,
}

impl Device {
    pub(crate) fn of(caps: &Caps) -> Self {
        Self { is_gpu: caps.info.is_gpu, lanes: caps.lanes }
    }
}

#[derive(Clone, Copy)]
enum Kind {
    /// Reads each cell about once.
    Stream,
    /// Neighbouring cells read some of the same texels.
    SmallStencil,
    LargeStencil,
    /// So do those of neighbouring slices.
    VolumeStencil,
    /// Cells can share the reads of a long loop, as in a matrix product.
    SharedLoop,
    /// Spends its time on arithmetic, often in loops whose length differs from cell to cell.
    Arithmetic,
}

const KINDS: [Kind; 6] =
    [Kind::Stream, Kind::SmallStencil, Kind::LargeStencil, Kind::VolumeStencil, Kind::SharedLoop, Kind::Arithmetic];

const fn shape(columns: u32, rows: u32, across: u32, down: u32) -> Variant {
    Variant::compute([columns, rows], [across, down])
}

/// What every kernel starts on.
pub(crate) const PLAIN: Variant = shape(32, 8, 1, 1);

/// For a box of a few rows, in which most of a square group would be idle.
pub(crate) const ROW: Variant = shape(256, 1, 1, 1);

/// Gathers pay even for a kernel that reads each cell once, if an invocation has whole quads.
const RELAYED: Variant = shape(16, 4, 2, 4).relayed().gathering();

fn variants(kind: Kind, is_gpu: bool) -> Vec<Variant> {
    // A GPU stores at full speed only if neighbouring invocations store neighbouring cells, so packed cells are
    // relayed. llvmpipe fills its vectors along a group's rows, and pays for each group and each invocation.
    // The fragment path is never a candidate: llvmpipe flushes subnormals there, and not in compute shaders.
    match (kind, is_gpu) {
        (Kind::Stream, true) => {
            vec![
                RELAYED,
                shape(16, 8, 2, 1),
                shape(16, 8, 1, 8).relayed(),
                shape(16, 8, 1, 2),
                shape(16, 16, 1, 1),
                ROW,
            ]
        }
        (Kind::SmallStencil, true) => vec![
            shape(16, 4, 2, 8).relayed().gathering(),
            RELAYED,
            shape(16, 8, 1, 8).relayed().gathering(),
            shape(16, 8, 1, 4).relayed().gathering(),
            shape(32, 4, 1, 8).gathering(),
            shape(16, 16, 1, 2),
        ],
        (Kind::LargeStencil, true) => vec![
            shape(16, 4, 2, 8).relayed().gathering(),
            shape(16, 8, 2, 4).relayed().gathering(),
            shape(32, 4, 1, 8).gathering(),
            shape(16, 4, 2, 16).relayed().gathering(),
            shape(16, 8, 2, 2).relayed().gathering(),
            shape(32, 4, 1, 4).gathering(),
            shape(32, 8, 1, 2).gathering(),
        ],
        (Kind::VolumeStencil, true) => vec![
            shape(32, 4, 2, 8).relayed().gathering().in_slices(2).with_room(16),
            shape(16, 8, 2, 4).relayed().gathering().in_slices(4),
            RELAYED.in_slices(2),
            shape(16, 8, 1, 4).relayed().in_slices(4),
            shape(16, 8, 1, 1).in_slices(4),
            shape(16, 8, 1, 2).in_slices(2),
        ],
        (Kind::SharedLoop, true) => vec![
            shape(16, 8, 4, 8).staged().gathering(),
            shape(8, 8, 8, 8).staged().gathering(),
            shape(16, 8, 4, 4).staged().gathering(),
            shape(16, 8, 2, 2).staged().gathering(),
            shape(16, 8, 1, 2).staged().gathering(),
            shape(8, 8, 8, 8),
            shape(16, 8, 4, 8),
            shape(16, 8, 4, 4),
            shape(16, 8, 2, 4),
            shape(16, 4, 2, 2),
            shape(32, 2, 1, 2),
            shape(32, 2, 1, 1),
        ],
        (Kind::Arithmetic, true) => {
            vec![shape(16, 8, 1, 1), shape(8, 8, 1, 1), shape(16, 16, 1, 1), shape(32, 4, 1, 2)]
        }
        (Kind::Stream, false) => {
            vec![shape(256, 1, 1, 4), shape(64, 1, 1, 8), shape(16, 4, 2, 2).packed().gathering(), shape(32, 2, 1, 4)]
        }
        (Kind::SmallStencil, false) => {
            vec![shape(32, 1, 2, 8).packed(), shape(64, 1, 1, 8), shape(32, 2, 2, 4).packed().gathering()]
        }
        (Kind::LargeStencil, false) => {
            vec![
                shape(16, 2, 4, 4).packed().gathering(),
                shape(16, 2, 4, 8).packed().gathering(),
                shape(16, 2, 4, 4).packed(),
                shape(16, 4, 2, 2).packed(),
            ]
        }
        (Kind::VolumeStencil, false) => {
            vec![shape(32, 1, 1, 4).in_slices(4), shape(32, 1, 2, 4).packed().in_slices(2), shape(64, 1, 1, 8)]
        }
        (Kind::SharedLoop, false) => {
            vec![shape(8, 2, 4, 4), shape(8, 1, 8, 8), shape(8, 2, 2, 2), shape(8, 2, 1, 2)]
        }
        (Kind::Arithmetic, false) => vec![shape(32, 2, 1, 4), shape(8, 4, 1, 2)],
    }
}

/// For a kernel that runs alone. A near stencil's first shapes come with shuffles too, which spare it half its gathers.
fn lone_variants(kind: Kind, device: Device) -> Vec<Variant> {
    let plain = variants(kind, device.is_gpu);
    let shapes = match kind {
        Kind::SmallStencil => 1,
        Kind::VolumeStencil => 2,
        _ => 0,
    };
    let shuffled = plain[..shapes].iter().filter(|_| device.lanes > 0).map(|variant| variant.shuffling(device.lanes));
    shuffled.chain(plain.iter().copied()).collect()
}

/// For a chain whose cells need nothing from each other, and that may read its sources as a stencil does.
pub(crate) fn inline_variants(is_stencil: bool, size: Extent, is_gpu: bool) -> Vec<Variant> {
    let stencil = if size.is_volume() { Kind::VolumeStencil } else { Kind::SmallStencil };
    let kinds = if is_stencil { [stencil, Kind::Stream] } else { [Kind::Stream, stencil] };
    let mut all = variants(kinds[0], is_gpu);
    let others: Vec<_> = variants(kinds[1], is_gpu).into_iter().filter(|variant| !all.contains(variant)).collect();
    all.extend(others);
    all
}

fn is_allowed(kernel: &Kernel, variant: &Variant) -> bool {
    !(variant.is_relayed() && kernel.traits.discards)
}

/// Every variant that [`for_call`] can return for this kernel, and on any device a relayed and a staged one, so that
/// those are tested.
pub(crate) fn every_variant(kernel: &Kernel, device: Device) -> Vec<Variant> {
    let mut every = vec![ROW];
    let has_slices = kernel.interface.reads_a_volume();
    every.extend(Some(RELAYED.in_slices(1 + u32::from(has_slices))).filter(|relayed| is_allowed(kernel, relayed)));
    every.extend(kernel.traits.has_loop.then_some(shape(4, 2, 4, 2).staged().gathering().with_room(64)));
    for kind in KINDS.into_iter().filter(|kind| has_slices || !matches!(kind, Kind::VolumeStencil)) {
        let may_unroll =
            kernel.traits.has_loop && matches!(kind, Kind::SmallStencil | Kind::LargeStencil | Kind::VolumeStencil);
        for variant in lone_variants(kind, device) {
            let forms = [variant, variant.unrolled(may_unroll)];
            forms
                .into_iter()
                .filter(|form| is_allowed(kernel, form))
                .for_each(|form| every.extend((!every.contains(&form)).then_some(form)));
        }
    }
    every
}

/// The candidates for a box of this size. The first is the static choice. Must run on a compiler thread.
pub(super) fn for_call(subject: &Subject, known: &Known, size: Extent, device: Device) -> Vec<Variant> {
    let (kind, unroll) = classify(subject, known, size);
    let invocations = |variant: &Variant| size.cells() / variant.block() as usize;
    let mut candidates: Vec<Variant> =
        lone_variants(kind, device).iter().map(|variant| variant.unrolled(unroll)).collect();
    candidates.retain(|variant| is_allowed(&subject.kernel, variant) && variant.fits(size));
    if device.is_gpu {
        candidates.retain(|variant| variant.has_one_cell() || invocations(variant) >= MIN_INVOCATIONS);
        // Two columns of cells are of use only where reads can be gathered.
        candidates.retain(|variant| !variant.is_relayed() || variant.cells()[0] == 1 || known.gatherable != 0);
        // Those that are busy enough keep their order. The others follow, the busiest first. At a relay's barrier whole
        // groups wait, so it takes twice as many.
        let load = |variant: &Variant| invocations(variant) >> u32::from(variant.is_relayed());
        candidates.sort_by_key(|variant| Reverse(load(variant).min(BUSY_INVOCATIONS)));
    }
    if size.height < PLAIN.tile().1 {
        candidates.insert(0, ROW);
    }
    candidates
}

/// The kind of kernel, and whether its loops should be unrolled for the present constants.
fn classify(subject: &Subject, known: &Known, size: Extent) -> (Kind, bool) {
    let estimate = |variant: Variant| subject.kernel.estimate(&subject.request(variant, known)).ok();
    // The work for one cell alone, and the share of its reads that is left in a block of cells.
    let measure = |unroll: bool| -> Option<(Work, f32)> {
        let alone = estimate(shape(8, 8, 1, 1).unrolled(unroll))?;
        Some((alone, estimate(shape(8, 8, 2, 2).packed().unrolled(unroll))?.reads / alone.reads))
    };
    let shares_slices = |work: Work, unroll: bool| {
        let deep = || estimate(shape(8, 8, 1, 1).in_slices(2).unrolled(unroll));
        size.slices() >= MOST_SLICES && deep().is_some_and(|deep| deep.reads < 0.9 * work.reads)
    };
    let stencil = |work: Work, unroll: bool| match shares_slices(work, unroll) {
        true => Kind::VolumeStencil,
        false if work.reads > 12.0 => Kind::LargeStencil,
        false => Kind::SmallStencil,
    };
    let Some((alone, left)) = (!subject.kernel.traits.loops_follow_data).then(|| measure(false)).flatten() else {
        return (Kind::Arithmetic, false);
    };
    if alone.looped_reads > 0.0 {
        return match measure(true) {
            Some((unrolled, left_unrolled)) if left_unrolled < 0.85 * left => (stencil(unrolled, true), true),
            _ if left < 0.9 => (Kind::SharedLoop, false),
            _ => (Kind::Arithmetic, false),
        };
    }
    match left < 0.9 || shares_slices(alone, false) {
        true => (stencil(alone, false), false),
        false if alone.instructions > 100.0 * (1.0 + alone.reads) => (Kind::Arithmetic, false),
        false => (Kind::Stream, false),
    }
}
