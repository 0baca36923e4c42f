//! What each instruction does besides computing its result. One that is not listed here cannot enter the tree.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::tree::{Inst, Kind};
use crate::compiler::spirv::Module;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// The same arguments give the same result. Inputs do not change during a launch, so this covers their reads.
    None,
    /// It reads memory that may change.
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

fn is_atomic(op: Op) -> bool {
    is_between(op, Op::AtomicLoad, Op::AtomicXor)
        || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT)
}

impl Effect {
    pub(crate) fn of(kind: Kind) -> Option<Self> {
        match kind {
            Kind::Core(op) => Self::of_core(op),
            // These store through a pointer.
            Kind::Glsl(Glsl::Modf | Glsl::Frexp) => Some(Self::Write),
            Kind::Write { .. } | Kind::Discard | Kind::Barrier | Kind::Share(_) => Some(Self::Write),
            Kind::Borrow(..) => Some(Self::Load),
            Kind::LevelOfDetail(_) => Some(Self::Neighbours),
            Kind::Glsl(_)
            | Kind::Cell(_)
            | Kind::Place(_)
            | Kind::SharedColumn
            | Kind::CellOf { .. }
            | Kind::Parameter(_)
            | Kind::Hidden => Some(Self::None),
            Kind::Read { .. } | Kind::Near { .. } | Kind::Texel { .. } => Some(Self::None),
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

impl Inst {
    pub(crate) fn is_atomic(&self) -> bool {
        matches!(self.kind, Kind::Core(op) if is_atomic(op))
    }

    pub(crate) fn is_float_atomic(&self, module: &Module) -> bool {
        self.is_atomic() && module.shape(module.pointee(self.args[0]).1).is_some_and(|shape| shape.0.is_float())
    }

    /// Whether it reads cells of an input array.
    pub(crate) fn reads_input(&self) -> bool {
        match self.kind {
            Kind::Core(op) => is_between(op, Op::ImageSampleImplicitLod, Op::ImageGather),
            other => matches!(other, Kind::Read { .. } | Kind::Near { .. } | Kind::Texel { .. }),
        }
    }

    pub(crate) fn effect(&self) -> Effect {
        Effect::of(self.kind).expect("only known instructions enter the tree")
    }

    /// Whether the same arguments give it the same result throughout a launch.
    pub(crate) fn is_repeatable(&self, module: &Module) -> bool {
        self.effect() == Effect::None || self.loads_a_constant(module)
    }

    /// Whether it is needed even if its result is not.
    pub(crate) fn has_effect(&self) -> bool {
        self.effect() == Effect::Write
    }
}
