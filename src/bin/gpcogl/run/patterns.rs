//! Names of outputs that stand for many files: `%d` or `%04d` for a frame's number, and `%s` for an input's name.

use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

/// Where a name has its first `%`, digits and `letter`, and the number that the digits make.
fn field(name: &Path, letter: u8) -> Option<(Range<usize>, u8)> {
    let bytes = name.as_os_str().as_bytes();
    (0..bytes.len()).filter(|&start| bytes[start] == b'%').find_map(|start| {
        let end = start + 1 + bytes[start + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let width = String::from_utf8_lossy(&bytes[start + 1..end]).parse().unwrap_or(0);
        (bytes.get(end) == Some(&letter)).then_some((start..end + 1, width))
    })
}

fn filled(name: &Path, field: Range<usize>, text: &[u8]) -> PathBuf {
    let bytes = name.as_os_str().as_bytes();
    OsString::from_vec([&bytes[..field.start], text, &bytes[field.end..]].concat()).into()
}

/// `None` if the name has no place for a number.
pub(super) fn for_frame(name: &Path, frame: u64) -> Option<PathBuf> {
    field(name, b'd').map(|(field, width)| filled(name, field, format!("{frame:00$}", width.into()).as_bytes()))
}

/// `None` if the name has no place for another.
pub(super) fn for_input(name: &Path, stem: &OsStr) -> Option<PathBuf> {
    field(name, b's').map(|(field, _)| filled(name, field, stem.as_bytes()))
}
