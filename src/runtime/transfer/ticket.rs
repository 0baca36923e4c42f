//! The caller's end of an asynchronous transfer.

use crate::error::Result;

/// It owns the caller's memory until it is ended.
pub(crate) trait Ticket: Send {
    fn end(self: Box<Self>, outcome: Result<()>);
}

pub(crate) trait Upload: Ticket {
    fn cells(&self) -> &[u8];
}

pub(crate) trait Download: Ticket {
    fn cells(&mut self) -> &mut [u8];
}
