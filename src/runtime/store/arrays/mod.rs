//! Arrays on the device: which texture each has, and whether that holds its cells yet.

mod sharing;
mod writes;

use std::rc::Rc;

use super::deferred::{Deferred, Owed};
use super::stepwise::Stepwise;
use super::table::Table;
use crate::cell::{CellType, Operation};
use crate::error::{Error, Result};
use crate::extent::{Extent, Point};
use crate::gl::texture::Texture;
use crate::id::ArrayId;
use crate::rect::Rect;
use crate::runtime::kernels::{self, Kernels, Terms};
use crate::runtime::launcher::Call;
use crate::runtime::pool::Pool;

pub(super) struct Array {
    cell: CellType,
    size: Extent,
    /// `None` while there is no memory for it.
    texture: Option<Rc<Texture>>,
    /// Whether it is all zeros that the texture does not hold yet. Most arrays are overwritten before they are read.
    is_blank: bool,
    /// Whether the application has the texture's name. Then it is never swapped for another, or reused.
    is_shared: bool,
}

pub(crate) struct Arrays {
    pub(super) table: Table<ArrayId, Array>,
    deferred: Rc<Deferred>,
    /// The first level of a reduction of an array as it is now.
    totals: Option<(ArrayId, Operation, Rc<Texture>)>,
    pool: Rc<Pool>,
    kernels: Rc<Kernels>,
}

impl Arrays {
    pub(super) fn new(kernels: &Rc<Kernels>) -> Self {
        Self {
            table: Table::new(),
            deferred: Deferred::new(kernels),
            totals: None,
            pool: kernels.pool.clone(),
            kernels: kernels.clone(),
        }
    }

    /// The array exists even if this fails. Its texture is then allocated when it is first used.
    pub(crate) fn create(&mut self, id: ArrayId, cell: CellType, size: Extent) -> Result<()> {
        let texture = self.pool.take(cell, size);
        self.table.insert(id, Array { cell, size, texture: texture.clone().ok(), is_blank: true, is_shared: false });
        texture.map(drop)
    }

    pub(crate) fn free(&mut self, id: ArrayId) {
        self.deferred.forget(id);
        self.totals.take_if(|totals| totals.0 == id);
        match self.table.remove(id).filter(|array| !array.is_shared).and_then(|array| array.texture) {
            Some(texture) if self.deferred.needs(&texture) => self.deferred.adopt(texture),
            Some(texture) => self.pool.recycle(texture),
            None => {}
        }
    }

    pub(crate) fn shape(&self, id: ArrayId) -> (CellType, Extent) {
        let array = self.table.get(id);
        (array.cell, array.size)
    }

    /// Records a write that was wholly new, or partial, and how it went.
    pub(super) fn wrote<T>(&mut self, id: ArrayId, is_whole: bool, outcome: &Result<T>) {
        self.totals.take_if(|totals| totals.0 == id);
        self.table.wrote(id, is_whole, outcome);
    }

    pub(super) fn close_audit(&mut self, error: Option<&Error>) {
        for id in self.deferred.paid.borrow_mut().drain() {
            if self.table.contains(id) {
                self.table.wrote(id, false, &Ok(()));
            }
        }
        self.table.close_audit(error);
    }

    /// The texture, with the array's cells in it if they are to be `kept`.
    fn texture(&mut self, id: ArrayId, kept: bool) -> Result<Rc<Texture>> {
        match kept {
            true => self.deferred.compute(id)?,
            false => self.deferred.forget(id),
        }
        let array = self.table.get_mut(id);
        let texture = match &mut array.texture {
            Some(texture) => texture,
            missing => missing.insert(self.pool.take(array.cell, array.size)?),
        };
        if array.is_blank && kept {
            kernels::clear(&self.kernels, texture)?;
        }
        array.is_blank = false;
        Ok(texture.clone())
    }

