//! Looks for a site's fastest fused shader, within its budget, and keeps the outcome on disk.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::allowance::Allowance;
use super::candidates;
use super::fused::Fused;
use super::trial::Trial;
use crate::cache::Key;
use crate::compiler::fusion::{Fusion, Obstacle, Values};
use crate::compiler::{Shader, Variant};
use crate::error::{Result, ensure};
use crate::gl::program::Binary;
use crate::os::thread::Task;
use crate::runtime::launcher::{Call, Executable};
use crate::runtime::store::Stepwise;
use crate::runtime::tuning::{Agenda, Budget, Build, Device, Tuner, Verdict};

/// About what it takes to survey a chain, or to write its GLSL.
const SURVEY_SECONDS: f64 = 0.003;
/// A trial takes about as long as so many groups do, and seldom longer than this.
const TRIAL_GROUPS: f64 = 8.0;
const TRIAL_SECONDS: f64 = 0.02;
/// The calls one by one are timed this often, and the least counts.
const TIMINGS: u32 = 3;
/// A shader must take less than this share of the time of the one before it, or of the calls.
const MARGIN: f64 = 0.97;
/// After this many losses to the calls, the chain is cut in two.
const MAX_LOSSES: u32 = 2;
/// A closer loss may be noise, and the next run tries again.
const PLAIN_LOSS: f64 = 1.25;
/// A longer launch stays in parts on a device with a watchdog.
const MAX_WATCHED_SECONDS: f64 = 0.1;

#[derive(Serialize, Deserialize)]
struct SavedShader {
    shader: Shader,
    binary: Option<Binary>,
    steady: Vec<usize>,
    turns: usize,
    seconds: f64,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    best: Option<SavedShader>,
    stored: Values,
    untried: Vec<Variant>,
    /// With the steady words under which it was met.
    obstacle: Option<(Obstacle, Vec<Option<u32>>)>,
}

enum Stage {
    Surveying(Task<Result<Vec<Variant>, Obstacle>>),
    /// With what the shader is made for.
    Building(Build, Arc<Fusion>),
}

/// The group at hand.
pub(super) trait Occasion {
    /// What a shader for it may assume now.
    fn fusion(&self, stored: Values) -> Fusion;
    /// Whether a shader that was made for these steady words, and assumed these, is right for it.
    fn suits(&self, steady: &[usize], shader: &Shader) -> bool;
    /// Its calls one by one, and a call with its sources and constants.
    fn connect(&mut self) -> Result<(Rc<Stepwise>, Call)>;
    /// The most turns that any group has had.
    fn most_turns(&self) -> usize;
}

pub(super) struct Search {
    pub(super) best: Option<Fused>,
    pub(super) obstacle: Option<Obstacle>,
    /// What a shader must store.
    pub(super) stored: Values,
    pub(super) budget: Budget,
    /// Those of a turn.
    unfused_seconds: f64,
    timings: u32,
    losses: u32,
    /// The least share of their time that a loser took.
    closest: f64,
    agenda: Agenda,
    stage: Option<Stage>,
    key: Option<Key>,
    /// A line for each trial.
    pub(super) history: String,
}

impl Search {
    /// With no `key` it does not use the cache. `words` are the constants of a turn.
    pub(super) fn new(key: Option<Key>, results: Values, words: &[u32], tuner: &Tuner) -> Self {
        let holds =
            |steady: &[Option<u32>]| steady.iter().zip(words).all(|(then, now)| then.is_none_or(|it| it == *now));
        let saved = key.and_then(|key| tuner.cache.load::<Saved>(key));
        let saved = saved.filter(|saved| saved.obstacle.as_ref().is_none_or(|(_, steady)| holds(steady)));
        let saved = saved.and_then(|saved| {
            let best = saved.best.map(|SavedShader { shader, binary, steady, turns, seconds }| {
                Executable::link(&tuner.gl, shader, binary).map(|executable| Fused {
                    executable,
                    stored: saved.stored,
                    steady,
                    turns,
                    seconds,
                })
            });
            Some((best.transpose().ok()?, saved.stored, Some(saved.untried), saved.obstacle.map(|it| it.0)))
        });
        let (best, stored, untried, obstacle) = saved.unwrap_or((None, results, None, None));
        Self {
            best,
            obstacle,
            stored,
            budget: Budget::default(),
            unfused_seconds: f64::INFINITY,
            timings: 0,
            losses: 0,
            closest: f64::INFINITY,
            agenda: Agenda::new(untried, tuner.searches),
            stage: None,
            key,
            history: String::new(),
        }
    }

