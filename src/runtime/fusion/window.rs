//! The latest launches, which are run when it is known what they belong with.
//!
//! A launch is held back only where a fused shader may be waiting for it. Any other runs at once, and stays here only
//! to be planned with its neighbours, so that their site learns what they cost.

use std::collections::VecDeque;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::explanation::Latest;
use super::site::{Group, Site};
use super::sites::{Shared, Sites};
use crate::id::ProgramId;
use crate::rect::Rect;
use crate::runtime::plan::{Launch, Planner, Reduction};
use crate::runtime::programs::{FusionNote, Programs};
use crate::runtime::store::Store;
use crate::runtime::tuning::{LEAST_LAUNCH_SECONDS, ROUND_TRIP_SECONDS};
use crate::settings::Fusing;

const LENGTH: usize = 64;
/// A program's launches are held back for this many more, once a site has wanted one. So are its first, for which the
/// cache may have a shader.
const MEMORY: u32 = 2 * LENGTH as u32;
/// After this many launches in which nothing could be fused, short ones are not even planned for a while.
const PATIENCE: usize = 4 * LENGTH;
const REST: usize = 16 * PATIENCE;
const SHORT_SECONDS: f64 = 20e-6;
/// The most work that stays held past the end of a batch.
const MAX_HELD_SECONDS: f64 = 0.25;

/// What runs launches.
pub(crate) struct Runner<'a> {
    pub(crate) programs: &'a mut Programs,
    pub(crate) store: &'a mut Store,
    /// It is told the cells of each launch that goes to the driver.
    pub(crate) launched: &'a mut dyn FnMut(usize),
}

/// What is known about a program's launches.
struct Standing {
    /// Why it can never be fused.
    obstacle: Option<&'static str>,
    /// For this many more launches: they are held back, and they belong to a site that may fuse them.
    held_for: u32,
    claimed_for: u32,
    /// The box and the seconds of the last one that ran by itself, unless its time can change.
    cost: Option<(Rect, f64)>,
    latest: Latest,
}

/// Why the head of the window is run.
#[derive(Clone, Copy)]
enum Cause {
    Full,
    /// A group that could still grow may stay.
    Checkpoint,
    Emptying(Option<Reduction>),
}

pub(crate) struct Fuser {
    launches: VecDeque<Launch>,
    /// The seconds of each launch at the head that has run already.
    done: VecDeque<f64>,
    planner: Planner,
    sites: Sites,
    standings: FxHashMap<ProgramId, Standing>,
    /// The candidate that is forced, or why nothing is fused.
    mode: Result<Option<usize>, &'static str>,
    /// The launches since one last belonged to a site with a future.
    fruitless: usize,
}

impl Fuser {
    pub(crate) fn new(fusing: Fusing, obstacle: Option<&'static str>) -> Self {
        let mode = match fusing {
            Fusing::Never => Err("fusion is off (GPCOGL_FUSE=0)"),
            Fusing::Tuned => Ok(None),
            Fusing::Always(choice) => Ok(Some(choice)),
        };
        let (planner, sites, standings) = Default::default();
        let (launches, done) = (VecDeque::with_capacity(16 * LENGTH), VecDeque::with_capacity(LENGTH));
        Self { launches, done, planner, sites, standings, mode: obstacle.map_or(mode, Err), fruitless: 0 }
    }

    pub(crate) fn is_holding(&self) -> bool {
        self.done.len() < self.launches.len()
    }

