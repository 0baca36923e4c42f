//! Programs: linked from GLSL or from a binary that the driver gave us before, given their uniforms, and launched.

use std::rc::Rc;

use glow::HasContext;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::context::{Barrier, Gl, changes};
use crate::compiler::interface::Uniform;
use crate::compiler::{Number, output_name};
use crate::error::{Result, ensure};
use crate::extent::Extent;
use crate::rect::Rect;

/// A linked program in the driver's own format.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Binary {
    format: u32,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stage {
    Compute,
    Fragment,
}

/// Where a program has a uniform.
pub(crate) struct Location(glow::UniformLocation);

pub(crate) struct Program {
    gl: Rc<Gl>,
    name: glow::Program,
    stage: Stage,
    shaders: Vec<glow::Shader>,
}

impl Program {
    fn empty(gl: &Rc<Gl>, stage: Stage) -> Result<Self> {
        // SAFETY: a plain call.
        let name = gl.checked(|| "a program".into(), || unsafe { gl.create_program() })?;
        Ok(Self { gl: gl.clone(), name, stage, shaders: Vec::new() })
    }

    pub(crate) fn compile(gl: &Rc<Gl>, stage: Stage, glsl: &str) -> Result<Self> {
        let mut program = Self::empty(gl, stage)?;
        let version = gl.caps.glsl;
        let vertex =
            format!("#version {version}\nin vec2 corner;\nvoid main() {{ gl_Position = vec4(corner, 0.0, 1.0); }}\n");
        let decoyed = (stage == Stage::Compute && gl.quirks.confuses_uniforms).then(|| with_decoy_uniforms(glsl));
        let stages: &[_] = if stage == Stage::Compute {
            &[(glow::COMPUTE_SHADER, decoyed.as_deref().unwrap_or(glsl))]
        } else {
            &[(glow::VERTEX_SHADER, &vertex), (glow::FRAGMENT_SHADER, glsl)]
        };
        // SAFETY: the program and its shaders are live, and the version has each call.
        let link = || unsafe {
            for &(kind, text) in stages {
                let shader = gl.create_shader(kind)?;
                program.shaders.push(shader);
                gl.shader_source(shader, text);
                gl.compile_shader(shader);
                gl.attach_shader(program.name, shader);
            }
            if stage == Stage::Fragment {
                gl.bind_attrib_location(program.name, 0, "corner");
                (0..gl.caps.info.max_outputs)
                    .for_each(|index| gl.bind_frag_data_location(program.name, index, &output_name(index)));
            }
            if gl.caps.program_binaries {
                gl.program_binary_retrievable_hint(program.name, true);
            }
            gl.link_program(program.name);
            Ok(())
        };
        gl.checked(|| "a shader".into(), link)?;
        program.linked()
    }

    /// `None` if the driver no longer takes the binary.
    pub(crate) fn from_binary(gl: &Rc<Gl>, stage: Stage, binary: Binary) -> Option<Self> {
        let program = Self::empty(gl, stage).ok().filter(|_| gl.caps.program_binaries)?;
        let binary = glow::ProgramBinary { format: binary.format, buffer: binary.bytes };
        let load = || {
            // SAFETY: the cache's checksum shows that this is what the same driver gave us.
            unsafe { gl.program_binary(program.name, &binary) };
            Ok(())
        };
        gl.checked(String::new, load).ok()?;
        program.linked().ok()
    }

    fn linked(self) -> Result<Self> {
        // SAFETY: the program and its shaders are live.
        unsafe {
            let logs = || self.shaders.iter().map(|&shader| self.gl.get_shader_info_log(shader)).collect::<String>();
            ensure!(
                self.gl.get_program_link_status(self.name),
                Unsupported,
                "the driver of {} cannot run this shader: {}",
                self.gl.caps.info.renderer,
                Some(logs())
                    .filter(|log| !log.is_empty())
                    .unwrap_or_else(|| self.gl.get_program_info_log(self.name))
                    .trim()
            );
        }
        Ok(self)
    }

    pub(crate) fn binary(&self) -> Option<Binary> {
        // SAFETY: the program is linked, and the version has the call.
        let get =
            || Ok(self.gl.caps.program_binaries.then(|| unsafe { self.gl.get_program_binary(self.name) }).flatten());
        self.gl.checked(String::new, get).ok()?.map(|binary| Binary { format: binary.format, bytes: binary.buffer })
    }

