//! `==` and `!=` of arrays and structs.

use std::ops::Range;

use super::Reader;
use super::cursor::Read;
use super::scopes::Symbol;
use crate::compiler::front::names::{NAME_PREFIX, member_name};
use crate::compiler::front::typed::builtins;
use crate::compiler::front::typed::comparisons::{self, Side};
use crate::compiler::front::typed::constants::Components;
use crate::compiler::front::typed::expression::Expression;
use crate::compiler::front::typed::types::{Shape, Type};
use crate::compiler::spirv::Number;

/// Tokens that stay to be passed, and the constructor that they need.
type Argument = (Range<usize>, &'static str);

impl<'a> Reader<'a> {
    pub(super) fn compare_wholes(
        &mut self,
        operator: &str,
        a: Expression<'a>,
        b: Expression<'a>,
    ) -> Read<Expression<'a>> {
        self.copy(&a)?;
        if (a.value.is_none() || b.value.is_none()) && !self.wholes.may_expand(a.ty.components()) {
            self.wholes.compare_without_loop(comparisons::written_components(&a.ty))?;
            if self.compare_in_loops(operator, &a, &b).is_none() {
                self.wholes.compare_without_loop(a.ty.components())?;
            }
        }
        let values = a.value.zip(b.value).filter(|_| a.ty == b.ty);
        let value = values.map(|(x, y)| Components::from_elem((x.equals(&y, &a.ty) == (operator == "==")).into(), 1));
        Ok(self.computed(a.span.start..self.cursor.at, Shape::vector(Number::Bool, 1), value))
    }

    /// Puts a call in place of the operator, if a function can be written for these operands.
    fn compare_in_loops(&mut self, operator: &str, a: &Expression<'a>, b: &Expression<'a>) -> Option<()> {
        // A specialisation constant may change a length.
        if a.ty != b.ty || a.ty.is_opaque() || self.last_specializable.is_some() {
            return None;
        }
        let [(left, mut arguments), (right, more)] = [self.side(a)?, self.side(b)?];
        let function = self.comparisons.function(&a.ty, [left, right])?;
        arguments.extend(more);
        let mut end = a.span.start;
        for (place, (argument, constructor)) in arguments.into_iter().enumerate() {
            (end..argument.start).for_each(|at| self.edits.replace(at, ""));
            end = argument.end;
            self.edits.surround(argument, format!("{}{constructor}((", if place > 0 { "," } else { "" }), "))");
        }
        (end..b.span.end).for_each(|at| self.edits.replace(at, ""));
        let not = if operator == "==" { "" } else { "!" };
        self.edits.surround(a.span.start..b.span.end, format!(" {not}{function}("), ")");
        Some(())
    }

    fn side(&self, operand: &Expression<'a>) -> Option<(Side, Vec<Argument>)> {
        self.in_place(operand.span.clone()).or_else(|| {
            let element = match operand.ty.split_lengths().0 {
                Type::Basic(shape) => shape.to_string(),
                ty @ Type::Struct(declared) => {
                    self.earlier_global(declared.name).filter(|(_, symbol)| symbol.is_type && symbol.ty == *ty)?.0
                }
                _ => return None,
            };
            Some((Side::Parameter(element), vec![(operand.span.clone(), "")]))
        })
    }

    /// For a global variable or a part of one. Only its subscripts are passed.
    fn in_place(&self, span: Range<usize>) -> Option<(Side, Vec<Argument>)> {
        let tokens = self.cursor.tokens;
        let (variable, _) = self.earlier_global(tokens[span.start]).filter(|(_, symbol)| !symbol.is_type)?;
        let (mut pieces, mut subscripts, mut at) = (vec![variable], Vec::new(), span.start + 1);
        while at < span.end {
            if tokens[at] == "[" {
                let close = self.cursor.closing(at);
                subscripts.push((at + 1..close, "int"));
                pieces.push(String::new());
                at = close + 1;
            } else {
                (tokens[at] == ".").then_some(())?;
                pieces.last_mut()?.extend([".", member_name(tokens[at + 1])]);
                at += 2;
            }
        }
        Some((Side::InPlace(pieces), subscripts))
    }

    /// What a function in front of the present declaration knows by this name, and how glslang spells it.
    fn earlier_global(&self, name: &str) -> Option<(String, &Symbol<'a>)> {
        let symbol = self.scopes.symbol(name).filter(|it| it.global_at.is_some_and(|at| at < self.cursor.outermost))?;
        Some(([if builtins::may_be_function(name) { NAME_PREFIX } else { "" }, name].concat(), symbol))
    }
}
