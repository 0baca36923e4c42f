//! A context's sites, by their sequences.

use std::cell::RefCell;
use std::cmp::Reverse;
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

    /// The launches to skip for a new loop to start at its usual place. A window can start anywhere in a turn, and
    /// each place would need a shader of its own. The call that came first is a place on which all runs agree.
    pub(super) fn phase_of(&self, new: &Sequence, seniority: impl Fn(ProgramId) -> usize) -> usize {
        if !new.chain.repeats() {
            return 0;
        }
        let calls = |it: &Sequence| -> Vec<_> {
            let rects = it.chain.steps.iter().map(|step| (Reverse(step.rect.cells()), step.rect.x, step.rect.y));
            it.programs.iter().map(|&program| seniority(program)).zip(rects).collect()
        };
        let (own, phases) = (calls(new), 0..new.programs.len());
        let from = |phase: usize| own[phase..].iter().chain(&own[..phase]);
        let loops = self.0.iter().filter(|(known, _)| known.chain.repeats() && known.programs.len() == own.len());
        let kin = loops.filter_map(|(known, site)| {
            let known = calls(known);
            Some((site.borrow().search.obstacle.is_some(), phases.clone().find(|&phase| from(phase).eq(&known))?))
        });
        match kin.min() {
            Some((false, phase)) => phase,
            // It is run in parts, and each of them starts somewhere.
            Some((true, _)) => 0,
            None => phases.min_by(|&a, &b| from(a).cmp(from(b))).unwrap_or(0),
        }
    }

    pub(super) fn forget(&mut self, program: ProgramId) {
        self.0.retain(|sequence, _| !sequence.programs.contains(&program));
    }
}
