//! The structured form that all passes share.
//!
//! A kernel is one [`Block`]. Its only control flow is `If`, `Loop` and `Break`. A value is assigned once and is
//! visible to the end of the block that defines it, nested blocks included. Whatever must leave a block, or reach a
//! loop's next turn, travels in a *slot*: a variable that is only ever read and written whole.
//!
//! Types and constants are those of a SPIR-V [`Module`](super::spirv::Module), and so is the arithmetic. Reads, stores
//! and barriers are [our own](Kind), and know nothing of OpenGL.

mod build;
mod code;
mod dead_code;
mod effects;
mod graph;
mod pass;
mod print;
mod references;
mod repeats;
mod tree;
mod verify;

pub(crate) use self::build::build;
pub(crate) use self::code::{Code, Emit, Renaming};
pub(crate) use self::dead_code::remove_dead_code;
pub(crate) use self::effects::{Effect, is_between};
pub(crate) use self::graph::Graph;
pub(crate) use self::pass::run_pass;
pub(crate) use self::print::{Legend, print};
pub(crate) use self::references::{Definitions, is_in_buffer, is_local, is_private_global};
pub(crate) use self::repeats::{Written, remove_repeats};
pub(crate) use self::tree::*;
