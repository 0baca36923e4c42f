//! Asynchronous transfers that the device has been given, and the bounce buffers that they use.
//!
//! The device moves the bytes while the GL thread goes on to later commands, and the thread ends the caller's ticket
//! when a fence has passed. So the copying for one transfer overlaps the device's work on others. It is all one GL
//! context: more would only take turns on the device, and pay for each change.

use std::collections::VecDeque;
use std::rc::Rc;

use super::bounce::BounceBuffer;
use super::ticket::{Download, Ticket};
use crate::cell::CellType;
use crate::error::Error;
use crate::gl::buffer::Mapped;
use crate::gl::context::Gl;
use crate::gl::fence::Fence;

const MAX_RUNNING: usize = 64;
/// All bounce buffers together. A larger transfer holds the GL thread, as a blocking one does.
pub(super) const MAX_BOUNCED_BYTES: usize = 384 << 20;
/// A shorter download is over before it could be put off.
const MIN_BOUNCED_BYTES: usize = 256 << 10;

/// The host's end of a transfer: the memory that the device uses, and what is left to do when it is done with that.
pub(super) enum HostEnd {
    /// The caller's own pinned memory.
    Pinned(Box<dyn Ticket>),
    /// A copy of an upload, whose ticket has ended.
    BouncedUpload(BounceBuffer),
    /// Room for `bytes` of texels, which are then copied to the caller.
    BouncedDownload { buffer: BounceBuffer, bytes: usize, cell: CellType, ticket: Box<dyn Download> },
}

impl HostEnd {
    pub(super) fn fail(self, error: Error) {
        match self {
            Self::Pinned(ticket) => ticket.end(Err(error)),
            Self::BouncedUpload(_) => {}
            Self::BouncedDownload { ticket, .. } => ticket.end(Err(error)),
        }
    }

    pub(super) fn bounced_bytes(&self) -> usize {
        match self {
            Self::Pinned(_) => 0,
            Self::BouncedUpload(buffer) | Self::BouncedDownload { buffer, .. } => buffer.bytes(),
        }
    }
}

pub(super) struct Running {
    /// Oldest first.
    transfers: VecDeque<(Rc<Fence>, HostEnd)>,
    /// Oldest first.
    spare: VecDeque<BounceBuffer>,
    gl: Rc<Gl>,
}

impl Running {
    pub(super) fn new(gl: &Rc<Gl>) -> Self {
        Self { transfers: VecDeque::new(), spare: VecDeque::new(), gl: gl.clone() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.transfers.is_empty()
    }

    /// `None` if the size does not suit one. It may first wait for earlier transfers, to stay within the bound, of
    /// which `held_bytes` are taken elsewhere.
    pub(super) fn bounce_buffer(&mut self, bytes: usize, held_bytes: usize) -> Option<BounceBuffer> {
        if !(MIN_BOUNCED_BYTES..=MAX_BOUNCED_BYTES).contains(&bytes) {
            return None;
        }
        loop {
            let has_room = self.bounced_bytes() + held_bytes + bytes <= MAX_BOUNCED_BYTES;
            let fits = |buffer: &BounceBuffer| (bytes..=2 * bytes).contains(&buffer.bytes());
            if let Some(place) = self.spare.iter().position(|buffer| fits(buffer) && (buffer.is_free() || !has_room)) {
                return self.spare.remove(place).inspect(BounceBuffer::wait_until_free);
            }
            if has_room {
                return Mapped::new(&self.gl, bytes as i32).ok().map(BounceBuffer::new);
            }
            if self.spare.pop_front().is_none() {
                self.end_oldest()?;
            }
        }
    }

    fn bounced_bytes(&self) -> usize {
        let in_use = self.transfers.iter().map(|(_, host)| host.bounced_bytes());
        in_use.chain(self.spare.iter().map(BounceBuffer::bytes)).sum()
    }

    pub(super) fn add(&mut self, fence: Rc<Fence>, host: HostEnd) {
        self.transfers.push_back((fence, host));
        // An adopted context has no thread that could end the transfer later.
        if self.gl.is_adopted() {
            self.end_all();
        } else if self.transfers.len() > MAX_RUNNING {
            self.end_oldest();
        }
    }

    /// Waits for the oldest transfer, if there is one, and ends it.
    fn end_oldest(&mut self) -> Option<()> {
        let (fence, host) = self.transfers.pop_front()?;
        fence.wait();
        // A fence also passes when the device is lost.
        match (self.gl.check_not_lost(), host) {
            (Err(error), host) => host.fail(error),
            (Ok(()), HostEnd::Pinned(ticket)) => ticket.end(Ok(())),
            (Ok(()), HostEnd::BouncedUpload(buffer)) => self.spare.push_back(buffer),
            (Ok(()), HostEnd::BouncedDownload { mut buffer, bytes, cell, ticket }) => {
                buffer.empty(ticket, bytes, cell, &self.spare);
                self.spare.push_back(buffer);
            }
        }
        Some(())
    }

    pub(super) fn end_oldest_if_done(&mut self) {
        if self.transfers.front().is_some_and(|(fence, _)| fence.has_passed()) {
            self.end_oldest();
        }
    }

    pub(super) fn end_all(&mut self) {
        while self.end_oldest().is_some() {}
        self.spare.iter().for_each(BounceBuffer::wait_until_free);
    }
}
