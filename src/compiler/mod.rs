//! The compiler. It uses no OpenGL.
//!
//! [`front`] turns GLSL into SPIR-V. [`Kernel::new`] reflects that and inlines it into one function, which is what a
//! program keeps. For each [`Variant`], [`Kernel::generate`] then builds the [`tree`], runs the [`passes`], spreads the
//! code over an invocation's [`cells`] and writes [`glsl`] for the driver.

mod cells;
mod front;
mod generate;
mod glsl;
pub(crate) mod interface;
mod kernel;
pub(crate) mod limits;
mod passes;
mod reflect;
mod resources;
mod spirv;
pub(crate) mod target;
mod traits;
mod tree;
mod variant;

pub(crate) use front::Source;
pub(crate) use generate::{Shader, Work};
pub(crate) use kernel::Kernel;
pub(crate) use passes::faults::{Fault, RECORD_WORDS};
pub(crate) use passes::globals::sampler_name;
pub(crate) use passes::shell::output_name;
pub use resources::{Resource, ResourceKind};
pub(crate) use spirv::Number;
pub use variant::Variant;

use crate::error::Result;

/// Must run on a compiler thread.
pub(crate) fn compile(source: &Source, is_checked: bool) -> Result<Kernel> {
    Kernel::new(front::compile(std::slice::from_ref(source))?, is_checked)
}
