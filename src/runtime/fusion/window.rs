//! The latest launches, which are run when it is known what they belong with.
//!
//! A launch is held back only where a fused shader may be waiting for it. Any other runs at once, and stays here only
//! to be planned with its neighbours, so that their site learns what they cost.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::allowance::Allowance;
use super::explanation::Note;
use super::site::{Group, Site};
use super::sites::{Shared, Sites};
use super::standing::Standing;
use crate::id::ProgramId;
use crate::runtime::plan::{Launch, Planner, Reduction, Shapes};
use crate::runtime::programs::{FusionNote, Programs};
use crate::runtime::store::Store;
use crate::runtime::tuning::{LEAST_LAUNCH_SECONDS, ROUND_TRIP_SECONDS, Stopwatch};
use crate::settings::Fusing;

const LENGTH: usize = 64;
const EARLY_LOOKS: [usize; 3] = [8, 16, 32];
/// After this many launches in which nothing could be fused, short ones are not even planned for a while.
const PATIENCE: usize = 4 * LENGTH;
const REST: usize = 16 * PATIENCE;
/// The most work that stays held past the end of a batch.
const MAX_HELD_SECONDS: f64 = 0.25;

/// A fused launch covers whole arrays. They may have so many times the cells of its boxes, and a few more.
const MAX_WASTE: usize = 3;
const FREE_CELLS: usize = 1 << 16;

/// What runs launches.
pub(crate) struct Runner<'a> {
    pub(crate) programs: &'a mut Programs,
    pub(crate) store: &'a mut Store,
    /// It is told the cells of each launch that goes to the driver.
    pub(crate) launched: &'a mut dyn FnMut(usize),
}

/// Why the head of the window is run.
#[derive(Clone, Copy)]
enum Cause {
    Full,
    /// A group that could still grow may stay.
    Checkpoint,
    Emptying(Option<Reduction>),
}

/// What the head of the window is.
enum Head {
    /// This many launches that run one by one.
    Apart(usize, Note),
    /// Turns of the planner's sequence, within this many launches.
    Turns(Shared, usize),
}

pub(crate) struct Fuser {
    launches: VecDeque<Launch>,
    /// The seconds of each launch at the head that has run already.
    done: VecDeque<f64>,
    /// The launches since it was last empty.
    pushed: usize,
    planner: Planner,
    sites: Sites,
    standings: FxHashMap<ProgramId, Standing>,
    programs_seen: usize,
    allowance: Allowance,
    /// Why nothing is fused.
    obstacle: Option<&'static str>,
    /// The candidate that is built at once, and runs with no trial.
    forced: Option<usize>,
    /// The launches since one last belonged to a site that came again, and has a future.
    fruitless: usize,
}

impl Fuser {
    pub(crate) fn new(fusing: Fusing, obstacle: Option<&'static str>) -> Self {
        let (planner, sites, standings, allowance) = Default::default();
        Self {
            // With room to spare, the launches seldom have to be moved to lie in one piece.
            launches: VecDeque::with_capacity(16 * LENGTH),
            done: VecDeque::with_capacity(LENGTH),
            pushed: 0,
            planner,
            sites,
            standings,
            programs_seen: 0,
            allowance,
            obstacle: obstacle.or((fusing == Fusing::Never).then_some("fusion is off (GPCOGL_FUSE=0)")),
            forced: if let Fusing::Always(choice) = fusing { Some(choice) } else { None },
            fruitless: 0,
        }
    }

    pub(crate) fn is_holding(&self) -> bool {
        self.done.len() < self.launches.len()
    }

    pub(crate) fn push(&mut self, launch: Launch, runner: &mut Runner<'_>) {
        let standing = self.standings.entry(launch.program).or_insert_with(|| {
            self.programs_seen += 1;
            Standing::new(
                self.obstacle.or_else(|| runner.programs.obstacle_to_fusion(launch.program)),
                self.programs_seen,
            )
        });
        let obstacle = standing.obstacle.or_else(|| launch.dst().is_none().then_some("its first output is not stored"));
        let is_held = standing.count() || self.forced.is_some();
        let is_resting = !is_held && standing.is_short() && self.fruitless % (PATIENCE + REST) >= PATIENCE;
        if obstacle.is_some() || is_resting {
            obstacle.inspect(|&reason| standing.take_note(&Note::Alone(reason)));
            self.fruitless += usize::from(obstacle.is_none());
            self.empty(None, runner);
            run_alone(&launch, &mut self.standings, &mut self.allowance, runner);
            return;
        }
        if !is_held && !self.is_holding() {
            self.done.push_back(run_alone(&launch, &mut self.standings, &mut self.allowance, runner));
        }
        self.launches.push_back(launch);
        while self.launches.len() >= LENGTH {
            self.run_head(Cause::Full, runner);
        }
        // The device may be idle, so the first groups do not wait for a full window.
        self.pushed += 1;
        if EARLY_LOOKS.contains(&self.pushed) && self.held_seconds().is_some() {
            self.end_batch(runner);
        }
    }

