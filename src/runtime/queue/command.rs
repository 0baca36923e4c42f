//! The commands that a caller does not wait for. They are plain data, and were checked before they were queued.

use crate::cell::{CellType, Edge, Operation};
use crate::extent::{Extent, Point};
use crate::id::{ArrayId, BufferId, CounterId, ProgramId};
use crate::rect::Rect;

/// An upload of up to this many bytes is copied into its command. That bounds the bytes in the queue.
pub(crate) const QUEUED_BYTES: usize = 16 << 10;

/// One of a program's connections, with what it is now connected to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Port {
    /// By texture unit.
    Input(usize, ArrayId),
    /// By index among the declared outputs.
    Output(usize, Option<ArrayId>),
    /// By index among the used buffers.
    Buffer(usize, BufferId),
    /// By index among the used counters.
    Counter(usize, CounterId),
}

#[derive(Debug)]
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
    Scan {
        dst: ArrayId,
        src: ArrayId,
        operation: Operation,
    },
    SetEdge(ArrayId, Edge),
    FreeArray(ArrayId),
    FreeBuffer(BufferId),
    SetCounter(CounterId, u32),
    FreeCounter(CounterId),
    /// A program keeps its constants and connections, so a call sends only those that changed.
    SetConstant {
        program: ProgramId,
        offset: u32,
        length: u8,
        words: [u32; 4],
    },
    Connect(ProgramId, Port),
    Compute(ProgramId, Rect),
    FreeProgram(ProgramId),
    StartTimer,
    Flush,
}
