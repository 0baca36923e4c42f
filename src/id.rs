//! The ids of what a context owns.
//!
//! They count up across the whole process. So a freed id, or another context's, is simply unknown to a context.

use std::sync::atomic::{AtomicU64, Ordering};

/// A buffer's or counter's binding is below this.
pub(crate) const BINDINGS: u32 = 4096;

/// An array of a [`Context`](crate::Context).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArrayId(pub(crate) u64);

/// A compiled shader of a [`Context`](crate::Context).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProgramId(pub(crate) u32);

/// A storage buffer of a [`Context`](crate::Context).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BufferId(pub(crate) u32);

/// An atomic counter of a [`Context`](crate::Context).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CounterId(pub(crate) u32);

/// Recorded calls of a [`Context`](crate::Context).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RecordingId(pub(crate) u32);

/// A number that this process has not used before. It is never 0.
pub(crate) fn serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A serial that stands for the calling thread. Unlike a `ThreadId`, it can be had in a thread's last destructors.
pub(crate) fn of_this_thread() -> u64 {
    thread_local!(static NUMBER: u64 = serial());
    NUMBER.with(|&number| number)
}

/// A 32-bit id above every binding. These come round again after four billion, so those still in use are skipped.
pub(crate) fn short(is_taken: impl Fn(u32) -> bool) -> u32 {
    const FIRST: u32 = BINDINGS + 1;
    let mut ids = std::iter::repeat_with(|| FIRST + (serial() % u64::from(u32::MAX - FIRST)) as u32);
    ids.find(|&id| !is_taken(id)).expect("the ids never end")
}
