//! The safe API. It checks every call once, on the caller's thread and with no GL, and then queues it.

mod arrays;
mod bindings;
mod builder;
mod connection;
mod host_memory;
#[cfg(test)]
mod injected_faults;
mod ledger;
mod open;
mod primitives;
mod programs;
mod recordings;
mod steps;
mod ticket;
mod transfers;

pub use self::builder::{Builder, validate};
pub use self::host_memory::HostMemory;
pub use self::ledger::arguments::Value;
pub use self::open::Context;
pub use self::primitives::{Axes, Direction, ScanKind};
pub use self::ticket::Transfer;
