//! Calls that pass arrays to each other, apart from the names of those arrays and from the calls' constants.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::cell::{CellType, Operation};
use crate::compiler::target::Linkage;
use crate::extent::Extent;
use crate::rect::Rect;

pub(crate) const MAX_STEPS: usize = 16;
pub(crate) const MAX_TURNS: usize = 32;
pub(crate) const MAX_VALUES: usize = u64::BITS as usize;

/// A set of a chain's values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Values(pub(crate) u64);

impl Values {
    pub(crate) fn has(self, value: usize) -> bool {
        self.0 >> value & 1 == 1
    }

    pub(crate) fn add(&mut self, value: usize) {
        self.0 |= 1 << value;
    }

    pub(crate) fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = usize> + Clone {
        let rests = std::iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
    }
}

impl FromIterator<usize> for Values {
    fn from_iter<I: IntoIterator<Item = usize>>(values: I) -> Self {
        Self(values.into_iter().fold(0, |set, value| set | 1 << value))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) enum Origin {
    Step,
    /// It is in an array before the first step.
    Source,
    /// A source in the first turn. In each later one, it is this value of the turn before.
    Carried(u8),
}

/// What an array holds between two writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Value {
    pub(crate) cell: CellType,
    pub(crate) size: Extent,
    pub(crate) origin: Origin,
}

impl Value {
    /// As steps pass it on. They convert what they read and store themselves, so a double is two words here.
    pub(crate) fn texel(self) -> CellType {
        self.cell.carrier()
    }
}

/// One call.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Step {
    pub(crate) linkage: Linkage,
    pub(crate) rect: Rect,
    /// Whether cells of the box may stay as they were.
    pub(crate) discards: bool,
    /// By texture unit.
    pub(crate) inputs: SmallVec<[u8; 16]>,
    /// For each output that is stored: its value, and the one that shows where a cell is not written, if any is not.
    pub(crate) outputs: SmallVec<[(u8, Option<u8>); 8]>,
}

impl Step {
    pub(crate) fn reads(&self) -> impl Iterator<Item = usize> {
        self.inputs.iter().map(|&input| input.into()).chain(self.underlays())
    }

    /// The values that show where it leaves cells unwritten.
    pub(super) fn underlays(&self) -> impl Iterator<Item = usize> {
        self.outputs.iter().filter_map(|output| output.1).map(usize::from)
    }

    pub(crate) fn writes(&self) -> impl Iterator<Item = usize> {
        self.outputs.iter().map(|output| output.0.into())
    }
}

/// The first level of a reduction that follows the steps: each run of this many rows of a column becomes one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Fold {
    pub(crate) value: u8,
    pub(crate) operation: Operation,
    pub(crate) rows: u32,
}

/// All its steps write arrays of one size. If it carries a value, they run for several *turns*.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Chain {
    pub(crate) values: Vec<Value>,
    pub(crate) steps: Vec<Step>,
    pub(crate) fold: Option<Fold>,
    /// The values that are still in their arrays at the end.
    pub(crate) finals: Values,
    /// Those of them that must be stored.
    pub(crate) results: Values,
}

impl Chain {
    pub(crate) fn size(&self) -> Extent {
        self.values[usize::from(self.steps[0].outputs[0].0)].size
    }

    /// In order of texture unit.
    pub(crate) fn sources(&self) -> impl Iterator<Item = usize> {
        (0..self.values.len()).filter(|&value| self.values[value].origin != Origin::Step)
    }

    /// Each carried source, with the value that becomes it.
    pub(crate) fn carries(&self) -> impl Iterator<Item = (usize, usize)> {
        self.values.iter().enumerate().filter_map(|(source, value)| match value.origin {
            Origin::Carried(next) => Some((source, next.into())),
            _ => None,
        })
    }

    pub(crate) fn repeats(&self) -> bool {
        self.carries().next().is_some()
    }

    /// The box that is written over a source, if it is flat and nothing needs more of it than the *fringe* around that.
    pub(crate) fn cover(&self, source: usize) -> Option<Rect> {
        let mut users = self.steps.iter().filter(|step| step.reads().any(|value| value == source));
        let (step, is_carried_on) = (users.next()?, self.carries().any(|(_, next)| next == source));
        let is_read = step.inputs.contains(&(source as u8)) || users.next().is_some() || is_carried_on;
        (!is_read && !step.discards && !self.size().is_volume()).then_some(step.rect)
    }

    /// The values of which a next turn would take only the fringe, each with its box. Those that are `stored` are left out.
    pub(crate) fn fringes(&self, stored: Values) -> impl Iterator<Item = (usize, Rect)> {
        let unstored = self.carries().filter(move |&(_, next)| self.is_fleeting(next) && !stored.has(next));
        unstored.filter_map(|(source, next)| Some((next, self.cover(source)?)))
    }

    /// The values that a launch writes to its outputs, in order. A fold's totals follow them.
    pub(crate) fn outputs(&self, stored: Values) -> impl Iterator<Item = usize> {
        stored.iter().chain(self.fringes(stored).map(|(value, _)| value))
    }

    /// These values, and all that they are made from within a turn.
    pub(crate) fn origins(&self, values: Values) -> Values {
        self.steps.iter().rfold(values, |needed, step| match step.writes().any(|value| needed.has(value)) {
            true => needed.with(step.reads().collect()),
            false => needed,
        })
    }

    /// Whether a value exists only on the chip, at least in some turn.
    pub(crate) fn is_fleeting(&self, value: usize) -> bool {
        self.values[value].origin != Origin::Source
    }
}
