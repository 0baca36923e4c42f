//! A shader on its way from our compiler to the device. Each step is taken when it is ready and can be afforded.

use std::rc::Rc;

use super::background::{Built, Compiling};
use super::tuner::Tuner;
use crate::compiler::Shader;
use crate::error::Result;
use crate::os::thread::Task;
use crate::runtime::launcher::Executable;

pub(crate) enum Build {
    Generating(Task<Shader>),
    Generated(Box<Shader>),
    Compiling(Compiling),
    Linked(Rc<Executable>),
}

impl Build {
    /// Whether the next step would not wait. Once it is linked, there is none.
    pub(crate) fn is_ready(&mut self, tuner: &Tuner, is_worth_compiling: impl Fn(&Shader) -> bool) -> bool {
        match self {
            Self::Generating(task) => tuner.may_collect(task),
            Self::Generated(shader) => is_worth_compiling(shader),
            Self::Compiling(reply) => reply.is_ready(),
            Self::Linked(_) => false,
        }
    }

    /// Also returns how long a compile in the background took, if one has just ended.
    pub(crate) fn advance(self, tuner: &Tuner) -> Result<(Self, f64)> {
        let linked = |shader, binary| Executable::link(&tuner.gl, shader, binary).map(Self::Linked);
        Ok(match (self, &tuner.background) {
            (Self::Generating(task), _) => (Self::Generated(Box::new(task.finish()?)), 0.0),
            (Self::Generated(shader), Some(background)) => (Self::Compiling(background.compile(shader)?), 0.0),
            (Self::Generated(shader), None) => (linked(*shader, None)?, 0.0),
            (Self::Compiling(mut reply), _) => {
                let Built { shader, binary, seconds } = reply.outcome()?;
                (linked(*shader, binary)?, seconds)
            }
            (done @ Self::Linked(_), _) => (done, 0.0),
        })
    }
}
