//! Keeps callers from getting more than about a quarter of a second ahead of the device. It uses no GL and no clock.
//!
//! Work is cut into *batches* by what it is expected to cost, and each ends in a checkpoint.
//! No work in a batch took longer than all of it did. So a batch's time bounds the cost of every kind of work in it,
//! and nothing else has to be measured. A bound that is too high only brings the next checkpoint sooner.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::id::ProgramId;

/// Three are outstanding at most: one runs, one is with the driver, and one is being filled.
const BATCH_SECONDS: f64 = 0.08;
/// The library's own work starts from the pace of a slow software renderer.
const FIRST_SECONDS_A_BYTE: f64 = 1e-8;
/// Work whose cost follows its data may become this much dearer with no warning, and still keep to the bound.
const ERRATIC_MARGIN: f64 = 256.0;
/// Beyond this many sorts of work, all are learnt afresh.
const MAX_SORTS: usize = 4096;
/// The sorts that can be in use before anything is allocated.
const USUAL_SORTS: usize = 64;

/// What a call makes the device do. A launch is counted in cells, and the rest in bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Work {
    Launch {
        program: ProgramId,
        /// Differs between calls whose loops differ much in length.
        loops: u64,
        is_erratic: bool,
    },
    Create,
    Clear,
    Upload,
    Download,
    Copy,
    Reduce,
    Scan,
    Sort,
    Fft,
}

/// Work of about one size. A small amount costs more for each unit than a large one.
type Sort = (Work, u32);

#[derive(Default)]
struct Account {
    seconds_a_unit: Option<f64>,
    /// Those in the batch that is being filled.
    open_units: f64,
}

pub(crate) struct Backlog {
    accounts: FxHashMap<Sort, Account>,
    /// The sorts in the batch that is being filled, and what it is expected to take.
    open: Vec<Sort>,
    open_seconds: f64,
    /// The units in batches whose time is not known yet, with each batch's number.
    untimed: VecDeque<(u64, Sort, f64)>,
    closed: u64,
    timed: u64,
}

impl Backlog {
    pub(crate) fn new() -> Self {
        Self {
            accounts: FxHashMap::with_capacity_and_hasher(USUAL_SORTS, Default::default()),
            open: Vec::with_capacity(USUAL_SORTS),
            open_seconds: 0.0,
            untimed: VecDeque::with_capacity(4 * USUAL_SORTS),
            closed: 0,
            timed: 0,
        }
    }

    pub(crate) fn add(&mut self, work: Work, units: usize) {
        let (sort, units) = ((work, units.max(1).ilog2()), units.max(1) as f64);
        let account = match self.accounts.get_mut(&sort) {
            Some(known) => known,
            None => self.accounts.entry(sort).or_default(),
        };
        if account.open_units == 0.0 {
            self.open.push(sort);
        }
        account.open_units += units;
        let rate = match (account.seconds_a_unit, work) {
            (Some(rate), Work::Launch { is_erratic: true, .. }) => rate * ERRATIC_MARGIN,
            (Some(rate), _) => rate,
            (None, Work::Launch { .. }) => f64::INFINITY,
            (None, _) => FIRST_SECONDS_A_BYTE,
        };
        self.open_seconds += units * rate;
    }

    pub(crate) fn is_full(&self) -> bool {
        self.open_seconds >= BATCH_SECONDS
    }

    /// Closes the open batch if it is full, and returns the number of batches before it.
    pub(crate) fn close_if_full(&mut self) -> Option<u64> {
        self.is_full().then(|| {
            let number = self.closed;
            for sort in self.open.drain(..) {
                let units = std::mem::take(&mut self.accounts.entry(sort).or_default().open_units);
                self.untimed.push_back((number, sort, units));
            }
            (self.open_seconds, self.closed) = (0.0, number + 1);
            number
        })
    }

    /// The number of batches whose time is known.
    pub(crate) fn timed(&self) -> u64 {
        self.timed
    }

    /// Takes the most that the next of the others can have taken.
    pub(crate) fn learn(&mut self, seconds: f64) {
        if self.accounts.len() > MAX_SORTS {
            self.accounts.retain(|_, account| account.open_units > 0.0);
        }
        while let Some((_, sort, units)) = self.untimed.pop_front_if(|(batch, ..)| *batch == self.timed) {
            self.accounts.entry(sort).or_default().seconds_a_unit = Some(seconds / units);
        }
        self.timed += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHEAP: f64 = 3e-6;

    fn launch(program: u32) -> Work {
        Work::Launch { program: ProgramId(program), loops: 0, is_erratic: false }
    }

    /// The true seconds of each batch, for launches that each come with their true cost.
    fn batches(launches: impl Iterator<Item = (Work, f64)>) -> Vec<f64> {
        let (mut backlog, mut closed, mut open) = (Backlog::new(), Vec::new(), 0.0);
        for (work, seconds) in launches {
            backlog.add(work, 100);
            open += seconds;
            if let Some(earlier) = backlog.close_if_full() {
                closed.push(std::mem::take(&mut open));
                earlier.checked_sub(2).into_iter().for_each(|passed| backlog.learn(closed[passed as usize]));
            }
        }
        closed.push(open);
        closed
    }

    fn longest(batches: &[f64]) -> f64 {
        batches.iter().copied().fold(0.0, f64::max)
    }

    #[test]
    fn cheap_launches_rarely_need_a_checkpoint() {
        for (programs, launches_a_batch) in [(1, 10_000), (50, 300)] {
            let batches = batches((0..1_000_000).map(|index| (launch(index % programs), CHEAP)));
            assert!(batches.len() < 1_000_000 / launches_a_batch, "{} for {programs}", batches.len());
            assert!(longest(&batches) < 1.1 * BATCH_SECONDS);
        }
    }

    #[test]
    fn a_dear_launch_cannot_hide_among_cheap_ones() {
        let mixed = (0..100_000).map(|index| if index % 1000 == 0 { (launch(1), 0.01) } else { (launch(0), CHEAP) });
        let batches = batches(mixed.chain(std::iter::repeat_n((launch(1), 0.01), 1000)));
        assert!(longest(&batches) < 1.2 * BATCH_SECONDS, "{batches:?}");
    }

    #[test]
    fn an_erratic_launch_may_become_dear_at_any_time() {
        let work = Work::Launch { program: ProgramId(0), loops: 0, is_erratic: true };
        let batches = batches((0..10_000).map(|index| (work, if index < 9000 { 1e-4 } else { 2e-2 })));
        assert!(longest(&batches) < 1.2 * BATCH_SECONDS, "{batches:?}");
    }
}
