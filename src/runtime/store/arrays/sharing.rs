//! Arrays whose textures the application has too, in an adopted context.

use std::num::NonZeroU32;
use std::rc::Rc;

use super::{Array, Arrays};
use crate::cell::CellType;
use crate::error::{Result, bail, error};
use crate::extent::Extent;
use crate::gl::context::Gl;
use crate::gl::texture::Texture;
use crate::id::ArrayId;

impl Arrays {
    /// Gives the application the name of an array's texture.
    pub(crate) fn share(&mut self, id: ArrayId) -> Result<NonZeroU32> {
        let texture = self.source(id)?;
        self.table.get_mut(id).is_shared = true;
        Ok(texture.name())
    }

    /// Makes an array of the application's texture.
    pub(crate) fn wrap(&mut self, id: ArrayId, gl: &Rc<Gl>, name: NonZeroU32) -> Result<(CellType, Extent)> {
        if self.table.values().flat_map(|array| &array.texture).any(|texture| texture.name() == name) {
            bail!(Argument, "the texture {name} is an array of this context already");
        }
        let texture = Rc::new(Texture::wrap(gl, name)?);
        let (cell, size) = (texture.cell, texture.size);
        gl.caps.info.check_size(size)?;
        self.table.insert(id, Array { cell, size, texture: Some(texture), is_blank: false, is_shared: true });
        Ok((cell, size))
    }

    /// Lets go of each shared texture that is no longer usable, and spoils its array.
    pub(crate) fn check_shared(&mut self, mut is_usable: impl FnMut(&Rc<Texture>) -> bool) {
        self.table.check_each(|array| {
            if array.is_shared && array.texture.take_if(|texture| !is_usable(texture)).is_some() {
                array.is_shared = false;
                return Err(error!(Handle, "the application deleted or resized the array's texture"));
            }
            Ok(())
        });
    }
}
