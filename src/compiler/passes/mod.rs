//! The passes that turn a fragment shader into a kernel over integer cells, one to a file.

pub(crate) mod counters;
pub(crate) mod faults;
pub(crate) mod globals;
pub(crate) mod indices;
pub(crate) mod order;
pub(crate) mod reads;
mod relay;
pub(crate) mod shell;
pub(crate) mod stage;
pub(crate) mod tables;
