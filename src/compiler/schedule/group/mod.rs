//! What the invocations of a work group do for each other, through its shared [`scratch`] or by a [`shuffle`].
//!
//! | module | passes |
//! | --- | --- |
//! | [`relay`] | results, to the invocations that store them fastest |
//! | [`staging`] | the reads of a loop that cells share |
//! | [`sides`] | the texels beside an invocation's columns, in a kernel that runs alone |

pub(super) mod relay;
pub(super) mod scratch;
pub(super) mod shuffle;
pub(super) mod sides;
pub(super) mod staging;
