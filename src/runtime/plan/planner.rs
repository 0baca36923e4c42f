//! Finds the group of launches at the head of a window that could run as one.
//!
//! That is a *loop*, if the launches repeat and each turn builds on the last. Otherwise it is the longest run of them
//! that pass results to each other. Nothing is allocated once it is steady.

use super::launch::Launch;
use super::turn::{Sequence, Shapes, Turn, last_value};
use crate::cell::Operation;
use crate::compiler::fusion::{Fold, MAX_VALUES, Origin, Values};
use crate::id::ArrayId;

/// A loop with this many turns is taken with no look for anything longer.
const SURE_TURNS: usize = 4;
/// One with this many is not made part of the run before it, whose shader would have a copy of each turn.
const LONG_TURNS: usize = 6;
const MAX_LONG_STEPS: usize = 4;
/// The arrays that one group may write.
const MAX_WRITTEN: usize = 64;

/// A reduction of a whole array, which comes after the window.
#[derive(Clone, Copy)]
pub(crate) struct Reduction {
    pub(crate) array: ArrayId,
    pub(crate) operation: Operation,
    /// Those of a run, as the reduction's kernel takes them.
    pub(crate) rows: u32,
}

/// An array that a group writes, and the value that it ends with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Written {
    pub(crate) array: ArrayId,
    pub(crate) turn: usize,
    pub(crate) value: usize,
}

#[derive(Default)]
pub(crate) struct Planner {
    first: Turn,
    /// The array of each value, in the last turn that was counted and in the one after it.
    last: Vec<ArrayId>,
    next: Vec<ArrayId>,
    /// For each source, the value of the turn before that it is.
    carries: Vec<(usize, usize)>,
    written: Vec<Written>,
}

impl Planner {
    pub(crate) fn sequence(&self) -> &Sequence {
        &self.first.sequence
    }

    /// The array of each value in the first turn.
    pub(crate) fn first_arrays(&self) -> &[ArrayId] {
        &self.first.arrays
    }

    /// The same for the last turn that was [counted](Self::count).
    pub(crate) fn last_arrays(&self) -> &[ArrayId] {
        &self.last
    }

    /// What the turns that were counted leave behind.
    pub(crate) fn written(&self) -> &[Written] {
        &self.written
    }

    /// Makes the [sequence](Self::sequence) that of the first group. Returns whether more launches could change that.
    pub(crate) fn find(&mut self, window: &[Launch], reduction: Option<Reduction>, shapes: &impl Shapes) -> bool {
        self.find_group(window, reduction, true, shapes)
    }

    /// The same, but what repeats is taken step by step.
    pub(crate) fn find_run(&mut self, window: &[Launch], shapes: &impl Shapes) {
        self.find_group(window, None, false, shapes);
    }

    fn find_group(
        &mut self,
        window: &[Launch],
        reduction: Option<Reduction>,
        may_loop: bool,
        shapes: &impl Shapes,
    ) -> bool {
        let (mut connected, mut looping, mut is_open) = (1, None, true);
        self.first.clear();
        self.first.push(&window[0], shapes);
        for (steps, launch) in window.iter().enumerate().skip(1) {
            let may_repeat = may_loop && launch.program == window[0].program;
            let turns = if may_repeat { self.trace(window, SURE_TURNS, shapes) } else { 1 };
            let is_longer = turns > 1 && looping.is_none_or(|(earlier, times)| earlier * times < steps * turns);
            if is_longer && self.reuses_an_array() && self.has_cycle() {
                looping = Some((steps, turns));
            }
            is_open = looping.is_none_or(|(_, turns)| turns < SURE_TURNS) && self.first.admits(launch);
            is_open &= !(may_loop && starts_long_loop(&window[steps - 1..]));
            if !is_open {
                break;
            }
            self.first.push(launch, shapes);
            connected = if self.first.is_connected() { steps + 1 } else { connected };
        }
        let looping = looping.filter(|&(steps, turns)| turns == SURE_TURNS || steps * (turns + 1) > connected);
        let steps = looping.map_or(connected, |(steps, _)| steps);
        if steps != self.first.steps() {
            self.first.clear();
            window[..steps].iter().for_each(|launch| self.first.push(launch, shapes));
        }
        if looping.is_some() {
            self.trace(window, 2, shapes);
            self.close_loop();
        } else {
            self.close_run(reduction.filter(|_| steps == window.len()));
        }
        is_open
    }

    /// The turns of the sequence at the head of the window, up to `limit`.
    pub(crate) fn count(&mut self, window: &[Launch], limit: usize, shapes: &impl Shapes) -> usize {
        self.trace(window, if self.first.sequence.chain.repeats() { limit } else { 1 }, shapes)
    }

