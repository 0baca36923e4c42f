//! Finds the loops that count: an integer moves by a fixed step, and is compared with a bound that does not move.

use std::fmt;
use std::ops::RangeInclusive;

use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::ir::{self, Inst, Kind, Slot, Stmt};
use crate::compiler::spirv::{Id, Module};

pub(crate) struct Counted {
    /// Its value in the current turn.
    pub(crate) counter: Id,
    pub(crate) step: i32,
    /// The values that the counter has where inputs are read, if literals set them. Another exit may come sooner.
    pub(crate) values: Option<RangeInclusive<i32>>,
}

impl fmt::Display for Counted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.values {
            Some(values) => write!(f, "counts by {} within {values:?}", self.step),
            None => write!(f, "counts by {}, between bounds that a call sets", self.step),
        }
    }
}

/// An entry for each loop of a simplified tree, outer ones first.
pub(crate) fn counted_loops(block: &[Stmt], module: &Module) -> Vec<Option<Counted>> {
    let (mut survey, mut found) = (Survey { module, definitions: FxHashMap::default() }, Vec::new());
    ir::walk(block, &mut |stmt| {
        if let Stmt::Let(id, inst) = stmt {
            survey.definitions.insert(*id, inst);
        }
    });
    // A slot that a loop carries is set right before it.
    let mut latest = FxHashMap::default();
    ir::walk(block, &mut |stmt| match stmt {
        Stmt::Set(slot, value) => _ = latest.insert(*slot, *value),
        Stmt::Loop(body) => found.push(survey.counted(body, &latest)),
        _ => {}
    });
    found
}

struct Survey<'a> {
    module: &'a Module,
    definitions: FxHashMap<Id, &'a Inst>,
}

impl Survey<'_> {
    fn counted(&self, body: &[Stmt], before: &FxHashMap<Slot, Id>) -> Option<Counted> {
        let (mut carried, mut next, mut tests) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
        let mut has_read = false;
        for stmt in body {
            match stmt {
                Stmt::Get(value, slot) => _ = carried.insert(*value, *slot),
                Stmt::Set(slot, value) => _ = next.insert(*slot, *value),
                Stmt::If(condition, then, otherwise) if ir::breaks(std::slice::from_ref(stmt)) => {
                    let leaves = [then, otherwise].map(|arm| matches!(arm.last(), Some(Stmt::Break)));
                    if leaves[0] != leaves[1] {
                        self.comparisons(*condition, leaves[1], &mut |test, holds| tests.push((test, holds, has_read)));
                    }
                }
                _ => {}
            }
            has_read |= ir::has_instruction(std::slice::from_ref(stmt), Inst::reads_input);
        }
        let moving = self.moving(body);
        let counts =
            tests.into_iter().flat_map(|test| [(test, 0), (test, 1)]).filter_map(|((test, holds, has_read), side)| {
                let ((counter, ahead), bound) = (self.as_sum(test.args[side]), test.args[1 - side]);
                let slot = carried.get(&counter).filter(|_| !moving.contains(&bound))?;
                let (_, step) =
                    Some(self.as_sum(*next.get(slot)?)).filter(|&(value, step)| value == counter && step != 0)?;
                let [first, bound] = [*before.get(slot)?, bound].map(|value| self.literal(value));
                let values = first.zip(bound).and_then(|(first, bound)| {
                    let turns = turns(test.kind, holds, side == 1, bound - first - ahead, step)?;
                    let last = first + step * (turns - i64::from(!has_read)).max(0);
                    Some(first.min(last).try_into().ok()?..=first.max(last).try_into().ok()?)
                });
                Some(Counted { counter, step: step as i32, values })
            });
        counts.max_by_key(|counted| counted.values.is_some())
    }

    /// Gives each integer comparison that must hold, or must not, for `condition` to be `wanted`.
    fn comparisons<'s>(&'s self, condition: Id, wanted: bool, give: &mut impl FnMut(&'s Inst, bool)) {
        let Some(inst @ Inst { kind: Kind::Core(op), args, .. }) = self.definitions.get(&condition) else { return };
        match (op, wanted) {
            (Op::LogicalNot, _) => self.comparisons(args[0], !wanted, give),
            (Op::LogicalAnd, true) | (Op::LogicalOr, false) => {
                args.iter().for_each(|&arg| self.comparisons(arg, wanted, give))
            }
            _ if ir::is_between(*op, Op::IEqual, Op::SLessThanEqual) => give(inst, wanted),
            _ => {}
        }
    }

    /// The values of a loop that may differ from turn to turn.
    fn moving(&self, body: &[Stmt]) -> FxHashSet<Id> {
        let mut moving = FxHashSet::default();
        ir::walk(body, &mut |stmt| match stmt {
            Stmt::Get(id, _) => _ = moving.insert(*id),
            Stmt::Let(id, inst) if !inst.is_repeatable(self.module) => _ = moving.insert(*id),
            Stmt::Let(id, inst) if inst.args.iter().any(|arg| moving.contains(arg)) => _ = moving.insert(*id),
            _ => {}
        });
        moving
    }

    fn literal(&self, value: Id) -> Option<i64> {
        self.module.constant_bits(value).map(|bits| (bits as i32).into())
    }

    /// A value as another plus a literal.
    fn as_sum(&self, value: Id) -> (Id, i64) {
        let sum = self.definitions.get(&value).and_then(|inst| {
            let sign = [(Op::IAdd, 1), (Op::ISub, -1)].into_iter().find(|&(op, _)| inst.is(op))?.1;
            Some((inst.args[0], sign * self.literal(inst.args[1])?))
        });
        sum.unwrap_or((value, 0))
    }
}

/// How often a test passes whose counter starts `distance` below its bound. It passes while the comparison `holds`.
fn turns(comparison: Kind, holds: bool, is_swapped: bool, distance: i64, step: i64) -> Option<i64> {
    use Op::*;
    let Kind::Core(op) = comparison else { return None };
    let (is_below, may_equal) = match op {
        IEqual | INotEqual => {
            let ends = (op == INotEqual) == holds && distance % step == 0 && distance / step >= 0;
            return ends.then_some(distance / step);
        }
        SLessThan | ULessThan => (true, false),
        SLessThanEqual | ULessThanEqual => (true, true),
        SGreaterThan | UGreaterThan => (false, false),
        _ => (false, true),
    };
    let (is_below, may_equal) = ((is_below == holds) != is_swapped, may_equal == holds);
    // An unsigned counter that runs down, or to a bound with its top bit set, may wrap.
    let may_wrap =
        matches!(op, ULessThan | ULessThanEqual | UGreaterThan | UGreaterThanEqual) && (step < 0 || distance < 0);
    let room = distance * step.signum() + i64::from(may_equal);
    (is_below == (step > 0) && !may_wrap).then(|| (room.max(0) + step.abs() - 1) / step.abs())
}
