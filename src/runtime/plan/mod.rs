//! Launches as values, and what is decided about them before they run. It uses no GL.

mod constants;
mod draft;
mod launch;
mod outputs;
mod planner;
mod snapshots;
mod turn;

pub(super) use self::constants::Constants;
pub(crate) use self::draft::Change;
pub(super) use self::draft::Draft;
pub(crate) use self::launch::Port;
pub(super) use self::launch::{Launch, Resource};
pub(super) use self::outputs::{Delivery, OutputPlan, scratch_shift};
pub(super) use self::planner::{Planner, Reduction};
pub(super) use self::turn::{MAX_SOURCES, Sequence, Shapes};
