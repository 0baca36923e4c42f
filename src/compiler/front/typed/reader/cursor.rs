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
    /// The first token of the global declaration that is being read.
    pub(super) outermost: usize,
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
        while self.ahead(count) == "[" {
            count = self.closing(self.at + count) + 1 - self.at;
        }
        count
    }

    /// The square bracket that closes the one at `open`.
    pub(super) fn closing(&self, open: usize) -> usize {
        let mut depth = 0;
        let is_closed = |token: &&str| {
            depth += i32::from(*token == "[") - i32::from(*token == "]");
            depth == 0
        };
        self.tokens[open..].iter().position(is_closed).map_or(self.tokens.len() - 1, |length| open + length)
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
