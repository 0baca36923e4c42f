//! The values of a program's constants at one launch. Launches share the pages in which they do not differ.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::snapshots::Snapshots;

/// A program has at most about as many pages as a page has words.
const PAGE_WORDS: usize = 256;

type Page = Rc<Vec<u32>>;

/// All of a program's parameter words. Those that are the library's own are filled in when it runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Constants {
    /// The sum of a hash of each word, so that neither hashing nor telling two apart reads them all.
    digest: u64,
    pages: Rc<Vec<Page>>,
}

/// Room for the changes to one program's constants.
#[derive(Default)]
pub(super) struct SparePages {
    tables: Snapshots<Page>,
    pages: Snapshots<u32>,
}

fn hash_of(place: usize, word: u32) -> u64 {
    FxBuildHasher.hash_one((word, place))
}

impl Constants {
    pub(crate) fn new(words: &[u32]) -> Self {
        Self {
            digest: words.iter().enumerate().map(|(place, &word)| hash_of(place, word)).fold(0, u64::wrapping_add),
            pages: Rc::new(words.chunks(PAGE_WORDS).map(|page| Rc::new(page.to_vec())).collect()),
        }
    }

    pub(super) fn set(&mut self, offset: usize, words: &[u32], spare: &mut SparePages) {
        let pages = spare.tables.edit(&mut self.pages);
        for (place, &word) in (offset..).zip(words) {
            let old =
                std::mem::replace(&mut spare.pages.edit(&mut pages[place / PAGE_WORDS])[place % PAGE_WORDS], word);
            self.digest = self.digest.wrapping_sub(hash_of(place, old)).wrapping_add(hash_of(place, word));
        }
    }

    /// Fills `words` with as many of the last ones.
    pub(crate) fn copy_last(&self, words: &mut [u32]) {
        let own = self.pages.iter().rev().flat_map(|page| page.iter().rev());
        words.iter_mut().rev().zip(own).for_each(|(word, &own)| *word = own);
    }

    /// Makes `words`, which hold the `earlier` constants of the same program, hold these.
    pub(crate) fn write_over(&self, earlier: &Self, words: &mut [u32]) {
        if Rc::ptr_eq(&self.pages, &earlier.pages) {
            return;
        }
        let pages = words.chunks_mut(PAGE_WORDS).zip(self.pages.iter().zip(earlier.pages.iter()));
        pages.filter(|(_, (new, old))| !Rc::ptr_eq(new, old)).for_each(|(words, (new, _))| words.copy_from_slice(new));
    }
}

impl Hash for Constants {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.digest.hash(hasher);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_version_keeps_its_words_and_equals_one_made_afresh() {
        let (mut random, mut spare, mut expected) = (fastrand::Rng::with_seed(1), SparePages::default(), vec![7; 700]);
        let (mut constants, mut written) = (Constants::new(&expected), expected.clone());
        for _ in 0..1000 {
            let (earlier, before) = (constants.clone(), expected.clone());
            for _ in 0..random.usize(..3) {
                let (offset, words) = (random.usize(..=696), [(); 4].map(|()| random.u32(..)));
                constants.set(offset, &words, &mut spare);
                expected[offset..][..4].copy_from_slice(&words);
            }
            constants.write_over(&earlier, &mut written);
            assert_eq!(written, expected);
            assert_eq!([&earlier, &constants], [&Constants::new(&before), &Constants::new(&expected)]);
        }
    }

    #[test]
    fn a_change_copies_one_page() {
        let earlier = Constants::new(&vec![0; 1 << 16]);
        let mut later = earlier.clone();
        later.set(40_000, &[1, 2], &mut SparePages::default());
        assert_eq!(earlier.pages.iter().zip(later.pages.iter()).filter(|(a, b)| !Rc::ptr_eq(a, b)).count(), 1);
    }
}
