//! What the compiler gives the runtime.

use serde::{Deserialize, Serialize};

use crate::compiler::interface::Uniform;
use crate::compiler::schedule::{Overlap, Variant};

/// One variant of a kernel, ready for the driver.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Shader {
    pub(crate) variant: Variant,
    pub(crate) glsl: String,
    pub(crate) uniforms: Vec<Uniform>,
    /// The number of texture units that it reads.
    pub(crate) inputs: u32,
    pub(crate) uses_counters: bool,
    /// The parameter words, and their values, without which it is wrong.
    pub(crate) assumed: Vec<(u32, u32)>,
    /// A bit for each texture unit that is gathered, as integers.
    pub(crate) gathered: u32,
    /// Where there is a limit, the most components that an output's array may have.
    pub(crate) relayed_components: Option<usize>,
    /// Whether it can write a fault record.
    pub(crate) reports_faults: bool,
    pub(crate) has_loop: bool,
    /// As in the kernel's traits.
    pub(crate) loop_constants: Vec<std::ops::Range<usize>>,
    pub(crate) instructions: usize,
    /// How its tiles lie, if it is fused.
    pub(crate) overlap: Option<Overlap>,
}

impl Shader {
    /// One that takes nothing and assumes nothing.
    pub(crate) fn new(variant: Variant, glsl: String) -> Self {
        Self {
            variant,
            glsl,
            uniforms: Vec::new(),
            inputs: 0,
            uses_counters: false,
            assumed: Vec::new(),
            gathered: 0,
            relayed_components: None,
            reports_faults: false,
            has_loop: false,
            loop_constants: Vec::new(),
            instructions: 0,
            overlap: None,
        }
    }
}
