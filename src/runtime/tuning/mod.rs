//! Finds the fastest variant of a kernel while the kernel runs.
//!
//! A kernel starts on its plain variant, which is quick to compile. Calls of about one size form a [`Site`]. A site
//! moves to its *static choice* as soon as that pays, and then tries the other [`candidates`] with a small share of the
//! time that its calls have used. A variant is adopted only after a [`trial`], and the outcome is kept on disk.
//! The [`policy`] decides, and the rest does.

mod background;
mod build;
mod candidates;
mod policy;
mod site;
mod stopwatch;
mod subject;
mod trial;
mod tuner;

pub(super) use self::build::Build;
pub(super) use self::candidates::{Device, PLAIN, ROW, every_variant, inline_variants};
pub(super) use self::policy::agenda::Agenda;
pub(super) use self::policy::budget::{Budget, LEAST_LAUNCH_SECONDS, ROUND_TRIP_SECONDS};
pub(super) use self::policy::race::{MIN_TIMED_SECONDS, Verdict};
pub(super) use self::policy::steady::Steadiness;
pub(super) use self::site::Site;
pub(super) use self::stopwatch::Stopwatch;
pub(super) use self::subject::{Subject, applies, is_tunable, known};
pub(super) use self::tuner::Tuner;
