//! Writes the code of one cell for a whole chain: it fetches the sources, runs the steps turn after turn, and stores.

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::chain::{Chain, Step, Values};
use super::flow::{Flow, NearReads};
use super::handover::Handover;
use super::meeting::{Division, Meeting};
use super::{fold, sweep};
use crate::compiler::interface::Interface;
use crate::compiler::ir::{Block, Code, Coordinates, Emit, Kind, Parameter, Reach, Slot, Stmt};
use crate::compiler::lower::edges;
use crate::compiler::schedule::{Border, Seat, Tiling};
use crate::compiler::spirv::{Id, Number};
use crate::compiler::target::Target;
use crate::error::{Result, ensure};
use crate::rect::Rect;

pub(super) struct Weave<'a> {
    pub(super) chain: &'a Chain,
    pub(super) flow: &'a Flow,
    pub(super) interface: &'a Interface,
    pub(super) target: &'a Target,
    /// The array that stands for each variable whose constants differ from turn to turn.
    pub(super) varying: &'a FxHashMap<Id, Id>,
    pub(super) stored: Values,
}

/// The places that the code has.
pub(super) struct Frame {
    pub(super) seat: Seat,
    pub(super) cell: Coordinates,
    meeting: Meeting,
    /// The components of each value.
    slots: Vec<Vec<Slot>>,
}

impl Frame {
    pub(super) fn get(&self, code: &mut Code<'_>, value: usize) -> Vec<Id> {
        self.slots[value].iter().map(|&slot| code.get(slot)).collect()
    }

    pub(super) fn set(&self, code: &mut Code<'_>, value: usize, components: &[Id]) {
        self.slots[value].iter().zip(components).for_each(|(&slot, &component)| code.set(slot, component));
    }
}

