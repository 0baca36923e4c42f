//! Several calls as one shader, whose values pass from step to step on the chip.
//!
//! 1. A [`Chain`] says which step reads what.
//! 2. [`joined`] puts the steps' kernels into one module. Each is lowered just as it would be alone, so it computes the
//!    same bits. Its reads at a fixed distance from the cell are then marked.
//! 3. [`flow`] finds what must pass between cells, and how that spoils a tile's margins.
//! 4. [`weave`] writes the code of one cell, for all steps and turns, which is then scheduled like any kernel's.
//!    Before each step, the invocations hold a [`meeting`]. Steps that read other slices of a volume run in a [`sweep`].

mod chain;
mod flow;
mod fold;
mod handover;
mod joined;
mod meeting;
mod profile;
mod request;
mod sweep;
mod weave;

pub(crate) use self::chain::{Chain, Fold, MAX_STEPS, MAX_TURNS, MAX_VALUES, Origin, Step, Value, Values};
pub(crate) use self::flow::Obstacle;
pub(crate) use self::joined::Layout;
pub(crate) use self::meeting::Division;
pub(crate) use self::profile::Profile;
pub(crate) use self::request::Fusion;
pub(crate) use crate::compiler::ir::Rim;
