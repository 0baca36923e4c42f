//! What all of a context's launches share: spare textures, the state buffer, staging memory and the settings.

use std::rc::Rc;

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
use crate::gl::triangle::Triangle;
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
            target: gl.caps.target(&gl.quirks, probe::cuts_loops(&gl)?),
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
        self.gl.caps.compute && !self.gl.quirks.avoids_compute && !self.settings.fragment_only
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
