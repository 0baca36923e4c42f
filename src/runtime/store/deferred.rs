//! Arrays whose cells a fused launch did not store. They are computed if anyone asks.
//!
//! A *debt* keeps the launch's sources and constants. An array that is such a source takes a fresh texture when it is
//! written, and leaves the old one here as an *orphan*. Orphans are the extra memory that fusion takes.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::stepwise::{Misses, Stepwise, Wanted};
use crate::error::Result;
use crate::gl::texture::Texture;
use crate::id::ArrayId;
use crate::rect::Rect;
use crate::runtime::kernels::Kernels;
use crate::runtime::launcher::Call;
use crate::runtime::pool::Hoard;

/// Past this many, the oldest is paid.
const MAX_DEBTS: usize = 32;

/// An array that a fused launch wrote, and did not store.
#[derive(Clone)]
pub(crate) struct Owed {
    pub(crate) array: ArrayId,
    /// Its texture is the array's own.
    pub(crate) wanted: Wanted,
    /// The value of the last turn that it holds, and that could have been stored.
    pub(crate) as_final: Option<usize>,
    /// Where the texture lacks cells, if it has all the others.
    pub(crate) gap: Option<Rect>,
}

/// What one fused launch owes.
struct Debt {
    stepwise: Rc<Stepwise>,
    call: Call,
    owed: Vec<Owed>,
}

pub(super) struct Deferred {
    /// Oldest first.
    debts: RefCell<Vec<Debt>>,
    /// Emptied ones, so that their lists are allocated once.
    blanks: RefCell<Vec<Debt>>,
    orphans: RefCell<Vec<Rc<Texture>>>,
    /// The arrays that were computed since GL was last asked for errors.
    pub(super) paid: RefCell<FxHashSet<ArrayId>>,
    kernels: Rc<Kernels>,
}

impl Deferred {
    pub(super) fn new(kernels: &Rc<Kernels>) -> Rc<Self> {
        let (debts, blanks, orphans, paid) = Default::default();
        let deferred = Rc::new(Self { debts, blanks, orphans, paid, kernels: kernels.clone() });
        kernels.pool.set_hoard(Rc::<Self>::downgrade(&deferred));
        deferred
    }

    pub(super) fn add(&self, stepwise: &Rc<Stepwise>, call: &Call, owed: &[Owed]) {
        let new = || Debt { stepwise: stepwise.clone(), call: call.clone(), owed: Vec::new() };
        let mut debt = self.blanks.borrow_mut().pop().unwrap_or_else(new);
        debt.call.release();
        debt.call.inputs.extend_from_slice(&call.inputs);
        debt.call.parameters.clone_from(&call.parameters);
        debt.stepwise = stepwise.clone();
        debt.owed.extend_from_slice(owed);
        self.debts.borrow_mut().push(debt);
        while self.debts.borrow().len() > MAX_DEBTS && self.pay(0, None).is_ok() {}
    }

    /// Whether its contents must stay as they are.
    pub(super) fn needs(&self, texture: &Rc<Texture>) -> bool {
        self.oldest_with(texture).is_some()
    }

    /// Pays every debt that needs a texture.
    pub(super) fn do_without(&self, texture: &Rc<Texture>) -> Result<()> {
        std::iter::from_fn(|| self.oldest_with(texture)).try_for_each(|index| self.pay(index, None))
    }

    fn oldest_with(&self, texture: &Rc<Texture>) -> Option<usize> {
        self.debts.borrow().iter().position(|debt| debt.call.inputs.iter().any(|source| Rc::ptr_eq(source, texture)))
    }

    fn find(&self, array: ArrayId) -> Option<(usize, usize)> {
        let owes =
            |(index, debt): (usize, &Debt)| Some((index, debt.owed.iter().position(|owed| owed.array == array)?));
        self.debts.borrow().iter().enumerate().find_map(owes)
    }

    /// The box outside which the texture of an array that is owed has its cells already.
    pub(super) fn gap(&self, array: ArrayId) -> Option<Rect> {
        self.find(array).and_then(|(index, place)| self.debts.borrow()[index].owed[place].gap)
    }

    /// Sees to it that the array's texture has its cells.
    pub(super) fn compute(&self, array: ArrayId) -> Result<()> {
        self.find(array).map_or(Ok(()), |(index, place)| self.pay(index, Some(place)))
    }

    /// For an array whose cells nobody can ask for any more.
    pub(super) fn forget(&self, array: ArrayId) {
        let Some((index, place)) = self.find(array) else { return };
        let mut debts = self.debts.borrow_mut();
        debts[index].owed.swap_remove(place);
        if debts[index].owed.is_empty() {
            let debt = debts.remove(index);
            drop(debts);
            self.close(debt);
        }
    }

    /// Takes a texture that is no longer an array's, and that is [needed](Self::needs).
    pub(super) fn adopt(&self, orphan: Rc<Texture>) {
        self.orphans.borrow_mut().push(orphan);
        self.shrink_to(self.kernels.pool.max_bytes);
    }

    fn shrink_to(&self, bytes: usize) {
        while self.orphans.borrow().iter().map(|orphan| orphan.bytes()).sum::<usize>() > bytes {
            let oldest = self.orphans.borrow().iter().find_map(|orphan| self.oldest_with(orphan));
            if oldest.is_none_or(|index| self.pay(index, None).is_err()) {
                break;
            }
        }
    }

    /// Computes all of a debt's arrays, for the sake of the one that was `asked` for, or of all. If that fails, it stays.
    fn pay(&self, index: usize, asked: Option<usize>) -> Result<()> {
        let debt = self.debts.borrow_mut().remove(index);
        let wanted: Vec<Wanted> = debt.owed.iter().map(|owed| owed.wanted.clone()).collect();
        if let Err(cause) = debt.stepwise.run(&self.kernels, &debt.call, &wanted) {
            self.debts.borrow_mut().insert(0, debt);
            return Err(cause);
        }
        let Misses { count, values } = debt.stepwise.misses.get();
        let missed =
            asked.map_or(&debt.owed[..], |place| &debt.owed[place..=place]).iter().flat_map(|owed| owed.as_final);
        debt.stepwise.misses.set(Misses { count: count + 1, values: values.with(missed.collect()) });
        self.paid.borrow_mut().extend(debt.owed.iter().map(|owed| owed.array));
        self.close(debt);
        Ok(())
    }

    fn close(&self, mut debt: Debt) {
        debt.call.release();
        debt.owed.clear();
        self.blanks.borrow_mut().push(debt);
        // One that a debt or a call is still working with must not be used again, and goes when that is done.
        let mut orphans = self.orphans.borrow_mut();
        orphans.extract_if(.., |orphan| !self.needs(orphan)).for_each(|texture| self.kernels.pool.release(texture));
    }
}

impl Hoard for Deferred {
    fn give_up(&self) {
        self.shrink_to(0);
    }
}
