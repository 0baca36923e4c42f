//! Follows GLSL's grammar, and notes the edits as it goes.

mod calls;
mod cursor;
mod declarations;
mod equality;
mod expressions;
mod scopes;
mod statements;

use std::borrow::Cow;

use self::cursor::{Cursor, Read, Stop, is_word};
use self::scopes::{Scopes, Symbol};
use super::builtins;
use super::comparisons::Comparisons;
use super::edits::Edits;
use super::expression::Expression;
use super::findings::Findings;
use super::nans;
use super::rules::Rules;
use super::types::Type;
use super::wholes::Wholes;
use crate::compiler::front::names::{NAME_PREFIX, member_name};
use crate::error::Result;

/// The first `prelude_length` tokens are not the user's.
pub(crate) fn rewrite(texts: &mut [Cow<'_, str>], prelude_length: usize, rules: Rules) -> Result<Findings> {
    let tokens: Vec<&str> = texts.iter().map(|text| &**text).collect();
    let mut reader = Reader::new(&tokens, prelude_length, rules);
    match reader.shader() {
        Ok(()) => {}
        Err(Stop::Syntax) => reader.findings.unread = Some(reader.cursor.peek().into()),
        Err(Stop::Refused(error)) => return Err(error),
    }
    let Reader { mut edits, mut findings, .. } = { reader };
    findings.nans = nans::stand_in(edits.floats());
    edits.apply(texts);
    Ok(findings)
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    prelude_length: usize,
    rules: Rules,
    scopes: Scopes<'a>,
    wholes: Wholes,
    comparisons: Comparisons,
    /// What the function that is being read returns.
    result: Type<'a>,
    /// The last token that named a specialisation constant. An expression that holds one must stay as it is.
    last_specializable: Option<usize>,
    /// The statements that are open.
    depth: usize,
    edits: Edits,
    findings: Findings,
}

impl<'a> Reader<'a> {
    fn new(tokens: &'a [&'a str], prelude_length: usize, rules: Rules) -> Self {
        Self {
            cursor: Cursor { tokens, at: 0, outermost: 0 },
            prelude_length,
            rules,
            scopes: Scopes::default(),
            wholes: Wholes::default(),
            comparisons: Comparisons::default(),
            result: Type::Unknown,
            last_specializable: None,
            depth: 0,
            edits: Edits::default(),
            findings: Findings::default(),
        }
    }

    /// Reads items that commas part, and the bracket that ends them.
    fn list<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self, usize) -> Read<T>) -> Read<Vec<T>> {
        let mut items = Vec::new();
        while !self.cursor.eat(end) {
            items.push(item(self, items.len())?);
            if self.cursor.peek() != end {
                self.cursor.expect(",")?;
            }
        }
        Ok(items)
    }

    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        self.scopes.enter();
        let outcome = read(self);
        self.scopes.leave();
        outcome
    }

    /// Declares the name that is token `at`.
    fn define(&mut self, at: usize, symbol: Symbol<'a>) {
        self.keep_from_built_ins(at);
        let global_at = self.scopes.is_global().then_some(at);
        self.scopes.define(self.cursor.tokens[at], Symbol { global_at, ..symbol });
    }

    /// What the shader has declared by the name that is token `at`.
    fn refer(&mut self, at: usize) -> Option<Symbol<'a>> {
        let symbol = self.scopes.symbol(self.cursor.tokens[at])?.clone();
        self.keep_from_built_ins(at);
        Some(symbol)
    }

    fn keep_from_built_ins(&mut self, at: usize) {
        if builtins::may_be_function(self.cursor.tokens[at]) {
            self.edits.prefix(at, NAME_PREFIX);
        }
    }

    fn name_member(&mut self, at: usize) {
        if member_name(self.cursor.tokens[at]) != self.cursor.tokens[at] {
            self.edits.prefix(at, NAME_PREFIX);
        }
    }

    fn name_own_function(&mut self, at: usize) {
        if self.cursor.tokens[at] != "main" && !self.cursor.tokens[at].starts_with("gl_") {
            self.edits.prefix(at, NAME_PREFIX);
        }
    }

    fn is_specializable_since(&self, start: usize) -> bool {
        self.last_specializable >= Some(start)
    }

    /// For each value that is assigned, passed or returned.
    fn copy(&mut self, value: &Expression<'a>) -> Read<()> {
        let tokens = &self.cursor.tokens[value.span.clone()];
        let is_large =
            self.wholes.copy(&value.ty, || tokens.iter().find(|token| is_word(token)).unwrap_or(&"{...}"))?;
        self.findings.copies_large_members |= is_large && !self.scopes.blocks.is_empty();
        Ok(())
    }
}
