//! The one draw that a new context makes. It shows that the device works and whether it cuts loops short, and it makes
//! the driver register its exit handlers.

use std::rc::Rc;

use super::context::Gl;
use super::program::{Program, Stage};
use super::texture::Texture;
use crate::cell::CellType;
use crate::error::{Result, ensure};
use crate::extent::Extent;
use crate::rect::Rect;

/// Before Mesa 25, llvmpipe ends an invocation's loops after 65,535 turns, also beneath zink and virgl.
const TURNS: u32 = 1 << 16;

/// Fails if the device cannot draw. The triangle must be bound.
pub(crate) fn cuts_loops(gl: &Rc<Gl>) -> Result<bool> {
    // The bound comes from the cell's position, and no compiler can skip ahead in the state.
    let last_state = (0..TURNS).fold(0u32, |state, _| state.wrapping_mul(3).wrapping_add(1));
    let glsl = format!(
        "#version {}
        out vec4 output0;
        void main() {{
            uint state = 0u;
            for (int turn = int(gl_FragCoord.x); turn < {TURNS}; turn++) state = 3u * state + 1u;
            output0 = (state == {last_state}u ? 6.0 : -6.0) * gl_FragCoord;
        }}",
        gl.caps.glsl
    );
    let (program, texture) =
        (Program::compile(gl, Stage::Fragment, &glsl)?, Texture::new(gl, CellType::FLOAT, Extent::CELL)?);
    program.bind();
    texture.bind_as_framebuffer(0)?;
    program.draw(Rect::CELL);
    let mut cell = [0; 4];
    texture.read(Rect::CELL, &mut cell)?;
    let cell = f32::from_ne_bytes(cell);
    ensure!(cell.abs() == 3.0, Device, "it cannot draw to a float texture");
    Ok(cell < 0.0)
}
