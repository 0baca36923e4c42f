//! One text of a shader.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::lexer::{self, Line};
use super::version::Version;
use crate::compiler::limits::SOURCE_BYTES;
use crate::error::{Error, Result, ensure, error};

/// The longest stretch of a source line that a message shows.
const SHOWN_CHARACTERS: usize = 200;

/// How the text of `GPCOGL_SHADER_PROG` ends.
const C_HEADER: &str = "#extension GL_EXT_gpu_shader4 : enable\n#line ";

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Source {
    /// What messages call it.
    pub(crate) name: String,
    pub(crate) text: String,
    /// Where its `#include "..."` lines look first.
    #[serde(skip)]
    pub(crate) folder: Option<PathBuf>,
}

impl Source {
    pub(crate) fn new(name: impl Into<String>, bytes: &[u8]) -> Result<Self> {
        let name = name.into();
        ensure!(bytes.len() <= SOURCE_BYTES, Limit, "{name} is larger than {SOURCE_BYTES} bytes");
        Ok(Self { name, text: encoding_rs::UTF_8.decode(bytes).0.into_owned(), folder: None })
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.map_err(|cause| error!(Argument, "cannot read {}: {cause}", path.display()))?;
        Self::of_file(path, &bytes)
    }

    pub(crate) fn of_file(path: &Path, bytes: &[u8]) -> Result<Self> {
        Ok(Self { folder: path.parent().map(Path::to_owned), ..Self::new(path.display().to_string(), bytes)? })
    }

    /// The name with no control character, so that it cannot forge a line of a log.
    pub(super) fn printable_name(&self) -> String {
        self.name.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() }).collect()
    }

    pub(super) fn has_pragma_once(&self) -> bool {
        lexer::lines(&self.text).any(|line| line.directive().as_deref() == Some(&["pragma", "once"]))
    }

    pub(super) fn check_is_preprocessed(&self) -> Result<()> {
        for (number, line) in self.numbered_lines() {
            match line.directive().as_deref() {
                None | Some([] | ["version" | "extension" | "pragma" | "line", ..]) => {}
                Some([other, ..]) => {
                    return Err(self.error_at(number, &format!("#{other} cannot appear with --no-preprocess")));
                }
            }
        }
        Ok(())
    }

    /// Each line with its number in the text.
    pub(super) fn numbered_lines(&self) -> impl Iterator<Item = (usize, Line<'_>)> {
        lexer::lines(&self.text).scan(1, |next, line| Some((std::mem::replace(next, *next + line.line_ends()), line)))
    }

    pub(super) fn error_at(&self, line: usize, message: &str) -> Error {
        error!(Compile, "{}", self.located(line, message))
    }

    /// The newest version that the text declares. One inside `#if` may be skipped, so it counts only if no other does.
    pub(super) fn version(&self) -> Result<Option<Version>> {
        let (mut newest, mut conditional, mut depth) = (None, None, 0);
        for (number, line) in self.numbered_lines() {
            match line.directive().as_deref() {
                Some(["version", words @ ..]) if depth > 0 => conditional = conditional.max(Version::parse(words)),
                Some(["version", words @ ..]) => {
                    let unknown = || self.error_at(number, &format!("unknown GLSL version '{}'", words.join(" ")));
                    newest = newest.max(Some(Version::parse(words).ok_or_else(unknown)?));
                }
                words => depth += lexer::change_in_depth(words),
            }
        }
        Ok(newest.or(conditional))
    }

    /// A message as `file:line: message`, with the line shown. `number` is the line's number after any `#line`.
    pub(super) fn located(&self, number: usize, message: &str) -> String {
        let physical: Vec<&str> =
            self.text.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r')).collect();
        let (mut shift, mut anchor, mut candidates) = (0isize, None, Vec::new());
        for (first, line) in self.numbered_lines() {
            let place = number.wrapping_add_signed(-shift);
            if (first..first + line.line_ends().max(1)).contains(&place) {
                let text = physical.get(place - 1).map(|text| text.trim()).filter(|text| !text.is_empty());
                candidates.extend(text.map(|text| (text, anchor)));
            }
            if let Some(["line", next, ..]) = line.directive().as_deref() {
                anchor = next.parse::<usize>().ok();
                shift = next.parse::<i32>().map_or(shift, |next| next as isize - (first + line.line_ends()) as isize);
            }
        }
        // `#line` can give several lines one number. The message quotes a token of the right one.
        candidates.retain(|(text, _)| !text.starts_with("#line"));
        let token = message.split('\'').nth(1).unwrap_or_default();
        let shown = candidates.iter().rfind(|(text, _)| text.contains(token)).or(candidates.last());
        let printable = |text: &str| -> String {
            text.chars().take(SHOWN_CHARACTERS).map(|c| if c.is_control() { ' ' } else { c }).collect()
        };
        let mut report = format!("{}:{number}: {message}", self.printable_name());
        if let Some(&(text, anchor)) = shown {
            report += &format!("\n    {}", printable(text));
            // C joins the strings of a shader, and leaves no trace of the lines between them.
            if let Some(anchor) = anchor.filter(|&anchor| anchor < number && self.text.contains(C_HEADER)) {
                report += &format!(
                    "\n    (counted from the macro at line {anchor} of the C file, without C comments and blank lines)"
                );
            }
        }
        report
    }
}
