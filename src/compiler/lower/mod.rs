//! The passes over the code of one cell. None depends on how cells are scheduled.
//!
//! [`position`] and [`reads`] replace the fragment stage's own instructions by abstract ones. Once the result has been
//! simplified, [`PASSES`] make it a whole shader.

mod context;
mod counters;
mod division;
pub(crate) mod edges;
mod faults;
mod float_atomics;
mod formats;
mod indices;
pub(crate) mod periodic;
pub(crate) mod position;
pub(crate) mod reads;
mod same_bits;
mod state;
mod stores;

pub(crate) use self::context::{Lowering, Reporting};
pub(crate) use self::faults::{Fault, RECORD_WORDS};
use super::ir::{Block, Code};
use crate::error::Result;

pub(crate) type Pass = fn(Block, &mut Code<'_>, &Lowering<'_>) -> Result<()>;

/// In order. Each does nothing where the kernel or the device does not need it.
pub(crate) const PASSES: &[(&str, Pass)] = &[
    ("edges", edges::lower),
    ("indices", indices::confine),
    ("float atomics", float_atomics::lower),
    ("counters", counters::lower),
    ("division", division::lower),
    ("formulas", same_bits::formulas::spell_out),
    ("stores", stores::append),
    ("fma", same_bits::fma::fuse),
    ("nans", same_bits::nans::unify),
    ("hiding", same_bits::hiding::hide),
];

/// For a step of a fused launch, whose edge rules depend on where it finds each input.
pub(crate) fn passes_but_edges() -> Vec<(&'static str, Pass)> {
    PASSES.iter().copied().filter(|&(name, _)| name != "edges").collect()
}
