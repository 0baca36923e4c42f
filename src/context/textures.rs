//! Sharing textures with the application whose GL context was adopted.

use std::num::NonZeroU32;

use super::arrays::ArrayShape;
use super::{Context, State};
use crate::error::{Result, ensure};
use crate::id::{self, ArrayId};
use crate::runtime::Gpu;

impl State {
    fn check_is_adopted(&self) -> Result<()> {
        ensure!(
            self.queue.is_adopted(),
            Unsupported,
            "only an adopted context shares its textures with the application"
        );
        Ok(())
    }
}

impl Context {
    /// The `GL_TEXTURE_2D` that holds an array. The array owns it. Three components are held as four, with alpha 1.
    pub fn array_texture(&self, array: ArrayId) -> Result<NonZeroU32> {
        self.call(|state| {
            state.array(array).and(state.check_is_adopted()).map(|()| move |gpu: &mut Gpu| gpu.share_texture(array))
        })
    }

    /// Makes an array of level 0 of the application's `GL_TEXTURE_2D`, with no copy. The application keeps ownership.
    /// Its format must be R, RG or RGBA, of 32F, 32I or 32UI.
    pub fn array_wrap(&self, texture: NonZeroU32) -> Result<ArrayId> {
        let array = ArrayId(id::serial());
        let (cell, size) = self
            .call(|state| state.check_is_adopted().map(|()| move |gpu: &mut Gpu| gpu.wrap_texture(array, texture)))?;
        self.lock()?.arrays.insert(array, ArrayShape { cell, size });
        Ok(array)
    }
}
