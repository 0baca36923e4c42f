//! The means of tuning that all of a context's sites share.

use std::rc::Rc;

use super::background::Background;
use super::policy::budget::Venue;
use crate::cache::Cache;
use crate::gl::context::Gl;
use crate::os::thread::Task;
use crate::runtime::kernels::Kernels;
use crate::settings::Settings;

pub(crate) struct Tuner {
    pub(super) background: Option<Background>,
    pub(crate) kernels: Rc<Kernels>,
    /// Where outcomes are kept.
    pub(crate) cache: Cache,
    /// Whether any candidate is tried after the static choice.
    pub(crate) searches: bool,
    pub(crate) gl: Rc<Gl>,
}

impl Tuner {
    pub(crate) fn new(kernels: &Rc<Kernels>, settings: &Settings) -> Self {
        let (background, cache) = (Background::new(&kernels.gl), Cache::new(settings.cache));
        Self { background, kernels: kernels.clone(), cache, searches: settings.tune, gl: kernels.gl.clone() }
    }

    pub(crate) fn venue(&self) -> Venue {
        self.background.as_ref().map_or(Venue::GlThread, Background::venue)
    }

    /// With no spare core, our own threads hold the calls up as much as waiting for them does.
    pub(crate) fn may_collect<T: Send + 'static>(&self, task: &Task<T>) -> bool {
        task.is_done() || !self.gl.caps.info.is_gpu
    }
}
