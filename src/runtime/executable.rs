//! One variant of a kernel, linked, and how it is launched.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glow::HasContext;

use super::bands::Pace;
use super::call::Call;
use super::workshop::Workshop;
use crate::cell::CellType;
use crate::compiler::interface::Uniform;
use crate::compiler::{Number, Shader, sampler_name};
use crate::error::{Result, error};
use crate::gl::context::{Barrier, Gl, changes};
use crate::gl::link::{Binary, GlProgram};
use crate::gl::texture::Framebuffer;
use crate::os::process;

pub(crate) struct Executable {
    pub(crate) program: GlProgram,
    pub(crate) shader: Shader,
    /// By index in the shader's uniforms. The driver drops those that it finds unused.
    locations: Vec<Option<glow::UniformLocation>>,
    /// The parameters that the uniforms hold now. Empty before the first launch.
    uploaded: RefCell<Vec<u32>>,
    uses_state: bool,
    has_run: Cell<bool>,
    pub(crate) pace: Pace,
}

impl Executable {
    pub(crate) fn link(gl: &Rc<Gl>, shader: Shader, binary: Option<Binary>) -> Result<Rc<Self>> {
        let program = match binary.and_then(|binary| GlProgram::from_binary(gl, binary)) {
            Some(program) => program,
            None => Self::compile(gl, &shader)?,
        };
        program.bind();
        for unit in 0..shader.inputs {
            // SAFETY: the program is bound.
            unsafe { program.gl.uniform_1_i32(program.location(&sampler_name(unit)).as_ref(), unit as i32) };
        }
        let locations = shader.uniforms.iter().map(|uniform| program.location(&uniform.name)).collect();
        let uses_state = shader.reports_faults || shader.uses_counters;
        Ok(Rc::new(Self {
            program,
            shader,
            locations,
            uploaded: RefCell::default(),
            uses_state,
            has_run: Cell::new(false),
            pace: Pace::default(),
        }))
    }

    pub(crate) fn compile(gl: &Rc<Gl>, shader: &Shader) -> Result<GlProgram> {
        GlProgram::compile(gl, &shader.glsl, shader.variant.group.is_some())
    }

    /// Whether it is right for this call.
    pub(crate) fn serves(&self, call: &Call) -> bool {
        self.shader.variant.fits(call.rect.size())
            && self.shader.relayed_components.is_none_or(|relayed| call.output_components() <= relayed)
            && self.shader.assumed.iter().all(|&(word, value)| call.parameters[word as usize] == value)
            && self.shader.gathered & !call.gatherable() == 0
    }

    pub(crate) fn launch(&self, call: &Call, workshop: &mut Workshop) -> Result<()> {
        let gl = &self.program.gl;
        let is_drawing = self.shader.variant.group.is_none();
        // llvmpipe draws in the background, and waits for that only when a compute shader's bindings change.
        if std::mem::replace(&mut gl.bound.borrow_mut().was_drawing, is_drawing) && !is_drawing {
            gl.barrier(Barrier::Everything);
        }
        self.program.bind();
        self.upload(&call.parameters);
        for (unit, texture) in (0..).zip(&call.inputs) {
            gl.before_launch(&texture.usage, Barrier::Textures, false);
            match self.shader.gathered >> unit & 1 {
                0 => texture.bind(unit),
                _ => texture
                    .as_bits()
                    .ok_or_else(|| error!(Memory, "the device is out of memory for a view"))?
                    .bind(unit),
            }
        }
        for (binding, (buffer, is_written)) in (1..).zip(&call.buffers) {
            gl.before_launch(&buffer.usage, buffer.barrier, *is_written);
            buffer.bind_as_storage(binding);
        }
        if let Some(state) = workshop.state.as_ref().filter(|_| self.uses_state) {
            state.bind();
        }
        if is_drawing {
            self.draw(call, workshop)?;
        } else {
            self.dispatch(call);
        }
        gl.after_launch();
        if !self.has_run.replace(true) {
            process::drain_before_new_handlers();
        }
        Ok(())
    }

    fn dispatch(&self, call: &Call) {
        let (gl, (columns, rows)) = (&self.program.gl, self.shader.variant.tile());
        for (unit, texture) in (0..).zip(&call.outputs) {
            gl.before_launch(&texture.usage, Barrier::Textures, true);
            texture.bind_as_output(unit);
        }
        // SAFETY: compute shaders are made only from OpenGL 4.3 on.
        unsafe { gl.dispatch_compute(call.rect.width.div_ceil(columns), call.rect.height.div_ceil(rows), 1) }
    }