    pub(super) fn is_settled(&self) -> bool {
        self.obstacle.is_some() || self.agenda.is_settled()
    }

    /// Whether the next group should be timed, as it runs one by one.
    pub(super) fn wants_timing(&self) -> bool {
        self.best.is_none() && self.timings < TIMINGS && self.awaits_trial()
    }

    fn awaits_trial(&self) -> bool {
        matches!(self.stage, Some(Stage::Building(Build::Linked(_), _)))
    }

    pub(super) fn note_timing(&mut self, seconds_a_turn: f64) {
        (self.unfused_seconds, self.timings) = (self.unfused_seconds.min(seconds_a_turn), self.timings + 1);
    }

    /// For when no shader so far will do.
    pub(super) fn restart(&mut self) {
        (self.best, self.stage, self.losses) = (None, None, 0);
        self.agenda.restart();
    }

    /// For the rest of this run.
    pub(super) fn give_up(&mut self, obstacle: Obstacle) {
        self.restart();
        self.obstacle = Some(obstacle);
    }

    /// Builds a candidate here and now, and adopts it with no trial.
    pub(super) fn force(&mut self, choice: usize, occasion: &mut impl Occasion, tuner: &Tuner) {
        let fusion = occasion.fusion(self.stored);
        let (theirs, device, turns) = (fusion.clone(), Device::of(&tuner.gl.caps), occasion.most_turns());
        let shader = Task::run(move || {
            Ok(candidates::list(&theirs, device, turns, true)?.and_then(|candidates| {
                let mut in_order = candidates.iter().cycle().skip(choice % candidates.len()).take(candidates.len());
                in_order
                    .find_map(|&variant| theirs.generate(variant).ok())
                    .ok_or_else(|| candidates::none_fits(&theirs))
            }))
        });
        let linked = shader.and_then(|shader| match shader {
            Ok(shader) => occasion.connect().and(Executable::link(&tuner.gl, shader, None)).map(Ok),
            Err(obstacle) => Ok(Err(obstacle)),
        });
        match linked.unwrap_or_else(|cause| Err(candidates::in_parts(&fusion, cause.to_string()))) {
            Ok(executable) => {
                let fused = Fused::new(executable, &fusion);
                self.best = Some(Fused { turns: fused.turns_up_to(4 + choice), ..fused });
                self.agenda.give_up();
            }
            Err(obstacle) => self.obstacle = Some(obstacle),
        }
    }

    /// Moves the challenger on by one stage, if that is due. Returns whether to go on at once.
    pub(super) fn step(&mut self, occasion: &mut impl Occasion, allowance: &mut Allowance, tuner: &Tuner) -> bool {
        // A site's first shader gains the most, so it need not wait for its own share of the allowance.
        let (budget, is_first, is_trial) = (&self.budget, self.agenda.is_static(), self.awaits_trial());
        let affords = |seconds: f64| allowance.affords(seconds) && budget.affords(seconds, is_first);
        let trial_seconds = (TRIAL_GROUPS * budget.seconds_per_call()).min(TRIAL_SECONDS);
        let is_worth_compiling =
            |shader: &Shader| affords(budget.price_of_compile(shader.instructions, tuner.venue(), 0.0) + trial_seconds);
        let is_ready = match &mut self.stage {
            None => affords(SURVEY_SECONDS),
            Some(Stage::Surveying(task)) => tuner.may_collect(task),
            Some(Stage::Building(Build::Linked(_), _)) => self.best.is_some() || self.timings >= TIMINGS,
            Some(Stage::Building(build, _)) => build.is_ready(tuner, is_worth_compiling),
        };
        if !is_ready {
            return false;
        }
        if is_trial {
            tuner.gl.wait_idle();
        }
        let start = Instant::now();
        let background_seconds = self.advance(occasion, tuner).unwrap_or_else(|cause| {
            self.history +=
                &self.agenda.challenger().map_or(String::new(), |it| format!("tried fused: {it}: {cause}\n"));
            self.dismiss(false, occasion, tuner);
            0.0
        });
        let seconds = start.elapsed().as_secs_f64() + self.budget.stall_seconds(background_seconds);
        self.budget.spend(seconds, is_first);
        allowance.spend(seconds);
        !is_trial
    }

