//! The tuning of one kernel for calls of about one size: it compiles and races what the [policy](super::policy) says.

use std::rc::Rc;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::build::Build;
use super::candidates::{self, Device};
use super::policy::agenda::Agenda;
use super::policy::budget::Budget;
use super::policy::race::{Race, Verdict};
use super::policy::steady::Steadiness;
use super::stopwatch::Stopwatch;
use super::subject::{Subject, known};
use super::trial::Trial;
use super::tuner::Tuner;
use crate::cache::Key;
use crate::compiler::{Shader, Variant};
use crate::error::Result;
use crate::extent::Extent;
use crate::gl::fence::Fence;
use crate::gl::program::Binary;
use crate::os::thread::Task;
use crate::runtime::launcher::{Call, Executable, Record};

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(crate) struct SiteKey {
    /// The number of bits in the box's sides, less one.
    scale: Extent,
    gatherable: u32,
    output_components: usize,
}

/// A site, as the cache keeps it.
#[derive(Serialize, Deserialize)]
struct Saved {
    best: Option<(Shader, Option<Binary>)>,
    untried: Vec<Variant>,
    seconds_per_call: f64,
}

/// A challenger on its way to a trial.
enum Stage {
    Listing(Task<Vec<Variant>>),
    Building(Build),
}

pub(crate) struct Site {
    pub(crate) key: SiteKey,
    best: Option<Rc<Executable>>,
    stage: Option<Stage>,
    agenda: Agenda,
    budget: Budget,
    steadiness: Steadiness,
    /// Where the device's work stood at the last step.
    last_step: Option<Fence>,
    /// A line for each trial.
    pub(crate) history: String,
}

impl Site {
    pub(crate) fn key_of(call: &Call) -> SiteKey {
        // Rounding keeps 1000 and 1024 together.
        let scale = call.rect.size().map(|side| (side + side / 2).ilog2());
        SiteKey { scale, gatherable: call.gatherable(), output_components: call.output_components() }
    }

    fn cache_key(key: SiteKey, subject: &Subject, tuner: &Tuner) -> Key {
        Key::of(&(subject.key, subject.linkage, key, tuner.searches))
    }

    pub(crate) fn new(key: SiteKey, subject: &Subject, call: &Call, tuner: &Tuner) -> Self {
        let saved = tuner.cache.load::<Saved>(Self::cache_key(key, subject, tuner));
        let saved = saved.filter(|saved| saved.best.as_ref().is_none_or(|(shader, _)| call.bears_out(shader)));
        let mut budget = Budget::default();
        // If the winner no longer links, the search starts afresh.
        let linked = saved.and_then(|Saved { best, untried, seconds_per_call }| {
            budget.count(seconds_per_call);
            let best = best.map(|(shader, binary)| Executable::link(&tuner.gl, shader, binary));
            Some((best.transpose().ok()?, untried))
        });
        let (best, untried) = linked.unzip();
        Self {
            key,
            best: best.flatten(),
            stage: None,
            agenda: Agenda::new(untried, tuner.searches),
            budget,
            steadiness: Steadiness::new(&call.parameters),
            last_step: None,
            history: String::new(),
        }
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.agenda.is_settled()
    }

    pub(crate) fn seconds_per_call(&self) -> f64 {
        self.budget.seconds_per_call()
    }

    /// Launches the best variant so far, and returns it with its fault. Then it may take a step in tuning. While the
    /// call `may_be_fused`, that goes no further than the static choice.
    pub(crate) fn run(
        &mut self,
        subject: &Subject,
        plain: &Rc<Executable>,
        call: &Call,
        may_be_fused: bool,
        tuner: &Tuner,
    ) -> Result<(Rc<Executable>, Option<Record>)> {
        self.watch_parameters(call);
        let running = self.best.as_ref().filter(|best| best.serves(call)).unwrap_or(plain).clone();
        let is_timed = self.budget.begin_call() && !self.is_settled();
        let watch = is_timed.then(|| Stopwatch::start(&tuner.gl));
        let fault = tuner.kernels.launcher.launch(&running, call)?;
        self.budget.end_call(watch.map(|watch| watch.stop(&tuner.gl)), running.shader.instructions);
        if fault.is_some() {
            (self.best, self.stage) = (None, None);
            self.agenda.give_up();
        }
        let is_due = |site: &Self| !site.is_settled() && (site.agenda.is_static() || !may_be_fused);
        if is_due(self) && self.budget.take_step() {
            // A caller can queue minutes of work in a moment. Staying one step ahead of the device lets a winner take over.
            self.last_step.replace(Fence::new(&tuner.gl)).inspect(Fence::wait);
            while is_due(self) && self.step(subject, &running, call, tuner) {}
        }
        Ok((running, fault))
    }

