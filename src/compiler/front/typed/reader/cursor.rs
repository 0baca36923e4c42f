//! The place in the tokens up to which a shader has been read.

use crate::error::Error;

pub(super) enum Stop {
    Syntax,
    Refused(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

pub(super) type Read<T> = Result<T, Stop>;

pub(super) fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

pub(super) struct Cursor<'a> {
    pub(super) tokens: &'a [&'a str],
    pub(super) at: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn ahead(&self, count: usize) -> &'a str {
        self.tokens.get(self.at + count).copied().unwrap_or_default()
    }

    pub(super) fn peek(&self) -> &'a str {
        self.ahead(0)
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        self.at += usize::from(is_next);
        is_next
    }

    pub(super) fn expect(&mut self, token: &str) -> Read<()> {
        self.eat(token).then_some(()).ok_or(Stop::Syntax)
    }

    pub(super) fn word(&mut self) -> Read<&'a str> {
        let word = Some(self.peek()).filter(|token| is_word(token)).ok_or(Stop::Syntax)?;
        self.at += 1;
        Ok(word)
    }

    /// How far ahead the token is that follows any square brackets which start `count` ahead.
    pub(super) fn past_brackets(&self, mut count: usize) -> usize {
        let mut open = 0;
        while self.ahead(count) == "[" || (open > 0 && !self.ahead(count).is_empty()) {
            open += i32::from(self.ahead(count) == "[") - i32::from(self.ahead(count) == "]");
            count += 1;
        }
        count
    }

    /// Such as `[[unroll]]`.
    pub(super) fn skip_attributes(&mut self) {
        self.at += self.past_brackets(0);
    }

    /// Opens a list of parameters or arguments, where `(void)` is an empty one.
    pub(super) fn open_parenthesis(&mut self) -> Read<()> {
        self.expect("(")?;
        self.at += usize::from(self.peek() == "void" && self.ahead(1) == ")");
        Ok(())
    }
}
