//! The commands that a caller does not wait for. They are plain data, and were checked before they were queued.

use crate::cell::{CellType, Operation};
use crate::extent::{Extent, Point};
use crate::id::{ArrayId, BufferId, CounterId, ProgramId};
use crate::rect::Rect;
use crate::runtime::kernels::Scan;
use crate::runtime::plan::Change;
use crate::runtime::primitives::Primitive;

/// An upload of up to this many bytes is copied into its command. That bounds the bytes in the queue.
pub(crate) const QUEUED_BYTES: usize = 16 << 10;

#[derive(Clone, Debug)]
pub(crate) enum Command {
    CreateArray {
        array: ArrayId,
        cell: CellType,
        size: Extent,
    },
    Put {
        array: ArrayId,
        rect: Rect,
        bytes: Box<[u8]>,
    },
    Clear(ArrayId),
    Copy {
        dst: ArrayId,
        at: Point,
        src: ArrayId,
        rect: Rect,
    },
    Reduce {
        dst: ArrayId,
        at: Point,
        src: ArrayId,
        operation: Operation,
        rect: Rect,
    },
    /// A reduction of a whole array to the host follows.
    ExpectReduction(ArrayId, Operation),
    ReduceLines {
        dst: ArrayId,
        src: ArrayId,
        operation: Operation,
        axis: usize,
    },
    Scan {
        dst: ArrayId,
        src: ArrayId,
        scan: Scan,
    },
    Primitive(Primitive),
    FreeArray(ArrayId),
    FreeBuffer(BufferId),
    SetCounter(CounterId, u32),
    FreeCounter(CounterId),
    /// One way in which the launch that follows differs from the program's last one.
    Amend(ProgramId, Change),
    Launch {
        program: ProgramId,
        rect: Rect,
        extent: Extent,
    },
    FreeProgram(ProgramId),
    StartTimer,
    Flush,
}
