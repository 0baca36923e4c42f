//! The groups of one sequence: what their constants do, which of their values are read later, and how they run.

use std::rc::Rc;
use std::sync::Arc;

use super::allowance::Allowance;
use super::candidates;
use super::fused::{Fused, Targets, connect_sources};
use super::search::{Occasion, Search};
use crate::cache::Key;
use crate::compiler::fusion::{Chain, Fusion, Layout, MAX_TURNS, Values};
use crate::compiler::{Kernel, Shader};
use crate::error::Result;
use crate::id::ProgramId;
use crate::runtime::launcher::Call;
use crate::runtime::plan::{Launch, Planner, Sequence};
use crate::runtime::programs::Programs;
use crate::runtime::store::{Stepwise, Store};
use crate::runtime::tuning::{LEAST_LAUNCH_SECONDS, Steadiness};

/// If what was not stored is asked for more often than once in this many launches, it is stored from then on.
const LAUNCHES_A_MISS: u64 = 32;
/// After this many groups in a row with too few turns for its shader, a site looks for another.
const MAX_SHORT_GROUPS: u32 = 16;

/// What all the groups have in common.
struct Subject {
    chain: Arc<Chain>,
    kernels: Vec<Arc<Kernel>>,
    layout: Layout,
    /// Linked when it is first needed.
    stepwise: Option<Rc<Stepwise>>,
    /// It has the constants of the latest group.
    call: Call,
    steadiness: Steadiness,
    most_turns: usize,
}

pub(super) struct Site {
    pub(super) programs: Vec<ProgramId>,
    pub(super) search: Search,
    subject: Subject,
    targets: Targets,
    fused_launches: u64,
    short_groups: u32,
}

/// A group at the head of the window, with the device that it is to run on.
pub(super) struct Group<'a> {
    pub(super) planner: &'a Planner,
    pub(super) launches: &'a [Launch],
    pub(super) programs: &'a mut Programs,
    pub(super) store: &'a mut Store,
}

impl Site {
    /// `launches` start with a turn of it.
    pub(super) fn new(sequence: &Sequence, launches: &[Launch], programs: &Programs, uses_cache: bool) -> Self {
        let (kernels, keys): (Vec<_>, Vec<_>) =
            sequence.programs.iter().map(|&program| programs.kernel(program)).unzip();
        let (chain, tuner) = (Arc::new(sequence.chain.clone()), &programs.tuner);
        let layout = Layout::new(&chain, &kernels);
        let mut call = Call::new(&layout.interface);
        copy_constants(&layout, &mut call, 0, launches);
        let (words, key) =
            (&call.parameters[layout.turn(0)], uses_cache.then(|| Key::of(&(keys, &chain, tuner.searches))));
        let (search, steadiness) = (Search::new(key, chain.results, words, tuner), Steadiness::new(words));
        let subject = Subject { chain, kernels, layout, stepwise: None, call, steadiness, most_turns: 1 };
        Self {
            programs: sequence.programs.clone(),
            search,
            subject,
            targets: Targets::default(),
            fused_launches: 0,
            short_groups: 0,
        }
    }

    pub(super) fn chain(&self) -> &Chain {
        &self.subject.chain
    }

    /// The turns that a group should have.
    pub(super) fn turns(&self) -> usize {
        match &self.search.best {
            Some(best) => best.turns,
            None if self.search.wants_timing() => 4,
            None => MAX_TURNS,
        }
    }

    /// Whether a group with other [turns](Self::turns) than those would run unfused.
    pub(super) fn has_fixed_turns(&self) -> bool {
        self.search.best.as_ref().is_some_and(Fused::has_fixed_turns)
    }

    /// Takes a group's constants, and drops a shader that is wrong for them. `later` are the launches after it.
    pub(super) fn watch(&mut self, group: &Group<'_>, later: &[Launch]) {
        let Subject { chain, layout, call, steadiness, most_turns, .. } = &mut self.subject;
        let turns = group.launches.chunks(chain.steps.len());
        *most_turns = turns.len().max(*most_turns);
        for (turn, launches) in turns.enumerate().filter(|_| layout.turn_words > 0) {
            copy_constants(layout, call, turn, launches);
            steadiness.watch(&call.parameters[layout.turn(turn)]);
        }
        match &self.search.best {
            Some(best) if !self.subject.suits(&best.steady, &best.executable.shader) => self.search.restart(),
            Some(_) => {}
            None => {
                let chain = &self.subject.chain;
                let served = chain.outputs(self.search.stored).collect::<Values>();
                let unstored = chain.finals.iter().filter(|&value| chain.is_fleeting(value) && !served.has(value));
                let read =
                    unstored.filter(|&value| Launch::read_before_replaced(later, group.planner.last_arrays()[value]));
                let read = read.collect();
                self.store_too(read);
            }
        }
        self.learn_from_misses(group.programs);
    }

