//! Refuses what glslang does not survive, where it takes types to see it. glslang copies and compares a huge array
//! element by element, for minutes. It crashes on a list that initialises samplers, on a `uvec2` made of one, and on
//! an array with the name of a block. It shows no types before that.
//!
//! So this follows the declarations itself. What it cannot work out counts as one element, and is left to glslang.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexer::{Kind, Token};
use crate::compiler::limits::VARIABLE_WORDS;
use crate::error::{Result, ensure};

/// An index into `Walk::types`.
type TypeId = usize;
const SCALAR: TypeId = 0;
const SAMPLER: TypeId = 1;

#[derive(Default)]
struct Type<'a> {
    elements: u64,
    /// Images count as samplers.
    has_sampler: bool,
    /// What a subscript gives.
    item: TypeId,
    members: FxHashMap<&'a str, TypeId>,
}

#[derive(Clone, Copy)]
enum Meaning {
    Struct(TypeId),
    /// With its value, if it is a constant whose value is known.
    Variable(TypeId, Option<u64>),
}

struct Walk<'a> {
    tokens: &'a [Token<'a>],
    depths: &'a [usize],
    blocks: FxHashSet<&'a str>,
    /// For each opening bracket, the token after the one that closes it.
    ends: FxHashMap<usize, usize>,
    types: Vec<Type<'a>>,
    /// The innermost last.
    meanings: FxHashMap<&'a str, Vec<Meaning>>,
    /// For each open brace, and each header of a function or loop: where it is, and the names that were declared since.
    scopes: Vec<(usize, Vec<&'a str>)>,
}

/// `depths` are the numbers of brackets around the tokens.
pub(super) fn check(tokens: &[Token<'_>], depths: &[usize]) -> Result<()> {
    let types = [false, true].map(|has_sampler| Type { elements: 1, has_sampler, ..Type::default() }).into();
    let in_uvec2 = in_uvec2(tokens);
    let (blocks, meanings, scopes) = Default::default();
    let mut walk = Walk { tokens, depths, blocks, ends: bracket_ends(tokens), types, meanings, scopes };
    // The type and depth of the declaration that a comma would continue.
    let (mut list, mut is_const, mut at) = (None, false, 0);
    while at < tokens.len() {
        list = list.filter(|&(_, depth)| depth <= depths[at]);
        let mut next = at + 1;
        match tokens[at].text {
            ";" => (list, is_const) = (None, false),
            "const" => is_const = true,
            "layout" => next = walk.ends.get(&next).copied().unwrap_or(next),
            "{" => walk.scopes.push((at, Vec::new())),
            "}" => {
                if let Some(ty) = walk.close_brace(at) {
                    list = Some((ty, depths[at]));
                    next = walk.declare(next, ty, is_const)?.unwrap_or(next);
                }
            }
            "," => {
                if let Some((ty, _)) = list.filter(|&(_, depth)| depth == depths[at]) {
                    next = walk.declare(next, ty, is_const)?.unwrap_or(next);
                }
            }
            "(" if walk.starts_header(at) => walk.scopes.push((at, Vec::new())),
            "struct" if walk.word(next).is_some() => next += 1,
            "return" | "else" | "do" => {}
            _ if tokens[at].kind != Kind::Word => {}
            name => {
                let meaning = walk.meaning(name);
                let base = match meaning {
                    Some(Meaning::Struct(ty)) => ty,
                    _ if ["sampler", "image", "texture", "subpass"].iter().any(|kind| name.contains(kind)) => SAMPLER,
                    _ => SCALAR,
                };
                let (ty, after) = walk.with_lengths(next, base);
                if let Some(after) = walk.declare(after, ty, is_const)? {
                    (list, next) = (Some((ty, depths[at])), after);
                } else if let Some(Meaning::Variable(ty, _)) = meaning {
                    let used = &walk.types[walk.used_type(at, ty)];
                    ensure!(
                        used.elements <= VARIABLE_WORDS.into(),
                        Limit,
                        "'{name}' is too large to copy or compare: it has more than {VARIABLE_WORDS} elements"
                    );
                    ensure!(
                        !(used.has_sampler && in_uvec2[at]),
                        Compile,
                        "the sampler '{name}' cannot be converted to uvec2"
                    );
                }
            }
        }
        if matches!(tokens[at].text, ";" | "}") {
            walk.close_headers(at);
        }
        at = next;
    }
    Ok(())
}

fn bracket_ends(tokens: &[Token<'_>]) -> FxHashMap<usize, usize> {
    let (mut open, mut ends) = (Vec::new(), FxHashMap::default());
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "(" | "[" => open.push(at),
            ")" | "]" => ends.extend(open.pop().map(|start| (start, at + 1))),
            _ => {}
        }
    }
    ends
}

