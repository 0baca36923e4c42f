//! All OpenGL.
//!
//! Each context owns a thread on which its GL context stays current. Callers put checked [`command`]s on its
//! [`queue`] and return. Only calls that give something back wait. So any thread may call, and the host's own GL
//! context is never touched. On that thread, a [`gpu::Gpu`] owns the arrays, buffers, counters and programs.

#![allow(unsafe_code)]

mod adopted;
mod array;
mod backlog;
mod bands;
mod buffer;
mod builtin;
mod call;
mod caps;
mod checkpoints;
mod child_exit;
pub(crate) mod command;
mod compute;
mod context_mark;
mod egl;
mod executable;
mod faults;
mod formats;
mod gl;
mod gpu;
mod host_memory;
mod host_state;
mod in_flight;
mod link;
mod parking;
mod pool;
mod probe;
pub(crate) mod process;
mod program;
mod queue;
mod quirks;
mod repack;
mod reply;
mod signal;
mod staging;
mod state;
mod takeoff;
mod texture;
mod thread;
mod timer;
mod transfer;
mod tuning;
mod window;
mod workshop;

pub use adopted::HostGl;
pub(crate) use backlog::Work;
pub use caps::DeviceInfo;
pub use egl::{Device, devices};
pub(crate) use gpu::Gpu;
pub(crate) use host_memory::HostBytes;
pub(crate) use in_flight::{Download, Ticket, Upload};
pub(crate) use program::{Compiled, Recipe};
pub(crate) use queue::Queue;
pub(crate) use reply::Reply;
