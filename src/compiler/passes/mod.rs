//! The passes that turn a fragment shader into a kernel over integer cells, one to a file.

pub(crate) mod counters;
pub(crate) mod division;
pub(crate) mod faults;
pub(crate) mod float_atomics;
pub(crate) mod globals;
pub(crate) mod indices;
mod periodic;
pub(crate) mod reads;
mod relay;
pub(crate) mod same_bits;
pub(crate) mod shell;
pub(crate) mod stage;
