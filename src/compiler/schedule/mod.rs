//! Spreads the code of one cell over invocations and work groups.
//!
//! A [`Schedule`] says how. [`seat`] finds each invocation's cells, and sets up what its [`group`] does together. Then a
//! symbolic [`walk`] runs the code for all of an invocation's cells, and writes down what is left to do:
//!
//! - Facts track what is known about each value, above all that a coordinate is the cell's own plus a constant. Such a
//!   value gets one spelling, so that two cells which read the same texel write the same instruction.
//! - [`values`] writes each distinct instruction once, which is how cells come to share reads and arithmetic.
//! - [`branches`] and [`loops`] keep the [`cells`] together through control flow wherever they agree.
//!
//! The tiles of a fused launch [`overlap`], and their cells [`exchange`] values.
//!
//! The same walk, for one cell and with nothing assumed, [simplifies](simplify) a kernel before it is lowered. It never
//! evaluates a float for the kernel. Facts decide only which texel is read and which way a branch goes.

mod branches;
mod cells;
mod exchange;
mod group;
mod loops;
mod overlap;
mod seat;
mod shape;
mod values;
mod variant;
mod walk;

pub(crate) use self::group::scratch::Scratch;
pub(crate) use self::group::shuffle::spell_shuffles;
pub(crate) use self::overlap::{Border, Margins, Overlap};
pub(crate) use self::seat::{Seat, seat};
pub(crate) use self::shape::{Reads, Schedule, Sweep, Tiling};
pub(crate) use self::values::Givens;
pub use self::variant::Variant;
pub(crate) use self::walk::{expand, expand_fused, resolve, simplify};
