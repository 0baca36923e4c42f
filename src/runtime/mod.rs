//! Runs what was queued.
//!
//! Each context owns a thread on which its GL context stays current. Callers put checked commands on its
//! [`queue`] and return. Only calls that give something back wait. So any thread may call, and the host's own GL
//! context is never touched. On that thread, a [`gpu::Gpu`] owns the arrays, buffers, counters and programs.

#![allow(unsafe_code)]

mod adopted;
mod array;
mod async_arrays;
mod bands;
mod call;
mod compute;
mod executable;
mod faults;
pub(crate) mod gpu;
pub(crate) mod kernels;
mod pace;
pub(crate) mod plan;
mod pool;
mod program;
pub(crate) mod queue;
mod state;
mod timer;
mod transfer;
mod tuning;
mod workshop;

pub use crate::gl::HostGl;
pub(crate) use gpu::Gpu;
pub(crate) use program::{Compiled, Recipe};
pub(crate) use queue::Queue;
pub(crate) use queue::backlog::Work;
pub(crate) use queue::command::{Command, QUEUED_BYTES};
pub(crate) use queue::reply::Reply;
pub(crate) use transfer::{Download, HostBytes, Ticket, Upload};
