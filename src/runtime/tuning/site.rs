//! The tuning of one kernel for calls of about one size.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::background::{Built, Compiling};
use super::trial::{self, Trial, Verdict};
use super::{Subject, candidates, known};
use crate::cache::Key;
use crate::compiler::{Shader, Variant};
use crate::error::Result;
use crate::extent::Extent;
use crate::gl::fence::Fence;
use crate::gl::program::Binary;
use crate::os::thread::Task;
use crate::runtime::call::Call;
use crate::runtime::executable::Executable;
use crate::runtime::faults::{self, Record};
use crate::runtime::workshop::Workshop;

/// Tuning may hold up the calls for this share of the time that they have used.
const BUDGET: f64 = 0.07;
/// The tuner takes a step each time that the calls have used this long.
const STEP_SECONDS: f64 = 0.002;
/// What waiting for an idle GPU costs, and so what is taken off a measurement.
const ROUND_TRIP_SECONDS: f64 = 10e-6;

/// About how long a driver takes to compile a shader.
fn compile_seconds(shader: &Shader) -> f64 {
    0.025 + 50e-6 * shader.instructions as f64
}

/// How long a compile that takes these seconds in the background holds up the calls. NVIDIA locks out every context for
/// its second half, and only the call that is queued already keeps the GPU busy.
fn stall_seconds(compile_seconds: f64, seconds_per_call: f64) -> f64 {
    (compile_seconds / 2.0 - seconds_per_call).max(0.0)
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(crate) struct SiteKey {
    /// The number of bits in the box's width and height, less one.
    scale: Extent,
    gatherable: u32,
    output_components: usize,
}

/// A site, as the cache keeps it.
#[derive(Serialize, Deserialize)]
struct Saved {
    best: Option<(Shader, Option<Binary>)>,
    untried: Vec<Variant>,
}

/// A challenger on its way to a trial.
enum Stage {
    Listing(Task<Vec<Variant>>),
    Generating(Task<Shader>),
    Generated(Shader),
    Compiling(Compiling),
    Linked(Rc<Executable>),
}

pub(crate) struct Site {
    pub(crate) key: SiteKey,
    best: Option<Rc<Executable>>,
    /// `None` until the candidates are listed. The front one is the challenger.
    untried: Option<VecDeque<Variant>>,
    stage: Option<Stage>,
    /// Whether the static choice is still to come. It is not held to the budget.
    is_static: bool,
    /// The hashes of the shaders that were tried. Two variants may come out the same.
    seen: Vec<u64>,
    /// A line for each trial.
    pub(crate) history: String,
    /// The last call's parameters, and which of them have ever changed.
    previous: Vec<u32>,
    has_changed: Vec<bool>,
    calls: u64,
    seconds_per_call: f64,
    used: f64,
    spent: f64,
    /// The value of `used` at the last step, and where the device's work stood then.
    last_step: (f64, Option<Fence>),
}

impl Site {
    pub(crate) fn key_of(call: &Call) -> SiteKey {
        // Rounding keeps 1000 and 1024 together.
        let scale = call.rect.size().map(|side| (side + side / 2).ilog2());
        SiteKey { scale, gatherable: call.gatherable(), output_components: call.output_components() }
    }

    fn cache_key(key: SiteKey, subject: &Subject, workshop: &Workshop) -> Key {
        Key::of(&(subject.key, subject.linkage, key, workshop.settings.tune))
    }

    pub(crate) fn new(key: SiteKey, subject: &Subject, call: &Call, workshop: &Workshop) -> Self {
        let saved = workshop.cache.load::<Saved>(Self::cache_key(key, subject, workshop));
        let holds =
            |shader: &Shader| shader.assumed.iter().all(|&(word, value)| call.parameters[word as usize] == value);
        let saved = saved.filter(|saved| saved.best.as_ref().is_none_or(|(shader, _)| holds(shader)));
        let (best, untried) = saved.map(|saved| (saved.best, saved.untried.into())).unzip();
        let best = best.flatten().and_then(|(shader, binary)| Executable::link(&workshop.gl, shader, binary).ok());
        Self {
            key,
            best,
            is_static: untried.is_none(),
            untried,
            stage: None,
            seen: Vec::new(),
            history: String::new(),
            previous: call.parameters.clone(),
            has_changed: vec![false; call.parameters.len()],
            calls: 0,
            seconds_per_call: 0.0,
            used: 0.0,
            spent: 0.0,
            last_step: (0.0, None),
        }
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.untried.as_ref().is_some_and(VecDeque::is_empty)
    }

    /// Launches the best variant so far, and returns it with its fault. Then it may take a step in tuning.
    pub(crate) fn run(
        &mut self,
        subject: &Subject,
        plain: &Rc<Executable>,
        call: &Call,
        workshop: &mut Workshop,
    ) -> Result<(Rc<Executable>, Option<Record>)> {
        self.watch_parameters(call);
        let running = self.best.as_ref().filter(|best| best.serves(call)).unwrap_or(plain).clone();
        // Timing a call stalls the device, so it is done less and less often.
        self.calls += 1;
        let is_timed = !self.is_settled()
            && (self.calls <= 2 || (self.calls.is_power_of_two() && self.calls.ilog2().is_multiple_of(3)));
        let start = is_timed.then(|| {
            workshop.gl.wait_idle();
            Instant::now()
        });
        let fault = faults::launch(&running, call, workshop)?;
        if let Some(start) = start {
            workshop.gl.wait_idle();
            // A stall must not pass for the kernel's time, and so for a larger budget.
            let ceiling = if self.calls > 1 { 2.0 * self.seconds_per_call } else { f64::INFINITY };
            self.seconds_per_call = (start.elapsed().as_secs_f64() - ROUND_TRIP_SECONDS).min(ceiling).max(2e-6);
        }
        if fault.is_some() {
            (self.best, self.stage, self.untried) = (None, None, Some(VecDeque::new()));
        }
        // The first call may have spent most of its time compiling.
        self.used += self.seconds_per_call
            - if self.calls == 1 { compile_seconds(&running.shader).min(self.seconds_per_call) } else { 0.0 };
        if !self.is_settled() && self.used - self.last_step.0 >= STEP_SECONDS {
            // A caller can queue minutes of work in a moment. Staying one step ahead of the device lets a winner take over.
            let (_, earlier) = std::mem::replace(&mut self.last_step, (self.used, Some(Fence::new(&workshop.gl))));
            earlier.inspect(Fence::wait);
            while !self.is_settled() && self.step(subject, &running, call, workshop) {}
        }
        Ok((running, fault))
    }

    /// Notes which parameters change. If the best variant assumed one of them, tuning starts again without it.
    fn watch_parameters(&mut self, call: &Call) {
        if self.previous == call.parameters {
            return;
        }
        for ((previous, has_changed), &value) in
            self.previous.iter_mut().zip(&mut self.has_changed).zip(&call.parameters)
        {
            *has_changed |= std::mem::replace(previous, value) != value;
        }
        if self
            .best
            .take_if(|best| best.shader.assumed.iter().any(|assumed| self.has_changed[assumed.0 as usize]))
            .is_some()
        {
            (self.untried, self.stage, self.is_static, self.calls) = (None, None, true, 0);
        }
    }

    /// Whether something that holds up the calls for this long may be done now.
    fn can_afford(&self, seconds: f64) -> bool {
        // The static choice is taken once the calls have used as long as it costs, which is never more than twice as
        // bad as knowing how long the program will run.
        seconds <= if self.is_static { self.used } else { BUDGET * self.used - self.spent }
    }

    /// Moves the challenger on by one stage. Returns whether to go on at once.
    fn step(&mut self, subject: &Subject, running: &Executable, call: &Call, workshop: &mut Workshop) -> bool {
        let is_gpu = workshop.gl.caps.info.is_gpu;
        let trial_seconds = trial::expected_seconds(call, self.seconds_per_call, is_gpu);
        let is_worth_compiling = |shader: &Shader| match &workshop.background {
            Some(background) => self
                .can_afford(background.start_seconds() + stall_seconds(compile_seconds(shader), self.seconds_per_call)),
            None => self.can_afford(compile_seconds(shader) + trial_seconds),
        };
        // With no spare core, our own threads hold the calls up as much as waiting for them does.
        let is_done = |is_done: bool| is_done || !is_gpu;
        let is_ready = match &self.stage {
            None => is_worth_compiling(&running.shader),
            Some(Stage::Listing(task)) => is_done(task.is_done()),
            Some(Stage::Generating(task)) => is_done(task.is_done()),
            Some(Stage::Generated(shader)) => is_worth_compiling(shader),
            Some(Stage::Compiling(reply)) => reply.is_ready(),
            Some(Stage::Linked(_)) => self.can_afford(trial_seconds),
        };
        if !is_ready {
            return false;
        }
        let is_trial = matches!(self.stage, Some(Stage::Linked(_)));
        if is_trial {
            workshop.gl.wait_idle();
        }
        let (start, was_static) = (Instant::now(), self.is_static);
        match self.advance(subject, running, call, workshop) {
            Ok(Some(stage)) => self.stage = Some(stage),
            Ok(None) if !is_trial => {}
            // A challenger that cannot be built or run is simply out.
            _ => self.dismiss_challenger(is_trial, subject, workshop),
        }
        self.spent += if was_static { 0.0 } else { start.elapsed().as_secs_f64() };
        !is_trial
    }

    fn advance(
        &mut self,
        subject: &Subject,
        running: &Executable,
        call: &Call,
        workshop: &mut Workshop,
    ) -> Result<Option<Stage>> {
        let kernel = &subject.kernel;
        Ok(Some(match self.stage.take() {
            None => {
                let (subject, known) = (subject.clone(), known(call, |word| !self.has_changed[word]));
                let (size, is_gpu) = (call.rect.size(), workshop.gl.caps.info.is_gpu);
                match self.untried.as_ref().and_then(|untried| untried.front().copied()) {
                    None => {
                        Stage::Listing(Task::start(move || Ok(candidates::for_call(&subject, &known, size, is_gpu)))?)
                    }
                    Some(variant) => Stage::Generating(Task::start(move || {
                        subject.kernel.generate(&subject.request(variant, &known))
                    })?),
                }
            }
            Some(Stage::Listing(task)) => {
                self.untried = Some(task.finish()?.into());
                return Ok(None);
            }
            Some(Stage::Generating(task)) => {
                let shader = task.finish()?;
                let hash = xxh3_64(shader.glsl.as_bytes());
                if self.seen.contains(&hash) || shader.glsl == running.shader.glsl {
                    self.dismiss_challenger(false, subject, workshop);
                    return Ok(None);
                }
                self.seen.push(hash);
                Stage::Generated(shader)
            }
            Some(Stage::Generated(shader)) => match &workshop.background {
                Some(background) => Stage::Compiling(background.compile(shader)?),
                None => Stage::Linked(Executable::link(&workshop.gl, shader, None)?),
            },
            Some(Stage::Compiling(reply)) => {
                let Built { shader, binary, seconds } = reply.take()?;
                self.spent += if self.is_static { 0.0 } else { stall_seconds(seconds, self.seconds_per_call) };
                Stage::Linked(Executable::link(&workshop.gl, shader, binary)?)
            }
            Some(Stage::Linked(challenger)) => {
                if challenger.shader.assumed.iter().any(|assumed| self.has_changed[assumed.0 as usize]) {
                    // It was made for a constant that has changed since. It gets another turn.
                    self.untried.iter_mut().for_each(|untried| untried.push_front(challenger.shader.variant));
                } else if challenger.serves(call) {
                    let trial = Trial {
                        kernel,
                        rivals: [running, &challenger],
                        call,
                        seconds_per_call: self.seconds_per_call,
                        workshop,
                    };
                    let verdict = trial.run(!self.is_static)?;
                    self.history += &format!("tried: {}: {verdict}\n", challenger.shader.variant);
                    if let Verdict::Adopted(share) = verdict {
                        self.seconds_per_call *= share;
                        self.best = Some(challenger);
                    }
                }
                return Ok(None);
            }
        }))
    }

    fn dismiss_challenger(&mut self, had_trial: bool, subject: &Subject, workshop: &Workshop) {
        let untried = self.untried.get_or_insert_default();
        untried.pop_front();
        self.is_static &= !had_trial;
        if !self.is_static && !workshop.settings.tune {
            untried.clear();
        }
        if workshop.cache.is_enabled() && (had_trial || untried.is_empty()) {
            let best = self.best.as_ref().map(|best| (best.shader.clone(), best.program.binary()));
            workshop
                .cache
                .store(Self::cache_key(self.key, subject, workshop), &Saved { best, untried: untried.clone().into() });
        }
    }
}
