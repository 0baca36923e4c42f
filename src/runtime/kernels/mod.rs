//! The library's own kernels. They are GLSL that goes straight to the driver, because some need shared memory.
//!
//! One that covers a box is launched as a [`pass`], and one that counts cells or lines as a [`grid`].

mod builtin;
mod copy;
mod duplex;
mod grid;
mod lines;
mod packing;
mod pass;
mod reduce;
mod scan;
mod shelf;
mod show;
mod source;
mod sum64;

pub(super) use self::copy::{are_equal, clear, copy};
pub(super) use self::duplex::duplex;
pub(super) use self::grid::{Grid, ports};
pub(super) use self::lines::{reduce_lines, reduce_lines_to_host};
pub(super) use self::packing::{clear_buffer, download, pack, unpack, upload};
pub(super) use self::reduce::{Terms, locate, reduce, reduce_to_host};
pub(crate) use self::scan::Scan;
pub(super) use self::scan::scan;
pub(super) use self::shelf::{Kernels, Shelf};
pub(super) use self::show::show;
pub(super) use self::sum64::sum64;
