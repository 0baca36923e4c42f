//! Which of a site's parameter words have held still, so that a variant may assume them.

pub(crate) struct Steadiness {
    previous: Vec<u32>,
    has_changed: Vec<bool>,
}

impl Steadiness {
    pub(crate) fn new(parameters: &[u32]) -> Self {
        Self { previous: parameters.to_vec(), has_changed: vec![false; parameters.len()] }
    }

    /// Takes a call's parameters, and returns whether they differ from the last call's.
    pub(crate) fn watch(&mut self, parameters: &[u32]) -> bool {
        if self.previous == parameters {
            return false;
        }
        for ((previous, has_changed), &value) in self.previous.iter_mut().zip(&mut self.has_changed).zip(parameters) {
            *has_changed |= std::mem::replace(previous, value) != value;
        }
        true
    }

    pub(crate) fn is_steady(&self, word: usize) -> bool {
        !self.has_changed[word]
    }

    /// Whether a shader that assumed these words and values is out of date.
    pub(crate) fn has_broken(&self, assumed: &[(u32, u32)]) -> bool {
        assumed.iter().any(|&(word, _)| self.has_changed[word as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_that_changed_once_is_never_steady_again() {
        let mut steadiness = Steadiness::new(&[1, 2]);
        assert_eq!([[1, 2], [1, 3], [1, 3], [1, 2]].map(|words| steadiness.watch(&words)), [false, true, false, true]);
        assert_eq!([0, 1].map(|word| steadiness.is_steady(word)), [true, false]);
        assert!(!steadiness.has_broken(&[(0, 1)]) && steadiness.has_broken(&[(0, 1), (1, 2)]));
    }
}
