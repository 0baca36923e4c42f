//! Estimates how much a tree reads and computes, for the tuner to tell what kind of kernel it has.

use crate::compiler::ir::Stmt;

/// What a loop that stays a loop is taken to turn.
const TYPICAL_TURNS: f32 = 64.0;

/// The estimated work for one cell.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub(crate) reads: f32,
    /// The part of `reads` that is made inside loops.
    pub(crate) looped_reads: f32,
    pub(crate) instructions: f32,
}

impl Work {
    /// `block` computes this many cells.
    pub(crate) fn of(block: &[Stmt], cells: u32) -> Self {
        let mut work = Self::default();
        work.add(block, 1.0 / cells as f32, false);
        work
    }

    fn add(&mut self, block: &[Stmt], weight: f32, is_looped: bool) {
        for stmt in block {
            match stmt {
                Stmt::Let(_, inst) if inst.reads_input() => {
                    self.reads += weight;
                    self.looped_reads += if is_looped { weight } else { 0.0 };
                }
                Stmt::Let(..) => self.instructions += weight,
                Stmt::If(_, then, otherwise) => {
                    [then, otherwise].iter().for_each(|arm| self.add(arm, weight, is_looped))
                }
                Stmt::Loop(body) => self.add(body, (weight * TYPICAL_TURNS).min(1e12), true),
                _ => {}
            }
        }
    }
}
