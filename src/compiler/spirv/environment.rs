//! The target environments that SPIR-V can be emitted and validated for.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;
use spirv_tools::TargetEnv as Env;

use crate::error::{Error, Result, bail, error};

/// Each name, the highest minor version of SPIR-V 1 that it allows, and its rules.
#[rustfmt::skip]
const ENVIRONMENTS: [(&str, u8, Env); 24] = [
    ("spv1.0", 0, Env::Universal_1_0), ("spv1.1", 1, Env::Universal_1_1), ("spv1.2", 2, Env::Universal_1_2),
    ("spv1.3", 3, Env::Universal_1_3), ("spv1.4", 4, Env::Universal_1_4), ("spv1.5", 5, Env::Universal_1_5),
    ("vulkan1.0", 0, Env::Vulkan_1_0), ("vulkan1.1", 3, Env::Vulkan_1_1),
    ("vulkan1.1spv1.4", 4, Env::Vulkan_1_1_Spirv_1_4), ("vulkan1.2", 5, Env::Vulkan_1_2),
    ("opengl4.0", 0, Env::OpenGL_4_0), ("opengl4.1", 0, Env::OpenGL_4_1), ("opengl4.2", 0, Env::OpenGL_4_2),
    ("opengl4.3", 0, Env::OpenGL_4_3), ("opengl4.5", 0, Env::OpenGL_4_5),
    ("opencl1.2", 0, Env::OpenCL_1_2), ("opencl1.2embedded", 0, Env::OpenCLEmbedded_1_2),
    ("opencl2.0", 0, Env::OpenCL_2_0), ("opencl2.0embedded", 0, Env::OpenCLEmbedded_2_0),
    ("opencl2.1", 0, Env::OpenCL_2_1), ("opencl2.1embedded", 0, Env::OpenCLEmbedded_2_1),
    ("opencl2.2", 2, Env::OpenCL_2_2), ("opencl2.2embedded", 2, Env::OpenCLEmbedded_2_2),
    ("webgpu0", 3, Env::WebGPU_0_DEPRECATED),
];

/// A set of rules for SPIR-V, by the name that `spirv-val` has for it. The default is `opengl4.5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct TargetEnv(usize);

impl TargetEnv {
    /// All 24.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        (0..ENVIRONMENTS.len()).map(Self)
    }

    /// Its name, such as `vulkan1.1`.
    pub fn name(self) -> &'static str {
        ENVIRONMENTS[self.0].0
    }

    /// The highest SPIR-V version that it allows, which is the one that is emitted for it.
    pub fn spirv_version(self) -> (u8, u8) {
        (1, ENVIRONMENTS[self.0].1)
    }

    pub(crate) fn is_opengl(self) -> bool {
        self.name().starts_with("opengl")
    }

    pub(crate) fn is_vulkan(self) -> bool {
        self.name().starts_with("vulkan")
    }

    /// The GLSL version that goes with it.
    pub(crate) fn glsl_version(self) -> u32 {
        self.name()
            .strip_prefix("opengl4.")
            .and_then(|minor| minor.parse::<u32>().ok())
            .map_or(450, |minor| 400 + 10 * minor)
    }

    pub(crate) fn rules(self) -> Result<Env> {
        match ENVIRONMENTS[self.0].2 {
            // The validator would crash on it.
            Env::WebGPU_0_DEPRECATED => {
                bail!(Unsupported, "the target {self} was withdrawn, so nothing can be emitted or validated for it")
            }
            rules => Ok(rules),
        }
    }

    pub(crate) fn check_holds_fragment_shaders(self) -> Result<()> {
        if self.name().starts_with("opencl") {
            bail!(Unsupported, "the target {self} cannot hold a fragment shader: OpenCL has only kernels");
        }
        self.rules().map(drop)
    }
}

impl Default for TargetEnv {
    fn default() -> Self {
        "opengl4.5".parse().expect("it is in the table")
    }
}

impl FromStr for TargetEnv {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::all().find(|target| target.name() == name).ok_or_else(|| {
            error!(
                Argument,
                "unknown target environment {name:?}. The targets are {}",
                ENVIRONMENTS.map(|known| known.0).join(", ")
            )
        })
    }
}

impl fmt::Display for TargetEnv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
