//! SPIR-V modules: reading, extending and checking them.

mod module;
mod native;
mod origin;
pub(crate) mod size;
pub(crate) mod tools;
mod types;

pub(crate) use module::{Id, Module, id_of, ids_of, instruction, literal_of};
pub(crate) use types::{Number, Type};