    /// The same, where it is to be written. If a deferred array depends on it, this array moves to a fresh one.
    fn writable(&mut self, id: ArrayId, kept: bool) -> Result<Rc<Texture>> {
        let texture = self.texture(id, kept)?;
        let fresh = match self.deferred.needs(&texture).then(|| self.pool.take(texture.cell, texture.size)) {
            Some(Ok(fresh)) => fresh,
            Some(Err(cause)) => return self.deferred.do_without(&texture).map(|()| texture).map_err(|_| cause),
            None => return Ok(texture),
        };
        if kept {
            kernels::copy(&self.kernels, &fresh, Point::ORIGIN, &texture, Rect::sized(texture.size))?;
        }
        drop(texture);
        self.swap_in(id, fresh.clone());
        Ok(fresh)
    }

    fn swap_in(&mut self, id: ArrayId, texture: Rc<Texture>) {
        match self.table.get_mut(id).texture.replace(texture.clone()).filter(|old| !Rc::ptr_eq(old, &texture)) {
            Some(old) if self.deferred.needs(&old) => self.deferred.adopt(old),
            Some(old) => self.pool.give_back(old),
            None => {}
        }
    }

    /// For an array that is about to be wholly written, by launches that do not read it.
    pub(crate) fn abandon(&mut self, id: ArrayId) {
        self.deferred.forget(id);
    }

    /// A texture that can take an array's next cells while `sources` are read: its own, if that is free.
    pub(crate) fn successor(&mut self, id: ArrayId, sources: &[Rc<Texture>]) -> Result<Rc<Texture>> {
        let Array { cell, size, texture, .. } = self.table.get(id);
        let is_free = |own: &Rc<Texture>| !sources.iter().any(|it| Rc::ptr_eq(it, own)) && !self.deferred.needs(own);
        texture.clone().filter(is_free).map_or_else(|| self.pool.take(*cell, *size), Ok)
    }

    /// Makes a [successor](Self::successor) the array's texture.
    pub(crate) fn replace(&mut self, id: ArrayId, texture: Rc<Texture>) {
        self.table.get_mut(id).is_blank = false;
        self.swap_in(id, texture);
        self.wrote(id, true, &Ok(()));
    }

    /// Leaves these arrays to be computed from a fused launch's sources, into their successors, if anyone asks.
    pub(crate) fn defer(&mut self, stepwise: &Rc<Stepwise>, call: &Call, owed: &[Owed]) {
        if !owed.is_empty() {
            self.deferred.add(stepwise, call, owed);
        }
    }

    pub(crate) fn keep_totals(&mut self, id: ArrayId, operation: Operation, totals: Rc<Texture>) {
        self.totals = Some((id, operation, totals));
    }

    /// What a reduction of this box is to read.
    pub(super) fn terms(&mut self, id: ArrayId, operation: Operation, rect: Rect) -> Result<Terms> {
        let is_whole = rect.size() == self.table.trusted(id)?.size;
        match self.totals.take_if(|totals| is_whole && (totals.0, totals.1) == (id, operation)) {
            Some((.., totals)) => Ok(Terms::Totals(totals)),
            None => self.source(id).map(Terms::Cells),
        }
    }

    /// The texture of an array that is to be read.
    pub(crate) fn source(&mut self, id: ArrayId) -> Result<Rc<Texture>> {
        self.table.trusted(id)?;
        self.texture(id, true)
    }

    /// The same, for a reader that does not look at the cells of one box.
    pub(crate) fn source_but(&mut self, id: ArrayId, unseen: Option<Rect>) -> Result<Rc<Texture>> {
        match self.table.trusted(id)?.texture.clone() {
            Some(texture) if unseen.is_some() && self.deferred.gap(id) == unseen => Ok(texture),
            _ => self.source(id),
        }
    }

    /// Runs `write` on the texture of `dst`, and records how that went.
    pub(crate) fn writing<T>(
        &mut self,
        dst: ArrayId,
        rect: Rect,
        write: impl FnOnce(&mut Self, &Rc<Texture>) -> Result<T>,
    ) -> Result<T> {
        let is_whole = rect.size() == self.table.get(dst).size;
        let outcome = self.writable(dst, !is_whole).and_then(|texture| write(self, &texture));
        self.wrote(dst, is_whole, &outcome);
        outcome
    }
}
