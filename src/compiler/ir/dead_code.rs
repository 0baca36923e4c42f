//! Removes what no effect depends on.

use rustc_hash::FxHashSet;

use super::tree::{Block, Slot, Stmt};
use crate::compiler::spirv::Id;

/// `results` are the slots that are read after the block.
pub(crate) fn remove_dead_code(block: &mut Block, results: impl IntoIterator<Item = Slot>) {
    let mut live = Live(results.into_iter().collect());
    // A loop carries values backwards, so one walk from the end may not find them all.
    let mut found = usize::MAX;
    while found != live.0.len() {
        found = live.0.len();
        live.mark(block, false);
    }
    live.sweep(block, false);
}

/// The values and slots that are needed.
struct Live(FxHashSet<Id>);

impl Live {
    /// Marks what the block's live statements use, and returns whether it has any.
    fn mark(&mut self, block: &[Stmt], in_live_loop: bool) -> bool {
        block.iter().rev().fold(false, |any, stmt| self.mark_one(stmt, in_live_loop) | any)
    }

    fn mark_one(&mut self, stmt: &Stmt, in_live_loop: bool) -> bool {
        let uses: &[Id] = match stmt {
            Stmt::Let(id, inst) if inst.has_effect() || self.0.contains(id) => &inst.args,
            Stmt::Get(to, from) | Stmt::Set(to, from) if self.0.contains(to) => &[*from],
            Stmt::If(condition, a, b) if self.mark(a, in_live_loop) | self.mark(b, in_live_loop) => &[*condition],
            Stmt::Loop(body) if self.has_work(body) => return self.mark(body, true),
            Stmt::Break => return in_live_loop,
            _ => return false,
        };
        self.0.extend(uses);
        true
    }

    /// Whether the block has a live statement other than `Break`.
    fn has_work(&self, block: &[Stmt]) -> bool {
        block.iter().rev().any(|stmt| match stmt {
            Stmt::Let(id, inst) => inst.has_effect() || self.0.contains(id),
            Stmt::Get(to, _) | Stmt::Set(to, _) => self.0.contains(to),
            Stmt::If(_, then, otherwise) => self.has_work(then) || self.has_work(otherwise),
            Stmt::Loop(body) => self.has_work(body),
            Stmt::Break => false,
        })
    }

    fn sweep(&self, block: &mut Block, in_live_loop: bool) {
        block.retain_mut(|stmt| match stmt {
            Stmt::If(_, then, otherwise) => {
                self.sweep(then, in_live_loop);
                self.sweep(otherwise, in_live_loop);
                !(then.is_empty() && otherwise.is_empty())
            }
            Stmt::Loop(body) => {
                self.sweep(body, self.has_work(body));
                !body.is_empty()
            }
            Stmt::Break => in_live_loop,
            plain => self.has_work(std::slice::from_ref(plain)),
        });
    }
}