    /// Notes which parameters change. If the best variant assumed one of them, tuning starts again without it.
    fn watch_parameters(&mut self, call: &Call) {
        if self.steadiness.watch(&call.parameters)
            && self.best.take_if(|best| self.steadiness.has_broken(&best.shader.assumed)).is_some()
        {
            self.stage = None;
            self.agenda.restart();
            self.budget.time_afresh();
        }
    }

    fn race(&self, call: &Call, is_gpu: bool) -> Race {
        Race {
            rect: call.rect,
            cell_bytes: call.outputs.iter().map(|output| output.cell.texel_bytes()).sum(),
            seconds_per_call: self.budget.seconds_per_call(),
            is_gpu,
            must_win: !self.agenda.is_static(),
        }
    }

    /// Moves the challenger on by one stage. Returns whether to go on at once.
    fn step(&mut self, subject: &Subject, running: &Executable, call: &Call, tuner: &Tuner) -> bool {
        let (is_gpu, is_static) = (tuner.gl.caps.info.is_gpu, self.agenda.is_static());
        let trial_seconds = self.race(call, is_gpu).expected_seconds();
        let is_worth_compiling = |shader: &Shader| {
            self.budget
                .affords(self.budget.price_of_compile(shader.instructions, tuner.venue(), trial_seconds), is_static)
        };
        let is_ready = match &mut self.stage {
            None => is_worth_compiling(&running.shader),
            Some(Stage::Listing(task)) => tuner.may_collect(task),
            Some(Stage::Building(Build::Linked(_))) => self.budget.affords(trial_seconds, is_static),
            Some(Stage::Building(build)) => build.is_ready(tuner, is_worth_compiling),
        };
        if !is_ready {
            return false;
        }
        if let Some(Stage::Building(Build::Linked(challenger))) = &self.stage {
            if self.steadiness.has_broken(&challenger.shader.assumed) {
                // It was made for a constant that has changed since, and is made again.
                self.stage = None;
            } else if !challenger.serves(call) {
                self.stage = None;
                self.dismiss_challenger(false, subject, tuner);
                return true;
            }
        }
        let is_trial = matches!(self.stage, Some(Stage::Building(Build::Linked(_))));
        if is_trial {
            tuner.gl.wait_idle();
        }
        let start = Instant::now();
        match self.advance(subject, running, call, tuner) {
            Ok(Some(stage)) => self.stage = Some(stage),
            Ok(None) if !is_trial => {}
            // A challenger that cannot be built or run is simply out.
            _ => self.dismiss_challenger(is_trial, subject, tuner),
        }
        self.budget.spend(start.elapsed().as_secs_f64(), is_static);
        !is_trial
    }

    fn advance(
        &mut self,
        subject: &Subject,
        running: &Executable,
        call: &Call,
        tuner: &Tuner,
    ) -> Result<Option<Stage>> {
        let kernel = &subject.kernel;
        Ok(Some(match self.stage.take() {
            None => {
                let (subject, known) = (subject.clone(), known(call, |word| self.steadiness.is_steady(word)));
                let (size, device) = (call.rect.size(), Device::of(&tuner.gl.caps));
                match self.agenda.challenger() {
                    None => {
                        Stage::Listing(Task::start(move || Ok(candidates::for_call(&subject, &known, size, device)))?)
                    }
                    Some(variant) => Stage::Building(Build::Generating(Task::start(move || {
                        subject.kernel.generate(&subject.request(variant, &known))
                    })?)),
                }
            }
            Some(Stage::Listing(task)) => {
                self.agenda.list(task.finish()?);
                return Ok(None);
            }
            Some(Stage::Building(Build::Linked(challenger))) => {
                let race = self.race(call, tuner.gl.caps.info.is_gpu);
                let verdict =
                    Trial { kernel, rivals: [running, &challenger], call, kernels: &tuner.kernels }.run(race)?;
                self.history += &format!("tried: {}: {verdict}\n", challenger.shader.variant);
                if let Verdict::Adopted(share) = verdict {
                    self.budget.speed_up(share);
                    self.best = Some(challenger);
                }
                return Ok(None);
            }
            Some(Stage::Building(build)) => {
                let (build, background_seconds) = build.advance(tuner)?;
                self.budget.spend(self.budget.stall_seconds(background_seconds), self.agenda.is_static());
                if matches!(&build, Build::Generated(shader) if !self.agenda.admit(&shader.glsl, &running.shader.glsl))
                {
                    self.dismiss_challenger(false, subject, tuner);
                    return Ok(None);
                }
                Stage::Building(build)
            }
        }))
    }

    fn dismiss_challenger(&mut self, had_trial: bool, subject: &Subject, tuner: &Tuner) {
        if self.agenda.dismiss(had_trial) && tuner.cache.is_enabled() {
            let best = self.best.as_ref().map(|best| (best.shader.clone(), best.program.binary()));
            let saved = Saved { best, untried: self.agenda.left(), seconds_per_call: self.seconds_per_call() };
            tuner.cache.store(Self::cache_key(self.key, subject, tuner), &saved);
        }
    }
}
