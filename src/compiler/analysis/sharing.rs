//! Finds the loops that all cells of a work group run in step, and the reads in them that many of those cells share.

use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use super::loops::{Counted, counted_loops};
use crate::compiler::ir::{self, Inst, Kind, Slot, Stmt};
use crate::compiler::spirv::{Id, Module};

/// What a value is a function of, beside what the whole group has in common. `None` is anything else.
type Basis = Option<u8>;

/// The first two bits are the cell's column and row.
const CELL: u8 = 0b11;
/// The turn of the innermost loop.
const TURN: u8 = 0b100;
/// With a longer step, a few turns could take a counter all the way round.
const MAX_STEP: u32 = 1 << 20;

/// A read that depends on the turn, and on one of the cell's coordinates at most.
pub(crate) struct SharedRead {
    pub(crate) texel: Id,
    pub(crate) axis: Option<usize>,
    /// Those that are used.
    pub(crate) components: Vec<u32>,
}

/// A counted loop with one exit, which all cells take in the same turn.
pub(crate) struct SharedLoop {
    pub(crate) counter: Id,
    pub(crate) slot: Slot,
    pub(crate) step: i32,
    /// The exit's place in the body, its condition, and the value of that with which the loop goes on.
    pub(crate) exit: usize,
    pub(crate) condition: Id,
    pub(crate) goes_on: bool,
    /// If that holds a value which moves with the counter to a bound: the value, and how it compares with a later one.
    pub(crate) bounded: Option<(Id, Op)>,
    pub(crate) reads: Vec<SharedRead>,
}

#[derive(Default)]
pub(crate) struct Sharing {
    /// The innermost ones that share reads and that every cell comes to, by their counters.
    pub(crate) loops: FxHashMap<Id, SharedLoop>,
    /// The instruction behind each value that can be worked out for another cell or turn.
    pub(crate) formulas: FxHashMap<Id, Inst>,
    bases: FxHashMap<Id, Basis>,
}

impl Sharing {
    pub(crate) fn of(block: &[Stmt], module: &Module) -> Self {
        let counted = counted_loops(block, module).into_iter().flatten().map(|it| (it.counter, it)).collect();
        let mut sharing = Self::default();
        sharing.visit(block, module, Some(&counted));
        sharing
    }

    /// What has no basis here is a constant, or a pointer to a global.
    fn basis(&self, value: Id) -> Basis {
        self.bases.get(&value).copied().unwrap_or(Some(0))
    }

    /// `counted` is there if all cells come here together.
    fn visit(&mut self, block: &[Stmt], module: &Module, counted: Option<&FxHashMap<Id, Counted>>) {
        let mut latest = FxHashMap::default();
        for stmt in block {
            match stmt {
                Stmt::Let(id, inst) => {
                    let own = match inst.kind {
                        Kind::Cell(axis) => Some(1 << axis & CELL),
                        Kind::SharedColumn => None,
                        _ => inst.is_repeatable(module).then_some(0),
                    };
                    let basis = inst.args.iter().fold(own, |basis, &arg| Some(basis? | self.basis(arg)?));
                    self.bases.insert(*id, basis);
                    self.formulas.extend(basis.map(|_| (*id, inst.clone())));
                }
                Stmt::Get(id, _) => _ = self.bases.entry(*id).or_insert(None),
                Stmt::Set(slot, value) => _ = latest.insert(*slot, *value),
                Stmt::If(_, then, otherwise) => {
                    [then, otherwise].into_iter().for_each(|arm| self.visit(arm, module, None));
                    latest.clear();
                }
                Stmt::Loop(body) => self.visit_loop(body, module, counted, &std::mem::take(&mut latest)),
                Stmt::Break => {}
            }
        }
    }

