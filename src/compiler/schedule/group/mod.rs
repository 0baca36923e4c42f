//! What the invocations of a work group do for each other, through its shared memory or by shuffles.
//!
//! | module | passes |
//! | --- | --- |
//! | [`relay`] | results, to the invocations that store them fastest |
//! | [`staging`] | the reads of a loop that cells share |
//! | [`sides`] | the texels beside an invocation's columns, in a kernel that runs alone |
//! | [`exchange`] and [`shuffle`] | the values of a fused launch's steps |

mod exchange;
pub(super) mod relay;
pub(super) mod scratch;
pub(super) mod shuffle;
pub(super) mod sides;
pub(super) mod staging;
