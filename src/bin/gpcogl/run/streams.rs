//! Raw frames. Each stream has a thread and a few buffers, so reading, computing and writing overlap in bounded memory.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use gpcogl::{ArrayId, Context, HostMemory, Rect, Transfer};

use super::arrays;
use crate::Result;
use crate::files::{self, Sink, cannot_read};

/// One for the file, and the three in flight that keep a GPU's bus busy both ways.
const BUFFERS: usize = 4;
/// The most that Linux grants every user.
const PIPE_BYTES: i32 = 1 << 20;

type Frame = HostMemory<'static>;

fn buffers(context: &Context, array: ArrayId) -> Result<Vec<Frame>> {
    let (cell, size) = arrays::shape(context, array)?;
    let bytes = cell.bytes() * size.cells();
    Ok((0..BUFFERS).map(|_| context.host_alloc(bytes)).collect::<gpcogl::Result<_>>()?)
}

/// A pipe of the usual size wakes both its ends a hundred times a frame. Any other file refuses this.
fn widen_pipe(file: &File) {
    _ = nix::fcntl::fcntl(file, nix::fcntl::F_SETPIPE_SZ(PIPE_BYTES));
}

/// Frames on their way to an array. Its thread is never joined, since it may be waiting for input that nobody wants.
pub(super) struct FrameReader {
    pub(super) path: PathBuf,
    array: ArrayId,
    filled: Receiver<Result<Frame>>,
    uploads: Sender<Transfer<Frame>>,
}

impl FrameReader {
    pub(super) fn start(context: &Context, path: &Path, array: ArrayId) -> Result<Self> {
        let ((sender, filled), (uploads, uploading)) = (mpsc::channel(), mpsc::channel());
        let empty = buffers(context, array)?.into_iter().map(Ok).chain(uploading.into_iter().map(Transfer::wait));
        let file = path.to_owned();
        thread::spawn(move || {
            if let Err(cause) = read_frames(&file, empty, &sender) {
                _ = sender.send(Err(cannot_read(&file, cause).into()));
            }
        });
        Ok(Self { path: path.into(), array, filled, uploads })
    }

    /// Starts to upload the next frame, or returns false at the end.
    pub(super) fn advance(&self, context: &Context) -> Result<bool> {
        let Ok(frame) = self.filled.recv() else { return Ok(false) };
        // After the last frame, the thread is gone.
        _ = self.uploads.send(context.array_put_async(self.array, frame?, Rect::ALL)?);
        Ok(true)
    }
}

fn read_frames(
    path: &Path,
    empty: impl Iterator<Item = gpcogl::Result<Frame>>,
    filled: &Sender<Result<Frame>>,
) -> Result<()> {
    let mut file = files::open(path)?;
    widen_pipe(&file);
    for (count, frame) in empty.enumerate() {
        let mut frame = frame?;
        match (fill(&mut file, &mut frame)?, frame.len()) {
            (0, _) if count == 0 => return Err("it is empty".into()),
            (0, _) => break,
            (read, whole) if read < whole => {
                let frame = count + 1;
                return Err(format!("frame {frame} has {read} of its {whole} bytes. Check --raw and --size").into());
            }
            _ => _ = filled.send(Ok(frame)),
        }
    }
    Ok(())
}

/// Like `read_exact`, but it tells how much there was.
fn fill(file: &mut File, frame: &mut [u8]) -> io::Result<usize> {
    let mut length = 0;
    while length < frame.len() {
        match file.read(&mut frame[length..])? {
            0 => break,
            read => length += read,
        }
    }
    Ok(length)
}

/// Frames on their way from an array.
pub(super) struct FrameWriter {
    array: ArrayId,
    empty: Receiver<Frame>,
    downloads: Sender<Transfer<Frame>>,
    thread: JoinHandle<Result<Sink>>,
}

impl FrameWriter {
    pub(super) fn start(context: &Context, sink: Sink, array: ArrayId) -> Result<Self> {
        let ((written, empty), (downloads, downloading)) = (mpsc::channel(), mpsc::channel());
        buffers(context, array)?.into_iter().for_each(|frame| _ = written.send(frame));
        widen_pipe(sink.file());
        let thread = thread::spawn(move || {
            for frame in downloading.into_iter().map(Transfer::<Frame>::wait) {
                let frame = frame?;
                sink.write(|file| file.write_all(&frame))?;
                _ = written.send(frame);
            }
            Ok(sink)
        });
        Ok(Self { array, empty, downloads, thread })
    }

    /// Starts to write the array as the next frame. It returns false after a failure, which `finish` then gives.
    pub(super) fn advance(&self, context: &Context) -> Result<bool> {
        let Ok(frame) = self.empty.recv() else { return Ok(false) };
        Ok(self.downloads.send(context.array_get_async(frame, self.array, Rect::ALL)?).is_ok())
    }

    /// Waits until every frame is written.
    pub(super) fn finish(self) -> Result<Sink> {
        drop(self.downloads);
        self.thread.join().expect("writing does not panic")
    }
}
