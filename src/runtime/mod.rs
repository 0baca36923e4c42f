//! Runs what was queued.
//!
//! Each context owns a thread on which its GL context stays current. Callers put checked commands on its [`queue`] and
//! return. Only calls that give something back wait. So any thread may call, and the host's own GL context is never
//! touched. On that thread, an [`Executor`] hands each command to the part whose job it is.
//!
//! Each part uses only those after it: [`queue`], [`executor`], [`fusion`], [`programs`], [`tuning`],
//! [`primitives`], [`store`], [`kernels`], [`launcher`], [`transfer`], [`pool`], [`plan`] and [`reply`].

mod executor;
mod fusion;
mod kernels;
mod launcher;
pub(crate) mod plan;
mod pool;
pub(crate) mod primitives;
mod programs;
mod queue;
pub(crate) mod reply;
mod store;
mod transfer;
mod tuning;

pub(crate) use executor::{Command, Executor, QUEUED_BYTES};
pub(crate) use kernels::Scan;
pub(crate) use programs::{Compiled, Recipe};
pub(crate) use queue::{Queue, Work};
pub(crate) use transfer::{Download, HostBytes, Ticket, Upload};