    /// Runs all that is held. A `reduction` comes next.
    pub(crate) fn empty(&mut self, reduction: Option<Reduction>, runner: &mut Runner<'_>) {
        while !self.launches.is_empty() {
            self.run_head(Cause::Emptying(reduction), runner);
        }
        self.pushed = 0;
    }

    /// For the end of a batch, which may fall in the middle of a group. Returns about the seconds of what stays held.
    pub(crate) fn end_batch(&mut self, runner: &mut Runner<'_>) -> f64 {
        while self.is_holding() && self.run_head(Cause::Checkpoint, runner) {}
        self.held_seconds().unwrap_or(0.0)
    }

    /// `None` if that is not known, or too much to hold.
    fn held_seconds(&self) -> Option<f64> {
        let held = self.launches.iter().skip(self.done.len());
        let seconds = held.map(|launch| self.standings[&launch.program].seconds_of(launch));
        seconds.sum::<Option<f64>>().filter(|&seconds| seconds <= MAX_HELD_SECONDS)
    }

    /// Nothing of it may be held.
    pub(crate) fn forget(&mut self, program: ProgramId) {
        self.standings.remove(&program);
        self.sites.forget(program);
    }

    pub(crate) fn explain(&self, program: ProgramId) -> FusionNote {
        self.standings.get(&program).map_or(&Note::Alone("it has not been called"), |it| &it.note).explain(program)
    }

    /// Takes the first group out of the window. Returns false if it stays.
    fn run_head(&mut self, cause: Cause, runner: &mut Runner<'_>) -> bool {
        let may_stay = matches!(cause, Cause::Checkpoint) && self.held_seconds().is_some();
        let shapes = |array| runner.store.arrays.shape(array);
        let reduction = if let Cause::Emptying(reduction) = cause { reduction } else { None };
        if self.planner.find(self.launches.make_contiguous(), reduction, &shapes) && may_stay {
            return false;
        }
        let (length, note) = match self.locate(runner.programs, &shapes) {
            Head::Apart(length, note) => {
                self.fruitless += length;
                self.run_apart(length, runner);
                (length, note)
            }
            Head::Turns(site, reach) => {
                let is_new = site.borrow().search.budget.used() == 0.0;
                let Some(length) = self.measure(&site.borrow(), reach, may_stay, &shapes) else { return false };
                let Some(note) = self.run_group(site, length, runner) else { return true };
                self.fruitless = if is_new { self.fruitless + length } else { 0 };
                (length, note)
            }
        };
        let last_turn = length.saturating_sub(self.planner.sequence().programs.len());
        for launch in self.launches.drain(..length).skip(last_turn) {
            self.standings.get_mut(&launch.program).expect("it was pushed").take_note(&note);
        }
        self.done.drain(..length.min(self.done.len()));
        true
    }

    /// Finds the site of the planner's sequence. One that cannot be fused says how much of it might be.
    fn locate(&mut self, programs: &Programs, shapes: &impl Shapes) -> Head {
        let (mut note, mut part, mut may_loop) = (Note::UNRELATED, &*self.launches.make_contiguous(), true);
        loop {
            let sequence = self.planner.sequence();
            let steps = sequence.programs.len();
            if steps == 1 && !sequence.chain.repeats() && sequence.chain.fold.is_none() {
                return Head::Apart(1, note);
            }
            let covered: usize = sequence.chain.steps.iter().map(|step| step.rect.cells()).sum();
            if sequence.chain.size().cells() > MAX_WASTE * covered + FREE_CELLS {
                return Head::Apart(1, Note::Alone("the calls cover only a small part of their arrays"));
            }
            let seniority = |program: ProgramId| self.standings[&program].seniority;
            let site = match self.sites.get(sequence).ok_or_else(|| self.sites.phase_of(sequence, seniority)) {
                Ok(site) => site,
                Err(0) => self.sites.add(sequence, Site::new(sequence, part, programs, self.forced.is_none())),
                Err(phase) => return Head::Apart(phase, note),
            };
            let Some((kept, is_in_turns)) = site.borrow().search.obstacle.as_ref().map(|it| (it.steps, it.is_in_turns))
            else {
                return Head::Turns(site.clone(), part.len());
            };
            note = Note::Apart(site);
            if steps == 1 && !is_in_turns {
                // The last turn may belong with what follows.
                return Head::Apart(self.planner.count(part, LENGTH, shapes).max(2) - 1, note);
            }
            (may_loop, part) = if is_in_turns { (false, part) } else { (may_loop, &part[..kept]) };
            match may_loop {
                true => _ = self.planner.find(part, None, shapes),
                false => self.planner.find_run(part, shapes),
            }
        }
    }