    fn draw(&self, call: &Call, workshop: &mut Workshop) -> Result<()> {
        let (gl, rect) = (&self.program.gl, call.stored_rect());
        // The rasteriser needs a framebuffer even when nothing is stored.
        let is_unused = call.outputs.is_empty() && !call.is_for_window;
        let unused =
            is_unused.then(|| workshop.pool.take_scratch(CellType::FLOAT, call.stored_extent())).transpose()?;
        let _several = match unused.as_ref().map_or(&call.outputs[..], std::slice::from_ref) {
            [] => {
                Framebuffer::bind_window(gl);
                Ok(None)
            }
            [only] => only.bind_as_framebuffer().map(|()| None),
            several => Framebuffer::new(gl, several.iter().map(Rc::as_ref)).map(Some),
        }?;
        if changes(&mut gl.bound.borrow_mut().viewport, rect) {
            gl.set_viewport([rect.x, rect.y, rect.width, rect.height].map(|side| side as f32));
        }
        // SAFETY: the workshop's triangle has three corners, and is bound.
        unsafe { gl.draw_arrays(glow::TRIANGLES, 0, 3) };
        unused.into_iter().for_each(|texture| workshop.pool.give_back(texture));
        Ok(())
    }

    /// Sets the uniforms whose words changed.
    fn upload(&self, parameters: &[u32]) {
        let mut uploaded = self.uploaded.borrow_mut();
        if *uploaded == parameters {
            return;
        }
        for (uniform, location) in self.shader.uniforms.iter().zip(&self.locations) {
            let words = &parameters[uniform.words()];
            if location.is_some() && uploaded.get(uniform.words()) != Some(words) {
                set_uniform(&self.program.gl, uniform, location.as_ref(), words);
            }
        }
        parameters.clone_into(&mut uploaded);
    }
}

fn set_uniform(gl: &Gl, uniform: &Uniform, at: Option<&glow::UniformLocation>, words: &[u32]) {
    let (floats, ints) = (bytemuck::cast_slice(words), bytemuck::cast_slice(words));
    // SAFETY: the program is bound, and glow takes each count from its slice.
    unsafe {
        match (uniform.number, uniform.columns, uniform.rows) {
            (Number::Float, 1, 1) => gl.uniform_1_f32_slice(at, floats),
            (Number::Float, 1, 2) => gl.uniform_2_f32_slice(at, floats),
            (Number::Float, 1, 3) => gl.uniform_3_f32_slice(at, floats),
            (Number::Float, 1, _) => gl.uniform_4_f32_slice(at, floats),
            (Number::Float, 2, 2) => gl.uniform_matrix_2_f32_slice(at, false, floats),
            (Number::Float, 2, 3) => gl.uniform_matrix_2x3_f32_slice(at, false, floats),
            (Number::Float, 2, _) => gl.uniform_matrix_2x4_f32_slice(at, false, floats),
            (Number::Float, 3, 2) => gl.uniform_matrix_3x2_f32_slice(at, false, floats),
            (Number::Float, 3, 3) => gl.uniform_matrix_3_f32_slice(at, false, floats),
            (Number::Float, 3, _) => gl.uniform_matrix_3x4_f32_slice(at, false, floats),
            (Number::Float, _, 2) => gl.uniform_matrix_4x2_f32_slice(at, false, floats),
            (Number::Float, _, 3) => gl.uniform_matrix_4x3_f32_slice(at, false, floats),
            (Number::Float, ..) => gl.uniform_matrix_4_f32_slice(at, false, floats),
            (Number::Uint, _, 1) => gl.uniform_1_u32_slice(at, words),
            (Number::Uint, _, 2) => gl.uniform_2_u32_slice(at, words),
            (Number::Uint, _, 3) => gl.uniform_3_u32_slice(at, words),
            (Number::Uint, ..) => gl.uniform_4_u32_slice(at, words),
            (_, _, 1) => gl.uniform_1_i32_slice(at, ints),
            (_, _, 2) => gl.uniform_2_i32_slice(at, ints),
            (_, _, 3) => gl.uniform_3_i32_slice(at, ints),
            _ => gl.uniform_4_i32_slice(at, ints),
        }
    }
}
