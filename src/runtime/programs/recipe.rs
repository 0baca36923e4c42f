//! What a caller's thread needs to compile a program for a device, and what it hands over.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::compiler::Request;
use crate::compiler::target::{Known, Linkage, Target};
use crate::compiler::{Kernel, Shader, Variant};
use crate::error::Result;
use crate::gl::program::Binary;

/// What a device needs from the compiler, and what decides it.
#[derive(Clone, Serialize)]
pub(crate) struct Recipe {
    pub(super) driver: [String; 3],
    pub(super) target: Target,
    /// The variant that a kernel starts on, unless it needs the rasteriser.
    pub(super) plain: Variant,
}

/// A kernel with the shader for its usual call, as the cache keeps it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Compiled {
    pub(crate) kernel: Arc<Kernel>,
    pub(super) shader: Shader,
    pub(super) binary: Option<Binary>,
}

impl Recipe {
    fn plain_for(&self, kernel: &Kernel) -> Variant {
        if kernel.traits.needs_rasteriser.is_some() { Variant::FRAGMENT } else { self.plain }
    }

    /// Must run on a compiler thread.
    pub(crate) fn compile(&self, kernel: Kernel) -> Result<Compiled> {
        let (linkage, variant) = (Linkage::usual(&kernel.interface), self.plain_for(&kernel));
        let shader = kernel.generate(&Request {
            target: &self.target,
            linkage,
            variant,
            known: &Known::default(),
            is_probe: false,
        })?;
        Ok(Compiled { kernel: Arc::new(kernel), shader, binary: None })
    }
}

#[cfg(test)]
impl Compiled {
    /// Makes the shader one that no driver links.
    pub(crate) fn spoil(&mut self) {
        self.shader.glsl += "not GLSL";
    }
}
