//! Keeps from glslang's preprocessor what it would misjudge.
//!
//! It complains of a stray quote or a malformed number even in text that `#if` skips, so each becomes a word until
//! the preprocessor has run. And it predefines macros of its own, so the shader's get other names.

use std::borrow::Cow;

use crate::compiler::front::extensions;
use crate::compiler::front::lexer::{Kind, Token};
use crate::compiler::front::typed::{is_long, literal};
use crate::compiler::front::version::Version;
use crate::compiler::spirv::Number;

/// Comes before the bytes of a masked token, in hexadecimal. An underscore ends them.
const MASK: &str = "gpcogl_text_";

/// Comes before the eight digits of an unsigned number that `#if` may have to evaluate. It takes only signed ones.
const UNSIGNED: &str = "0X0000000000000000000";

/// The definitions of the predefined macros.
pub(super) fn preamble(version: Version) -> String {
    let ones = extensions::predefined(version).into_iter().map(|name| (name, "1".into()));
    let others =
        [("__VERSION__", version.number.to_string()), ("__FILE__", "0".into()), ("__LINE__", "__LINE__".into())];
    ones.chain(others).map(|(name, value)| format!("#define {} {value}\n", masked(name))).collect()
}

/// Lines that give `__FILE__` a new value.
pub(super) fn file_number(number: u32) -> String {
    format!("#undef {0}\n#define {0} {number}\n", masked("__FILE__"))
}

fn masked(text: &str) -> String {
    format!("{MASK}{}_", text.bytes().map(|byte| format!("{byte:02x}")).collect::<String>())
}

/// `is_evaluated` says that the token is in a directive that needs its value.
pub(super) fn mask<'a>(Token { kind, text }: Token<'a>, version: Version, is_evaluated: bool) -> Cow<'a, str> {
    let is_misjudged = match kind {
        Kind::Word => text.starts_with("GL_") || matches!(text, "__VERSION__" | "__FILE__" | "__LINE__"),
        _ if is_evaluated => false,
        Kind::Number => {
            literal(text).is_none_or(|(number, _)| is_long(number) || (version.is_es && number == Number::DOUBLE))
        }
        _ => !text.is_ascii() || text.contains(['"', '\'', '\\']),
    };
    if is_misjudged { masked(text).into() } else { text.into() }
}

/// An `int` of the same value, if the token is an unsigned number that has one.
pub(super) fn mask_unsigned(token: Token<'_>) -> Option<String> {
    let (number, x) = literal(token.text).filter(|_| token.kind == Kind::Number)?;
    (number == Number::Uint && x <= i32::MAX.into()).then(|| format!("{UNSIGNED}{:08x}", x as u32))
}

/// Takes preprocessed text, or a message about it.
pub(super) fn unmask(text: &str) -> String {
    let text = decode(text, UNSIGNED, |part| {
        let (digits, rest) = part.split_at_checked(8)?;
        Some(format!("{}u{rest}", u32::from_str_radix(digits, 16).ok()?))
    });
    decode(&text, MASK, |part| {
        let (digits, rest) = part.split_once('_')?;
        let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
        let bytes = digits.as_bytes().chunks(2).map(byte).collect::<Option<_>>()?;
        Some(String::from_utf8(bytes).ok().filter(|text| !text.contains(['\0', '\n', '\r']))? + rest)
    })
}

/// `decoded` gets what follows each marker, up to the next.
fn decode(text: &str, marker: &str, decoded: impl Fn(&str) -> Option<String>) -> String {
    let mut parts = text.split(marker);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |out, part| out + &decoded(part).unwrap_or_else(|| [marker, part].concat()))
}
