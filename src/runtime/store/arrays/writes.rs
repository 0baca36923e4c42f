//! The work that writes arrays: a launch's outputs, and the library's own operations.

use std::rc::Rc;

use super::Arrays;
use crate::cell::Operation;
use crate::error::Result;
use crate::extent::Point;
use crate::gl::texture::Texture;
use crate::id::ArrayId;
use crate::rect::Rect;
use crate::runtime::kernels::{self, Scan};
use crate::runtime::plan::{Delivery, Launch, OutputPlan, Resource};

impl Arrays {
    /// The texture that a launch stores one of its outputs to, at `stored`.
    pub(crate) fn target(
        &mut self,
        id: ArrayId,
        launch: &Launch,
        plan: &OutputPlan<'_>,
        stored: Rect,
    ) -> Result<Rc<Texture>> {
        let (kept, delivery) = (!launch.replaces(Resource::Array(id)), plan.delivery(id, self.table.get(id).is_shared));
        let texture = if delivery == Delivery::Swap { self.texture(id, kept) } else { self.writable(id, kept) }?;
        let scratch = match delivery {
            Delivery::Direct => return Ok(texture),
            _ if plan.is_whole => self.pool.take(texture.cell, texture.size)?,
            _ => self.pool.take_scratch(texture.cell, stored.reach())?,
        };
        if launch.discards {
            kernels::copy(&self.kernels, &scratch, stored.origin(), &texture, launch.rect)?;
        }
        Ok(scratch)
    }

    /// Brings what the launch stored to its [`target`](Self::target) into the array, at `at`.
    pub(crate) fn deliver(
        &mut self,
        id: ArrayId,
        plan: &OutputPlan<'_>,
        target: Rc<Texture>,
        stored: Rect,
        at: Point,
    ) -> Result<()> {
        self.take_cells(id, plan.delivery(id, self.table.get(id).is_shared), target, stored, at)
    }

    fn take_cells(
        &mut self,
        id: ArrayId,
        delivery: Delivery,
        scratch: Rc<Texture>,
        from: Rect,
        at: Point,
    ) -> Result<()> {
        match delivery {
            Delivery::Direct => {}
            Delivery::Swap => self.swap_in(id, scratch),
            Delivery::CopyBack => {
                let texture = self.table.get(id).texture.as_ref().expect("it was allocated for the write");
                kernels::copy(&self.kernels, texture, at, &scratch, from)?;
                self.pool.give_back(scratch);
            }
        }
        Ok(())
    }

    pub(crate) fn clear(&mut self, id: ArrayId) -> Result<()> {
        self.writing(id, Rect::sized(self.table.get(id).size), |this, texture| {
            let array = this.table.get_mut(id);
            array.is_blank = !array.is_shared;
            if array.is_shared { kernels::clear(&this.kernels, texture) } else { Ok(()) }
        })
    }

    pub(crate) fn put(&mut self, id: ArrayId, rect: Rect, cells: &[u8]) -> Result<()> {
        self.writing(id, rect, |this, texture| kernels::upload(&this.kernels, texture, rect, cells))
    }

    pub(crate) fn copy(&mut self, dst: ArrayId, at: Point, src: ArrayId, rect: Rect) -> Result<()> {
        let (source, place) = (self.source(src), rect.placed(at, self.table.get(dst).size)?);
        self.writing(dst, place, |this, texture| {
            let source = source?;
            if src != dst {
                return kernels::copy(&this.kernels, texture, at, &source, rect);
            }
            // GL leaves a copy between overlapping boxes undefined.
            let scratch = this.pool.take_scratch(source.cell, rect.size())?;
            kernels::copy(&this.kernels, &scratch, Point::ORIGIN, &source, rect)?;
            this.take_cells(dst, Delivery::CopyBack, scratch, rect.at(Point::ORIGIN), at)
        })
    }

    pub(crate) fn reduce(
        &mut self,
        dst: ArrayId,
        at: Point,
        src: ArrayId,
        operation: Operation,
        rect: Rect,
    ) -> Result<()> {
        let terms = self.terms(src, operation, rect);
        self.writing(dst, Rect::CELL.placed(at, self.table.get(dst).size)?, |this, texture| {
            kernels::reduce(&this.kernels, operation, terms?, rect, texture, at)
        })
    }

    /// `dst` is another array.
    pub(crate) fn reduce_lines(&mut self, dst: ArrayId, src: ArrayId, operation: Operation, axis: usize) -> Result<()> {
        let (source, rect) = (self.source(src), Rect::sized(self.table.get(dst).size));
        self.writing(dst, rect, |this, texture| {
            kernels::reduce_lines(&this.kernels, operation, axis, &source?, texture)
        })
    }

    pub(crate) fn scan(&mut self, dst: ArrayId, src: ArrayId, scan: Scan) -> Result<()> {
        let (source, rect) = (self.source(src), Rect::sized(self.table.get(src).size));
        self.writing(dst, rect, |this, texture| {
            let source = source?;
            if src != dst {
                return kernels::scan(&this.kernels, scan, &source, texture);
            }
            let scratch = this.pool.take(source.cell, source.size)?;
            kernels::scan(&this.kernels, scan, &source, &scratch)?;
            let delivery = Delivery::of_scratch(true, this.table.get(dst).is_shared);
            this.take_cells(dst, delivery, scratch, rect, Point::ORIGIN)
        })
    }
}
