//! The compiler. It uses no OpenGL.
//!
//! [`front`] turns GLSL into SPIR-V. [`Kernel::new`] reflects that, and is what a
//! program keeps. For each [`Variant`], [`Kernel::generate`] then builds the [`tree`], runs the [`passes`], spreads the
//! code over an invocation's [`cells`] and writes [`glsl`] for the driver.

mod cells;
mod effort;
mod emit;
mod environment;
mod exceptions;
mod front;
mod generate;
mod glsl;
pub(crate) mod interface;
mod job;
mod kernel;
pub(crate) mod limits;
mod options;
mod passes;
mod reflect;
mod required;
mod resources;
mod spirv;
mod steering;
pub(crate) mod target;
mod traits;
mod tree;
mod variant;

pub use environment::TargetEnv;
pub(crate) use front::{Source, Unit};
pub(crate) use generate::{Shader, Work};
pub(crate) use job::{Input, Job};
pub(crate) use kernel::Kernel;
pub use options::Options;
pub(crate) use passes::faults::{Fault, RECORD_WORDS};
pub(crate) use passes::globals::sampler_name;
pub(crate) use passes::shell::output_name;
pub use resources::{Resource, ResourceKind};
pub(crate) use spirv::Number;
pub(crate) use spirv::tools as spirv_tools;
pub use variant::Variant;