    fn visit_loop(
        &mut self,
        body: &[Stmt],
        module: &Module,
        counted: Option<&FxHashMap<Id, Counted>>,
        before: &FxHashMap<Slot, Id>,
    ) {
        let found = counted.and_then(|counted| self.counter_of(body, counted, before));
        let Some(((counter, slot, step), (exit, condition, goes_on))) = found.zip(only_exit(body)) else {
            return self.visit(body, module, None);
        };
        let is_innermost = !ir::has_loop(body);
        self.bases.insert(counter, Some(if is_innermost { TURN } else { 0 }));
        // Only what comes before the exit says whether the loops after it are reached together.
        self.visit(&body[..=exit], module, None);
        let is_in_step = self.basis(condition).is_some_and(|basis| basis & CELL == 0);
        self.visit(&body[exit + 1..], module, counted.filter(|_| is_in_step));
        let reads = if is_in_step && is_innermost { self.shared_reads(body) } else { Vec::new() };
        if !reads.is_empty() {
            let bounded = self.bounded(condition, counter, step);
            self.loops.insert(counter, SharedLoop { counter, slot, step, exit, condition, goes_on, bounded, reads });
        }
    }

    /// With its slot and its step, if it starts alike in all cells and nothing else changes it.
    fn counter_of(
        &self,
        body: &[Stmt],
        counted: &FxHashMap<Id, Counted>,
        before: &FxHashMap<Slot, Id>,
    ) -> Option<(Id, Slot, i32)> {
        let mut carried =
            body.iter().map_while(|stmt| if let Stmt::Get(id, slot) = stmt { Some((id, slot)) } else { None });
        let (counter, slot, step) = carried.find_map(|(id, slot)| Some((*id, *slot, counted.get(id)?.step)))?;
        let mut sets = 0;
        ir::walk(body, &mut |stmt| sets += usize::from(matches!(stmt, Stmt::Set(set, _) if *set == slot)));
        (sets == 1 && self.basis(*before.get(&slot)?) == Some(0)).then_some((counter, slot, step))
    }

    fn bounded(&self, condition: Id, counter: Id, step: i32) -> Option<(Id, Op)> {
        use Op::*;
        let Inst { kind: Kind::Core(op), args, .. } = self.formulas.get(&condition)? else { return None };
        let orders = match op {
            LogicalNot => return self.bounded(args[0], counter, step),
            SLessThan | SLessThanEqual | SGreaterThan | SGreaterThanEqual => [SLessThan, SGreaterThan],
            ULessThan | ULessThanEqual | UGreaterThan | UGreaterThanEqual => [ULessThan, UGreaterThan],
            _ => return None,
        };
        let is_fixed = |value: Id| self.basis(value) == Some(0);
        let is_ahead = |sum: &Inst| sum.is(IAdd) && sum.args[0] == counter && is_fixed(sum.args[1]);
        let [moving, bound] = if is_fixed(args[0]) { [args[1], args[0]] } else { [args[0], args[1]] };
        let moves_along = moving == counter || self.formulas.get(&moving).is_some_and(is_ahead);
        (moves_along && is_fixed(bound) && step.unsigned_abs() <= MAX_STEP)
            .then_some((moving, orders[usize::from(step < 0)]))
    }

    fn shared_reads(&self, body: &[Stmt]) -> Vec<SharedRead> {
        let (mut shared, mut used) = (Vec::new(), FxHashSet::default());
        ir::walk(body, &mut |stmt| {
            let Stmt::Let(id, Inst { kind: Kind::Texel { .. }, .. }) = *stmt else { return };
            shared.extend(self.basis(id).filter(|basis| basis & TURN != 0 && basis & CELL != CELL).map(|it| (id, it)));
        });
        ir::walk_uses(body, |value, only| _ = used.insert((value, only)));
        let reads = shared.into_iter().map(|(texel, basis)| {
            let is_used = |&component: &u32| [Some(component), None].iter().any(|&part| used.contains(&(texel, part)));
            let axis = (basis & CELL).checked_ilog2().map(|axis| axis as usize);
            SharedRead { texel, axis, components: (0..4).filter(is_used).collect() }
        });
        reads.collect()
    }
}

fn only_exit(body: &[Stmt]) -> Option<(usize, Id, bool)> {
    let mut exits = body.iter().enumerate().filter(|(_, stmt)| ir::breaks(std::slice::from_ref(stmt)));
    let (Some((place, Stmt::If(condition, then, otherwise))), None) = (exits.next(), exits.next()) else { return None };
    let (leaving, staying) = if then.is_empty() { (otherwise, then) } else { (then, otherwise) };
    (staying.is_empty() && matches!(leaving.last(), Some(Stmt::Break))).then_some((place, *condition, then.is_empty()))
}
