//! The rules of a trial: which cells it runs, how often, and what its times mean.

use std::fmt;

use crate::error::Result;
use crate::rect::Rect;

/// No variant gives an invocation more, so a trial's box can hold any tile.
pub(crate) const MOST_SLICES: u32 = 4;
/// A longer call is tried on a part of its box.
const MAX_RUN_SECONDS: f64 = 0.01;
/// For each rival. More would push the textures that the calls need out of the pool.
const MAX_SCRATCH_BYTES: usize = 128 << 20;
const LONG_RUN_SECONDS: f64 = 0.003;
/// A shorter run is repeated, to be timed.
pub(crate) const MIN_TIMED_SECONDS: f64 = 0.0003;
/// A challenger must take less than this share of the time. Closer than that is noise.
const MARGIN: f64 = 0.98;

/// How a trial ended. Each number is the challenger's time as a share of the other's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Adopted(f64),
    NotFaster(f64),
    /// Its results differ, or it hit the driver's loop limit.
    Differs,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Adopted(share) => write!(f, "adopted, at {share:.2} of the time"),
            Self::NotFaster(share) => write!(f, "not faster, at {share:.2} of the time"),
            Self::Differs => f.write_str("its results are not bit-identical"),
        }
    }
}

/// A race for one call.
#[derive(Clone, Copy)]
pub(crate) struct Race {
    pub(crate) rect: Rect,
    /// What one cell stores, in all outputs.
    pub(crate) cell_bytes: usize,
    pub(crate) seconds_per_call: f64,
    pub(crate) is_gpu: bool,
    /// Otherwise the challenger need only not be plainly slower.
    pub(crate) must_win: bool,
}

impl Race {
    /// The part of the box that is run. A GPU needs many cells to show its true speed.
    pub(crate) fn sample(&self) -> Rect {
        let Self { rect, cell_bytes, seconds_per_call, is_gpu, .. } = *self;
        let cells = (rect.cells() as f64 * MAX_RUN_SECONDS / seconds_per_call).max(if is_gpu { 4e6 } else { 1.0 });
        let cells = cells.min((MAX_SCRATCH_BYTES / cell_bytes) as f64);
        let depth = ((cells / rect.size().flat().cells() as f64) as u32).max(MOST_SLICES).min(rect.depth);
        let cells = cells / f64::from(depth.max(1));
        let height = ((cells / f64::from(rect.width)) as u32).max(1).next_multiple_of(64).min(rect.height);
        let width = ((cells / f64::from(height)).min(65536.0) as u32)
            .max(1)
            .next_multiple_of(if is_gpu { 256 } else { 64 })
            .min(rect.width);
        Rect::new(rect.x + (rect.width - width) / 2, rect.y + (rect.height - height) / 2, width, height)
            .in_slices(rect.z + (rect.depth - depth) / 2, depth)
    }

    fn run_seconds(&self, part: Rect) -> f64 {
        self.seconds_per_call * part.cells() as f64 / self.rect.cells() as f64
    }

    /// About how long the whole trial takes.
    pub(crate) fn expected_seconds(&self) -> f64 {
        6.0 * self.run_seconds(self.sample()).max(MIN_TIMED_SECONDS)
    }

    /// The verdict by speed alone. `time` gives the seconds that a rival takes to run `part` a number of times.
    /// Rival 0 is the variant in use, and 1 the challenger.
    pub(crate) fn judge(&self, part: Rect, mut time: impl FnMut(usize, u32) -> Result<f64>) -> Result<Verdict> {
        let run_seconds = self.run_seconds(part);
        let repeats = (MIN_TIMED_SECONDS / run_seconds).clamp(1.0, 50.0) as u32;
        let (limit, mut best) = (if self.must_win { MARGIN } else { 1.1 }, [f64::INFINITY; 2]);
        // One short measurement can be far off.
        for decisive in [if run_seconds < LONG_RUN_SECONDS { f64::INFINITY } else { 0.25 }, 0.05, 0.0] {
            for (rival, best) in best.iter_mut().enumerate() {
                *best = best.min(time(rival, repeats)?);
            }
            if (best[1] / best[0] - limit).abs() > decisive {
                break;
            }
        }
        let share = best[1] / best[0];
        Ok(if share < limit { Verdict::Adopted(share) } else { Verdict::NotFaster(share) })
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    const BOX: Rect = Rect::new(10, 20, 8192, 8192);

    fn race(seconds_per_call: f64) -> Race {
        Race { rect: BOX, cell_bytes: 1, seconds_per_call, is_gpu: false, must_win: true }
    }

    /// The verdict and the number of rounds, if the variant in use takes 1 and the challenger these times.
    fn judged(race: Race, times: [f64; 3]) -> (Verdict, usize) {
        let mut order = Vec::new();
        let verdict = race.judge(BOX, |rival, _| {
            order.push(rival);
            Ok(if rival == 0 { 1.0 } else { times[order.len() / 2 - 1] })
        });
        assert!(order.chunks(2).all(|round| round == [0, 1]));
        (verdict.unwrap(), order.len() / 2)
    }

    #[test]
    fn only_a_close_or_short_race_is_run_again() {
        assert_eq!(judged(race(0.01), [0.5; 3]), (Adopted(0.5), 1));
        assert_eq!(judged(race(0.001), [9.0, 0.5, 0.5]), (Adopted(0.5), 2));
        assert_eq!(judged(race(0.01), [1.0, 1.2, 0.97]), (Adopted(0.97), 3));
    }

    #[test]
    fn only_the_static_choice_may_be_a_little_slower() {
        assert_eq!(judged(race(0.01), [0.99; 3]).0, NotFaster(0.99));
        let lenient = Race { must_win: false, ..race(0.01) };
        assert_eq!([1.05, 1.15].map(|time| judged(lenient, [time; 3]).0), [Adopted(1.05), NotFaster(1.15)]);
    }

    #[test]
    fn a_long_or_large_call_is_sampled_in_the_middle() {
        assert_eq!(race(0.005).sample(), BOX);
        assert_eq!(race(0.16).sample(), Rect::new(10, 20 + 3840, 8192, 512));
        assert_eq!(Race { cell_bytes: 16, ..race(0.005) }.sample().cells() * 16, MAX_SCRATCH_BYTES);
        assert!(race(100.0).expected_seconds() < 0.1);
        assert!(Race { is_gpu: true, ..race(100.0) }.sample().cells() >= 4_000_000);
    }
}
