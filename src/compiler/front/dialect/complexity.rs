//! Refuses preprocessed text that would overflow glslang's stack, or keep it busy for ever.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::front::lexer::{Kind, Token};
use crate::compiler::limits::{CALL_PAIRS, EXPRESSION_OPERATORS, FUNCTIONS, NESTING, STRUCT_MEMBERS};
use crate::error::{Result, ensure};

/// An open bracket.
struct Level {
    /// Whether its commas part arguments or initialisers. Other commas are operators.
    is_list: bool,
    /// The operators that were open outside it.
    outer_operators: usize,
}

/// Returns the number of brackets around each token.
pub(super) fn check(tokens: &[Token<'_>]) -> Result<Vec<usize>> {
    let (mut levels, mut operators, mut depths) = (Vec::<Level>::new(), 0, Vec::with_capacity(tokens.len()));
    for (index, token) in tokens.iter().enumerate() {
        let before = tokens.get(index.wrapping_sub(1));
        let outer = levels.last().map_or(0, |level| level.outer_operators);
        match token.text {
            "(" | "[" | "{" => {
                let is_list = before.is_some_and(|before| match token.text {
                    "{" => matches!(before.text, "=" | "," | "{"),
                    _ => {
                        before.text == "]"
                            || (before.kind == Kind::Word
                                && !matches!(
                                    before.text,
                                    "return" | "if" | "for" | "while" | "switch" | "else" | "do" | "case"
                                ))
                    }
                });
                operators = if token.text == "{" { outer } else { operators + 1 };
                levels.push(Level { is_list: is_list && token.text != "[", outer_operators: operators });
            }
            ")" | "]" | "}" => operators = levels.pop().map_or(0, |level| level.outer_operators),
            ";" => operators = outer,
            "," if levels.last().is_some_and(|level| level.is_list) => operators = outer,
            _ => operators += usize::from(matches!(token.kind, Kind::Operator | Kind::Other)),
        }
        ensure!(levels.len() <= NESTING, Limit, "brackets are nested more than {NESTING} deep");
        ensure!(
            operators <= EXPRESSION_OPERATORS,
            Limit,
            "an expression is too long: it has more than {EXPRESSION_OPERATORS} operators"
        );
        depths.push(levels.len());
    }
    check_structs(tokens, &depths)?;
    check_calls(tokens, &depths)?;
    Ok(depths)
}

fn check_calls(tokens: &[Token<'_>], depths: &[usize]) -> Result<()> {
    let (mut functions, mut names, mut pairs) = (0, FxHashSet::default(), FxHashSet::default());
    for (pair, &depth) in tokens.windows(2).zip(depths) {
        match (pair[0].text, pair[1].text, depth) {
            (")", "{", 0) => functions += 1,
            (name, "(", 0) => _ = names.insert(name),
            (name, "(", _) if names.contains(name) => _ = pairs.insert((functions, name)),
            _ => {}
        }
    }
    ensure!(functions <= FUNCTIONS, Limit, "the shader has more than {FUNCTIONS} functions");
    ensure!(pairs.len() <= CALL_PAIRS, Limit, "more than {CALL_PAIRS} pairs of functions call one another");
    Ok(())
}

/// A struct of two structs of two structs doubles at each level, and the compilers walk every member of every member.
fn check_structs(tokens: &[Token<'_>], depths: &[usize]) -> Result<()> {
    let mut sizes = FxHashMap::default();
    for start in (0..tokens.len().saturating_sub(2))
        .filter(|&index| tokens[index].text == "struct" && tokens[index + 2].text == "{")
    {
        let (mut members, mut each) = (0, 1);
        for index in (start + 3..tokens.len()).take_while(|&index| depths[index] > depths[start]) {
            each = each.max(sizes.get(tokens[index].text).copied().unwrap_or(1));
            members += if matches!(tokens[index].text, "," | ";") { each } else { 0 };
            each = if tokens[index].text == ";" { 1 } else { each };
            ensure!(
                members <= STRUCT_MEMBERS,
                Limit,
                "a struct is too large: with those of its members, it has more than {STRUCT_MEMBERS} members"
            );
        }
        sizes.insert(tokens[start + 1].text, members);
    }
    Ok(())
}
