//! The means of tuning that all of a context's sites share.

use std::rc::Rc;

use super::background::Background;
use super::trial::Racetrack;
use crate::cache::Cache;
use crate::gl::context::Gl;
use crate::settings::Settings;

pub(crate) struct Tuner {
    pub(super) background: Option<Background>,
    pub(super) racetrack: Racetrack,
    /// Where outcomes are kept.
    pub(super) cache: Cache,
    /// Whether any candidate is tried after the static choice.
    pub(crate) searches: bool,
    pub(super) gl: Rc<Gl>,
}

impl Tuner {
    pub(crate) fn new(gl: &Rc<Gl>, racetrack: Racetrack, settings: &Settings) -> Self {
        let (background, cache) = (Background::new(gl), Cache::new(settings.cache));
        Self { background, racetrack, cache, searches: settings.tune, gl: gl.clone() }
    }
}
