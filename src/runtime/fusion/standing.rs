//! What is known about each program's launches: whether to hold them back, what they cost, and how they last ran.

use super::explanation::Note;
use crate::rect::Rect;
use crate::runtime::plan::Launch;
use crate::runtime::programs::Cost;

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
    /// Each counts down the launches for which it holds.
    noted_for: u32,
    held_for: u32,
    claimed_for: u32,
    /// A bit for each size that is claimed, by the logarithm of its cells.
    claimed_sizes: u64,
    /// The box and the seconds of the last one that ran by itself, unless its time can change.
    cost: Option<(Rect, f64)>,
}

impl Standing {
    /// The first launches are held back, because the cache may have a shader for them.
    pub(super) fn new(obstacle: Option<&'static str>) -> Self {
        Self {
            obstacle,
            note: Note::UNRELATED,
            noted_for: 0,
            held_for: MEMORY,
            claimed_for: 0,
            claimed_sizes: 0,
            cost: None,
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

    pub(super) fn take_cost(&mut self, launch: &Launch, cost: &Cost) {
        self.cost = cost.is_steady.then_some((launch.rect, cost.seconds));
    }

    /// The most that this launch takes by itself, if that is known.
    pub(super) fn seconds_of(&self, launch: &Launch) -> Option<f64> {
        self.cost.filter(|(rect, _)| rect.cells() >= launch.rect.cells()).map(|(_, seconds)| seconds)
    }

    pub(super) fn is_short(&self) -> bool {
        self.cost.is_some_and(|(_, seconds)| seconds < SHORT_SECONDS)
    }
}
