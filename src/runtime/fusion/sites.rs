//! A context's sites, by their sequences.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::site::Site;
use crate::id::ProgramId;
use crate::runtime::plan::Sequence;

/// With more than this, the half whose calls have used the least time is forgotten.
const MAX_SITES: usize = 256;

pub(super) type Shared = Rc<RefCell<Site>>;

#[derive(Default)]
pub(super) struct Sites(FxHashMap<Sequence, Shared>);

impl Sites {
    pub(super) fn get(&self, sequence: &Sequence) -> Option<Shared> {
        self.0.get(sequence).cloned()
    }

    pub(super) fn add(&mut self, sequence: &Sequence, site: Site) -> Shared {
        if self.0.len() >= MAX_SITES {
            let mut sites: Vec<_> = self.0.drain().collect();
            sites.sort_by(|a, b| b.1.borrow().search.budget.used().total_cmp(&a.1.borrow().search.budget.used()));
            self.0.extend(sites.into_iter().take(MAX_SITES / 2));
        }
        self.0.entry(sequence.clone()).or_insert(Rc::new(RefCell::new(site))).clone()
    }

    /// The launches to skip for a loop to start where a known one with the same calls does. A window can start
    /// anywhere in a turn, and each place would otherwise need a shader of its own.
    pub(super) fn phase_of(&self, new: &Sequence) -> usize {
        let calls = |it: &Sequence| {
            it.programs.iter().zip(&it.chain.steps).map(|(&program, step)| (program, step.rect)).collect()
        };
        let is_live_loop =
            |known: &Sequence, site: &Shared| known.chain.repeats() && site.borrow().search.obstacle.is_none();
        let known = self.0.iter().filter(|(known, site)| new.chain.repeats() && is_live_loop(known, site));
        let phases = known.filter(|(known, _)| known.programs.len() == new.programs.len()).filter_map(|(known, _)| {
            let (known, new): (Vec<_>, Vec<_>) = (calls(known), calls(new));
            (0..new.len()).find(|&phase| new[phase..].iter().chain(&new[..phase]).eq(&known))
        });
        phases.min().unwrap_or(0)
    }

    pub(super) fn forget(&mut self, program: ProgramId) {
        self.0.retain(|sequence, _| !sequence.programs.contains(&program));
    }
}
