//! Checking steps that come after others which have not been taken.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::id::{BufferId, ProgramId};

/// What the steps so far would have changed in the ledger, as far as a check can tell.
#[derive(Clone, Default)]
pub(in crate::context) struct Rehearsal {
    /// The buffers that they put on bindings.
    pub(super) bound: FxHashMap<u32, BufferId>,
    /// The requirements of constants that they meet.
    pub(super) met: FxHashSet<(ProgramId, usize)>,
}
