//! Draws an array to the debug window.

use super::{Builtin, Pass};
use crate::error::Result;
use crate::gl::platform::window::Window;
use crate::rect::Rect;
use crate::runtime::gpu::Gpu;

impl Gpu {
    /// Shows the last output in the window.
    pub(crate) fn show(&mut self) -> Result<()> {
        let gl = self.workshop.gl.clone();
        let window = Window::of(&gl).expect("the context has a window");
        let Some(array) = self.last_output.filter(|array| self.arrays.contains_key(array)) else { return Ok(()) };
        let (texture, rect) = (self.source(array)?, Rect::sized(window.size()?));
        let extra = [texture.size.width, texture.size.height, 0, 0];
        Pass { builtin: Builtin::Show, inputs: &[&texture], output: None, rect, source: rect, extra }
            .run(&mut self.workshop)?;
        window.present()
    }
}
