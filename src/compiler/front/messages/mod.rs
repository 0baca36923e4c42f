//! Turns glslang's log into an error in the user's terms.

mod hints;

use super::names::{NAME_PREFIX, index_of};
use super::source::Source;
use super::typed::Findings;
use crate::compiler::limits::NESTING;
use crate::error::{Error, error};

/// It stops reading at its first error. Any later one, such as a missing `#endif`, is only about the text cut short.
pub(super) fn of_preprocessor(log: &str, sources: &[Source]) -> Error {
    from_log(log.lines().find(|line| line.starts_with("ERROR: ")).unwrap_or(log), sources, str::to_owned)
}

/// `code` is what the parser was given.
pub(super) fn of_parser(log: &str, sources: &[Source], code: &str, findings: &Findings) -> Error {
    let error = from_log(log, sources, |message| hints::explain(message, findings));
    match hints::for_whole(code) {
        Some(hint) => Error::new(error.kind(), format!("{error}\n{hint}")),
        None => error,
    }
}

/// `explain` gets each of the log's messages.
fn from_log(log: &str, sources: &[Source], explain: impl Fn(&str) -> String) -> Error {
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
            Some((Some(source), number, message)) => source.located(number, &tidy(message)),
            Some((None, _, message)) => tidy(message),
            None => tidy(line),
        }
    });
    let messages: Vec<String> = messages.collect();
    error!(Compile, "{}", if messages.is_empty() { log.trim().to_owned() } else { messages.join("\n") })
}
