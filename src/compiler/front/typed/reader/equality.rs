//! `==` and `!=` of arrays and structs.

use super::Reader;
use super::cursor::{Read, is_word};
use super::scopes::Symbol;
use crate::compiler::front::names::{NAME_PREFIX, member_name};
use crate::compiler::front::typed::builtins;
use crate::compiler::front::typed::comparisons::{self, Side};
use crate::compiler::front::typed::constants::Components;
use crate::compiler::front::typed::expression::Expression;
use crate::compiler::front::typed::types::{Shape, Type};
use crate::compiler::spirv::Number;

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
        let has_no_effects = [a, b].iter().all(|operand| self.path(operand).is_some());
        let sides = [self.side(a, has_no_effects)?, self.side(b, has_no_effects)?];
        let is_passed = sides.each_ref().map(|side| matches!(side, Side::Parameter(_)));
        let function = self.comparisons.function(&a.ty, sides)?;
        for (operand, _) in [a, b].into_iter().zip(is_passed).filter(|(_, is_passed)| !is_passed) {
            operand.span.clone().for_each(|at| self.edits.replace(at, ""));
        }
        self.edits.replace(a.span.end, if is_passed == [true; 2] { "," } else { "" });
        let not = if operator == "==" { "" } else { "!" };
        self.edits.surround(a.span.start..b.span.end, format!(" {not}{function}("), ")");
        Some(())
    }

    /// The names in an expression that is a variable, or a member of one.
    fn path(&self, operand: &Expression<'a>) -> Option<Vec<&'a str>> {
        let names = self.cursor.tokens[operand.span.clone()].iter().filter(|&&token| token != ".");
        names.map(|&token| is_word(token).then_some(token)).collect()
    }

    fn side(&self, operand: &Expression<'a>, may_stay: bool) -> Option<Side> {
        if let Some([variable, members @ ..]) = self.path(operand).as_deref().filter(|_| may_stay)
            && let Some((variable, _)) = self.earlier_global(variable)
        {
            return Some(Side::InPlace(members.iter().fold(variable, |path, name| path + "." + member_name(name))));
        }
        Some(Side::Parameter(match operand.ty.split_lengths().0 {
            Type::Basic(shape) => shape.to_string(),
            ty @ Type::Struct(declared) => {
                self.earlier_global(declared.name).filter(|(_, symbol)| symbol.is_type && symbol.ty == *ty)?.0
            }
            _ => return None,
        }))
    }

    /// What a function in front of the present declaration knows by this name, and how glslang spells it.
    fn earlier_global(&self, name: &str) -> Option<(String, &Symbol<'a>)> {
        let symbol = self.scopes.symbol(name).filter(|it| it.global_at.is_some_and(|at| at < self.cursor.outermost))?;
        Some(([if builtins::may_be_function(name) { NAME_PREFIX } else { "" }, name].concat(), symbol))
    }
}
