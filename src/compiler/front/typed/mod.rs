//! Reads a shader with its scopes and types, and rewrites what glslang would take otherwise than a driver does.
//!
//! - Each constant expression becomes a literal, worked out in the arithmetic of its type. glslang uses doubles for
//!   floats, and cannot evaluate every built-in function.
//! - Each call is bound by the rules of the shader's own version. The shader's functions get a prefix, and conversions
//!   are spelled out, so that the newer version which glslang is given finds the same function.
//! - What glslang does not survive is refused. Above all, that is a huge array which is [used whole](lengths).
//!
//! Mistakes are glslang's to report. An expression that has one is of unknown type here, and stays as it is.

mod builtins;
mod calls;
mod constants;
mod declarations;
mod edits;
mod expressions;
mod folding;
mod lengths;
mod overloads;
mod statements;
mod types;

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::constants::Value;
pub(super) use self::constants::literal;
use self::edits::Edits;
use self::overloads::Signature;
use self::types::{Conversions, Type};
use super::extensions::Extensions;
use crate::error::{Error, Result};

/// What reading a shader showed.
#[derive(Default)]
pub(super) struct Findings {
    /// By each global variable's name.
    pub(super) declarations: FxHashMap<String, Declaration>,
    /// By a function's name, a description of the first call that fits none of its forms.
    pub(super) mismatches: FxHashMap<String, String>,
    /// The token at which the shader stopped being the GLSL that is known here.
    pub(super) unread: Option<String>,
    pub(super) has_upper_left_origin: bool,
    /// Whether it may copy a large value between two layouts.
    pub(super) copies_large_members: bool,
}

/// What SPIR-V does not record about a global's declaration.
pub(super) struct Declaration {
    pub(super) place: usize,
    pub(super) has_location: bool,
    pub(super) is_initialized_uniform: bool,
}

/// Calls are bound as in the desktop version `level`.
pub(super) fn rewrite(
    texts: &mut [Cow<'_, str>],
    level: u32,
    is_es: bool,
    extensions: &Extensions,
) -> Result<Findings> {
    let tokens: Vec<&str> = texts.iter().map(|text| &**text).collect();
    let (level, has_integer_mix) = (level.max(extensions.level()), extensions.has_integer_mix());
    let converts = !is_es || extensions.is_on("GL_EXT_shader_implicit_conversions");
    let conversions = if converts { Conversions::All } else { Conversions::None };
    let mut reader = Reader { tokens: &tokens, level, is_es, has_integer_mix, conversions, ..Reader::default() };
    match reader.shader() {
        Ok(()) => {}
        Err(Stop::Syntax) => reader.findings.unread = Some(reader.peek().into()),
        Err(Stop::Refused(error)) => return Err(error),
    }
    let Reader { edits, findings, .. } = { reader };
    edits.apply(texts);
    Ok(findings)
}

enum Stop {
    Syntax,
    Refused(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

type Read<T> = Result<T, Stop>;

#[derive(Clone, Default)]
struct Symbol<'a> {
    ty: Type<'a>,
    is_type: bool,
    value: Option<Value>,
    /// Whether its value is only the default of a specialisation constant, or follows from one.
    is_specializable: bool,
    is_output: bool,
}

#[derive(Default)]
struct Reader<'a> {
    tokens: &'a [&'a str],
    at: usize,
    /// The desktop version whose functions and conversions the shader knows.
    level: u32,
    is_es: bool,
    has_integer_mix: bool,
    /// All that glslang makes, which may be more than the shader's version has.
    conversions: Conversions,
    /// The innermost last.
    symbols: FxHashMap<&'a str, Vec<Symbol<'a>>>,
    /// The names that each open scope declares. The global scope is not among them.
    scopes: Vec<Vec<&'a str>>,
    blocks: FxHashSet<&'a str>,
    /// By each name that was declared or called: the shader's own functions, and then the built-in ones.
    functions: FxHashMap<&'a str, Rc<Vec<Signature<'a>>>>,
    /// What the function that is being read returns.
    result: Type<'a>,
    /// The last token that named a specialisation constant. An expression that holds one must stay as it is.
    last_specializable: Option<usize>,
    /// The statements that are open.
    depth: usize,
    copied_elements: usize,
    compared_components: usize,
    edits: Edits,
    findings: Findings,
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

impl<'a> Reader<'a> {
    fn ahead(&self, count: usize) -> &'a str {
        self.tokens.get(self.at + count).copied().unwrap_or_default()
    }

    fn peek(&self) -> &'a str {
        self.ahead(0)
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, token: &str) -> Read<()> {
        self.eat(token).then_some(()).ok_or(Stop::Syntax)
    }

    fn word(&mut self) -> Read<&'a str> {
        let word = Some(self.peek()).filter(|token| is_word(token)).ok_or(Stop::Syntax)?;
        self.at += 1;
        Ok(word)
    }

    /// Reads items that commas part, and the bracket that ends them.
    fn list<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self, usize) -> Read<T>) -> Read<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(item(self, items.len())?);
            if self.peek() != end {
                self.expect(",")?;
            }
        }
        Ok(items)
    }

    /// How far ahead the token is that follows any square brackets which start `count` ahead.
    fn past_brackets(&self, mut count: usize) -> usize {
        let mut open = 0;
        while self.ahead(count) == "[" || (open > 0 && !self.ahead(count).is_empty()) {
            open += i32::from(self.ahead(count) == "[") - i32::from(self.ahead(count) == "]");
            count += 1;
        }
        count
    }

    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        self.scopes.push(Vec::new());
        let outcome = read(self);
        for name in self.scopes.pop().unwrap_or_default() {
            self.symbols.get_mut(name).and_then(Vec::pop);
        }
        outcome
    }

    /// Declares the name that is token `at`.
    fn define(&mut self, at: usize, symbol: Symbol<'a>) {
        self.keep_from_built_ins(at);
        self.symbols.entry(self.tokens[at]).or_default().push(symbol);
        self.scopes.last_mut().into_iter().for_each(|names| names.push(self.tokens[at]));
    }

    /// What the shader has declared by the name that is token `at`.
    fn refer(&mut self, at: usize) -> Option<Symbol<'a>> {
        let symbol = self.symbol(self.tokens[at])?.clone();
        self.keep_from_built_ins(at);
        Some(symbol)
    }

    fn symbol(&self, name: &str) -> Option<&Symbol<'a>> {
        self.symbols.get(name)?.last()
    }

    fn keep_from_built_ins(&mut self, at: usize) {
        if builtins::may_be_function(self.tokens[at]) {
            self.edits.prefix(at, super::dialect::NAME_PREFIX);
        }
    }

    fn is_specializable_since(&self, start: usize) -> bool {
        self.last_specializable >= Some(start)
    }
}
