//! One variant of a kernel, linked, and how it is launched.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::call::Call;
use super::pace::Paces;
use super::state_buffer::StateBuffer;
use crate::cell::CellType;
use crate::compiler::{Shader, sampler_name};
use crate::error::Result;
use crate::gl::context::Gl;
use crate::gl::framebuffer::Framebuffer;
use crate::gl::program::{Binary, Location, Program, Stage};
use crate::gl::texture::Texture;
use crate::os::exit;
use crate::runtime::pool::Pool;

/// For a thread that links. Drivers compile on the calling thread, and recurse as deeply as the shader nests.
pub(crate) const DRIVER_STACK_BYTES: usize = 64 << 20;

pub(crate) struct Executable {
    pub(crate) program: Program,
    pub(crate) shader: Shader,
    /// By index in the shader's uniforms. The driver drops those that it finds unused.
    locations: Vec<Option<Location>>,
    /// The parameters that the uniforms hold now. Empty before the first launch.
    uploaded: RefCell<Vec<u32>>,
    uses_state: bool,
    has_run: Cell<bool>,
    pub(super) paces: RefCell<Paces>,
}

impl Executable {
    pub(crate) fn link(gl: &Rc<Gl>, shader: Shader, binary: Option<Binary>) -> Result<Rc<Self>> {
        let program = match binary.and_then(|binary| Program::from_binary(gl, stage(&shader), binary)) {
            Some(program) => program,
            None => Self::compile(gl, &shader)?,
        };
        program.bind();
        for unit in 0..shader.inputs {
            program.set_sampler(&sampler_name(unit), unit);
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
            paces: RefCell::default(),
        }))
    }

    pub(crate) fn compile(gl: &Rc<Gl>, shader: &Shader) -> Result<Program> {
        Program::compile(gl, stage(shader), &shader.glsl)
    }

    /// Whether it is right for this call.
    pub(crate) fn serves(&self, call: &Call) -> bool {
        self.shader.variant.fits(call.rect.size())
            && self.shader.relayed_components.is_none_or(|relayed| call.output_components() <= relayed)
            && call.bears_out(&self.shader)
            && self.shader.gathered & !call.gatherable() == 0
    }

    pub(super) fn launch(&self, call: &Call, gl: &Gl, state: Option<&StateBuffer>, pool: &Pool) -> Result<()> {
        // The rasteriser needs a framebuffer even when nothing is stored. Making room for it may launch other shaders.
        let is_unused = stage(&self.shader) == Stage::Fragment && call.outputs.is_empty() && !call.is_for_window;
        let unused = is_unused.then(|| pool.take_scratch(CellType::FLOAT, call.stored_extent().flat())).transpose()?;
        self.program.begin_launch();
        self.upload(&call.parameters);
        for (unit, texture) in (0..).zip(&call.inputs) {
            match self.shader.gathered >> unit & 1 {
                0 => texture.bind_as_input(unit),
                _ => texture.bits()?.bind_as_input(unit),
            }
        }
        for (binding, (buffer, is_written)) in (1..).zip(&call.buffers) {
            buffer.bind_as_storage(binding, *is_written);
        }
        if let Some(state) = state.filter(|_| self.uses_state) {
            state.bind();
        }
        if stage(&self.shader) == Stage::Fragment {
            self.draw(call, gl, unused.as_ref().map_or(&call.outputs[..], std::slice::from_ref))?;
            unused.into_iter().for_each(|texture| pool.give_back(texture));
        } else {
            self.dispatch(call);
        }
        if !self.has_run.replace(true) {
            exit::drain_before_new_handlers();
        }
        Ok(())
    }

    fn dispatch(&self, call: &Call) {
        for (unit, texture) in (0..).zip(&call.outputs) {
            texture.bind_as_output(unit);
        }
        self.program.dispatch(call.rect.size().zip(self.shader.variant.extent(), u32::div_ceil));
    }

    fn draw(&self, call: &Call, gl: &Gl, targets: &[Rc<Texture>]) -> Result<()> {
        let (rect, mut several) = (call.stored_rect(), None::<Framebuffer>);
        for (own, stored) in call.rect.slices().zip(rect.slices()) {
            match (targets, &mut several) {
                ([], _) => Framebuffer::bind_window(gl),
                ([only], _) => only.bind_as_framebuffer(if only.size.is_volume() { stored } else { 0 })?,
                (_, Some(framebuffer)) => framebuffer.bind(targets, stored),
                (_, missing) => *missing = Some(Texture::bind_all_as_framebuffer(targets, stored)?),
            }
            if own != call.rect.z {
                self.move_to_slice(own);
            }
            self.program.draw(rect);
        }
        Ok(())
    }

    /// A draw covers one slice, which a shader finds first in its uniform `slices`.
    fn move_to_slice(&self, slice: u32) {
        let (mut uploaded, mut uniforms) =
            (self.uploaded.borrow_mut(), self.shader.uniforms.iter().zip(&self.locations));
        if let Some((uniform, Some(location))) = uniforms.find(|(uniform, _)| uniform.name == "slices") {
            uploaded[uniform.offset as usize] = slice;
            self.program.set_uniform(uniform, location, &uploaded[uniform.words()]);
        }
    }

    /// Sets the uniforms whose words changed.
    fn upload(&self, parameters: &[u32]) {
        let mut uploaded = self.uploaded.borrow_mut();
        if *uploaded == parameters {
            return;
        }
        for (uniform, location) in self.shader.uniforms.iter().zip(&self.locations) {
            let words = &parameters[uniform.words()];
            if let Some(location) = location
                && uploaded.get(uniform.words()) != Some(words)
            {
                self.program.set_uniform(uniform, location, words);
            }
        }
        parameters.clone_into(&mut uploaded);
    }
}

fn stage(shader: &Shader) -> Stage {
    if shader.variant.group().is_some() { Stage::Compute } else { Stage::Fragment }
}
