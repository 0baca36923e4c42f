//! From a scheduled tree to a driver's GLSL. Only here do reads, stores and barriers become OpenGL's.

mod flatten;
mod globals;
mod glsl;
mod hidden;
mod instructions;
mod reads;

pub(crate) use self::globals::{output_name, sampler_name};
pub(crate) use self::glsl::{Dialect, for_people};
pub(crate) use self::instructions::Selected;