    pub(crate) fn bind(&self) {
        if changes(&mut self.gl.bound.borrow_mut().program, self.name) {
            // SAFETY: the program is linked.
            unsafe { self.gl.use_program(Some(self.name)) }
        }
    }

    /// `None` if the driver found the uniform unused.
    pub(crate) fn location(&self, name: &str) -> Option<Location> {
        // SAFETY: the program is linked.
        unsafe { self.gl.get_uniform_location(self.name, name) }.map(Location)
    }

    /// The program must be bound.
    pub(crate) fn set_sampler(&self, name: &str, unit: u32) {
        // SAFETY: a plain call.
        unsafe { self.gl.uniform_1_i32(self.location(name).as_ref().map(|at| &at.0), unit as i32) }
    }

    /// The program must be bound.
    pub(crate) fn set_uniform(&self, uniform: &Uniform, at: &Location, words: &[u32]) {
        if uniform.number == Number::DOUBLE {
            return self.set_doubles(uniform, at, words);
        }
        let (gl, at) = (&self.gl, Some(&at.0));
        let (floats, ints) = (bytemuck::cast_slice(words), bytemuck::cast_slice(words));
        // SAFETY: glow takes each count from its slice.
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

    fn set_doubles(&self, uniform: &Uniform, at: &Location, words: &[u32]) {
        // The words need not be aligned for doubles.
        let doubles: SmallVec<[f64; 16]> = words.as_chunks::<2>().0.iter().map(|&pair| bytemuck::cast(pair)).collect();
        let (more, at, [columns, rows]) =
            (&self.gl.more, at.0.0 as i32, [uniform.columns, uniform.rows].map(|n| n as usize));
        let (count, first) = ((doubles.len() / (columns * rows)) as i32, doubles.as_ptr());
        // SAFETY: a device that has linked a shader with doubles has these calls, and the count is that of the slice.
        unsafe {
            match columns {
                1 => more.uniform_doubles[rows - 1].map(|set| set(at, count, first)),
                _ => more.uniform_double_matrices[columns - 2][rows - 2].map(|set| set(at, count, 0, first)),
            }
        };
    }

    /// Binds it for a launch. Uniforms, textures and buffers come next, and then a dispatch or a draw.
    pub(crate) fn begin_launch(&self) {
        let is_drawing = self.stage == Stage::Fragment;
        let was_drawing = std::mem::replace(&mut self.gl.bound.borrow_mut().was_drawing, is_drawing);
        if was_drawing && !is_drawing && self.gl.quirks.dispatches_overtake_draws {
            self.gl.barrier(Barrier::Everything);
        }
        self.bind();
    }

    pub(crate) fn dispatch(&self, groups: Extent) {
        // SAFETY: compute shaders are made only from OpenGL 4.3 on.
        unsafe { self.gl.dispatch_compute(groups.width, groups.height, groups.slices()) };
        self.gl.after_launch();
    }

    /// Covers a box of the bound framebuffer with the [`Triangle`](super::triangle::Triangle).
    pub(crate) fn draw(&self, rect: Rect) {
        let rect = rect.in_slices(0, 0);
        if changes(&mut self.gl.bound.borrow_mut().viewport, rect) {
            self.gl.set_viewport([rect.x, rect.y, rect.width, rect.height].map(|side| side as f32));
        }
        // SAFETY: the triangle is bound whenever we draw, and has three corners.
        unsafe { self.gl.draw_arrays(glow::TRIANGLES, 0, 3) };
        self.gl.after_launch();
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.gl.bound.borrow_mut().program.take_if(|name| *name == self.name);
        // SAFETY: this is the only owner.
        unsafe {
            self.gl.delete_program(self.name);
            self.shaders.iter().for_each(|&shader| self.gl.delete_shader(shader));
        }
    }
}

/// Starts a compute shader with a branch on four uniforms that stay 0. A driver that builds in the values of the first
/// four then has only one build. The barrier is never reached, and keeps the optimiser from removing the branch.
fn with_decoy_uniforms(glsl: &str) -> String {
    glsl.replace("void main()", "void real_main()")
        + "
uniform ivec4 decoy;
void main()
{
    if ((decoy.x | decoy.y | decoy.z | decoy.w) != 0)
        barrier();
    real_main();
}
"
}