    pub(crate) fn push(&mut self, launch: Launch, runner: &mut Runner<'_>) {
        let standing = self.standings.entry(launch.program).or_insert_with(|| {
            let obstacle = self.mode.err().or_else(|| runner.programs.obstacle_to_fusion(launch.program));
            Standing { obstacle, held_for: MEMORY, claimed_for: 0, cost: None, latest: Latest::Alone(UNRELATED) }
        });
        let obstacle = standing.obstacle.or_else(|| launch.dst().is_none().then_some("its first output is not stored"));
        let is_held = standing.held_for > 0 || matches!(self.mode, Ok(Some(_)));
        (standing.held_for, standing.claimed_for) =
            (standing.held_for.saturating_sub(1), standing.claimed_for.saturating_sub(1));
        let is_short = standing.cost.is_some_and(|(_, seconds)| seconds < SHORT_SECONDS);
        if obstacle.is_some() || (!is_held && is_short && self.fruitless % (PATIENCE + REST) >= PATIENCE) {
            obstacle.inspect(|&reason| standing.latest = Latest::Alone(reason));
            self.fruitless += usize::from(obstacle.is_none());
            self.empty(None, runner);
            run_alone(&launch, &mut self.standings, runner);
            return;
        }
        if !is_held && !self.is_holding() {
            self.done.push_back(run_alone(&launch, &mut self.standings, runner));
        }
        self.launches.push_back(launch);
        while self.launches.len() >= LENGTH {
            self.run_head(Cause::Full, runner);
        }
    }

    /// Runs all that is held. A `reduction` comes next.
    pub(crate) fn empty(&mut self, reduction: Option<Reduction>, runner: &mut Runner<'_>) {
        while !self.launches.is_empty() {
            self.run_head(Cause::Emptying(reduction), runner);
        }
    }

    /// For the end of a batch, which may fall in the middle of a group. Returns about the seconds of what stays held.
    pub(crate) fn end_batch(&mut self, runner: &mut Runner<'_>) -> f64 {
        while self.is_holding() && self.run_head(Cause::Checkpoint, runner) {}
        self.held_seconds().unwrap_or(0.0)
    }

    /// `None` if that is not known, or too much to hold.
    fn held_seconds(&self) -> Option<f64> {
        let cost =
            |launch: &Launch| self.standings[&launch.program].cost.filter(|cost| cost.0.cells() >= launch.rect.cells());
        let seconds = self.launches.iter().skip(self.done.len()).map(|launch| Some(cost(launch)?.1));
        seconds.sum::<Option<f64>>().filter(|&seconds| seconds <= MAX_HELD_SECONDS)
    }

    /// Nothing of it may be held.
    pub(crate) fn forget(&mut self, program: ProgramId) {
        self.standings.remove(&program);
        self.sites.forget(program);
    }

    pub(crate) fn explain(&self, program: ProgramId) -> FusionNote {
        self.standings.get(&program).map_or(&Latest::Alone("it has not been called"), |it| &it.latest).explain(program)
    }

    /// Takes the first group out of the window. Returns false if it stays.
    fn run_head(&mut self, cause: Cause, runner: &mut Runner<'_>) -> bool {
        let may_stay = matches!(cause, Cause::Checkpoint) && self.held_seconds().is_some();
        let (window, planner) = (&*self.launches.make_contiguous(), &mut self.planner);
        let shapes = |array| runner.store.arrays.shape(array);
        let reduction = if let Cause::Emptying(reduction) = cause { reduction } else { None };
        if planner.find(window, reduction, &shapes) && may_stay {
            return false;
        }
        // A site that cannot be fused says how much of it might be.
        let (mut latest, mut part) = (Latest::Alone(UNRELATED), window);
        let site = loop {
            let sequence = planner.sequence();
            let (steps, known) = (sequence.programs.len(), self.sites.get(sequence));
            if steps == 1 && !sequence.chain.repeats() && sequence.chain.fold.is_none() {
                break Err(1);
            }
            self.fruitless = if known.as_ref().is_some_and(|site| site.borrow().search.obstacle.is_none()) {
                0
            } else {
                self.fruitless
            };
            let site = match known.ok_or_else(|| self.sites.phase_of(sequence)) {
                Ok(site) => site,
                Err(0) => self.sites.add(sequence, Site::new(sequence, part, runner.programs, self.mode == Ok(None))),
                Err(phase) => break Err(phase),
            };
            let Some(kept) = site.borrow().search.obstacle.as_ref().map(|obstacle| obstacle.steps) else {
                break Ok(site);
            };
            if steps == 1 {
                latest = Latest::Apart(site);
                break Err(planner.count(part, LENGTH, &shapes).max(2) - 1);
            }
            (latest, part) = (Latest::Apart(site), &part[..kept]);
            planner.find(part, None, &shapes);
        };

        let length = match site {
            Ok(site) => {
                let (steps, wanted) = (planner.sequence().programs.len(), site.borrow().turns());
                let mut turns = planner.count(
                    part,
                    if self.done.is_empty() { wanted } else { self.done.len().div_ceil(steps).min(wanted) },
                    &shapes,
                );
                if may_stay && turns < wanted && (turns + 1) * steps > window.len() {
                    return false;
                }
                // Two like launches are quicker than a full one and a short one.
                if turns == wanted && part.len() < 2 * wanted * steps && !matches!(cause, Cause::Checkpoint) {
                    let all = planner.count(part, 2 * wanted, &shapes);
                    turns = planner.count(part, all.div_ceil(all.div_ceil(wanted)), &shapes);
                }
                let Some(ran) = self.run_group(&site, turns * steps, runner) else { return true };
                latest = ran;
                turns * steps
            }
            Err(length) => {
                self.fruitless += length;
                self.run_apart(length, runner);
                length
            }
        };
        let steps = self.planner.sequence().programs.len();
        for launch in self.launches.drain(..length).skip(length.saturating_sub(steps)) {
            self.standings.get_mut(&launch.program).expect("it was pushed").latest = latest.clone();
        }
        self.done.drain(..length.min(self.done.len()));
        true
    }

