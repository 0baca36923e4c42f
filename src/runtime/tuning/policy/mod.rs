//! The tuner's decisions. They use no GL and no clock: every time is handed to them, in seconds.

pub(super) mod agenda;
pub(super) mod budget;
pub(super) mod race;
pub(super) mod steady;
