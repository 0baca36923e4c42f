//! Moves cells between host memory and textures, and bytes between host memory and buffers.
//!
//! [`Transfers`] waits for each. On a GPU, its own pinned [`host_memory`] is used as it is, and other memory is
//! [`staged`]. A small transfer, and any on a software renderer, goes [`direct`] through the driver.
//! [`AsyncTransfers`] starts them and ends their tickets later, and lets an upload and a download go [`paired`].

#![allow(unsafe_code, reason = "pinned memory is shared with the device")]

mod asynchronous;
mod blocking;
mod bounce;
mod copiers;
mod direct;
mod host_memory;
mod paired;
mod region;
mod repack;
mod running;
mod staged;
mod ticket;

pub(crate) use asynchronous::{AsyncTransfers, Services};
pub(crate) use blocking::Transfers;
pub(crate) use host_memory::HostBytes;
pub(crate) use paired::PinnedBox;
pub(crate) use region::Region;
pub(crate) use ticket::{Download, Ticket, Upload};
