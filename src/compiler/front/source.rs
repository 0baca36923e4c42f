//! One text of a shader, and its preparation for the preprocessor.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::lexer::{self, Kind, Line};
use super::masking;
use super::version::Version;
use crate::compiler::limits::SOURCE_BYTES;
use crate::error::{Error, Result, ensure, error};

/// Starts the single word that an `#extension` line becomes. As a word it obeys `#if`, and glslang does not judge it.
pub(super) const EXTENSION_WORD: &str = "gpcogl_extension_";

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
    pub(crate) fn numbered_lines(&self) -> impl Iterator<Item = (usize, Line<'_>)> {
        lexer::lines(&self.text).scan(1, |next, line| Some((std::mem::replace(next, *next + line.line_ends()), line)))
    }

    pub(crate) fn error_at(&self, line: usize, message: &str) -> Error {
        error!(Compile, "{}", super::diagnostics::located(self, line, message))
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

    /// The text with its lines where they were, but with no comments, `#version` or `#extension`.
    /// Each `#include` names the number that `include_at` gives for its line, so no file name reaches glslang.
    pub(super) fn prepared(&self, version: Version, include_at: impl Fn(usize) -> Option<usize>) -> Result<String> {
        let mut out = String::with_capacity(self.text.len() + 1);
        for (number, line) in self.numbered_lines() {
            let directive = line.directive();
            let replacement = match directive.as_deref() {
                Some(["version", ..]) => Some(String::new()),
                Some(["extension", name, ":", behaviour @ ("require" | "enable" | "warn" | "disable")]) => {
                    Some(format!("{EXTENSION_WORD}{behaviour}_{name}"))
                }
                Some(["include", ..]) => include_at(number).map(|include| format!("#include \"{include}\"")),
                Some(["pragma", "once"]) => Some(String::new()),
                // What follows the number would make glslang forget which text this is.
                Some(["line", next, file]) if next.parse::<u32>().is_ok() => {
                    Some(format!("{}#line {next}", file.parse().map(masking::file_number).unwrap_or_default()))
                }
                _ => None,
            };
            if let Some(replacement) = replacement {
                out += &replacement;
                out += &"\n".repeat(line.line_ends());
                continue;
            }
            let is_evaluated =
                matches!(directive.as_deref(), Some(["if" | "elif" | "line" | "include" | "extension", ..]));
            for token in line.0 {
                match (token.kind, token.text) {
                    (Kind::Newline, _) => out.push('\n'),
                    (Kind::Space, _) => out.push(' '),
                    (Kind::Continuation, _) => out += "\\\n",
                    (Kind::Comment, _) => out += &format!(" {}", "\\\n".repeat(token.line_ends())),
                    (Kind::Other, "/*") => return Err(self.error_at(number, "the comment never ends")),
                    (_, text) if text.contains('\0') => {
                        return Err(self.error_at(number, "a NUL byte, so this is no GLSL text"));
                    }
                    _ => out += &masking::mask(token, version, is_evaluated),
                }
            }
        }
        // The space keeps a last backslash from joining this text to the next.
        Ok(out + " \n")
    }
}
