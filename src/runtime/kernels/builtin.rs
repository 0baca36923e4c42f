//! The list of the library's kernels, and the shape that each has on a device.

use crate::cell::{CellType, Operation};
use crate::compiler::Variant;

const SCAN: Variant = Variant::compute([32, 4], [8, 1]);

/// How a work group lies over the lines along an axis.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Lines {
    pub(super) axis: usize,
    /// The invocations that share a line.
    pub(super) parts: u32,
    pub(super) lines: u32,
    /// The lines that neighbouring invocations take side by side.
    pub(super) apart: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Builtin {
    Reduce(Operation),
    /// From the totals of runs, which a fused launch has made.
    ReduceRuns(Operation),
    Sum64,
    /// The least index of a cell that equals the second input's.
    Locate,
    SegmentTotals(Operation),
    Scan(Operation),
    ReduceLines(Operation, Lines),
    Sum64Lines(Lines),
    ScanLines(Operation, Lines),
    Copy,
    /// A copy between two cell types.
    Convert,
    Clear,
    Compare,
    Duplex,
    Show,
}

impl Builtin {
    pub(super) fn operation(self) -> Option<Operation> {
        match self {
            Self::Reduce(operation)
            | Self::ReduceRuns(operation)
            | Self::SegmentTotals(operation)
            | Self::Scan(operation)
            | Self::ReduceLines(operation, _)
            | Self::ScanLines(operation, _) => Some(operation),
            Self::Sum64 | Self::Sum64Lines(_) => Some(Operation::Sum),
            Self::Locate => Some(Operation::Min),
            _ => None,
        }
    }

    /// Whether it sums into 64 bits.
    pub(super) fn is_wide(self) -> bool {
        matches!(self, Self::Sum64 | Self::Sum64Lines(_))
    }

    /// Whether it only moves or compares whole texels, whatever they mean.
    pub(super) fn takes_texels(self) -> bool {
        matches!(self, Self::Copy | Self::Compare | Self::Duplex)
    }

    /// Whether these cells must come through it as integers. GLSL may flush a subnormal or change a NaN, even in a
    /// mere move. No narrow value is a subnormal float.
    pub(super) fn needs_bits(self, has_narrow_cells: bool) -> bool {
        let is_exact = self.is_wide() || matches!(self.operation(), Some(Operation::Min | Operation::Max));
        self.takes_texels() || (is_exact && !has_narrow_cells)
    }
}

/// The kernels that work on a buffer. Each has the array's cells, and whether that is a volume.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Packing {
    Pack(CellType, bool),
    Unpack(CellType, bool),
    Clear,
}

/// What the kernels' shapes depend on.
#[derive(Clone, Copy)]
pub(super) struct Hardware {
    pub(super) uses_compute: bool,
    pub(super) computes_on_gpu: bool,
}

impl Hardware {
    pub(super) fn variant(self, builtin: Builtin) -> Variant {
        use Builtin::*;
        match builtin {
            Reduce(_) | ReduceRuns(_) | Sum64 | Locate if self.uses_compute => Variant::compute([32, 8], [1, 1]),
            ReduceLines(_, it) | Sum64Lines(it) | ScanLines(_, it) => {
                Variant::compute([it.parts * it.lines, 1], [1, 1])
            }
            SegmentTotals(_) | Scan(_) if self.uses_compute => SCAN,
            Convert if self.uses_compute => Variant::compute([16, 16], [2, 1]),
            Copy | Clear => Variant::compute([16, 16], [2, 1]),
            Compare => Variant::compute([32, 8], [1, 1]),
            Duplex => Variant::compute([256, 1], [1, 1]),
            Reduce(_) | ReduceRuns(_) | Sum64 | Locate | SegmentTotals(_) | Scan(_) | Convert | Show => {
                Variant::FRAGMENT
            }
        }
    }

    /// The rows that an invocation of a reduction fetches at once: a *run*. A GPU hides its memory's latency behind them.
    pub(super) fn rows_at_once(self) -> u32 {
        if self.computes_on_gpu { 8 } else { 4 }
    }

    /// The cells of a scan's segment. A fragment shader has no shared memory, so each cell adds up its own part of one.
    pub(super) fn segment(self) -> u32 {
        if self.uses_compute { SCAN.tile().0 } else { 8 }
    }
}
