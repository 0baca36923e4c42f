//! A loop for several cells. It is unrolled, run once for all of them, or repeated for each.

use rustc_hash::FxHashMap;

use super::cells::Snapshot;
use super::walk::{Flow, Progress, Stop, Turns, Unrolling, Walk, Walked};
use crate::compiler::ir::{Block, Inst, Slot, Stmt, assigned, has_instruction, is_local};
use crate::compiler::spirv::Id;

/// How far a loop with literal bounds is unrolled.
const LITERAL_BOUNDS: Progress = Progress { statements: 8192, reads: 128 };
/// How far any other loop is unrolled, in a variant that asks for it.
const ASSUMED_BOUNDS: Progress = Progress { statements: 40_000, reads: 640 };
/// How far one is unrolled that only computes, as a driver would, and in how long a kernel. Its literals then fold.
const ARITHMETIC_BOUNDS: Progress = Progress { statements: 768, reads: 0 };
const SHORT_KERNEL: usize = 8_000;
/// A kernel that is this long already gets no more loops unrolled.
const LONG_KERNEL: usize = 50_000;
/// Nor does one that has cost this many statements for each cell. In a nest of long loops, each turn of one attempt
/// makes and abandons another.
const MAX_UNROLLING_EFFORT: usize = 500_000;

impl Walk<'_> {
    pub(super) fn looped(&mut self, stmt: &Stmt, body: &[Stmt]) -> Walked<()> {
        let slots = assigned(&[body]);
        if let Some(limit) = self.unrolling_limit(body)
            && self.attempt(&slots, Turns::Unrolled, |walk| walk.unroll(body, limit))?
        {
            return Ok(());
        }
        // Cells that enter with equal values share a slot, until a turn shows that they part.
        let mut classes = classify(
            self.cells
                .snapshot(&slots)
                .into_iter()
                .enumerate()
                .map(|(place, value)| (place / self.cells.active.len(), value)),
        );
        loop {
            let assumed = classes.clone();
            if self.attempt(&slots, Turns::Kept(Vec::new()), |walk| walk.keep(body, &slots, &mut classes))? {
                return Ok(());
            }
            if classes == assumed {
                return self.cell_by_cell(stmt);
            }
        }
    }

    fn unrolling_limit(&self, body: &[Stmt]) -> Option<Progress> {
        if self.progress.statements >= LONG_KERNEL || self.effort >= MAX_UNROLLING_EFFORT * self.cells.all.len() {
            return None;
        }
        // Unrolling gives reads constant offsets, and lets a driver keep a local array in registers.
        let indexes_local = |inst: &Inst| inst.is_access_chain() && is_local(self.values.module, inst.args[0]);
        let gains = || has_instruction(body, |inst| inst.reads_input() || indexes_local(inst));
        match self.unrolling {
            Unrolling::Literal if gains() => Some(LITERAL_BOUNDS),
            Unrolling::Literal if self.progress.statements < SHORT_KERNEL => Some(ARITHMETIC_BOUNDS),
            Unrolling::Assumed if gains() => Some(ASSUMED_BOUNDS),
            _ => None,
        }
    }

    /// Tries one way to write a loop. If that fails, it leaves no trace.
    fn attempt(&mut self, slots: &[Slot], turns: Turns, write: impl FnOnce(&mut Self) -> Walked<()>) -> Walked<bool> {
        let (values, length, mark) = (self.cells.snapshot(slots), self.values.out.len(), self.values.written.mark());
        let (progress, assumed) = (self.progress, self.values.knowledge.assumed);
        let outer =
            (std::mem::replace(&mut self.turns, turns), std::mem::replace(&mut self.loop_slots, slots.to_vec()));
        let result = write(self);
        (self.turns, self.loop_slots) = outer;
        if let Err(Stop::Loop) = result {
            self.cells.restore(slots, &values);
            self.values.out.truncate(length);
            self.values.written.forget_since(mark);
            (self.progress, self.values.knowledge.assumed) = (progress, assumed);
            return Ok(false);
        }
        result.map(|()| true)
    }

    fn unroll(&mut self, body: &[Stmt], limit: Progress) -> Walked<()> {
        let start = self.progress;
        while self.run(body)? == Flow::Next {
            if self.progress.statements - start.statements > limit.statements
                || self.progress.reads - start.reads > limit.reads
            {
                return Err(Stop::Loop);
            }
        }
        Ok(())
    }

    /// Writes the loop once, with one carried slot for each class. If cells of one class part, refines the classes.
    fn keep(&mut self, body: &[Stmt], slots: &[Slot], classes: &mut Vec<usize>) -> Walked<()> {
        let (entry, first_inner) = (self.cells.snapshot(slots), self.values.module.fresh_id());
        // A slot with no value yet is set before it is read in every turn, so it is not carried.
        let carriers: Vec<(usize, Slot, Id)> = (0..entry.len())
            .filter(|&place| classes[place] == place)
            .filter_map(|place| Some((place, entry[place]?)))
            .map(|(place, value)| {
                let [carrier, current] =
                    [(); 2].map(|()| self.values.module.fresh_value(self.values.module.type_of(value)));
                self.values.out.push(Stmt::Set(carrier, value));
                (place, carrier, current)
            })
            .collect();
        let current: FxHashMap<usize, Id> = carriers.iter().map(|&(place, _, current)| (place, current)).collect();
        self.cells.restore(slots, &classes.iter().map(|class| current.get(class).copied()).collect::<Snapshot>());

        let (mut block, flow) = self.scoped(|walk| {
            walk.values.out.extend(carriers.iter().map(|&(_, carrier, current)| Stmt::Get(current, carrier)));
            walk.run(body)
        })?;
        if flow == Flow::Next {
            let end = self.cells.snapshot(slots);
            let refined = classify((0..end.len()).map(|place| (classes[place], entry[place].and(end[place]))));
            if refined != *classes {
                *classes = refined;
                return Err(Stop::Loop);
            }
            block.extend(carriers.iter().filter_map(|&(place, carrier, _)| Some(Stmt::Set(carrier, end[place]?))));
        }
        let Turns::Kept(exits) = std::mem::replace(&mut self.turns, Turns::Kept(Vec::new())) else {
            unreachable!("the loop is kept")
        };
        let (sets, gets) = self.cells.join(slots, &exits, first_inner, self.values.module);
        insert_before_breaks(&mut block, &mut sets.into_iter());
        self.values.out.push(Stmt::Loop(block));
        self.values.out.extend(gets);
        Ok(())
    }

    pub(super) fn leave_loop(&mut self) {
        let snapshot = self.cells.snapshot(&self.loop_slots);
        if let Turns::Kept(exits) = &mut self.turns {
            exits.push(snapshot);
            self.values.out.push(Stmt::Break);
        }
    }
}

/// For each key, the place of the first one that equals it.
fn classify(keys: impl Iterator<Item = (usize, Option<Id>)>) -> Vec<usize> {
    let mut first = FxHashMap::default();
    keys.enumerate().map(|(place, key)| *first.entry(key).or_insert(place)).collect()
}

fn insert_before_breaks(block: &mut Block, sets: &mut impl Iterator<Item = Block>) {
    for stmt in block.iter_mut() {
        if let Stmt::If(_, then, otherwise) = stmt {
            insert_before_breaks(then, sets);
            insert_before_breaks(otherwise, sets);
        }
    }
    if let Some(leave) = block.pop_if(|last| matches!(last, Stmt::Break)) {
        block.extend(sets.next().expect("every Break was recorded"));
        block.push(leave);
    }
}
