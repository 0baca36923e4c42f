//! Hands GLSL, or a binary that it gave us before, to the driver.

use std::rc::Rc;

use glow::HasContext;
use serde::{Deserialize, Serialize};

use super::context::{Gl, changes};
use crate::compiler::output_name;
use crate::error::{Result, ensure};

/// A linked program in the driver's own format.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Binary {
    format: u32,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

pub(crate) struct GlProgram {
    pub(crate) gl: Rc<Gl>,
    pub(crate) name: glow::Program,
    shaders: Vec<glow::Shader>,
}

impl GlProgram {
    fn empty(gl: &Rc<Gl>) -> Result<Self> {
        // SAFETY: a plain call.
        let name = gl.checked(|| "a program".into(), || unsafe { gl.create_program() })?;
        Ok(Self { gl: gl.clone(), name, shaders: Vec::new() })
    }

    /// Compiles and links a compute or fragment shader.
    pub(crate) fn compile(gl: &Rc<Gl>, glsl: &str, is_compute: bool) -> Result<Self> {
        let mut program = Self::empty(gl)?;
        let version = gl.caps.glsl;
        let vertex =
            format!("#version {version}\nin vec2 corner;\nvoid main() {{ gl_Position = vec4(corner, 0.0, 1.0); }}\n");
        let stages: &[_] = if is_compute {
            &[(glow::COMPUTE_SHADER, glsl)]
        } else {
            &[(glow::VERTEX_SHADER, &vertex), (glow::FRAGMENT_SHADER, glsl)]
        };
        // SAFETY: the program and its shaders are live, and the version has each call.
        let link = || unsafe {
            for &(stage, text) in stages {
                let shader = gl.create_shader(stage)?;
                program.shaders.push(shader);
                gl.shader_source(shader, text);
                gl.compile_shader(shader);
                gl.attach_shader(program.name, shader);
            }
            if !is_compute {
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
    pub(crate) fn from_binary(gl: &Rc<Gl>, binary: Binary) -> Option<Self> {
        let program = Self::empty(gl).ok().filter(|_| gl.caps.program_binaries)?;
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

    pub(crate) fn location(&self, name: &str) -> Option<glow::UniformLocation> {
        // SAFETY: the program is linked.
        unsafe { self.gl.get_uniform_location(self.name, name) }
    }
}

impl Drop for GlProgram {
    fn drop(&mut self) {
        self.gl.bound.borrow_mut().program.take_if(|name| *name == self.name);
        // SAFETY: this is the only owner.
        unsafe {
            self.gl.delete_program(self.name);
            self.shaders.iter().for_each(|&shader| self.gl.delete_shader(shader));
        }
    }
}
