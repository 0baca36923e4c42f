//! GLSL's tokens, as far as they are needed to tell a name from a comment, a number or a directive.

use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    #[regex(r"\r\n|\r|\n")]
    Newline,
    /// With what editors slip in unseen: no-break spaces, byte-order marks and Ctrl-Z.
    #[regex(r"[ \t\x0b\x0c\x1a\u{a0}\u{feff}]+")]
    Space,
    #[regex(r"\\(\r\n|\r|\n)")]
    Continuation,
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    Comment,
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex(r"(\.[0-9]|[1-9]|0[0-9A-WYZa-wyz_.]|0[eE][+-])([0-9A-Za-z_.]|[eE][+-])*")]
    #[regex(r"0([xX][0-9A-Za-z_]*)?")]
    Number,
    /// One of several characters.
    #[regex(r"\+\+|--|&&|\|\||\^\^|<<=?|>>=?|[-+*/%&|^<>=!]=")]
    Operator,
    #[regex(r#""[^"\r\n]*""#)]
    Quoted,
    /// Any other single character, or the start of a comment that never ends.
    Other,
}

fn line_comment(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder().as_bytes();
    let is_continued =
        |end: usize| rest[..end].ends_with(b"\\") || (rest[end] == b'\n' && rest[..end].ends_with(b"\\\r"));
    let end = (0..rest.len()).find(|&end| matches!(rest[end], b'\r' | b'\n') && !is_continued(end));
    lexer.bump(end.unwrap_or(rest.len()));
}

fn block_comment(lexer: &mut Lexer<'_, Kind>) -> bool {
    lexer.remainder().find("*/").map(|end| lexer.bump(end + 2)).is_some()
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub(crate) kind: Kind,
    pub(crate) text: &'a str,
}

impl Token<'_> {
    pub(crate) fn is_blank(&self) -> bool {
        matches!(self.kind, Kind::Newline | Kind::Space | Kind::Continuation | Kind::Comment)
    }

    pub(crate) fn line_ends(&self) -> usize {
        self.text.matches('\n').count() + self.text.matches('\r').count() - self.text.matches("\r\n").count()
    }
}

pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    Kind::lexer(text).spanned().map(|(kind, span)| Token { kind: kind.unwrap_or(Kind::Other), text: &text[span] })
}

/// One line, with those that a backslash or a comment joins to it.
pub(crate) struct Line<'a>(pub(crate) Vec<Token<'a>>);

impl<'a> Line<'a> {
    /// The tokens after `#`, if the line is a directive.
    pub(crate) fn directive(&self) -> Option<Vec<&'a str>> {
        let mut words = self.0.iter().filter(|token| !token.is_blank()).map(|token| token.text);
        (words.next() == Some("#")).then(|| words.collect())
    }

    pub(crate) fn line_ends(&self) -> usize {
        self.0.iter().map(Token::line_ends).sum()
    }
}

pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut tokens = tokens(text);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        for token in tokens.by_ref() {
            line.push(token);
            if token.kind == Kind::Newline {
                break;
            }
        }
        (!line.is_empty()).then_some(Line(line))
    })
}

/// How a line changes the number of `#if`s that are open. Takes its [`Line::directive`].
pub(crate) fn change_in_depth(directive: Option<&[&str]>) -> i32 {
    match directive {
        Some(["if" | "ifdef" | "ifndef", ..]) => 1,
        Some(["endif", ..]) => -1,
        _ => 0,
    }
}
