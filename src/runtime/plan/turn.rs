//! Neighbouring launches as one chain, which is built a launch at a time.

use super::launch::{Launch, Resource};
use crate::cell::CellType;
use crate::compiler::fusion::{Chain, MAX_STEPS, MAX_VALUES, Origin, Step, Value, Values};
use crate::extent::Extent;
use crate::id::{ArrayId, ProgramId};

/// A launch with more inputs than this is never fused, nor is a chain with more sources.
pub(crate) const MAX_SOURCES: usize = 14;

/// Gives an array's cell type and size.
pub(crate) trait Shapes: Fn(ArrayId) -> (CellType, Extent) {}
impl<F: Fn(ArrayId) -> (CellType, Extent)> Shapes for F {}

/// What one fused shader can stand for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sequence {
    pub(crate) chain: Chain,
    /// One for each step.
    pub(crate) programs: Vec<ProgramId>,
}

#[derive(Default)]
pub(super) struct Turn {
    pub(super) sequence: Sequence,
    /// The array of each value.
    pub(super) arrays: Vec<ArrayId>,
    /// The values that a shader reads.
    pub(super) consumed: Values,
}

/// The value that an array has at the end of a turn with these arrays.
pub(super) fn last_value(arrays: &[ArrayId], array: ArrayId) -> Option<usize> {
    arrays.iter().rposition(|&other| other == array)
}

impl Turn {
    pub(super) fn clear(&mut self) {
        let Sequence { chain, programs } = &mut self.sequence;
        (chain.fold, chain.finals, chain.results, self.consumed) = Default::default();
        chain.values.clear();
        chain.steps.clear();
        programs.clear();
        self.arrays.clear();
    }

    pub(super) fn steps(&self) -> usize {
        self.sequence.programs.len()
    }

    pub(super) fn admits(&self, launch: &Launch) -> bool {
        let (chain, ports) = (&self.sequence.chain, launch.ports.len());
        let unknown = |array: &ArrayId| !self.arrays.contains(array);
        let sources = launch.inputs().chain(launch.underlays()).filter(unknown).count() + chain.sources().count();
        self.steps() < MAX_STEPS
            && launch.extent == chain.size()
            && sources <= MAX_SOURCES
            && self.arrays.len() + 2 * ports <= MAX_VALUES
            && !launch.outputs().any(|array| self.would_waste(launch, array))
    }

    /// Whether the launch overwrites a result that nothing has read. Its work must be done all the same.
    fn would_waste(&self, launch: &Launch, array: ArrayId) -> bool {
        let mut writers = self.sequence.chain.steps.iter().rev().filter_map(|step| {
            step.writes().find(|&value| self.arrays[value] == array).map(|value| (step.rect, self.consumed.has(value)))
        });
        !launch.inputs().any(|input| input == array)
            && writers
                .by_ref()
                .take_while(|&(_, is_consumed)| !is_consumed)
                .any(|(rect, _)| rect == launch.rect || launch.replaces(Resource::Array(array)))
    }

    pub(super) fn push(&mut self, launch: &Launch, shapes: &impl Shapes) {
        let inputs = launch.inputs().map(|array| self.read(array, shapes)).collect();
        let outputs = launch.outputs().map(|array| {
            let old = (!launch.replaces(Resource::Array(array))).then(|| self.read(array, shapes));
            (self.add(array, Origin::Step, shapes), old)
        });
        let (linkage, rect, discards) = (launch.linkage(), launch.rect, launch.discards);
        let step = Step { linkage, rect, discards, outputs: outputs.collect(), inputs };
        step.inputs.iter().for_each(|&value| self.consumed.add(value.into()));
        self.sequence.chain.steps.push(step);
        self.sequence.programs.push(launch.program);
    }

    fn read(&mut self, array: ArrayId, shapes: &impl Shapes) -> u8 {
        last_value(&self.arrays, array).map_or_else(|| self.add(array, Origin::Source, shapes), |value| value as u8)
    }

    fn add(&mut self, array: ArrayId, origin: Origin, shapes: &impl Shapes) -> u8 {
        let (chain, (cell, size)) = (&mut self.sequence.chain, shapes(array));
        chain.finals.0 &= !last_value(&self.arrays, array).map_or(0, |old| 1 << old);
        chain.finals.add(self.arrays.len());
        chain.values.push(Value { cell, size, origin });
        self.arrays.push(array);
        self.arrays.len() as u8 - 1
    }

    /// Whether results link every step to every other.
    pub(super) fn is_connected(&self) -> bool {
        let steps = &self.sequence.chain.steps;
        let made = |step: &Step| step.writes().collect::<Values>();
        let all_made = steps.iter().map(made).fold(Values::default(), Values::with);
        let (mut linked, mut before) = (made(&steps[0]), Values::default());
        while linked != before {
            before = linked;
            for step in steps {
                let touched = made(step).0 | step.reads().collect::<Values>().0 & all_made.0;
                linked.0 |= if touched & linked.0 != 0 { touched } else { 0 };
            }
        }
        linked == all_made
    }

    /// Finds the array of each value in another turn. Returns whether its launches are these, but for the names of
    /// their arrays and for their constants.
    pub(super) fn is_repeated_by(&self, launches: &[Launch], arrays: &mut Vec<ArrayId>, shapes: &impl Shapes) -> bool {
        let Sequence { chain, programs } = &self.sequence;
        arrays.clear();
        // Values are numbered in the order in which they appear.
        let mut bind = |value: u8, array: ArrayId| {
            let value = usize::from(value);
            if value < arrays.len() {
                return arrays[value] == array;
            }
            let is_alike = last_value(arrays, array) == last_value(&self.arrays[..value], self.arrays[value])
                && (array == self.arrays[value]
                    || shapes(array) == (chain.values[value].cell, chain.values[value].size));
            arrays.push(array);
            is_alike
        };
        launches.iter().zip(&chain.steps).zip(programs).all(|((launch, step), &program)| {
            (launch.program, launch.rect, launch.linkage()) == (program, step.rect, step.linkage)
                && launch.inputs().zip(&step.inputs).all(|(array, &value)| bind(value, array))
                && launch
                    .outputs()
                    .zip(&step.outputs)
                    .all(|(array, &(value, old))| old.is_none_or(|old| bind(old, array)) && bind(value, array))
        })
    }
}
