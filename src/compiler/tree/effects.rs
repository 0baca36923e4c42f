//! What each instruction does besides computing its result. One that is not listed here cannot enter the tree.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// The same arguments give the same result. Inputs do not change during a launch, so this covers their reads.
    None,
    /// It reads through a pointer.
    Load,
    /// It gives something new each time.
    Fresh,
    /// It involves other cells, in the way that the rasteriser groups them.
    Neighbours,
    /// It writes memory, orders such writes, or ends the cell.
    Write,
}

/// Whether `op` is one of a run that SPIR-V numbers consecutively.
pub(crate) fn is_between(op: Op, first: Op, last: Op) -> bool {
    (first as u32..=last as u32).contains(&(op as u32))
}

pub(super) fn is_atomic(op: Op) -> bool {
    is_between(op, Op::AtomicLoad, Op::AtomicXor)
        || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT)
}

impl Effect {
    pub(super) fn of(kind: Kind) -> Option<Self> {
        match kind {
            Kind::Core(op) => Self::of_core(op),
            // These store through a pointer.
            Kind::Glsl(Glsl::Modf | Glsl::Frexp) => Some(Self::Write),
            _ => Some(Self::None),
        }
    }

    fn of_core(op: Op) -> Option<Self> {
        use Op::*;
        let is_in = |runs: &[(Op, Op)]| runs.iter().any(|&(first, last)| is_between(op, first, last));
        Some(match op {
            Load => Self::Load,
            Variable | ReadClockKHR => Self::Fresh,
            Store | ImageWrite | MemoryBarrier | ControlBarrier | Kill => Self::Write,
            _ if is_atomic(op) => Self::Write,
            ImageQueryLod | GroupNonUniformRotateKHR => Self::Neighbours,
            _ if is_in(&[
                (DPdx, FwidthCoarse),
                (GroupNonUniformElect, GroupNonUniformQuadSwap),
                (SubgroupBallotKHR, SubgroupReadInvocationKHR),
            ]) =>
            {
                Self::Neighbours
            }
            ImageTexelPointer | AccessChain | InBoundsAccessChain | ArrayLength | CopyLogical | Bitcast => Self::None,
            _ if is_in(&[
                (VectorExtractDynamic, Transpose),
                (SampledImage, ImageQuerySamples),
                (ConvertFToU, QuantizeToF16),
                (SNegate, SMulExtended),
                (Any, FUnordGreaterThanEqual),
                (ShiftRightLogical, BitCount),
            ]) =>
            {
                Self::None
            }
            _ => return None,
        })
    }
}
