//! How long the searches of all a context's sites may hold up its calls. It uses no GL and no clock.

/// Of the time that the calls have used.
const SHARE: f64 = 0.1;

#[derive(Default)]
pub(super) struct Allowance {
    seconds: f64,
}

impl Allowance {
    /// Counts a launch, fused or not.
    pub(super) fn count(&mut self, seconds: f64) {
        self.seconds += SHARE * seconds;
    }

    pub(super) fn affords(&self, seconds: f64) -> bool {
        seconds <= self.seconds
    }

    pub(super) fn spend(&mut self, seconds: f64) {
        self.seconds -= seconds;
    }
}
