//! Makes linked shaders of kernels, through the cache where it can.

use std::rc::Rc;
use std::sync::Arc;

use super::recipe::Compiled;
use crate::cache::{Cache, Key};
use crate::compiler::Request;
use crate::compiler::target::{Known, Linkage, Target};
use crate::compiler::{Kernel, Variant};
use crate::error::{Error, ErrorKind, Result};
use crate::gl::context::Gl;
use crate::os::thread::Task;
use crate::runtime::launcher::Executable;
use crate::runtime::tuning::Subject;

pub(crate) struct Linker {
    pub(super) gl: Rc<Gl>,
    pub(super) target: Target,
    cache: Cache,
}

impl Linker {
    pub(crate) fn new(gl: &Rc<Gl>, target: Target, cache: Cache) -> Self {
        Self { gl: gl.clone(), target, cache }
    }

    pub(super) fn subject(&self, kernel: &Arc<Kernel>, key: Key, linkage: Linkage) -> Subject {
        Subject { kernel: kernel.clone(), target: self.target.clone(), linkage, key }
    }

    /// Links the shader that a program came with. If `is_new`, also stores the program in the cache.
    pub(super) fn link(&self, subject: &Subject, compiled: Compiled, is_new: bool) -> Result<Rc<Executable>> {
        let (variant, Compiled { kernel, shader, binary }) = (compiled.shader.variant, compiled);
        let plain =
            Executable::link(&self.gl, shader, binary).or_else(|cause| self.as_fragment(subject, variant, cause))?;
        if is_new && self.cache.is_enabled() {
            self.cache
                .store(subject.key, &Compiled { kernel, shader: plain.shader.clone(), binary: plain.program.binary() });
        }
        Ok(plain)
    }

    /// The plain shader for another linkage.
    pub(super) fn plain(&self, subject: &Subject, variant: Variant) -> Result<Rc<Executable>> {
        self.general(subject, variant, false).or_else(|cause| self.as_fragment(subject, variant, cause))
    }

    /// A device's limits may be smaller for compute shaders than for fragment shaders.
    fn as_fragment(&self, subject: &Subject, failed: Variant, cause: Error) -> Result<Rc<Executable>> {
        if failed == Variant::FRAGMENT || cause.kind() != ErrorKind::Unsupported {
            return Err(cause);
        }
        self.general(subject, Variant::FRAGMENT, false).map_err(|_| cause)
    }

    /// A shader that assumes nothing.
    pub(super) fn general(&self, subject: &Subject, variant: Variant, is_probe: bool) -> Result<Rc<Executable>> {
        let key = Key::of(&(subject.key, subject.linkage, variant, is_probe));
        if let Some((shader, binary)) = self.cache.load(key) {
            return Executable::link(&self.gl, shader, binary);
        }
        let built = self.build(subject, variant, Known::default(), is_probe)?;
        if self.cache.is_enabled() {
            self.cache.store(key, &(&built.shader, built.program.binary()));
        }
        Ok(built)
    }

    pub(super) fn build(
        &self,
        subject: &Subject,
        variant: Variant,
        known: Known,
        is_probe: bool,
    ) -> Result<Rc<Executable>> {
        let theirs = subject.clone();
        let shader =
            Task::run(move || theirs.kernel.generate(&Request { is_probe, ..theirs.request(variant, &known) }))?;
        Executable::link(&self.gl, shader, None)
    }
}
