//! Compares two textures bit for bit, on the device.

use std::collections::hash_map::Entry;

use glow::HasContext;
use rustc_hash::FxHashMap;

use crate::cell::Scalar;
use crate::device::buffer::Buffer;
use crate::device::gl::Barrier;
use crate::device::link::GlProgram;
use crate::device::texture::{Texture, signed};
use crate::error::Result;
use crate::rect::Rect;

/// The programs, built when they are first needed.
#[derive(Default)]
pub(in crate::device) struct Comparer(FxHashMap<Scalar, GlProgram>);

impl Comparer {
    pub(super) fn are_equal(&mut self, pair: [&Texture; 2], rect: Rect) -> Result<bool> {
        let (gl, scalar) = (&pair[0].gl, pair[0].cell.scalar());
        let program = match self.0.entry(scalar) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let bits = if scalar == Scalar::Float { "floatBitsToUint" } else { "uvec4" };
                let glsl = format!(
                    "#version 430\n#define SAMPLER {}sampler2D\n#define BITS {bits}\n{}",
                    scalar.prefix(),
                    include_str!("compare.comp")
                );
                entry.insert(GlProgram::start(gl, &glsl, true)?.finish()?)
            }
        };
        let differs = Buffer::new(gl, &[0; 4])?;
        program.bind();
        gl.barrier(Barrier::Everything);
        (0..).zip(pair).for_each(|(unit, texture)| {
            gl.before_launch(&texture.usage, Barrier::Textures, false);
            texture.bind(unit);
        });
        gl.before_launch(&differs.usage, Barrier::Buffers, true);
        differs.bind_as_storage(1);
        // SAFETY: the program is bound, and only devices with compute shaders are tuned.
        unsafe {
            gl.uniform_4_i32_slice(program.location("box").as_ref(), &signed(rect));
            gl.dispatch_compute(rect.width.div_ceil(32), rect.height.div_ceil(8), 1);
        }
        gl.after_launch();
        let mut flag = [0xff; 4];
        differs.read(0, &mut flag);
        Ok(flag == [0; 4])
    }
}