    fn store_too(&mut self, values: Values) {
        if self.search.stored.with(values) != self.search.stored {
            self.search.stored = self.search.stored.with(values);
            // What the old shader still owes says nothing about the new one.
            self.subject.stepwise = None;
            self.search.restart();
        }
    }

    fn learn_from_misses(&mut self, programs: &Programs) {
        let Some(stepwise) = &self.subject.stepwise else { return };
        let (misses, before) = (stepwise.misses.get(), self.search.stored);
        if misses.count.saturating_sub(1) * LAUNCHES_A_MISS > self.fused_launches {
            (_, self.fused_launches) = (stepwise.misses.take(), 0);
            self.store_too(misses.values);
            if self.search.stored == before {
                let fusion = self.subject.fusion(before, programs);
                self.search.give_up(candidates::in_parts(&fusion, "the arrays between the turns are read"));
            }
        }
    }

    /// Takes the steps of the search that are due. With a `choice`, it builds that candidate at once.
    pub(super) fn search(&mut self, group: &mut Group<'_>, allowance: &mut Allowance, choice: Option<usize>) {
        if self.search.is_settled() || !(choice.is_some() || self.search.budget.take_step()) {
            return;
        }
        let (tuner, mut at_hand) = (group.programs.tuner.clone(), AtHand { subject: &mut self.subject, group });
        match choice {
            Some(choice) => self.search.force(choice, &mut at_hand, &tuner),
            None => while !self.search.is_settled() && self.search.step(&mut at_hand, allowance, &tuner) {},
        }
    }

    /// Returns about its seconds, if it ran.
    pub(super) fn run_fused(&mut self, group: &mut Group<'_>) -> Option<f64> {
        let turns = group.launches.len() / self.programs.len();
        let best = self.search.best.as_ref()?;
        self.short_groups = if best.can_make(turns) { 0 } else { self.short_groups + u32::from(turns > 1) };
        if self.short_groups == MAX_SHORT_GROUPS {
            (self.subject.most_turns, self.short_groups) = (turns, 0);
            self.search.restart();
        }
        let best = self.search.best.as_ref().filter(|best| best.can_make(turns))?;
        let parts = (&self.subject.stepwise(group).ok()?, &mut self.subject.call, &mut self.targets);
        self.fused_launches += 1;
        best.run(parts, (group.planner, turns), group.store, &group.programs.tuner.kernels).ok()?;
        Some((best.seconds * turns as f64).max(LEAST_LAUNCH_SECONDS))
    }
}

fn copy_constants(layout: &Layout, call: &mut Call, turn: usize, launches: &[Launch]) {
    let words = &mut call.parameters[layout.turn(turn)];
    layout.steps.iter().zip(launches).for_each(|(step, launch)| launch.constants.copy_last(&mut words[step.clone()]));
}

impl Subject {
    fn fusion(&self, stored: Values, programs: &Programs) -> Fusion {
        let words = self.call.parameters[self.layout.turn(0)].iter().enumerate();
        let steady = words.map(|(word, &value)| self.steadiness.is_steady(word).then_some(value)).collect();
        Fusion {
            chain: self.chain.clone(),
            kernels: self.kernels.clone(),
            target: programs.target().clone(),
            stored,
            steady,
        }
    }

    fn suits(&self, steady: &[usize], shader: &Shader) -> bool {
        steady.iter().all(|&word| self.steadiness.is_steady(word)) && self.call.bears_out(shader)
    }

    fn stepwise(&mut self, group: &mut Group<'_>) -> Result<Rc<Stepwise>> {
        if let Some(stepwise) = &self.stepwise {
            return Ok(stepwise.clone());
        }
        let steps = self
            .kernels
            .iter()
            .zip(group.launches)
            .map(|(kernel, launch)| Ok((kernel.clone(), group.programs.plain(launch)?)));
        let (chain, layout) = (self.chain.clone(), self.layout.clone());
        let stepwise = Stepwise { chain, layout, steps: steps.collect::<Result<_>>()?, misses: Default::default() };
        Ok(self.stepwise.insert(Rc::new(stepwise)).clone())
    }
}

struct AtHand<'a, 'g> {
    subject: &'a mut Subject,
    group: &'a mut Group<'g>,
}

impl Occasion for AtHand<'_, '_> {
    fn fusion(&self, stored: Values) -> Fusion {
        self.subject.fusion(stored, self.group.programs)
    }

    fn suits(&self, steady: &[usize], shader: &Shader) -> bool {
        self.subject.suits(steady, shader)
    }

    fn connect(&mut self) -> Result<(Rc<Stepwise>, Call)> {
        let mut call = self.subject.call.clone();
        connect_sources(&self.subject.chain, &mut call, self.group.planner, self.group.store)?;
        Ok((self.subject.stepwise(self.group)?, call))
    }

    fn most_turns(&self) -> usize {
        self.subject.most_turns
    }
}
