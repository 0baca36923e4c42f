//! Runs a chain whose steps read other slices of each other's results, by sweeping each tile through the volume.
//!
//! Each pass of one loop fetches a slice of the sources, at the *front*. Every step of every turn then makes one slice,
//! so far behind the front that all its reads are there. A cell keeps the last few slices of each value in a *trail*.

use rspirv::spirv::Op;

use super::chain::Step;
use super::flow::{NearReads, Term};
use super::weave::{Frame, Weave};
use crate::cell::Edge;
use crate::compiler::ir::{Block, Code, Emit, Kind, Slot, Stmt};
use crate::compiler::schedule::Sweep;
use crate::compiler::spirv::{Id, Number};
use crate::error::Result;

/// A value of one turn.
#[derive(Default)]
struct Trail {
    /// How far behind the front its newest slice is.
    lag: i32,
    /// How far behind the front a step must be to read that.
    readable_at: i32,
    /// The passes until that is sound.
    warm_up: i32,
    /// The components of each slice, the newest first.
    slices: Vec<Vec<Slot>>,
}

impl Trail {
    fn slots(&mut self, code: &mut Code<'_>, lag: i32) -> &[Slot] {
        let age = (lag - self.lag) as usize;
        while self.slices.len() <= age {
            let older = self.slices[0].iter().map(|&slot| code.module.fresh_value(code.module.type_of(slot))).collect();
            self.slices.push(older);
        }
        &self.slices[age]
    }

    fn get(&mut self, code: &mut Code<'_>, lag: i32) -> Vec<Id> {
        self.slots(code, lag).to_vec().into_iter().map(|slot| code.get(slot)).collect()
    }
}

struct Sweeper<'a> {
    weave: &'a Weave<'a>,
    frame: Frame,
    front: Id,
    trails: Vec<Trail>,
    /// For each value, its latest trail.
    latest: Vec<usize>,
}

pub(super) fn write(weave: &Weave<'_>, code: &mut Code<'_>, frame: Frame, steps: &[Block], sweep: Sweep) -> Result<()> {
    let (chain, first) = (weave.chain, frame.cell[2]);
    let (front_slot, mut pass) = (code.slot(first), Code::new(code.module));
    let front = pass.get(front_slot);
    let mut sweeper = Sweeper { weave, frame, front, trails: Vec::new(), latest: vec![0; chain.values.len()] };

    sweeper.move_to(&mut pass, 0);
    for source in weave.fetched() {
        weave.fetch(&mut pass, &sweeper.frame, source);
        // Nothing reads it in the same pass, so nothing waits for memory.
        sweeper.start_trail(&mut pass, source, Trail { readable_at: 1, ..Trail::default() });
    }
    for turn in 0..sweep.turns {
        let carried: Vec<_> = chain.carries().filter(|_| turn > 0).map(|it| (it.0, sweeper.latest[it.1])).collect();
        carried.into_iter().for_each(|(source, trail)| sweeper.latest[source] = trail);
        for ((step, reads), block) in chain.steps.iter().zip(&weave.flow.reads).zip(steps) {
            sweeper.step(&mut pass, (step, reads), block, turn)?;
        }
    }
    let (lag, warm_up) = sweeper.store(&mut pass, first);
    sweeper.trails.iter().for_each(|trail| {
        for (older, newer) in trail.slices.windows(2).rev().flat_map(|pair| pair[1].iter().zip(&pair[0])) {
            let value = pass.get(*newer);
            pass.set(*older, value);
        }
    });
    let (next, end) = (pass.with_int(Op::IAdd, front, 1), pass.with_int(Op::IAdd, first, sweep.slices as i32 + lag));
    let is_done = pass.scalar(Op::SGreaterThanEqual, Number::Bool, &[next, end]);
    pass.break_if(is_done);
    pass.set(front_slot, next);
    let pass = pass.block;

    for &slot in sweeper.trails.iter().flat_map(|trail| trail.slices[1..].iter().flatten()) {
        let zero = code.module.zero(code.module.type_of(slot));
        code.set(slot, zero);
    }
    let start = code.with_int(Op::IAdd, first, lag - warm_up);
    code.set(front_slot, start);
    code.block.push(Stmt::Loop(pass));
    Ok(())
}

