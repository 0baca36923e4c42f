//! The compiler. It uses no OpenGL. Each part uses only those below it here.
//!
//! | part | job |
//! | --- | --- |
//! | [`export`] | writes the user's shader out for other tools |
//! | [`job`] | a shader with its options: every way in starts here |
//! | [`kernel`] | what a program keeps, and the steps from it to a driver's GLSL |
//! | [`codegen`] | turns abstract reads, stores and barriers into OpenGL's, and writes GLSL |
//! | [`schedule`] | spreads the code of one cell over invocations and work groups |
//! | [`lower`] | a flat list of passes over the code of one cell |
//! | [`analysis`] | facts, counted loops, footprints and traits |
//! | [`front`] | from GLSL to SPIR-V |
//! | [`reflect`] | what a shader takes and gives |
//! | [`ir`] | the tree that all passes share |
//! | [`spirv`] | modules, their types, and the C++ tools |
//!
//! They share the user's [`options`], the device's [`target`] and the [`limits`].

mod analysis;
mod codegen;
mod export;
mod front;
mod ir;
mod job;
mod kernel;
pub(crate) mod limits;
mod lower;
mod options;
mod reflect;
mod schedule;
mod spirv;
pub(crate) mod target;

pub(crate) use analysis::Work;
pub(crate) use codegen::{output_name, sampler_name};
pub(crate) use front::{Source, Unit};
pub(crate) use job::{Input, Job};
pub(crate) use kernel::{Kernel, Request, Shader, fusion};
pub(crate) use lower::{Fault, RECORD_WORDS};
pub use options::Options;
pub(crate) use reflect::interface;
pub use reflect::resources::{Resource, ResourceKind};
pub use schedule::Variant;
pub use spirv::TargetEnv;
pub(crate) use spirv::{Number, tools as spirv_tools};
