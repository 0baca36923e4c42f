//! When the driver is told to start the commands that it holds back. It uses no GL.

use std::ops::Range;

/// A device that may be idle gets the first few commands, and then twice as many each time, up to the most.
const COMMANDS: Range<u32> = 12..96;

pub(super) struct Submissions {
    /// The commands since the driver was last told.
    waiting: u32,
    /// The number at which it is told next.
    limit: u32,
}

impl Submissions {
    pub(super) fn new() -> Self {
        Self { waiting: 0, limit: COMMANDS.start }
    }

    /// Counts a command, and returns whether to submit those before it.
    pub(super) fn count(&mut self) -> bool {
        let is_due = self.waiting >= self.limit;
        if is_due {
            (self.waiting, self.limit) = (0, COMMANDS.end.min(2 * self.limit));
        }
        self.waiting += 1;
        is_due
    }

    /// Returns whether any command was waiting. None is afterwards.
    pub(super) fn take(&mut self) -> bool {
        std::mem::take(&mut self.waiting) > 0
    }

    pub(super) fn expect_idle_device(&mut self) {
        self.limit = COMMANDS.start;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn submissions_grow_while_the_device_is_busy() {
        let mut submissions = Submissions::new();
        assert_eq!((0..300).filter(|_| submissions.count()).collect::<Vec<_>>(), [12, 36, 84, 180, 276]);
        assert!(submissions.take() && !submissions.take());
        submissions.expect_idle_device();
        assert_eq!((0..).find(|_| submissions.count()), Some(12));
    }
}
