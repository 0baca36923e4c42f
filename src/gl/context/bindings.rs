//! What is known to be bound, so that a call which repeats the last one changes no state.

use crate::rect::Rect;

/// `None` is unknown.
#[derive(Default)]
pub(in crate::gl) struct Bound {
    pub(in crate::gl) program: Option<glow::Program>,
    pub(in crate::gl) active_unit: Option<u32>,
    pub(in crate::gl) textures: [Option<glow::Texture>; 32],
    pub(in crate::gl) images: [Option<glow::Texture>; 8],
    pub(in crate::gl) storage: [Option<glow::Buffer>; 32],
    pub(in crate::gl) framebuffer: Option<glow::Framebuffer>,
    pub(in crate::gl) viewport: Option<Rect>,
    pub(in crate::gl) was_drawing: bool,
}

/// Records `value` as bound, and returns whether it was not.
pub(in crate::gl) fn changes<T: PartialEq>(bound: &mut Option<T>, value: T) -> bool {
    bound.as_ref() != Some(&value) && {
        *bound = Some(value);
        true
    }
}