/// For each token, whether the innermost call or subscript around it is the constructor `uvec2`.
fn in_uvec2(tokens: &[Token<'_>]) -> Vec<bool> {
    let (mut open, mut before) = (vec![false], None::<&Token<'_>>);
    let step = |token| {
        let inside = open.last() == Some(&true);
        match (token, before.replace(token)) {
            (Token { text: "(", .. }, Some(callee)) if callee.kind == Kind::Word => open.push(callee.text == "uvec2"),
            (Token { text: "(" | "[", .. }, _) => open.push(inside && token.text == "("),
            (Token { text: ")" | "]", .. }, _) => _ = open.pop(),
            _ => {}
        }
        inside
    };
    tokens.iter().map(step).collect()
}

impl<'a> Walk<'a> {
    fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn word(&self, at: usize) -> Option<&'a str> {
        self.tokens.get(at).filter(|token| token.kind == Kind::Word).map(|token| token.text)
    }

    fn meaning(&self, name: &str) -> Option<Meaning> {
        self.meanings.get(name)?.last().copied()
    }

    fn define(&mut self, name: &'a str, meaning: Meaning) {
        self.meanings.entry(name).or_default().push(meaning);
        self.scopes.last_mut().into_iter().for_each(|(_, names)| names.push(name));
    }

    fn add_type(&mut self, ty: Type<'a>) -> TypeId {
        self.types.push(ty);
        self.types.len() - 1
    }

    /// The token after the subscript at `at`, if there is one.
    fn subscript_end(&self, at: usize) -> Option<usize> {
        self.ends.get(&at).copied().filter(|_| self.text(at) == "[")
    }

    /// `item` with the array lengths that start at `at`, and the token after them.
    fn with_lengths(&mut self, mut at: usize, item: TypeId) -> (TypeId, usize) {
        let mut lengths = Vec::new();
        while let Some(end) = self.subscript_end(at) {
            lengths.push(self.constant(at + 1, &["]"]).unwrap_or(1));
            at = end;
        }
        let array = |item: TypeId, &length: &u64| {
            let Type { elements, has_sampler, .. } = self.types[item];
            self.add_type(Type { elements: elements.saturating_mul(length), has_sampler, item, ..Type::default() })
        };
        (lengths.iter().rev().fold(item, array), at)
    }

    /// If a variable is declared at `at`, notes it, and returns the token after its name and lengths.
    fn declare(&mut self, at: usize, base: TypeId, is_const: bool) -> Result<Option<usize>> {
        let Some(name) = self.word(at) else { return Ok(None) };
        let (ty, end) = self.with_lengths(at + 1, base);
        if !matches!(self.text(end), ";" | "," | "=" | ")") {
            return Ok(None);
        }
        ensure!(self.depths[at] > 0 || !self.blocks.contains(name), Compile, "'{name}' is the name of a block already");
        let is_initialized = self.text(end) == "=";
        let has_list = is_initialized && self.text(end + 1) == "{";
        ensure!(
            !(has_list && self.types[ty].has_sampler),
            Compile,
            "'{name}' holds samplers, which cannot be initialised"
        );
        let value = (is_const && is_initialized).then(|| self.constant(end + 1, &[";", ","])).flatten();
        self.define(name, Meaning::Variable(ty, value));
        Ok(Some(end))
    }

    /// Whether the parenthesis at `at` may declare names for the statement that follows it.
    fn starts_header(&self, at: usize) -> bool {
        let [type_end, name] = [2, 1].map(|back| at.wrapping_sub(back));
        let is_function = self.depths[at] == 1 && (self.word(type_end).is_some() || self.text(type_end) == "]");
        is_function || matches!(self.text(name), "for" | "while")
    }

    /// Ends the scopes of the headers whose statement ends at `at`.
    fn close_headers(&mut self, at: usize) {
        let has_ended = |walk: &Self, start: usize| walk.text(start) == "(" && walk.depths[at] < walk.depths[start];
        while self.text(at + 1) != "else" && self.scopes.last().is_some_and(|&(start, _)| has_ended(self, start)) {
            self.pop_scope();
        }
    }

    /// Returns where it started, and its variables.
    fn pop_scope(&mut self) -> Option<(usize, FxHashMap<&'a str, TypeId>)> {
        let (start, names) = self.scopes.pop()?;
        let forget = |name| match self.meanings.get_mut(name)?.pop()? {
            Meaning::Variable(ty, _) => Some((name, ty)),
            Meaning::Struct(_) => None,
        };
        Some((start, names.into_iter().filter_map(forget).collect()))
    }

    /// Returns the type, if the brace at `at` ends a struct or a block.
    fn close_brace(&mut self, at: usize) -> Option<TypeId> {
        let (start, members) = self.pop_scope()?;
        let title = self.word(start.checked_sub(1)?).filter(|&word| !matches!(word, "else" | "do"))?;
        let is_named_struct = self.text(start.wrapping_sub(2)) == "struct";
        if self.text(at + 1) == ";" && !is_named_struct && self.scopes.is_empty() {
            members.iter().for_each(|(name, &ty)| self.define(name, Meaning::Variable(ty, None)));
        }
        let elements = members.values().map(|&ty| self.types[ty].elements).fold(0, u64::saturating_add);
        let has_sampler = members.values().any(|&ty| self.types[ty].has_sampler);
        let ty = self.add_type(Type { elements, has_sampler, item: SCALAR, members });
        if is_named_struct {
            self.define(title, Meaning::Struct(ty));
        } else {
            self.blocks.insert(title);
        }
        Some(ty)
    }

    /// What is left of the variable at `start` after its subscripts and members.
    fn used_type(&self, start: usize, mut ty: TypeId) -> TypeId {
        if self.text(start.wrapping_sub(1)) == "." || self.text(start + 1) == "(" {
            return SCALAR;
        }
        let mut parentheses = (0..start).rev().take_while(|&at| self.text(at) == "(").count();
        let mut at = start + 1;
        while ty != SCALAR {
            (ty, at) = match (self.text(at), self.subscript_end(at)) {
                (_, Some(end)) => (self.types[ty].item, end),
                (".", _) => (self.types[ty].members.get(self.text(at + 1)).copied().unwrap_or(SCALAR), at + 2),
                (")", _) if parentheses > 0 => {
                    parentheses -= 1;
                    (ty, at + 1)
                }
                _ => break,
            };
        }
        ty
    }

    /// The value of the integer expression from `at` up to one of the `enders`.
    fn constant(&self, mut at: usize, enders: &[&str]) -> Option<u64> {
        self.expression(&mut at, 0).filter(|_| enders.contains(&self.text(at)))
    }

    /// Reads operands, and the operators between them that bind at least this tightly.
    fn expression(&self, at: &mut usize, least: u8) -> Option<u64> {
        let mut value = self.operand(at)?;
        loop {
            let (binding, width, apply): (_, _, fn(u64, u64) -> Option<u64>) = match self.text(*at) {
                "*" => (2, 1, u64::checked_mul),
                "/" => (2, 1, u64::checked_div),
                "+" => (1, 1, u64::checked_add),
                "-" => (1, 1, u64::checked_sub),
                "<" if self.text(*at + 1) == "<" => (0, 2, |value, bits| value.checked_shl(bits.try_into().ok()?)),
                _ => return Some(value),
            };
            if binding < least {
                return Some(value);
            }
            *at += width;
            // GLSL would wrap a larger one.
            value = apply(value, self.expression(at, binding + 1)?).filter(|&value| value <= i32::MAX as u64)?;
        }
    }

    fn operand(&self, at: &mut usize) -> Option<u64> {
        *at += usize::from(matches!(self.text(*at), "int" | "uint"));
        let text = self.text(*at);
        *at += 1;
        if text == "(" {
            let value = self.expression(at, 0).filter(|_| self.text(*at) == ")");
            *at += 1;
            return value;
        }
        let digits = text.trim_end_matches(['u', 'U']);
        match (self.meaning(text), digits.strip_prefix("0x").or(digits.strip_prefix("0X"))) {
            (Some(Meaning::Variable(_, value)), _) => value,
            (_, Some(hexadecimal)) => u64::from_str_radix(hexadecimal, 16).ok(),
            _ => u64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }).ok(),
        }
    }
}
