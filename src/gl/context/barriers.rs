//! Decides which memory barriers are due. Launches are numbered, and a barrier covers all those before it.

use std::cell::Cell;

/// What a barrier makes safe to do next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Barrier {
    /// A shader may read or write textures.
    Textures,
    /// A shader may read or write buffers.
    Buffers,
    Everything,
}

/// The last launches that wrote and read a texture or buffer.
#[derive(Default)]
pub(in crate::gl) struct Usage {
    written: Cell<u64>,
    touched: Cell<u64>,
}

#[derive(Default)]
pub(super) struct Barriers {
    launches: Cell<u64>,
    /// For each kind, the launches that its last barrier covered.
    covered: [Cell<u64>; 3],
}

impl Barriers {
    /// Records that the next launch uses something. Returns whether an earlier one conflicts with that, uncovered.
    pub(super) fn record_use(&self, usage: &Usage, kind: Barrier, writes: bool) -> bool {
        let (conflict, this) = (if writes { &usage.touched } else { &usage.written }.get(), self.launches.get() + 1);
        usage.touched.set(this);
        if writes {
            usage.written.set(this);
        }
        conflict > self.covered[kind as usize].get() && conflict != this
    }

    pub(super) fn record_launch(&self) {
        self.launches.set(self.launches.get() + 1);
    }

    pub(super) fn record_barrier(&self, kind: Barrier) {
        let kinds = if kind == Barrier::Everything { &self.covered[..] } else { &self.covered[kind as usize..][..1] };
        kinds.iter().for_each(|covered| covered.set(self.launches.get()));
    }

    /// Whether a launch has written it since the last full barrier.
    pub(super) fn has_open_write(&self, usage: &Usage) -> bool {
        usage.written.get() > self.covered[Barrier::Everything as usize].get()
    }

    pub(super) fn has_open_launch(&self) -> bool {
        self.launches.get() > self.covered[Barrier::Everything as usize].get()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Launches once for each of `writes` on one texture, and tells which of them needed a barrier.
    fn barriers_for<const N: usize>(writes: [bool; N]) -> [bool; N] {
        let (barriers, usage) = (Barriers::default(), Usage::default());
        writes.map(|writes| {
            let is_due = barriers.record_use(&usage, Barrier::Textures, writes);
            if is_due {
                barriers.record_barrier(Barrier::Textures);
            }
            barriers.record_launch();
            is_due
        })
    }

    #[test]
    fn only_a_write_beside_another_use_needs_a_barrier() {
        assert_eq!(barriers_for([true, false, false, true, true]), [false, true, false, true, true]);
    }

    #[test]
    fn only_a_full_barrier_lets_the_host_read() {
        let (barriers, usage) = (Barriers::default(), Usage::default());
        barriers.record_use(&usage, Barrier::Buffers, true);
        barriers.record_launch();
        barriers.record_barrier(Barrier::Buffers);
        assert!(barriers.has_open_write(&usage));
        barriers.record_barrier(Barrier::Everything);
        assert!(!barriers.has_open_write(&usage));
    }
}
