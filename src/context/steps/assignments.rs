//! New values for a program's constants, which a compute call gives or which stand alone.

use std::mem::replace;

use crate::compiler::interface::Constant;
use crate::context::ledger::programs::ProgramRecord;
use crate::id::ProgramId;
use crate::runtime::plan::Change;
use crate::runtime::{Command, Queue};

#[derive(Clone, Default)]
pub(in crate::context) struct Assignments {
    /// In pieces that fit a command: each one's first word, its length and its value.
    pieces: Vec<(u32, u8, [u32; 4])>,
    /// The program's open requirements that these meet, in order.
    pub(super) met: Vec<usize>,
}

impl Assignments {
    pub(super) fn clear(&mut self) {
        self.pieces.clear();
        self.met.clear();
    }

    /// Sets the words of a constant, from the parameter word `offset` on.
    #[inline]
    pub(in crate::context) fn add(&mut self, program: &ProgramRecord, constant: &Constant, offset: u32, words: &[u32]) {
        if let Some(first) = constant.requirement.filter(|first| program.unset.contains(first)) {
            self.met.insert(self.met.partition_point(|&met| met < first), first);
        }
        for (offset, piece) in (offset..).step_by(4).zip(words.chunks(4)) {
            let words = std::array::from_fn(|index| piece.get(index).copied().unwrap_or(0));
            self.pieces.push((offset, piece.len() as u8, words));
        }
    }

    /// Queues those that change anything.
    #[inline]
    pub(super) fn push(&self, program: ProgramId, record: &mut ProgramRecord, queue: &mut Queue) {
        if !record.unset.is_empty() {
            self.met.iter().for_each(|first| _ = record.unset.remove(first));
        }
        for &(offset, length, words) in &self.pieces {
            let known = record.parameters[offset as usize..][..length.into()].iter_mut();
            if known.zip(words).fold(false, |differs, (known, word)| differs | (replace(known, word) != word)) {
                let steers = record.kernel.traits.loop_constants.iter().any(|words| words.contains(&(offset as usize)));
                record.varies_its_loops |= steers && !record.ports.is_empty();
                queue.push(Command::Amend(program, Change::Constant { offset, length, words }));
            }
        }
    }
}
