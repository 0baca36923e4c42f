//! Compile errors as `file:line: message`, with the line shown.

use super::dialect::NAME_PREFIX;
use super::source::Source;
use crate::compiler::limits::NESTING;
use crate::error::{Error, error};

/// The longest stretch of a source line that a message shows.
const SHOWN_CHARACTERS: usize = 200;

/// How the text of `GPCOGL_SHADER_PROG` ends.
const C_HEADER: &str = "#extension GL_EXT_gpu_shader4 : enable\n#line ";

/// The name that glslang knows the source with this index by. The real name is the user's text, and stays out of GLSL.
pub(super) fn label(index: usize) -> String {
    format!("source{index}")
}

pub(super) fn index_of(label: &str) -> Option<usize> {
    label.strip_prefix("source")?.parse().ok()
}

/// Rewrites glslang's log. `explain` gets each of its messages.
pub(super) fn from_log(log: &str, sources: &[Source], explain: impl Fn(&str) -> String) -> Error {
    // This is how its parser says that its stack is full.
    if log.lines().any(|line| line.ends_with("'' :  memory exhausted")) {
        return error!(Limit, "statements or operators are nested more than {NESTING} deep");
    }
    // The name of a function with no body is on a line of its own.
    let log = log.replace(NAME_PREFIX, "").replace("\n    ", " ").replace("Linking fragment stage: ", "shader: ");
    let log = log.replace("Missing entry point: Each stage requires one entry point", "there is no function main");
    let errors = log.lines().filter_map(|line| line.strip_prefix("ERROR: "));
    let is_summary = |line: &&str| line.contains("compilation terminated") || line.contains("compilation errors.");
    let messages = errors.filter(|line| !is_summary(line)).map(|line| {
        let parsed = line.split_once(": ").and_then(|(place, message)| {
            let (label, number) = place.rsplit_once(':')?;
            Some((index_of(label).and_then(|index| sources.get(index)), number.parse().ok()?, message))
        });
        let tidy = |message: &str| explain(&message.trim_start_matches("'' :").trim().replace(" :  ", " : "));
        match parsed {
            Some((Some(source), number, message)) => located(source, number, &tidy(message)),
            Some((None, _, message)) => tidy(message),
            None => tidy(line),
        }
    });
    let messages: Vec<String> = messages.collect();
    error!(Compile, "{}", if messages.is_empty() { log.trim().to_owned() } else { messages.join("\n") })
}

/// `number` is the line's number after any `#line`.
pub(super) fn located(source: &Source, number: usize, message: &str) -> String {
    let physical: Vec<&str> =
        source.text.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r')).collect();
    let (mut shift, mut anchor, mut candidates) = (0isize, None, Vec::new());
    for (first, line) in source.numbered_lines() {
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
    let mut report = format!("{}:{number}: {message}", source.printable_name());
    if let Some(&(text, anchor)) = shown {
        report += &format!("\n    {}", printable(text));
        // C joins the strings of a shader, and leaves no trace of the lines between them.
        if let Some(anchor) = anchor.filter(|&anchor| anchor < number && source.text.contains(C_HEADER)) {
            report += &format!(
                "\n    (counted from the macro at line {anchor} of the C file, without C comments and blank lines)"
            );
        }
    }
    report
}
