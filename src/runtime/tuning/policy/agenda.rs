//! What a site tries next.

use std::collections::VecDeque;

use xxhash_rust::xxh3::xxh3_64;

use crate::compiler::Variant;

pub(crate) struct Agenda {
    /// `None` until the candidates are listed. The front one is the challenger.
    untried: Option<VecDeque<Variant>>,
    /// Whether the static choice is still to come.
    is_static: bool,
    /// Whether any candidate is tried after that.
    searches: bool,
    /// The hashes of the shaders that were tried. Two variants may come out the same.
    seen: Vec<u64>,
}

impl Agenda {
    /// `left` is what an earlier run did not get to.
    pub(crate) fn new(left: Option<Vec<Variant>>, searches: bool) -> Self {
        Self { is_static: left.is_none(), untried: left.map(VecDeque::from), searches, seen: Vec::new() }
    }

    pub(crate) fn is_static(&self) -> bool {
        self.is_static
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.untried.as_ref().is_some_and(VecDeque::is_empty)
    }

    pub(crate) fn left(&self) -> Vec<Variant> {
        self.untried.iter().flatten().copied().collect()
    }

    /// `None` if the candidates must be listed first.
    pub(crate) fn challenger(&self) -> Option<Variant> {
        self.untried.as_ref()?.front().copied()
    }

    pub(crate) fn list(&mut self, candidates: Vec<Variant>) {
        self.untried = Some(candidates.into());
    }

    /// Returns whether the challenger's GLSL differs from all that ran before, and remembers it.
    pub(crate) fn admit(&mut self, glsl: &str, running: &str) -> bool {
        let hash = xxh3_64(glsl.as_bytes());
        let is_new = !self.seen.contains(&hash) && glsl != running;
        self.seen.extend(is_new.then_some(hash));
        is_new
    }

    /// Ends the challenger's turn. Returns whether that is progress enough to be saved.
    pub(crate) fn dismiss(&mut self, had_trial: bool) -> bool {
        let untried = self.untried.get_or_insert_default();
        untried.pop_front();
        self.is_static &= !had_trial;
        if !self.is_static && !self.searches {
            untried.clear();
        }
        had_trial || untried.is_empty()
    }

    pub(crate) fn restart(&mut self) {
        (self.untried, self.is_static) = (None, true);
        self.seen.clear();
    }

    pub(crate) fn give_up(&mut self) {
        self.list(Vec::new());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn candidates() -> Vec<Variant> {
        [1, 2, 4].map(|rows| Variant::compute([8, 8], [1, rows])).into()
    }

    fn listed(searches: bool) -> Agenda {
        let mut agenda = Agenda::new(None, searches);
        assert!(agenda.challenger().is_none() && !agenda.is_settled());
        agenda.list(candidates());
        agenda
    }

    #[test]
    fn the_static_choice_is_the_first_that_gets_a_trial() {
        for (searches, left) in [(true, &candidates()[2..]), (false, &[])] {
            let mut agenda = listed(searches);
            assert!(!agenda.dismiss(false) && agenda.is_static());
            assert!(agenda.dismiss(true) && !agenda.is_static());
            assert_eq!(agenda.left(), left);
        }
    }

    #[test]
    fn a_saved_site_goes_on_where_it_was_until_it_restarts() {
        let mut agenda = Agenda::new(Some(candidates()[2..].into()), true);
        assert!(!agenda.is_static() && agenda.challenger() == Some(candidates()[2]));
        assert!(agenda.dismiss(false) && agenda.is_settled());
        agenda.restart();
        assert!(agenda.is_static() && !agenda.is_settled());
    }

    #[test]
    fn a_shader_gets_one_turn() {
        let mut agenda = listed(true);
        assert_eq!(["a", "b", "a", "plain"].map(|glsl| agenda.admit(glsl, "plain")), [true, true, false, false]);
    }
}
