//! Runs neighbouring launches as one, so that what passes between them stays on the chip.
//!
//! Launches go through a [`window`], whose head the planner cuts into groups. Groups that are alike form a [`site`]. It
//! runs them one by one until its [`search`] has built a fused shader that has won a [`trial`], and then [`fused`].

mod allowance;
mod candidates;
mod explanation;
mod fused;
mod model;
mod search;
mod site;
mod sites;
mod standing;
mod trial;
mod window;

pub(super) use self::window::{Fuser, Runner};