    /// The launches of the site's next group, or `None` if it is to wait for more.
    fn measure(&mut self, site: &Site, reach: usize, may_stay: bool, shapes: &impl Shapes) -> Option<usize> {
        let (held, steps) = (self.launches.len(), self.planner.sequence().programs.len());
        let (part, wanted) = (&self.launches.make_contiguous()[..reach], site.turns());
        let limit = if self.done.is_empty() { wanted } else { self.done.len().div_ceil(steps).min(wanted) };
        let mut turns = self.planner.count(part, limit, shapes);
        if may_stay && turns < wanted && (turns + 1) * steps > held {
            return None;
        }
        // Two like launches are quicker than a full one and a short one.
        if turns == wanted && reach < 2 * wanted * steps && held < LENGTH && !may_stay && !site.has_fixed_turns() {
            let all = self.planner.count(part, 2 * wanted, shapes);
            turns = self.planner.count(part, all.div_ceil(all.div_ceil(wanted)), shapes);
        }
        Some(turns * steps)
    }

    /// Runs the first launches that have not run, one by one. Returns about the seconds of them all.
    fn run_apart(&mut self, length: usize, runner: &mut Runner<'_>) -> f64 {
        let waiting = self.launches.range(self.done.len().min(length)..length);
        waiting.map(|launch| run_alone(launch, &mut self.standings, &mut self.allowance, runner)).sum::<f64>()
            + self.done.iter().take(length).sum::<f64>()
    }

    /// `None` if the site turned out to need another plan, and nothing ran.
    fn run_group(&mut self, shared: Shared, length: usize, runner: &mut Runner<'_>) -> Option<Note> {
        let (mut site, (launches, later)) = (shared.borrow_mut(), self.launches.make_contiguous().split_at(length));
        let mut group = Group { planner: &self.planner, launches, programs: runner.programs, store: runner.store };
        site.watch(&group, later);
        site.search(&mut group, &mut self.allowance, self.forced);
        let turns = length / site.programs.len();
        if site.search.obstacle.is_some() || turns > site.turns() {
            return None;
        }
        let (cells, holds) = (site.chain().size().cells(), site.search.best.is_some() || site.search.wants_timing());
        site.programs
            .iter()
            .for_each(|program| self.standings.get_mut(program).expect("it was pushed").claim(cells, holds));
        if let Some(seconds) = self.done.is_empty().then(|| site.run_fused(&mut group)).flatten() {
            (runner.launched)(cells);
            site.search.budget.count(seconds);
            self.allowance.count(seconds);
            // After a start from the cache, all else that is known of them is the time of a first, slow launch.
            for launch in launches[..site.programs.len()].iter().filter(|_| self.forced.is_none()) {
                let standing = self.standings.get_mut(&launch.program).expect("it was pushed");
                standing.take_seconds(launch, Some(seconds / length as f64));
            }
            return Some(Note::Fused(shared.clone()));
        }
        let is_timed = site.search.wants_timing() && self.done.is_empty();
        let watch = is_timed.then(|| Stopwatch::start(&runner.programs.tuner.gl));
        site.search.budget.count(self.run_apart(length, runner));
        if let Some(seconds) = watch.map(|watch| watch.stop(&runner.programs.tuner.gl)) {
            let seconds = (seconds - ROUND_TRIP_SECONDS).max(LEAST_LAUNCH_SECONDS * length as f64);
            site.search.note_timing(seconds / turns as f64);
        }
        Some(Note::Apart(shared.clone()))
    }
}

/// Returns about its seconds.
fn run_alone(
    launch: &Launch,
    standings: &mut FxHashMap<ProgramId, Standing>,
    allowance: &mut Allowance,
    runner: &mut Runner<'_>,
) -> f64 {
    let standing = standings.get_mut(&launch.program).expect("it was pushed");
    let cost = runner.programs.run(launch, runner.store, standing.is_claimed(launch));
    standing.take_seconds(launch, cost.is_steady.then_some(cost.seconds));
    allowance.count(cost.seconds);
    (runner.launched)(launch.rect.cells());
    cost.seconds
}
