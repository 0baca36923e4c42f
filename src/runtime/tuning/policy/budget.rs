//! What a site's calls have used, and so when the tuner may time one, take a step, compile or race.

/// Tuning may hold up the calls for this share of the time that they have used.
const SHARE: f64 = 0.07;
/// The tuner takes a step each time that the calls have used this long.
const STEP_SECONDS: f64 = 0.002;
/// What waiting for an idle GPU costs, and so what is taken off a measurement.
pub(crate) const ROUND_TRIP_SECONDS: f64 = 10e-6;
pub(crate) const LEAST_LAUNCH_SECONDS: f64 = 2e-6;

/// About how long a driver takes to compile a shader.
fn compile_seconds(instructions: usize) -> f64 {
    0.025 + 50e-6 * instructions as f64
}

/// Where a challenger is compiled.
#[derive(Clone, Copy)]
pub(crate) enum Venue {
    /// On another thread, which may first have to be started.
    Background {
        start_seconds: f64,
    },
    GlThread,
}

#[derive(Default)]
pub(crate) struct Budget {
    calls: u64,
    seconds_per_call: f64,
    used: f64,
    spent: f64,
    used_at_last_step: f64,
}

impl Budget {
    /// Counts a call whose time is known.
    pub(crate) fn count(&mut self, seconds: f64) {
        self.seconds_per_call = seconds;
        self.used += seconds;
    }

    pub(crate) fn used(&self) -> f64 {
        self.used
    }

    pub(crate) fn seconds_per_call(&self) -> f64 {
        self.seconds_per_call
    }

    /// Counts a call, and returns whether to time it. That stalls the device, so it is done less and less often.
    pub(crate) fn begin_call(&mut self) -> bool {
        self.calls += 1;
        self.calls <= 2 || (self.calls.is_power_of_two() && self.calls.ilog2().is_multiple_of(3))
    }

    /// Takes the call's time, if it was measured, and the size of the shader that ran.
    pub(crate) fn end_call(&mut self, measured: Option<f64>, instructions: usize) {
        if let Some(seconds) = measured {
            // A stall must not pass for the kernel's time, and so for a larger budget.
            let ceiling = if self.calls > 1 { 2.0 * self.seconds_per_call } else { f64::INFINITY };
            self.seconds_per_call = (seconds - ROUND_TRIP_SECONDS).min(ceiling).max(LEAST_LAUNCH_SECONDS);
        }
        // The first call may have spent most of its time compiling.
        let compiling = if self.calls == 1 { compile_seconds(instructions).min(self.seconds_per_call) } else { 0.0 };
        self.used += self.seconds_per_call - compiling;
    }

    /// Returns whether a step is due, and if so counts it as taken.
    pub(crate) fn take_step(&mut self) -> bool {
        let is_due = self.used - self.used_at_last_step >= STEP_SECONDS;
        if is_due {
            self.used_at_last_step = self.used;
        }
        is_due
    }

    /// Whether something that holds up the calls for this long may be done now.
    pub(crate) fn affords(&self, seconds: f64, is_static: bool) -> bool {
        // The static choice is taken once the calls have used as long as it costs, which is never more than twice as
        // bad as knowing how long the program will run.
        seconds <= if is_static { self.used } else { SHARE * self.used - self.spent }
    }

    /// The static choice is not held to the budget.
    pub(crate) fn spend(&mut self, seconds: f64, is_static: bool) {
        self.spent += if is_static { 0.0 } else { seconds };
    }

    /// What must be affordable before a shader of this size is compiled.
    pub(crate) fn price_of_compile(&self, instructions: usize, venue: Venue, trial_seconds: f64) -> f64 {
        match venue {
            Venue::Background { start_seconds } => start_seconds + self.stall_seconds(compile_seconds(instructions)),
            Venue::GlThread => compile_seconds(instructions) + trial_seconds,
        }
    }

    /// How long a compile that takes these seconds in the background holds up the calls. NVIDIA locks out every context
    /// for its second half, and only the call that is queued already keeps the GPU busy.
    pub(crate) fn stall_seconds(&self, compile_seconds: f64) -> f64 {
        (compile_seconds / 2.0 - self.seconds_per_call).max(0.0)
    }

    /// Calls now take this share of the time that they did.
    pub(crate) fn speed_up(&mut self, share: f64) {
        self.seconds_per_call *= share;
    }

    /// For when another shader runs, whose time is not known.
    pub(crate) fn time_afresh(&mut self) {
        self.calls = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns whether the call was timed.
    fn call(budget: &mut Budget, seconds: f64) -> bool {
        let is_timed = budget.begin_call();
        budget.end_call(is_timed.then_some(seconds + ROUND_TRIP_SECONDS), 0);
        is_timed
    }

    #[test]
    fn calls_are_timed_less_and_less_often_until_the_shader_changes() {
        let mut budget = Budget::default();
        let timed: Vec<u32> = (1..5000).filter(|_| call(&mut budget, 1e-3)).collect();
        assert_eq!(timed, [1, 2, 8, 64, 512, 4096]);
        budget.time_afresh();
        assert!(call(&mut budget, 1e-3));
    }

    #[test]
    fn neither_the_first_compile_nor_a_stall_buys_time() {
        let mut budget = Budget::default();
        for seconds in [0.02, 1e-3, 1e-3, 1e-3, 1e-3, 1e-3, 1e-3, 5.0] {
            call(&mut budget, seconds);
        }
        assert!((budget.used - 8e-3).abs() < 1e-9, "{}", budget.used);
    }

    #[test]
    fn the_static_choice_comes_once_the_calls_have_used_its_price() {
        let mut budget = Budget::default();
        let calls = (1..).find(|_| {
            call(&mut budget, 1e-3);
            budget.affords(budget.price_of_compile(100, Venue::GlThread, 0.0055), true)
        });
        assert_eq!(calls, Some(1 + 36));
    }

    #[test]
    fn challengers_get_their_share_of_the_time_and_no_more() {
        let (mut budget, mut steps) = (Budget::default(), 0);
        for _ in 0..100_000 {
            call(&mut budget, 0.0007);
            if budget.take_step() {
                steps += 1;
                if budget.affords(0.05, false) {
                    budget.spend(0.05, false);
                }
                assert!(budget.spent <= SHARE * budget.used);
            }
        }
        assert_eq!(steps, 33_333);
        assert!(budget.spent > 0.98 * SHARE * 70.0);
    }

    #[test]
    fn a_long_call_hides_a_compile_in_the_background() {
        for (seconds_per_call, price) in [(0.0025, 0.04), (0.5, 0.03)] {
            let budget = Budget { seconds_per_call, ..Budget::default() };
            assert!((budget.price_of_compile(0, Venue::Background { start_seconds: 0.03 }, 9.0) - price).abs() < 1e-9);
        }
    }
}
