//! What is known about each program's launches: whether to hold them back, what they cost, and how they last ran.

use super::explanation::Note;
use crate::runtime::plan::Launch;

/// For this many launches of a program, it is remembered what a site wanted of them.
const MEMORY: u32 = 128;
/// For this many, a note outlasts one that says less. The last call of a loop is often left over.
const NOTE_MEMORY: u32 = 8;
/// A shorter launch costs about as much as planning it does.
const SHORT_SECONDS: f64 = 20e-6;

pub(super) struct Standing {
    /// Why it can never be fused.
    pub(super) obstacle: Option<&'static str>,
    pub(super) note: Note,
    /// Programs that were first called earlier have a lower one.
    pub(super) seniority: usize,
    /// Each counts down the launches for which it holds.
    noted_for: u32,
    held_for: u32,
    claimed_for: u32,
    /// A bit for each size that is claimed, by the logarithm of its cells.
    claimed_sizes: u64,
    /// For each size of box, the seconds of the last launch. They are unknown if they can change.
    seconds: [Option<f32>; usize::BITS as usize],
    is_short: bool,
}

impl Standing {
    /// The first launches are held back, because the cache may have a shader for them.
    pub(super) fn new(obstacle: Option<&'static str>, seniority: usize) -> Self {
        Self {
            obstacle,
            note: Note::UNRELATED,
            seniority,
            noted_for: 0,
            held_for: MEMORY,
            claimed_for: 0,
            claimed_sizes: 0,
            seconds: [None; _],
            is_short: false,
        }
    }

    /// Counts a launch, and returns whether to hold it back.
    pub(super) fn count(&mut self) -> bool {
        let is_held = self.held_for > 0;
        for left in [&mut self.noted_for, &mut self.held_for, &mut self.claimed_for] {
            *left = left.saturating_sub(1);
        }
        is_held
    }

    /// For a program whose launches on arrays of so many cells belong to a site that may fuse them.
    pub(super) fn claim(&mut self, cells: usize, holds: bool) {
        self.claimed_sizes = 1 << cells.ilog2() | if self.claimed_for > 0 { self.claimed_sizes } else { 0 };
        (self.claimed_for, self.held_for) = (MEMORY, if holds { MEMORY } else { self.held_for });
    }

    pub(super) fn is_claimed(&self, launch: &Launch) -> bool {
        self.claimed_for > 0 && self.claimed_sizes >> launch.extent.cells().ilog2() & 1 == 1
    }

    pub(super) fn take_note(&mut self, note: &Note) {
        if self.noted_for == 0 || note.weight() >= self.note.weight() {
            (self.note, self.noted_for) = (note.clone(), NOTE_MEMORY);
        }
    }

    pub(super) fn take_seconds(&mut self, launch: &Launch, seconds: Option<f64>) {
        self.seconds[size_of_box(launch)] = seconds.map(|seconds| seconds as f32);
        self.is_short = seconds.is_some_and(|seconds| seconds < SHORT_SECONDS);
    }

    /// About what this launch takes, if that is known.
    pub(super) fn seconds_of(&self, launch: &Launch) -> Option<f64> {
        self.seconds[size_of_box(launch)].map(f64::from)
    }

    pub(super) fn is_short(&self) -> bool {
        self.is_short
    }
}

fn size_of_box(launch: &Launch) -> usize {
    launch.rect.cells().max(1).ilog2() as usize
}
