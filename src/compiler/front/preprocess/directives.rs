//! Rewrites the directives that glslang must not see as they are.

use super::masking;
use crate::compiler::front::lexer::Kind;
use crate::compiler::front::names::EXTENSION_WORD;
use crate::compiler::front::source::Source;
use crate::compiler::front::version::Version;
use crate::error::Result;

/// The text with its lines where they were, but with no comments, `#version` or `#extension`.
/// Each `#include` names the number that `include_at` gives for its line, so no file name reaches glslang.
pub(super) fn prepare(
    source: &Source,
    version: Version,
    include_at: impl Fn(usize) -> Option<usize>,
) -> Result<String> {
    let mut out = String::with_capacity(source.text.len() + 1);
    for (number, line) in source.numbered_lines() {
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
        let is_evaluated = matches!(directive.as_deref(), Some(["if" | "elif" | "line" | "include" | "extension", ..]));
        let may_be_condition =
            matches!(directive.as_deref(), Some(["if" | "elif" | "define", rest @ ..]) if !rest.contains(&"#"));
        for token in line.0 {
            match (token.kind, token.text) {
                (Kind::Newline, _) => out.push('\n'),
                (Kind::Space, _) => out.push(' '),
                (Kind::Continuation, _) => out += "\\\n",
                (Kind::Comment, _) => out += &format!(" {}", "\\\n".repeat(token.line_ends())),
                (Kind::Other, "/*") => return Err(source.error_at(number, "the comment never ends")),
                (_, text) if text.contains('\0') => {
                    return Err(source.error_at(number, "a NUL byte, so this is no GLSL text"));
                }
                _ if may_be_condition && let Some(signed) = masking::mask_unsigned(token) => out += &signed,
                _ => out += &masking::mask(token, version, is_evaluated),
            }
        }
    }
    // The space keeps a last backslash from joining this text to the next.
    Ok(out + " \n")
}
