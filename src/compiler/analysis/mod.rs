//! What can be found out about a tree. Nothing here changes it.

pub(crate) mod effort;
pub(crate) mod facts;
mod footprints;
mod loops;
mod sharing;
mod steering;
mod tabulation;
mod traits;
mod work;

pub(crate) use self::footprints::{Footprint, footprints};
pub(crate) use self::loops::counted_loops;
pub(crate) use self::sharing::{SharedLoop, SharedRead, Sharing};
pub(crate) use self::tabulation::{Shift, Tabulation};
pub(crate) use self::traits::Traits;
pub(crate) use self::work::Work;
