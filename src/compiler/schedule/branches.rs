//! An `If` for several cells. It is resolved, taken by all together, run by all under a predicate, or repeated for each.

use rspirv::spirv::Op;

use super::walk::{Flow, Stop, Turns, Walk, Walked};
use crate::compiler::ir::{
    Block, Effect, Emit, Inst, Stmt, assigned, breaks, contains, has_instruction, has_loop, is_in_buffer, walk,
};
use crate::compiler::spirv::Id;

/// Arms this short are cheaper to run for every cell than to branch around.
const SHORT_ARMS: usize = 24;
/// In a fused launch, where an arm's reads were made before it and what follows from them can be shared.
const SHORT_FUSED_ARMS: usize = 128;
/// These are cheaper to run even for one cell, as the right side of `&&` often is.
const TRIVIAL_ARMS: usize = 8;
/// Copies of a loop share nothing, and LLVM takes minutes over 64 of them.
const MAX_LOOP_COPIES: usize = 4;

impl Walk<'_> {
    pub(super) fn conditional(&mut self, stmt: &Stmt) -> Walked {
        let Stmt::If(condition, then, otherwise) = stmt else { unreachable!("the statement is an If") };
        let conditions: Vec<Id> = self.cells.active.clone().map(|cell| self.value(cell, *condition)).collect();
        let is_shared = conditions.iter().all(|&other| other == conditions[0]);
        let may_break = breaks(then) || breaks(otherwise);
        if let Some(is_taken) = is_shared.then(|| self.values.decide(conditions[0])).flatten() {
            return self.run(if is_taken { then } else { otherwise });
        }
        if may_break && !(is_shared && matches!(self.turns, Turns::Kept(_))) {
            return Err(Stop::Loop);
        }
        if is_shared && (may_break || !self.is_trivial(stmt) || !self.is_worth_predicating(stmt)) {
            return self.branch(conditions[0], then, otherwise);
        }
        match self.is_worth_predicating(stmt) {
            true => self.predicated(&conditions, then, otherwise)?,
            false => self.cell_by_cell(stmt)?,
        }
        Ok(Flow::Next)
    }

    /// A real branch, which all active cells take the same way.
    fn branch(&mut self, condition: Id, then: &[Stmt], otherwise: &[Stmt]) -> Walked {
        let slots = assigned(&[then, otherwise]);
        let (before, first_inner) = (self.cells.snapshot(&slots), self.values.module.fresh_id());
        let arms = [then, otherwise];
        let mut blocks = [Block::new(), Block::new()];
        // Beside an arm that always breaks, the other needs no block, and its values stay in scope.
        if let Some(leaving) = arms.iter().position(|arm| matches!(arm.last(), Some(Stmt::Break))) {
            (blocks[leaving], _) = self.scoped(|walk| walk.run(arms[leaving]))?;
            self.cells.restore(&slots, &before);
            let [then, otherwise] = blocks;
            self.values.out.push(Stmt::If(condition, then, otherwise));
            return self.run(arms[1 - leaving]);
        }
        let (mut going_on, mut paths) = (Vec::new(), Vec::new());
        for index in 0..2 {
            let flow;
            (blocks[index], flow) = self.scoped(|walk| walk.run(arms[index]))?;
            if flow == Flow::Next {
                going_on.push(index);
                paths.push(self.cells.snapshot(&slots));
            }
            self.cells.restore(&slots, &before);
        }
        let (sets, gets) = self.cells.join(&slots, &paths, first_inner, self.values.module);
        going_on.into_iter().zip(sets).for_each(|(index, sets)| blocks[index].extend(sets));
        let [then, otherwise] = blocks;
        self.values.out.push(Stmt::If(condition, then, otherwise));
        self.values.out.extend(gets);
        Ok(if paths.is_empty() { Flow::Broke } else { Flow::Next })
    }

    /// Whether cells gain by running both arms together: they can share reads or loops, or the arms are short.
    fn is_worth_predicating(&self, stmt: &Stmt) -> bool {
        let block = std::slice::from_ref(stmt);
        let (mut length, mut has_effect, mut is_unsafe) = (0, false, false);
        walk(block, &mut |stmt| {
            let Stmt::Let(id, inst) = stmt else { return };
            length += 1;
            has_effect |= inst.has_effect();
            // The condition may be what keeps a buffer's index in range.
            is_unsafe |= inst.is(Op::Load) && is_in_buffer(self.values.module, inst.args[0]);
            is_unsafe |= inst.has_effect() && *id != 0;
        });
        let is_short = length <= if self.is_fused { SHORT_FUSED_ARMS } else { SHORT_ARMS };
        !is_unsafe && (has_instruction(block, Inst::reads_input) || has_loop(block) || (is_short && !has_effect))
    }

    /// Runs both arms for all cells, and then gives each cell the results of its own arm.
    fn predicated(&mut self, conditions: &[Id], then: &[Stmt], otherwise: &[Stmt]) -> Walked<()> {
        let slots = assigned(&[then, otherwise]);
        let before = self.cells.snapshot(&slots);
        let negated: Vec<Id> =
            conditions.iter().map(|&condition| self.values.like(Op::LogicalNot, &[condition])).collect();
        let mut results = Vec::new();
        for (arm, takes) in [(then, conditions), (otherwise, &negated)] {
            let outer = self.predicate.take();
            let takes: Vec<Id> = match &outer {
                Some(outer) => {
                    outer.iter().zip(takes).map(|(&a, &b)| self.values.like(Op::LogicalAnd, &[a, b])).collect()
                }
                None => takes.to_vec(),
            };
            // A loop that no cell would enter might never end.
            let any =
                has_loop(arm).then(|| takes.iter().copied().reduce(|a, b| self.values.like(Op::LogicalOr, &[a, b])));
            self.predicate = Some(takes);
            let ran = match any.flatten() {
                Some(any) => self.branch(any, arm, &[]),
                None => self.run(arm),
            };
            self.predicate = outer;
            ran?;
            results.push(self.cells.snapshot(&slots));
            self.cells.restore(&slots, &before);
        }
        let pairs = results[0].iter().zip(&results[1]).zip(conditions.iter().cycle());
        let chosen: Vec<_> = pairs
            .map(|(pair, &condition)| match pair {
                (&Some(then), &Some(otherwise)) => Some(self.values.select(condition, then, otherwise)),
                (then, otherwise) => then.or(*otherwise),
            })
            .collect();
        self.cells.restore(&slots, &chosen);
        Ok(())
    }

    /// Writes a statement once for each active cell, under that cell's predicate if there is one.
    pub(super) fn cell_by_cell(&mut self, stmt: &Stmt) -> Walked<()> {
        let block = std::slice::from_ref(stmt);
        if self.cells.active.len() > MAX_LOOP_COPIES && has_loop(block) {
            return Err(Stop::TooManyLoops);
        }
        let (cells, predicate, progress) = (self.cells.active.clone(), self.predicate.take(), self.progress);
        let ran = cells.clone().enumerate().try_for_each(|(place, cell)| {
            (self.cells.active, self.progress) = (cell..cell + 1, progress);
            match &predicate {
                Some(takes) => self.branch(takes[place], block, &[]).map(drop),
                None => self.run(block).map(drop),
            }
        });
        (self.cells.active, self.predicate) = (cells, predicate);
        ran
    }

    fn is_trivial(&self, branch: &Stmt) -> bool {
        // A coordinate that is chosen among constants can be tabulated only if no branch hides it.
        let is_free = |inst: &Inst| self.values.resolver.is_some() && inst.loads_a_constant(self.values.module);
        let mut length = 0;
        let is_costly = contains(std::slice::from_ref(branch), |stmt| match stmt {
            Stmt::Let(_, inst) if !is_free(inst) => {
                length += usize::from(!inst.is(Op::CopyObject) && !inst.is(Op::CompositeExtract));
                length > TRIVIAL_ARMS || inst.effect() != Effect::None || inst.reads_input()
            }
            other => matches!(other, Stmt::Loop(_)),
        });
        !is_costly
    }
}
