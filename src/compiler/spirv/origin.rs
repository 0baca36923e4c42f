//! Where `gl_FragCoord` counts from.

use rspirv::spirv::{Capability, ExecutionMode, Op, StorageClass};

use super::{Module, instruction};

/// The extension that brought `origin_upper_left` to GLSL.
const CONVENTIONS: &str = "GL_ARB_fragment_coord_conventions";

impl Module {
    pub(crate) fn has_mode(&self, mode: ExecutionMode) -> bool {
        self.raw.execution_modes.iter().any(|declared| declared.operands[1] == mode.into())
    }

    /// Records that the module's origin is meant as OpenGL means it.
    pub(crate) fn mark_origin_as_chosen(&mut self) {
        self.raw.debug_string_source.push(instruction(Op::SourceExtension, [CONVENTIONS.into()]));
    }

    /// Drops the origin that Vulkan's rules gave a source which chose none.
    pub(crate) fn forget_origin(&mut self) {
        let modes = self.raw.execution_modes.iter_mut().map(|declared| &mut declared.operands[1]);
        modes
            .filter(|mode| **mode == ExecutionMode::OriginUpperLeft.into())
            .for_each(|mode| *mode = ExecutionMode::OriginLowerLeft.into());
    }

    /// Whether rows count from the last one. Every Vulkan module must say `OriginUpperLeft`, and means the first row in
    /// memory by it. So it counts only in a module that is marked, or that holds something which Vulkan forbids.
    pub(crate) fn flips_rows(&self) -> bool {
        let mut notes = self.raw.debug_string_source.iter().chain(&self.raw.debug_module_processed);
        let is_loose_uniform = |variable| {
            let (class, ty) = self.pointee(variable);
            class == StorageClass::UniformConstant && self.shape(self.without_arrays(ty).0).is_some()
        };
        let only_opengl = [Capability::SampledRect.into(), Capability::AtomicStorage.into()];
        self.has_mode(ExecutionMode::OriginUpperLeft)
            && (notes.any(|note| note.operands == [CONVENTIONS.into()] || note.operands == ["client opengl100".into()])
                || self.has_mode(ExecutionMode::PixelCenterInteger)
                || self.raw.capabilities.iter().any(|declared| only_opengl.contains(&declared.operands[0]))
                || self.global_variables().any(is_loose_uniform))
    }
}
