//! Launches as values, and what is decided about one before it runs. It uses no GL.

mod constants;
mod draft;
mod launch;
mod outputs;
mod snapshots;

pub(super) use self::constants::Constants;
pub(crate) use self::draft::Change;
pub(super) use self::draft::Draft;
pub(crate) use self::launch::Port;
pub(super) use self::launch::{Launch, Resource};
pub(super) use self::outputs::{Delivery, OutputPlan, scratch_shift};