    /// Returns how long a compile in the background took, if one has just ended.
    fn advance(&mut self, occasion: &mut impl Occasion, tuner: &Tuner) -> Result<f64> {
        match self.stage.take() {
            None => {
                let (fusion, device) = (Arc::new(occasion.fusion(self.stored)), Device::of(&tuner.gl.caps));
                let (theirs, turns) = (fusion.clone(), occasion.most_turns());
                self.stage = Some(match self.agenda.challenger() {
                    None => Stage::Surveying(Task::start(move || candidates::list(&theirs, device, turns, false))?),
                    Some(variant) => {
                        Stage::Building(Build::Generating(Task::start(move || theirs.generate(variant))?), fusion)
                    }
                });
            }
            Some(Stage::Surveying(task)) => match task.finish()? {
                Ok(candidates) => self.agenda.list(candidates),
                Err(obstacle) => {
                    self.give_up(obstacle);
                    self.save(occasion, tuner);
                }
            },
            Some(Stage::Building(Build::Linked(executable), fusion)) => {
                let challenger = Fused::new(executable, &fusion);
                match occasion.suits(&challenger.steady, &challenger.executable.shader) {
                    true => self.race(challenger, occasion, tuner)?,
                    false => self.restart(),
                }
            }
            Some(Stage::Building(build, fusion)) => {
                let (build, background_seconds) = build.advance(tuner)?;
                self.stage = Some(Stage::Building(build, fusion));
                return Ok(background_seconds);
            }
        }
        Ok(0.0)
    }

    fn race(&mut self, mut challenger: Fused, occasion: &mut impl Occasion, tuner: &Tuner) -> Result<()> {
        let least_seconds = self.best.as_ref().map_or(self.unfused_seconds, |best| best.seconds);
        let is_too_long = least_seconds * challenger.turns as f64 > MAX_WATCHED_SECONDS;
        ensure!(!(tuner.kernels.launcher.has_watchdog && is_too_long), Limit, "a watchdog might end so long a launch");
        let (stepwise, call) = occasion.connect()?;
        let mut trial = Trial::new(&stepwise, call, &challenger, &tuner.kernels)?;
        let seconds = trial.choose_turns(&mut challenger, occasion.most_turns())?;
        let to_beat = match &self.best {
            Some(best) => trial.time(best, best.turns_up_to(best.turns.min(occasion.most_turns())))?,
            None => self.unfused_seconds + trial.saved_by_fold()?,
        };
        let verdict = match seconds / to_beat {
            share if share >= MARGIN => Verdict::NotFaster(share),
            _ if !trial.agrees(&challenger)? => Verdict::Differs,
            share => Verdict::Adopted(share),
        };
        self.history +=
            &format!("tried fused: {}, {} turns: {verdict}\n", challenger.executable.shader.variant, challenger.turns);
        match verdict {
            Verdict::Adopted(_) => self.best = Some(Fused { seconds, ..challenger }),
            _ => (self.losses, self.closest) = (self.losses + 1, self.closest.min(seconds / to_beat)),
        }
        self.dismiss(true, occasion, tuner);
        Ok(())
    }

    fn dismiss(&mut self, had_trial: bool, occasion: &impl Occasion, tuner: &Tuner) {
        let is_progress = self.agenda.dismiss(had_trial);
        if self.best.is_none() && (self.agenda.is_settled() || self.losses >= MAX_LOSSES) {
            self.give_up(candidates::in_parts(&occasion.fusion(self.stored), "no fused shader was faster"));
            if self.closest > PLAIN_LOSS {
                self.save(occasion, tuner);
            }
        } else if is_progress && self.best.is_some() {
            self.save(occasion, tuner);
        }
    }

    fn save(&self, occasion: &impl Occasion, tuner: &Tuner) {
        if let Some(key) = self.key.filter(|_| tuner.cache.is_enabled()) {
            let best = self.best.as_ref().map(|Fused { executable, steady, turns, seconds, .. }| SavedShader {
                shader: executable.shader.clone(),
                binary: executable.program.binary(),
                steady: steady.clone(),
                turns: *turns,
                seconds: *seconds,
            });
            let obstacle = self.obstacle.clone().map(|obstacle| (obstacle, occasion.fusion(self.stored).steady));
            tuner.cache.store(key, &Saved { best, stored: self.stored, untried: self.agenda.left(), obstacle });
        }
    }
}
