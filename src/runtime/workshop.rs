//! What all of a context's launches share: spare textures, the state buffer, staging memory and the settings.

use std::rc::Rc;

use glow::HasContext;

use super::kernels::Builtins;
use super::pool::Pool;
use super::state::State;
use super::transfer::Transfers;
use super::tuning::Background;
use crate::cache::Cache;
use crate::compiler::target::Target;
use crate::error::Result;
use crate::gl::buffer::Buffer;
use crate::gl::context::Gl;
use crate::gl::probe;
use crate::settings::Settings;

pub(crate) struct Workshop {
    pub(crate) gl: Rc<Gl>,
    pub(crate) target: Target,
    pub(crate) pool: Pool,
    pub(crate) transfers: Transfers,
    /// From OpenGL 4.2 on.
    pub(crate) state: Option<State>,
    pub(crate) builtins: Builtins,
    /// Where the work groups of a reduction meet.
    pub(crate) tile_totals: Option<Rc<Buffer>>,
    pub(crate) background: Option<Background>,
    pub(crate) cache: Cache,
    pub(crate) settings: Settings,
    triangle: Triangle,
}

impl Workshop {
    pub(crate) fn new(gl: Rc<Gl>, settings: &Settings) -> Result<Self> {
        let triangle = Triangle::new(&gl)?;
        Ok(Self {
            target: gl.caps.target(probe::run(&gl)?),
            pool: Pool::new(&gl),
            transfers: Transfers::new(&gl, settings),
            state: gl.caps.info.has_counters.then(|| State::new(&gl)).transpose()?,
            builtins: Builtins::default(),
            tile_totals: None,
            background: Background::new(&gl),
            cache: Cache::new(settings.cache),
            settings: settings.clone(),
            triangle,
            gl,
        })
    }

    pub(crate) fn uses_compute(&self) -> bool {
        self.gl.caps.compute && !self.gl.caps.quirks.avoids_compute && !self.settings.fragment_only
    }

    pub(crate) fn computes_on_gpu(&self) -> bool {
        self.uses_compute() && self.gl.caps.info.is_gpu
    }

    pub(crate) fn has_watchdog(&self) -> bool {
        self.gl.caps.has_watchdog || self.settings.watchdog
    }

    pub(crate) fn bind_triangle(&self) {
        self.triangle.bind();
    }
}

/// The triangle that covers any viewport.
struct Triangle {
    gl: Rc<Gl>,
    array: glow::VertexArray,
    corners: glow::Buffer,
}

impl Triangle {
    /// It is left bound.
    fn new(gl: &Rc<Gl>) -> Result<Self> {
        let points: [f32; 6] = [-1.0, -1.0, 3.0, -1.0, -1.0, 3.0];
        // SAFETY: the attribute reads three pairs of floats from the buffer, which has them.
        let create = || unsafe {
            let triangle = Self { gl: gl.clone(), array: gl.create_vertex_array()?, corners: gl.create_buffer()? };
            triangle.bind();
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(triangle.corners));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(&points), glow::STATIC_DRAW);
            gl.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 0, 0);
            gl.enable_vertex_attrib_array(0);
            Ok(triangle)
        };
        gl.checked(|| "a triangle".into(), create)
    }

    fn bind(&self) {
        // SAFETY: the array is live.
        unsafe { self.gl.bind_vertex_array(Some(self.array)) }
    }
}

impl Drop for Triangle {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe {
            self.gl.delete_vertex_array(self.array);
            self.gl.delete_buffer(self.corners);
        }
    }
}
