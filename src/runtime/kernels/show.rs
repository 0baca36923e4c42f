//! Draws an array, or the middle slice of a volume, to the debug window.

use std::rc::Rc;

use super::builtin::Builtin;
use super::pass::Pass;
use super::shelf::Kernels;
use crate::error::Result;
use crate::gl::platform::window::Window;
use crate::gl::texture::Texture;
use crate::rect::Rect;

pub(crate) fn show(kernels: &Kernels, texture: &Rc<Texture>) -> Result<()> {
    let window = Window::of(&kernels.gl).expect("the context has a window");
    let (rect, extra) = (Rect::sized(window.size()?), [texture.size.width, texture.size.height, 0, 0]);
    let source = rect.in_slices(texture.size.depth / 2, 0);
    Pass { builtin: Builtin::Show, inputs: &[texture], output: None, rect, source, extra }.run(kernels)?;
    window.present()
}
