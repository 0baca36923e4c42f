//! Copy on write that allocates nothing once it is steady.

use std::collections::VecDeque;
use std::rc::Rc;

/// Earlier versions of a value, oldest first. Each is used again once nothing else keeps it.
pub(super) struct Snapshots<T>(VecDeque<Rc<Vec<T>>>);

impl<T> Default for Snapshots<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Clone> Snapshots<T> {
    /// As [`Rc::make_mut`]: whoever shares `current` goes on seeing it as it is now.
    pub(super) fn edit<'a>(&mut self, current: &'a mut Rc<Vec<T>>) -> &'a mut [T] {
        if Rc::strong_count(current) > 1 {
            let mut copy = self.0.pop_front_if(|oldest| Rc::strong_count(oldest) == 1).unwrap_or_default();
            Rc::make_mut(&mut copy).clone_from(current);
            self.0.push_back(std::mem::replace(current, copy));
        }
        Rc::<Vec<T>>::make_mut(current)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_no_more_snapshots_than_are_kept_at_once() {
        let (mut snapshots, mut current, mut kept) = (Snapshots::default(), Rc::new(vec![0]), VecDeque::new());
        for value in 1..100 {
            snapshots.edit(&mut current)[0] = value;
            kept.push_front(current.clone());
            kept.truncate(3);
        }
        assert_eq!(kept.iter().map(|version| version[0]).collect::<Vec<_>>(), [99, 98, 97]);
        assert_eq!(snapshots.0.len(), 3);
    }
}