    fn trace(&mut self, window: &[Launch], limit: usize, shapes: &impl Shapes) -> usize {
        self.last.clone_from(&self.first.arrays);
        self.written.clear();
        self.note_writes(0);
        let mut turns = 1;
        for launches in window.chunks_exact(self.first.steps()).take(limit).skip(1) {
            let has_room = self.written.len() + self.last.len() <= MAX_WRITTEN;
            if !(has_room
                && self.first.is_repeated_by(launches, &mut self.next, shapes)
                && self.carries_alike(turns == 1))
            {
                break;
            }
            std::mem::swap(&mut self.last, &mut self.next);
            self.note_writes(turns);
            turns += 1;
        }
        turns
    }

    /// Whether the next turn takes its sources from the last one just as the second did from the first.
    fn carries_alike(&mut self, is_second: bool) -> bool {
        let chain = &self.first.sequence.chain;
        let carries =
            chain.sources().map(|source| last_value(&self.last, self.next[source]).map(|next| (source, next)));
        if is_second {
            self.carries.clear();
            self.carries
                .extend(chain.sources().map_while(|source| Some((source, last_value(&self.last, self.next[source])?))));
        }
        // A result that nothing reads must be overwritten, or it would have to be stored in every turn.
        let taken = self.first.consumed.with(self.carries.iter().map(|carry| carry.1).collect());
        carries.eq(self.carries.iter().copied().map(Some))
            && chain.finals.iter().all(|value| taken.has(value) || self.last[value] == self.next[value])
    }

    fn note_writes(&mut self, turn: usize) {
        let chain = &self.first.sequence.chain;
        for value in chain.finals.iter().filter(|&value| chain.values[value].origin == Origin::Step) {
            let written = Written { array: self.last[value], turn, value };
            match self.written.iter_mut().find(|earlier| earlier.array == written.array) {
                Some(earlier) => *earlier = written,
                None => self.written.push(written),
            }
        }
    }

    /// Turns that only ever write new arrays make a history, which is there to be read.
    fn reuses_an_array(&self) -> bool {
        self.written.iter().any(|written| written.turn > 0 && self.first.arrays.contains(&written.array))
    }

    /// Whether a shader reads some result, turn after turn, for its own successor. To show through a box is not enough.
    fn has_cycle(&self) -> bool {
        // For each value: those that shaders have read for it, and those that it has anything of, itself included.
        let (chain, mut read) = (&self.first.sequence.chain, [Values::default(); MAX_VALUES]);
        let mut all: [Values; MAX_VALUES] = std::array::from_fn(|value| Values(1 << value));
        for _ in 0..=self.carries.len() {
            for step in &chain.steps {
                let inputs =
                    step.inputs.iter().map(|&input| all[usize::from(input)]).fold(Values::default(), Values::with);
                for (value, old) in step.outputs.iter().copied() {
                    let [value, old] = [value, old.unwrap_or(value)].map(usize::from);
                    (read[value], all[value]) = (inputs.with(read[old]), inputs.with(all[old]).with(all[value]));
                }
            }
            for &(source, next) in self.carries.iter().filter(|(source, next)| source != next) {
                (read[source], all[source]) = (read[next], all[source].with(all[next]));
            }
            if chain.steps.iter().flat_map(|step| step.writes()).any(|value| read[value].has(value)) {
                return true;
            }
        }
        false
    }

    /// What the next turn would take whole is stored, beside what nothing reads.
    fn close_loop(&mut self) {
        self.store_unread();
        let chain = &mut self.first.sequence.chain;
        let changing = self.carries.iter().filter(|(source, next)| source != next);
        changing.for_each(|&(source, next)| chain.values[source].origin = Origin::Carried(next as u8));
        let taken = chain.carries().filter(|&(source, next)| chain.is_fleeting(next) && chain.cover(source).is_none());
        chain.results = chain.results.with(taken.map(|carry| carry.1).collect());
    }

    /// What replaces a source is stored, since the next such run will want it, and so is what nothing reads.
    fn close_run(&mut self, reduction: Option<Reduction>) {
        let Turn { sequence: Sequence { chain, .. }, arrays, consumed } = &mut self.first;
        chain.fold = reduction.and_then(|Reduction { array, operation, rows }| {
            let value = last_value(arrays, array).filter(|&value| chain.is_fleeting(value))?;
            consumed.add(value);
            Some(Fold { value: value as u8, operation, rows })
        });
        let replacing =
            chain.sources().filter_map(|source| last_value(arrays, arrays[source]).filter(|&it| it != source));
        chain.results = replacing.collect();
        self.store_unread();
    }

    fn store_unread(&mut self) {
        let Turn { sequence: Sequence { chain, .. }, consumed, .. } = &mut self.first;
        let is_unread = |&value: &usize| !consumed.has(value) && chain.values[value].origin == Origin::Step;
        chain.results = chain.results.with(chain.finals.iter().filter(is_unread).collect());
    }
}