impl Weave<'_> {
    pub(super) fn write(&self, code: &mut Code<'_>, steps: Vec<Block>, tiling: Tiling) -> Result<()> {
        let chain = self.chain;
        let (seat, cell) = self.flow.overlap.seat(code, tiling, chain.size().sides().count());
        let slots = chain.values.iter().map(|value| {
            let ty = code.module.number_type(value.texel().scalar(), 1);
            (0..value.texel().components()).map(|_| code.module.fresh_value(ty)).collect()
        });
        let slots = slots.collect();
        let scalars = self.stored.iter().map(|value| chain.values[value].texel().components() as u32).sum();
        let division = Division::new(&self.flow.rims(), scalars, tiling);
        ensure!(division.words <= self.target.shared_words, Limit, "the variant needs too much shared memory");
        let frame = Frame { seat, cell, slots, meeting: Meeting::new(code, seat, division) };
        if let Some(sweep) = tiling.sweep {
            return sweep::write(self, code, frame, &steps, sweep);
        }
        self.fetched().for_each(|source| self.fetch(code, &frame, source));

        let zero = code.module.int(0);
        let (turns, mut body) = (code.slot(zero), Code::new(code.module));
        let turn = body.get(turns);
        for ((step, reads), block) in chain.steps.iter().zip(&self.flow.reads).zip(steps) {
            let scalars: Vec<Id> = reads.keys().map(|term| body.get(frame.slots[term.value][term.component])).collect();
            self.step(&mut body, &frame, (step, reads, &scalars), block, turn)?;
        }
        if chain.repeats() {
            let (next, last) = (body.with_int(Op::IAdd, turn, 1), body.parameter(Parameter::Turns));
            let is_done = body.scalar(Op::SGreaterThanEqual, Number::Bool, &[next, last]);
            body.break_if(is_done);
            body.set(turns, next);
            let carried: Vec<_> = chain.carries().map(|(source, next)| (source, frame.get(&mut body, next))).collect();
            carried.iter().for_each(|(source, components)| frame.set(&mut body, *source, components));
            body.block = vec![Stmt::Loop(body.block)];
        }
        code.block.append(&mut body.block);

        self.store(code, &frame, None);
        Ok(())
    }

    /// The sources that a cell keeps in registers.
    pub(super) fn fetched(&self) -> impl Iterator<Item = usize> {
        let kept = self.flow.held.with(self.chain.steps.iter().flat_map(Step::underlays).collect());
        self.chain.sources().filter(move |&source| kept.has(source))
    }

    pub(super) fn fetch(&self, code: &mut Code<'_>, frame: &Frame, source: usize) {
        let is_needed = self.has_fringe(code, &frame.seat, self.chain.cover(source));
        code.when(is_needed, |code| {
            let texel = edges::near(code, self.interface, source, &frame.cell, Reach::default());
            let components = code.split::<4>(texel);
            frame.set(code, source, &components);
        });
    }

    /// The outputs are the stored values, and then the fringes or the fold's totals.
    pub(super) fn store(&self, code: &mut Code<'_>, frame: &Frame, condition: Option<Id>) {
        let slice = (frame.cell.get(2).copied(), condition);
        let (chain, overlap, scratch) = (self.chain, &self.flow.overlap, frame.meeting.scratch);
        let output_of = |code: &mut Code<'_>, value: usize| (chain.values[value].texel(), frame.get(code, value));
        let after_stored = self.stored.iter().count() as u32;
        for (output, (value, rect)) in (after_stored..).zip(chain.fringes(self.stored)) {
            let has_fringe = self.has_fringe(code, &frame.seat, Some(rect));
            code.when(has_fringe, |code| {
                let (is_in_box, outputs) = (self.is_in_box(code, &frame.cell, rect), vec![output_of(code, value)]);
                let store =
                    code.nested(|code| overlap.store(code, (&frame.seat.unrelayed(), scratch), slice, output, outputs));
                code.block.push(Stmt::If(is_in_box, Block::new(), store));
            });
        }
        if let Some(fold) = chain.fold {
            let value = usize::from(fold.value);
            let components = frame.get(code, value);
            fold::write(code, fold, chain.values[value], &components, (after_stored, &frame.cell));
        }
        if frame.seat.tiling.is_relayed() && !overlap.is_open() {
            code.op(Kind::Barrier, 0, &[]);
        }
        let outputs = self.stored.iter().map(|value| output_of(code, value)).collect();
        overlap.store(code, (&frame.seat, scratch), slice, 0, outputs);
    }

    pub(super) fn step(
        &self,
        code: &mut Code<'_>,
        frame: &Frame,
        (step, reads, scalars): (&Step, &NearReads, &[Id]),
        block: Block,
        turn: Id,
    ) -> Result<()> {
        for &(value, old) in &step.outputs {
            let components = old.map(|old| frame.get(code, old.into()));
            frame.set(code, value.into(), &components.unwrap_or_default());
        }
        let is_active = self.meets_tile(code, frame, step.rect);
        let (taken, last_round) = frame.meeting.hold(code, reads, scalars, is_active);
        let handover = Handover::of(&block, code.module, self.target);
        let mut inner = Code { module: code.module, block: last_round };
        let is_in_box = self.is_in_box(&mut inner, &frame.cell, step.rect);
        inner.rewrite(block, &mut |code, inst| {
            for arg in &mut inst.args {
                *arg = self.varying.get(arg).map_or(*arg, |&array| code.part(array, turn));
            }
            Ok(match inst.kind {
                Kind::Cell(axis) => Some(frame.cell[axis]),
                Kind::Near { input, reach } if self.flow.held.has(input) => {
                    // A texture gives the components that it lacks, and no driver can fold those.
                    let missing = code.missing_components(self.chain.values[input].texel().scalar());
                    let components = [0, 1, 2, 3].map(|component| match taken.get(&(input, component, reach)) {
                        Some(&slot) => code.get(slot),
                        None => code.like(Kind::Hidden, &[missing[component]]),
                    });
                    Some(code.vector(&components))
                }
                Kind::Near { input, reach } => Some(edges::near(code, self.interface, input, &frame.cell, reach)),
                Kind::Read { .. } => edges::spell_out(code, inst, self.interface, None),
                Kind::Write { output, .. } => {
                    let (value, old) = step.outputs[output as usize];
                    for (component, &slot) in frame.slots[usize::from(value)].iter().enumerate() {
                        let new = handover.component(code, inst.args[0], component);
                        let old = old.map_or(new, |_| code.get(slot));
                        let chosen = code.select(is_in_box, new, old);
                        code.set(slot, chosen);
                    }
                    Some(0)
                }
                Kind::Discard => Some(0),
                _ => None,
            })
        })?;
        let inner = inner.block;
        code.block.push(Stmt::If(is_active, inner, Block::new()));
        Ok(())
    }

    fn is_in_box(&self, code: &mut Code<'_>, cell: &[Id], rect: Rect) -> Id {
        let (starts, sides) = ([rect.x, rect.y, rect.z], [rect.width, rect.height, rect.depth]);
        let axes = (0..cell.len()).filter(|&axis| sides[axis] < self.flow.overlap.size[axis]);
        let tests: Vec<Id> = axes.map(|axis| is_within(code, cell[axis], starts[axis] as i32, sides[axis])).collect();
        code.all(tests)
    }

    /// Whether the tile has any cell outside a box. With no box, it has.
    fn has_fringe(&self, code: &mut Code<'_>, seat: &Seat, rect: Option<Rect>) -> Id {
        let Some(rect) = rect else { return code.module.bool(true) };
        let (starts, sides) = ([rect.x, rect.y], rect.size().by_axis());
        let tests = [0, 1].map(|axis| {
            let places = (sides[axis] + 1).saturating_sub(seat.tiling.tile()[axis]);
            is_within(code, seat.tile[axis], starts[axis] as i32, places)
        });
        let is_inside = code.all(tests);
        code.like(Op::LogicalNot, &[is_inside])
    }

    /// Whether the tile has any cell of a box. Most tiles can skip the step of a small one.
    fn meets_tile(&self, code: &mut Code<'_>, Frame { seat, cell, .. }: &Frame, rect: Rect) -> Id {
        let (starts, sides, overlap) = ([rect.x, rect.y], rect.size().by_axis(), &self.flow.overlap);
        let is_narrow =
            |&axis: &usize| 2 * sides[axis] < overlap.size[axis] && overlap.borders[axis] != Border::Periodic;
        let tests = [0, 1].into_iter().filter(is_narrow).map(|axis| {
            let before = seat.tiling.tile()[axis] - 1;
            is_within(code, seat.tile[axis], starts[axis] as i32 - before as i32, sides[axis] + before)
        });
        let mut tests: Vec<Id> = tests.collect();
        let slice = cell.get(2).filter(|_| seat.tiling.slices == 1 && 2 * rect.depth < overlap.size[2]);
        tests.extend(slice.map(|&slice| is_within(code, slice, rect.z as i32, rect.depth)));
        code.all(tests)
    }
}

fn is_within(code: &mut Code<'_>, coordinate: Id, start: i32, length: u32) -> Id {
    let past_start = code.with_int(Op::ISub, coordinate, start);
    code.compare(Op::ULessThan, past_start, length as i32)
}
