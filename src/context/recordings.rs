//! Recordings: calls that are checked once, and then made any number of times.

use super::connection::Connection;
use super::open::Context;
use crate::error::Result;
use crate::id::RecordingId;

impl Context {
    /// Until [`record_end`](Self::record_end), this thread's calls are checked and kept, not run.
    ///
    /// Those that move data to or from the host, or make a buffer or a counter, are refused. Compiling, freeing and
    /// asking about an object take effect at once. A new array is made at once, and each replay makes it as new again.
    ///
    /// ```
    /// # use gpcogl::{CellType, Context, Rect, Settings};
    /// let context = Context::new(Settings::from_env())?;
    /// let count = context.compile(
    ///     "#version 140
    ///      uniform sampler2DRect a;
    ///      out float result;
    ///      void main() { result = texture(a, gl_FragCoord.xy).r + 1.0; }",
    /// )?;
    /// let a = context.array_create(CellType::FLOAT, 1, 1)?;
    ///
    /// context.record()?;
    /// context.compute(count, Some(a), Rect::ALL, [("a", a.into())])?;
    /// let step = context.record_end()?;
    /// context.replay(step, 1000)?;
    ///
    /// let mut cell = [0.0f32];
    /// context.array_get(&mut cell, a, Rect::ALL)?;
    /// assert_eq!(cell, [1000.0]);
    /// context.recording_free(step)?;
    /// # Ok::<(), gpcogl::Error>(())
    /// ```
    pub fn record(&self) -> Result<()> {
        self.lock()?.recordings.start()
    }

    /// Ends this thread's recording.
    pub fn record_end(&self) -> Result<RecordingId> {
        self.lock()?.recordings.end()
    }

    /// As if the recorded calls were made that often. If any of them would be refused, none is made.
    pub fn replay(&self, recording: RecordingId, times: u64) -> Result<()> {
        let mut made = 0;
        while self.replay_part(recording, times, &mut made)? {}
        Ok(())
    }

    /// A [`replay`](Self::replay) that can be stopped. It makes the next few calls, and returns whether more are left.
    /// `made` counts the calls, and starts as 0.
    pub fn replay_part(&self, recording: RecordingId, times: u64, made: &mut u64) -> Result<bool> {
        let (has_more, errand) =
            self.enqueue(|Connection { recordings, ledger, queue, ports, .. }| match recordings.is_recording() {
                true => recordings.keep_replay(recording, times, ledger, ports).map(|()| (false, None)),
                false => recordings.take_part(recording, times, made, ledger, queue, ports),
            })?;
        self.wait_for(errand).map(|()| has_more)
    }

    /// Frees a recording. Others in which it was replayed still work.
    pub fn recording_free(&self, recording: RecordingId) -> Result<()> {
        self.lock()?.recordings.free(recording)
    }
}
