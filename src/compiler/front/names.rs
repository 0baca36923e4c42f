//! The names that glslang sees in place of the user's.

/// Comes before a name that glslang would take for a keyword or a built-in function. Modules and messages lose it again.
pub(super) const NAME_PREFIX: &str = "gpcogl_name_";

/// Starts the single word that an `#extension` line becomes. As a word it obeys `#if`, and glslang does not judge it.
pub(super) const EXTENSION_WORD: &str = "gpcogl_extension_";

/// The name that glslang knows the source with this index by. The real name is the user's text, and stays out of GLSL.
pub(super) fn label(index: usize) -> String {
    format!("source{index}")
}

pub(super) fn index_of(label: &str) -> Option<usize> {
    label.strip_prefix("source")?.parse().ok()
}

/// glslang takes a member that is called `length` for the method.
pub(super) fn member_name(name: &str) -> &str {
    if name == "length" { "gpcogl_name_length" } else { name }
}
