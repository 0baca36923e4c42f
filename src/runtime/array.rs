//! Arrays on the device: making, filling, copying and reading them.

use std::rc::Rc;

use super::gpu::{Gpu, Tracked};
use super::transfer::Region;
use super::workshop::Workshop;
use crate::cell::CellType;
use crate::error::Result;
use crate::extent::{Extent, Point};
use crate::gl::texture::Texture;
use crate::id::ArrayId;
use crate::rect::Rect;

pub(crate) struct Array {
    pub(crate) cell: CellType,
    pub(crate) size: Extent,
    /// `None` while there is no memory for it.
    pub(crate) texture: Option<Rc<Texture>>,
    /// Whether it is all zeros that the texture does not hold yet. Most arrays are overwritten before they are read.
    is_blank: bool,
    /// Whether the application has the texture's name. Then it is never swapped for another, or reused.
    pub(crate) is_shared: bool,
}

impl Array {
    /// An array of the application's texture.
    pub(crate) fn around(texture: Texture) -> Self {
        Self {
            cell: texture.cell,
            size: texture.size,
            texture: Some(Rc::new(texture)),
            is_blank: false,
            is_shared: true,
        }
    }

    pub(crate) fn is_all(&self, rect: Rect) -> bool {
        rect.size() == self.size
    }

    /// The texture, with the array's cells in it if they are to be `kept`.
    pub(crate) fn texture(&mut self, kept: bool, workshop: &mut Workshop) -> Result<&Rc<Texture>> {
        let texture = match &mut self.texture {
            Some(texture) => texture,
            missing => missing.insert(workshop.pool.take(self.cell, self.size)?),
        };
        if self.is_blank && kept {
            workshop.clear(texture)?;
        }
        self.is_blank = false;
        Ok(texture)
    }
}

impl Gpu {
    pub(crate) fn array(&mut self, id: ArrayId) -> &mut Tracked<Array> {
        self.arrays.get_mut(&id).expect("the id was checked")
    }

    pub(crate) fn texture(&mut self, id: ArrayId, kept: bool) -> Result<Rc<Texture>> {
        self.arrays.get_mut(&id).expect("the id was checked").value.texture(kept, &mut self.workshop).cloned()
    }

    /// Makes `rect` hold the cells at `from` of a scratch texture. Where it can, it swaps the textures and copies nothing.
    pub(crate) fn take_cells(&mut self, id: ArrayId, scratch: &mut Rc<Texture>, from: Rect, rect: Rect) -> Result<()> {
        let array = &mut self.arrays.get_mut(&id).expect("the id was checked").value;
        let can_swap = array.is_all(rect) && scratch.size == array.size && !array.is_shared;
        let texture = array.texture.as_mut().expect("the caller has allocated it");
        if can_swap {
            std::mem::swap(texture, scratch);
            Ok(())
        } else {
            self.workshop.copy(texture, rect.origin(), scratch, from)
        }
    }

    /// The texture of an array that is to be read.
    pub(crate) fn source(&mut self, id: ArrayId) -> Result<Rc<Texture>> {
        self.array(id).trusted()?;
        self.texture(id, true)
    }

    /// Runs `write` on the texture of `dst`, and records how that went.
    pub(crate) fn writing<T>(
        &mut self,
        dst: ArrayId,
        rect: Rect,
        write: impl FnOnce(&mut Self, &Rc<Texture>) -> Result<T>,
    ) -> Result<T> {
        let (is_whole, audit) = (self.array(dst).value.is_all(rect), self.audits);
        // An audit during `write` must cover the zeros that a blank array gets here.
        self.array(dst).wrote(false, &Ok(()), audit);
        let outcome = self.texture(dst, !is_whole).and_then(|texture| write(self, &texture));
        let audit = self.audits;
        self.array(dst).wrote(is_whole, &outcome, audit);
        outcome
    }

    /// The array exists even if this fails. Its texture is then allocated when it is first used.
    pub(crate) fn create_array(&mut self, id: ArrayId, cell: CellType, size: Extent) -> Result<()> {
        let texture = self.workshop.pool.take(cell, size);
        self.arrays.insert(
            id,
            self.track(Array { cell, size, texture: texture.clone().ok(), is_blank: true, is_shared: false }),
        );
        texture.map(drop)
    }

    pub(crate) fn free_array(&mut self, id: ArrayId) {
        let is_shared = self.array(id).value.is_shared;
        if let Some(texture) = self.arrays.remove(&id).and_then(|array| array.value.texture).filter(|_| !is_shared) {
            self.workshop.pool.recycle(texture);
        }
    }

    pub(crate) fn clear(&mut self, id: ArrayId) {
        let rect = Rect::sized(self.array(id).value.size);
        let _recorded = self.writing(id, rect, |gpu, texture| match gpu.array(id).value.is_shared {
            true => gpu.workshop.clear(texture),
            false => {
                gpu.array(id).value.is_blank = true;
                Ok(())
            }
        });
    }

    pub(crate) fn put(&mut self, id: ArrayId, rect: Rect, cells: &[u8]) -> Result<()> {
        self.writing(id, rect, |gpu, texture| gpu.workshop.transfers.upload(Region::Cells(texture, rect), cells))
    }

    pub(crate) fn get(&mut self, id: ArrayId, rect: Rect, cells: &mut [u8]) -> Result<()> {
        let texture = self.source(id)?;
        self.reading(
            |gpu| gpu.array(id).fault.clone(),
            |gpu| gpu.workshop.transfers.download(Region::Cells(&texture, rect), cells),
        )
    }

    pub(crate) fn copy(&mut self, dst: ArrayId, at: Point, src: ArrayId, rect: Rect) {
        let source = self.source(src);
        let _recorded = self.writing(dst, rect, |gpu, texture| {
            let source = source?;
            if src != dst {
                return gpu.workshop.copy(texture, at, &source, rect);
            }
            // GL leaves a copy between overlapping boxes undefined.
            let scratch = gpu.workshop.pool.take_scratch(source.cell, rect.size())?;
            gpu.workshop.copy(&scratch, Point::ORIGIN, &source, rect)?;
            gpu.workshop.copy(texture, at, &scratch, rect.at(Point::ORIGIN))?;
            gpu.workshop.pool.give_back(scratch);
            Ok(())
        });
    }
}