/// Whether the same few calls are made again and again from the second launch on, and not from the first.
fn starts_long_loop(launches: &[Launch]) -> bool {
    let repeats = |place: usize, steps: usize| {
        let call = |place: usize| launches.get(place).map(|launch| (launch.program, launch.rect));
        call(place + steps).is_some_and(|later| call(place) == Some(later))
    };
    (1..=MAX_LONG_STEPS)
        .any(|steps| !repeats(0, steps) && (1..=steps * (LONG_TURNS - 1)).all(|place| repeats(place, steps)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cell::CellType;
    use crate::extent::Extent;
    use crate::id::ProgramId;
    use crate::rect::Rect;

    fn shapes(_: ArrayId) -> (CellType, Extent) {
        (CellType::FLOAT, Extent::new(8, 6))
    }

    fn call(program: u32, inputs: &[u64], output: u64) -> Launch {
        Launch { program: ProgramId(program), ..Launch::of(inputs, &[output]) }
    }

    /// The steps and turns of the first group, the arrays that it stores, and those that it leaves unstored.
    fn planned(window: &[Launch], reduction: Option<Reduction>) -> (usize, usize, Vec<u64>, Vec<u64>) {
        let mut planner = Planner::default();
        planner.find(window, reduction, &shapes);
        let (turns, chain) = (planner.count(window, 8, &shapes), &planner.sequence().chain);
        let stored: Vec<u64> = chain.results.iter().map(|value| planner.last_arrays()[value].0).collect();
        let unstored = planner.written().iter().map(|it| it.array.0).filter(|array| !stored.contains(array)).collect();
        (chain.steps.len(), turns, stored, unstored)
    }

    fn repeated(turn: impl Fn(u64) -> Vec<Launch>) -> Vec<Launch> {
        (0..12).flat_map(turn).collect()
    }

    #[test]
    fn arrays_may_stay_in_place_swap_or_rotate() {
        assert_eq!(planned(&repeated(|_| vec![call(1, &[0], 0)]), None), (1, 8, vec![0], vec![]));
        assert_eq!(planned(&repeated(|n| vec![call(1, &[n % 2], (n + 1) % 2)]), None), (1, 8, vec![0], vec![1]));
        let leapfrog = repeated(|n| vec![call(1, &[n % 3, (n + 1) % 3], (n + 2) % 3)]);
        assert_eq!(planned(&leapfrog, None), (1, 8, vec![2, 0], vec![1]));
        let two_kernels = repeated(|_| vec![call(1, &[0], 1), call(2, &[0, 1], 0)]);
        assert_eq!(planned(&two_kernels, None), (2, 8, vec![0], vec![1]));
    }

    #[test]
    fn a_pipeline_that_repeats_is_cut_after_its_result_wherever_the_window_starts() {
        let window = repeated(|_| vec![call(1, &[0], 1), call(2, &[1], 2), call(3, &[2], 3)]);
        assert_eq!(planned(&window, None), (3, 1, vec![3], vec![1, 2]));
        assert_eq!(planned(&window[1..], None), (2, 1, vec![3], vec![2]));
        assert_eq!(planned(&window[2..], None), (1, 1, vec![3], vec![]));
    }

    #[test]
    fn a_result_that_nothing_reads_is_never_skipped() {
        for rect in [Rect::new(0, 0, 8, 6), Rect::new(1, 1, 6, 4)] {
            assert_eq!(
                planned(&repeated(|_| vec![Launch { rect, ..call(1, &[0], 1) }]), None),
                (1, 1, vec![1], vec![])
            );
        }
        let history = repeated(|n| vec![Launch::of(&[0], &[0, 10 + n])]);
        let (steps, turns, stored, _) = planned(&history, None);
        assert_eq!((turns, stored.len()), (1, steps + 1));
    }

    #[test]
    fn boxes_at_the_boundary_stay_in_the_loop() {
        let rects = [Rect::new(0, 1, 8, 4), Rect::new(0, 0, 8, 1), Rect::new(0, 5, 8, 1)];
        let window = repeated(|n| rects.map(|rect| Launch { rect, ..call(1, &[n % 2], (n + 1) % 2) }).into());
        assert_eq!(planned(&window, None), (3, 8, vec![0], vec![1]));
    }

    #[test]
    fn a_history_is_no_loop() {
        assert_eq!(planned(&repeated(|n| vec![call(1, &[n], n + 1)]), None).1, 1);
    }

    #[test]
    fn a_run_takes_in_a_few_repeats_and_ends_before_many() {
        let sweeps = |count| [vec![call(1, &[0], 1)], vec![call(2, &[1], 1); count], vec![call(3, &[1], 2)]].concat();
        assert_eq!([4, 20].map(|count| planned(&sweeps(count), None).0), [6, 1]);
    }

    #[test]
    fn a_reduction_consumes_the_last_result() {
        let reduction = Some(Reduction { array: ArrayId(1), operation: Operation::Sum, rows: 8 });
        assert_eq!(planned(&[call(1, &[0], 1)], reduction), (1, 1, vec![], vec![1]));
        assert_eq!(planned(&[call(1, &[1], 1)], reduction), (1, 1, vec![1], vec![]));
    }
}
