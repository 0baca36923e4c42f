//! SPIR-V modules: reading, changing and checking them.

mod environment;
pub(crate) mod exceptions;
mod link;
mod module;
mod native;
mod origin;
mod redirect;
pub(crate) mod size;
pub(crate) mod tools;
mod types;

pub use environment::TargetEnv;
pub(crate) use module::{Id, Module, id_of, ids_of, instruction, literal_of};
pub(crate) use types::{Number, SAMPLERS_OF_DOUBLES, Type};
