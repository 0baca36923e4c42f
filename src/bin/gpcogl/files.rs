//! Files and standard streams, for reading and for writing.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::Result;

pub(crate) fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// In lower case.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// `-` is standard input.
pub(crate) fn open(path: &Path) -> io::Result<File> {
    if is_dash(path) { unbuffered(io::stdin()) } else { File::open(path) }
}

/// Rust's own standard output would search every frame for the ends of lines.
fn unbuffered(stream: impl AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

pub(crate) fn cannot_read(path: &Path, cause: impl std::fmt::Display) -> String {
    let name = if is_dash(path) { Path::new("standard input") } else { path };
    format!("cannot read {}: {cause}", name.display())
}

/// The same for every spelling of a file's path, also if the file does not exist yet.
pub(crate) fn identity(path: &Path) -> PathBuf {
    if is_dash(path) {
        return path.into();
    }
    let in_its_folder = || Some(Path::new(".").join(path).parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_its_folder).unwrap_or_else(|| path.into())
}

#[derive(Debug, thiserror::Error)]
#[error("cannot write {name}: {cause}")]
pub(crate) struct CannotWrite {
    name: String,
    pub(crate) cause: io::Error,
}

/// An output. A file keeps its old contents until [`commit`](Self::commit).
pub(crate) struct Sink {
    name: String,
    target: Target,
}

enum Target {
    File(AtomicWriteFile),
    /// A pipe or a device, which cannot be replaced.
    Stream(File),
}

impl Sink {
    /// `-` is standard output.
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let name = if is_dash(path) { "standard output".into() } else { path.display().to_string() };
        match Self::target(path) {
            Ok(target) => Ok(Self { name, target }),
            Err(cause) => Err(CannotWrite { name, cause }.into()),
        }
    }

    /// For bytes that would garble a terminal.
    pub(crate) fn for_binary(path: &Path) -> Result<Self> {
        let sink = Self::create(path)?;
        if sink.file().is_terminal() {
            return Err(format!("{} is a terminal: give -o FILE", sink.name).into());
        }
        Ok(sink)
    }

    fn target(path: &Path) -> io::Result<Target> {
        if is_dash(path) {
            return unbuffered(io::stdout()).map(Target::Stream);
        }
        // A link stays, and the file that it names is replaced.
        let file = identity(path);
        match fs::symlink_metadata(&file) {
            Ok(found) if !found.is_file() => File::create(path).map(Target::Stream),
            _ => AtomicWriteFile::open(file).map(Target::File),
        }
    }

    pub(crate) fn file(&self) -> &File {
        match &self.target {
            Target::File(file) => file.as_file(),
            Target::Stream(file) => file,
        }
    }

    pub(crate) fn write(&self, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        Ok(contents(&mut self.file()).map_err(|cause| CannotWrite { name: self.name.clone(), cause })?)
    }

    pub(crate) fn commit(self) -> Result<()> {
        let Target::File(file) = self.target else { return Ok(()) };
        Ok(file.commit().map_err(|cause| CannotWrite { name: self.name, cause })?)
    }
}