    /// Runs the first launches that have not run, one by one. Returns about the seconds of them all.
    fn run_apart(&mut self, length: usize, runner: &mut Runner<'_>) -> f64 {
        let waiting = self.launches.range(self.done.len().min(length)..length);
        waiting.map(|launch| run_alone(launch, &mut self.standings, runner)).sum::<f64>()
            + self.done.iter().take(length).sum::<f64>()
    }

    /// `None` if the site turned out to need another plan, and nothing ran.
    fn run_group(&mut self, shared: &Shared, length: usize, runner: &mut Runner<'_>) -> Option<Latest> {
        let (mut site, (launches, later)) = (shared.borrow_mut(), self.launches.make_contiguous().split_at(length));
        let mut group = Group { planner: &self.planner, launches, programs: runner.programs, store: runner.store };
        site.watch(&group, later);
        site.search(&mut group, self.mode.ok().flatten());
        let turns = length / site.programs.len();
        if site.search.obstacle.is_some() || turns > site.turns() {
            return None;
        }
        let is_wanted = site.search.best.is_some() || site.search.wants_timing();
        for program in &site.programs {
            let standing = self.standings.get_mut(program).expect("it was pushed");
            (standing.claimed_for, standing.held_for) = (MEMORY, if is_wanted { MEMORY } else { standing.held_for });
        }
        let cells = site.chain().size().cells();
        if self.done.is_empty() && site.run_fused(&mut group) {
            (runner.launched)(cells);
            let seconds = site.search.best.as_ref().map_or(0.0, |best| best.seconds) * turns as f64;
            site.search.budget.count(seconds.max(LEAST_LAUNCH_SECONDS));
            return Some(Latest::Fused(shared.clone()));
        }
        let gl = (site.search.wants_timing() && self.done.is_empty()).then(|| runner.programs.tuner.gl.clone());
        let start = gl.as_ref().inspect(|gl| gl.wait_idle()).map(|_| Instant::now());
        site.search.budget.count(self.run_apart(length, runner));
        if let Some((gl, start)) = gl.zip(start) {
            gl.wait_idle();
            let seconds =
                (start.elapsed().as_secs_f64() - ROUND_TRIP_SECONDS).max(LEAST_LAUNCH_SECONDS * length as f64);
            site.search.note_timing(seconds / turns as f64);
        }
        Some(Latest::Apart(shared.clone()))
    }
}

const UNRELATED: &str = "no call beside it, of the same size, takes its result or gives it one";

/// Returns about its seconds.
fn run_alone(launch: &Launch, standings: &mut FxHashMap<ProgramId, Standing>, runner: &mut Runner<'_>) -> f64 {
    let standing = standings.get_mut(&launch.program).expect("it was pushed");
    let cost = runner.programs.run(launch, runner.store, standing.claimed_for == 0);
    standing.cost = cost.is_steady.then_some((launch.rect, cost.seconds));
    (runner.launched)(launch.rect.cells());
    cost.seconds
}
