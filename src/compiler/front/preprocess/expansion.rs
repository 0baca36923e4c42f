//! Bounds what macros can expand to, before glslang expands them. It has no limit, and dies when memory runs out.
//!
//! This does not evaluate `#if`. A macro with several definitions is taken to expand to all of them.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::front::lexer::{self, Line};
use crate::compiler::limits::{EXPANDED_BYTES, NESTING};
use crate::error::{Result, ensure};

type Word = Rc<str>;

#[derive(PartialEq, Eq, Hash)]
struct Definition {
    /// `None` for a macro that takes no arguments.
    parameters: Option<Vec<Word>>,
    body: Vec<Word>,
}

enum Pending {
    Word(Word),
    /// From here on, this macro may be expanded again.
    EndOf(Word),
}

#[derive(Default)]
pub(super) struct Macros(FxHashMap<Word, FxHashSet<Definition>>);

fn words(line: &Line<'_>) -> Vec<Word> {
    line.0.iter().filter(|token| !token.is_blank()).map(|token| token.text.into()).collect()
}

impl Macros {
    pub(super) fn learn(&mut self, text: &str) {
        for line in lexer::lines(text).filter(|line| matches!(line.directive().as_deref(), Some(["define", _, ..]))) {
            let (name_at, _) =
                line.0.iter().enumerate().filter(|(_, token)| !token.is_blank()).nth(2).expect("it has a name");
            let mut body = words(&line).split_off(3);
            let parameters = line.0.get(name_at + 1).is_some_and(|next| next.text == "(").then(|| {
                let end = body.iter().position(|word| &**word == ")").map_or(body.len(), |close| close + 1);
                body.drain(..end).filter(|word| !matches!(&**word, "(" | "," | ")")).collect()
            });
            self.0.entry(line.0[name_at].text.into()).or_default().insert(Definition { parameters, body });
        }
    }

    /// At least the bytes that expanding `text` goes through. Fails if that is more than `budget`.
    pub(super) fn cost(&self, text: &str, budget: usize) -> Result<usize> {
        let mut expansion = Expansion { macros: self, active: FxHashSet::default(), budget, spent: 0 };
        expansion.spend(text.len())?;
        if !self.0.is_empty() {
            let is_expanded =
                |line: &Line<'_>| matches!(line.directive().as_deref(), None | Some(["if" | "elif" | "line", ..]));
            expansion.expand(lexer::lines(text).filter(is_expanded).flat_map(|line| words(&line)).collect(), 0)?;
        }
        Ok(expansion.spent)
    }
}

struct Expansion<'m> {
    macros: &'m Macros,
    active: FxHashSet<Word>,
    budget: usize,
    spent: usize,
}

impl Expansion<'_> {
    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.spent += bytes;
        ensure!(
            self.spent <= self.budget,
            Limit,
            "with its macros and includes expanded, the shader is larger than {EXPANDED_BYTES} bytes"
        );
        Ok(())
    }

    fn expand(&mut self, words: Vec<Word>, depth: usize) -> Result<Vec<Word>> {
        let mut pending: Vec<Pending> = words.into_iter().rev().map(Pending::Word).collect();
        let mut out = Vec::new();
        while let Some(name) = self.next(&mut pending) {
            let Some(definitions) = self.macros.0.get(&name).filter(|_| !self.active.contains(&name)) else {
                out.push(name);
                continue;
            };
            ensure!(depth + self.active.len() <= NESTING, Limit, "macros are nested more than {NESTING} deep");
            let takes_arguments = definitions.iter().any(|definition| definition.parameters.is_some());
            let arguments = if takes_arguments { self.arguments(&mut pending, depth)? } else { None };
            let mut replacement = Vec::new();
            for Definition { parameters, body } in definitions {
                match (parameters, &arguments) {
                    (Some(_), None) => out.push(name.clone()),
                    (parameters, _) => {
                        let (parameters, given) = (parameters.as_deref().unwrap_or_default(), arguments.as_deref());
                        let given =
                            given.filter(|given| !matches!(given, [only] if only.is_empty())).unwrap_or_default();
                        let is_short = given.len() < parameters.len();
                        self.spend(parameters.len())?;
                        let given = given.iter().map(Vec::as_slice).chain(std::iter::repeat(&[][..]));
                        self.substitute(body, parameters.iter().zip(given), is_short, &mut replacement)?
                    }
                }
            }
            self.active.insert(name.clone());
            pending.push(Pending::EndOf(name));
            pending.extend(replacement.into_iter().rev().map(Pending::Word));
        }
        Ok(out)
    }

    fn next(&mut self, pending: &mut Vec<Pending>) -> Option<Word> {
        loop {
            match pending.pop()? {
                Pending::Word(word) => return Some(word),
                Pending::EndOf(name) => _ = self.active.remove(&name),
            }
        }
    }

    /// Takes a list of arguments, if one comes next, and expands each.
    fn arguments(&mut self, pending: &mut Vec<Pending>, depth: usize) -> Result<Option<Vec<Vec<Word>>>> {
        let first = self.next(pending);
        if first.as_deref() != Some("(") {
            pending.extend(first.map(Pending::Word));
            return Ok(None);
        }
        let (mut arguments, mut open) = (vec![Vec::new()], 0);
        while let Some(word) = self.next(pending) {
            self.spend(1)?;
            match &*word {
                ")" if open == 0 => break,
                "," if open == 0 => arguments.push(Vec::new()),
                other => {
                    open += i32::from(other == "(") - i32::from(other == ")");
                    arguments.last_mut().expect("there is a first").push(word);
                }
            }
        }
        arguments.into_iter().map(|argument| self.expand(argument, depth + 1)).collect::<Result<_>>().map(Some)
    }

    fn substitute<'a>(
        &mut self,
        body: &[Word],
        arguments: impl Iterator<Item = (&'a Word, &'a [Word])>,
        lacks_arguments: bool,
        out: &mut Vec<Word>,
    ) -> Result<()> {
        let arguments: FxHashMap<_, _> = arguments.collect();
        let mut hashes = 0;
        self.spend(1)?;
        for word in body {
            if &**word == "#" {
                hashes += 1;
                continue;
            }
            let words = arguments.get(word).map_or(std::slice::from_ref(word), |argument| argument);
            // glslang crashes on it, so it is refused also in a definition that may not be in force.
            let follows_operator =
                || out.last().is_some_and(|left| left.ends_with(|last| "=!-~+*/%<>|^&".contains(last)));
            ensure!(
                !(lacks_arguments && hashes == 2 && words.is_empty() && follows_operator()),
                Compile,
                "'##' pastes an operator to the macro parameter '{word}', which has no argument"
            );
            for word in words {
                let left = (std::mem::take(&mut hashes) == 2).then(|| out.pop()).flatten();
                let word = left.map_or_else(|| word.clone(), |left| format!("{left}{word}").into());
                self.spend(word.len() + 1)?;
                out.push(word);
            }
        }
        Ok(())
    }
}