impl Sweeper<'_> {
    /// Makes the frame's cell the one so far behind the front.
    fn move_to(&mut self, code: &mut Code<'_>, lag: i32) {
        let slice = code.with_int(Op::IAdd, self.front, -lag);
        self.frame.cell[2] = self.weave.flow.overlap.wrapped(code, 2, slice);
    }

    /// Takes a value from the frame.
    fn start_trail(&mut self, code: &mut Code<'_>, value: usize, timing: Trail) {
        let newest = self.frame.get(code, value).into_iter().map(|component| code.slot(component)).collect();
        self.latest[value] = self.trails.len();
        self.trails.push(Trail { slices: vec![newest], ..timing });
    }

    fn trail(&mut self, value: usize) -> &mut Trail {
        &mut self.trails[self.latest[value]]
    }

    /// The lag and the warm-up of what needs these values, each at an offset.
    fn timing(&self, needs: &[(usize, i32)]) -> (i32, i32) {
        let needs = needs.iter().map(|&(value, offset)| (&self.trails[self.latest[value]], offset));
        let lag = needs.clone().map(|(trail, offset)| trail.readable_at + offset).max().unwrap_or(0);
        (lag, needs.map(|(trail, offset)| trail.warm_up + lag - offset - trail.lag).max().unwrap_or(0))
    }

    /// For each slice from which a read leaves the volume: the offset of the one that it gives, if it gives any.
    fn exceptions(&self, Term { offset, edge, .. }: Term) -> Vec<(i32, Option<i32>)> {
        let (depth, offset) = (self.weave.chain.size().depth as i32, i32::from(offset));
        let leaving = (0..depth).filter(|slice| edge != Edge::Wrap && !(0..depth).contains(&(slice + offset)));
        leaving.map(|slice| (slice, edge.cell_at(slice + offset, depth).map(|given| given - slice))).collect()
    }

    fn step(
        &mut self,
        code: &mut Code<'_>,
        (step, reads): (&Step, &NearReads),
        block: &[Stmt],
        turn: u32,
    ) -> Result<()> {
        let mut needs: Vec<_> = step.underlays().map(|old| (old, 0)).collect();
        for &term in reads.keys() {
            let others = self.exceptions(term).into_iter().filter_map(|(_, offset)| offset);
            needs.extend(others.chain([term.offset.into()]).map(|offset| (term.value, offset)));
        }
        let (lag, warm_up) = self.timing(&needs);
        self.move_to(code, lag);
        step.underlays().for_each(|old| self.recall(code, old, lag));
        let scalars: Vec<Id> = reads.keys().map(|&term| self.scalar(code, term, lag)).collect();
        let (block, turn) =
            (code.nested(|code| code.copy(block, &mut Default::default())), code.module.int(turn as i32));
        self.weave.step(code, &self.frame, (step, reads, &scalars), block, turn)?;
        step.writes().for_each(|value| {
            self.start_trail(code, value, Trail { lag, readable_at: lag, warm_up, slices: Vec::new() })
        });
        Ok(())
    }

    /// Puts a value into the frame, as it is so far behind the front.
    fn recall(&mut self, code: &mut Code<'_>, value: usize, lag: i32) {
        let components = self.trail(value).get(code, lag);
        self.frame.set(code, value, &components);
    }

    fn scalar(&mut self, code: &mut Code<'_>, term: Term, lag: i32) -> Id {
        let mut scalar = self.trail(term.value).get(code, lag - i32::from(term.offset))[term.component];
        for (slice, offset) in self.exceptions(term) {
            let given = match offset {
                Some(offset) => self.trail(term.value).get(code, lag - offset)[term.component],
                None => code.module.zero(code.module.type_of(scalar)),
            };
            let is_there = code.compare(Op::IEqual, self.frame.cell[2], slice);
            scalar = code.select(is_there, given, scalar);
        }
        scalar
    }

    /// Stores the slices from the `first` on. Returns their lag and warm-up.
    fn store(&mut self, code: &mut Code<'_>, first: Id) -> (i32, i32) {
        let stored = self.weave.stored.iter();
        let (lag, warm_up) = self.timing(&stored.clone().map(|value| (value, 0)).collect::<Vec<_>>());
        stored.for_each(|value| self.recall(code, value, lag));
        self.frame.cell[2] = code.with_int(Op::IAdd, self.front, -lag);
        let is_sound = code.scalar(Op::SGreaterThanEqual, Number::Bool, &[self.frame.cell[2], first]);
        self.weave.store(code, &self.frame, Some(is_sound));
        if self.frame.seat.tiling.is_relayed() {
            code.op(Kind::Barrier, 0, &[]);
        }
        (lag, warm_up)
    }
}
