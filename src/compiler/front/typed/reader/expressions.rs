//! Expressions: their types, and their values where they are constant.

use std::ops::Range;

use super::Reader;
use super::cursor::{Read, Stop, is_word};
use crate::compiler::front::built_in_limits;
use crate::compiler::front::names::NAME_PREFIX;
use crate::compiler::front::typed::builtins;
use crate::compiler::front::typed::constants::{self, Components, Constant, Value};
use crate::compiler::front::typed::expression::Expression;
use crate::compiler::front::typed::types::{Shape, Type, is_long};
use crate::compiler::spirv::Number;

/// The binary operators, from the loosest to the tightest.
#[rustfmt::skip]
const PRECEDENCE: &[&[&str]] = &[
    &["||"], &["^^"], &["&&"], &["|"], &["^"], &["&"], &["==", "!="], &["<", ">", "<=", ">="], &["<<", ">>"],
    &["+", "-"], &["*", "/", "%"],
];

impl<'a> Reader<'a> {
    /// An expression that ends here, and is not constant.
    pub(super) fn variable_value(&self, start: usize, ty: Type<'a>) -> Expression<'a> {
        Expression { ty, value: None, span: start..self.cursor.at }
    }

    /// An expression that takes arithmetic. If it is constant, its value takes its place in the text.
    pub(super) fn computed(&mut self, span: Range<usize>, shape: Shape, value: Option<Components>) -> Expression<'a> {
        if let Some(components) = value.as_ref().filter(|_| !self.is_specializable_since(span.start)) {
            self.edits.fold(span.clone(), Constant { shape, components });
        }
        Expression { ty: Type::Basic(shape), value: value.map(Value::Basic), span }
    }

    /// Makes an implicit conversion, if there is one.
    pub(super) fn convert(&mut self, from: Expression<'a>, to: &Type<'a>) -> Expression<'a> {
        let (Type::Basic(shape), Some(1..)) = (to, self.rules.conversions.cost(&from.ty, to)) else { return from };
        let value = from.constant().and_then(|constant| constants::construct(*shape, &[constant]));
        self.computed(from.span, *shape, value)
    }

    /// Converts two operands to the same type of component.
    fn balance(&mut self, a: Expression<'a>, b: Expression<'a>) -> [Expression<'a>; 2] {
        let shapes = a.ty.shape().zip(b.ty.shape());
        let common = shapes.and_then(|(a, b)| self.rules.conversions.common(a.number, b.number));
        [a, b].map(|operand| match operand.ty.shape().zip(common) {
            Some((shape, number)) => self.convert(operand, &Type::Basic(shape.of(number))),
            None => operand,
        })
    }

    pub(super) fn expression(&mut self) -> Read<Expression<'a>> {
        let (start, mut value) = (self.cursor.at, self.assignment()?);
        while self.cursor.eat(",") {
            let last = self.assignment()?;
            [&value, &last].into_iter().try_for_each(|operand| self.copy(operand))?;
            value = self.variable_value(start, last.ty);
        }
        Ok(value)
    }

    pub(super) fn assignment(&mut self) -> Read<Expression<'a>> {
        let (start, left) = (self.cursor.at, self.binary(0)?);
        if self.cursor.eat("?") {
            return self.choice(left);
        }
        let Some(operator) = self.cursor.peek().strip_suffix('=') else { return Ok(left) };
        self.cursor.at += 1;
        let mut right = self.assignment()?;
        self.copy(&right)?;
        if let Some((target, given)) = left.ty.shape().zip(right.ty.shape()).filter(|_| !is_shift(operator)) {
            right = self.convert(right, &Type::Basic(given.of(target.number)));
            self.keep_division(operator, target, &right);
        }
        Ok(self.variable_value(start, left.ty))
    }

    fn choice(&mut self, condition: Expression<'a>) -> Read<Expression<'a>> {
        let (then, (), otherwise) = (self.expression()?, self.cursor.expect(":")?, self.assignment()?);
        [&then, &otherwise].into_iter().try_for_each(|arm| self.copy(arm))?;
        let [then, otherwise] = self.balance(then, otherwise);
        let is_well_typed = condition.ty == Type::BOOL && then.ty == otherwise.ty;
        let value = match (condition.constant(), then.value, otherwise.value) {
            (Some(is), Some(then), Some(otherwise)) if is_well_typed => {
                Some(if is.at(0) != 0.0 { then } else { otherwise })
            }
            _ => None,
        };
        let ty = if otherwise.ty.is_known() { then.ty } else { otherwise.ty };
        Ok(Expression { ty, value, span: condition.span.start..self.cursor.at })
    }

    /// Operands, and the operators between them that bind at least this tightly.
    fn binary(&mut self, least: usize) -> Read<Expression<'a>> {
        let mut left = self.unary()?;
        loop {
            let operator = self.cursor.peek();
            let precedence = PRECEDENCE.iter().position(|operators| operators.contains(&operator));
            let Some(precedence) = precedence.filter(|&precedence| precedence >= least) else { return Ok(left) };
            self.cursor.at += 1;
            let right = self.binary(precedence + 1)?;
            left = self.operate(operator, left, right)?;
        }
    }

    fn operate(&mut self, operator: &str, a: Expression<'a>, b: Expression<'a>) -> Read<Expression<'a>> {
        let start = a.span.start;
        if matches!(a.ty, Type::Array(..) | Type::Struct(_)) && matches!(operator, "==" | "!=") {
            return self.compare_wholes(operator, a, b);
        }
        let [a, b] = if is_shift(operator) { [a, b] } else { self.balance(a, b) };
        let shapes = a.ty.shape().zip(b.ty.shape()).filter(|(a, b)| a.number == b.number || is_shift(operator));
        let Some(shape) = shapes.and_then(|(a, b)| constants::binary_shape(operator, a, b)) else {
            return Ok(self.variable_value(start, Type::Unknown));
        };
        self.keep_division(operator, shape, &b);
        let value = a.constant().zip(b.constant()).map(|(a, b)| constants::binary(operator, a, b, shape));
        Ok(self.computed(start..self.cursor.at, shape, value))
    }

    /// glslang divides a matrix by a scalar as a product with the reciprocal. By a matrix, it truly divides.
    fn keep_division(&mut self, operator: &str, result: Shape, divisor: &Expression<'a>) {
        if operator == "/" && result.is_matrix() && divisor.ty.shape().is_some_and(Shape::is_scalar) {
            let ones = Constant { shape: result, components: &[1.0; 16][..result.components()] };
            self.edits.surround(divisor.span.clone(), format!("({}*(", ones.spelled()), "))");
        }
    }

    fn unary(&mut self) -> Read<Expression<'a>> {
        let (start, operator) = (self.cursor.at, self.cursor.peek());
        if !matches!(operator, "+" | "-" | "~" | "!" | "++" | "--") {
            return self.postfix();
        }
        self.cursor.at += 1;
        let operand = self.unary()?;
        Ok(match operand.constant() {
            Some(constant) => {
                self.computed(start..self.cursor.at, constant.shape, constants::unary(operator, constant))
            }
            None => self.variable_value(start, operand.ty),
        })
    }

    fn postfix(&mut self) -> Read<Expression<'a>> {
        let is_output = self
            .scopes
            .symbol(self.cursor.peek())
            .map_or(self.cursor.peek().contains("gl_Frag"), |symbol| symbol.is_output);
        let (start, mut whole) = (self.cursor.at, self.primary()?);
        loop {
            let (ty, value) = if self.cursor.eat("[") {
                self.subscript(&whole, is_output)?
            } else if self.cursor.eat(".") {
                self.field(&whole)?
            } else if self.cursor.eat("++") || self.cursor.eat("--") {
                (whole.ty, None)
            } else {
                return Ok(whole);
            };
            whole = Expression { ty, value, span: start..self.cursor.at };
        }
    }

    fn subscript(&mut self, whole: &Expression<'a>, is_output: bool) -> Read<(Type<'a>, Option<Value>)> {
        let (bracket, index, item) = (self.cursor.at - 1, self.expression()?.index(), whole.ty.item());
        self.cursor.expect("]")?;
        match &whole.ty {
            // GLSL ES has only constant indices for an array of outputs, and glslang takes a vector for one.
            Type::Basic(shape) if self.rules.is_es && is_output && index.is_none() => {
                self.edits.prefix(bracket, &".xyzw"[..=shape.rows]);
            }
            // It copies a constant array to index it.
            Type::Array(..) if whole.value.is_some() && index.is_none() => self.copy(whole)?,
            _ => {}
        }
        let value = whole.value.as_ref().zip(index).and_then(|(value, index)| match value {
            Value::Parts(parts) => parts.get(index).cloned(),
            Value::Basic(all) => Some(Value::Basic(all.chunks(item.shape()?.rows).nth(index)?.into())),
        });
        Ok((item, value.filter(|_| whole.ty.length().is_some())))
    }

    /// A member, a swizzle or `length()`.
    fn field(&mut self, whole: &Expression<'a>) -> Read<(Type<'a>, Option<Value>)> {
        let name = self.cursor.word()?;
        if self.cursor.eat("(") {
            self.cursor.expect(")")?;
            let length = whole.ty.length().filter(|_| name == "length");
            if self.is_length_specializable(whole) {
                self.last_specializable = Some(self.cursor.at - 1);
            }
            return Ok((Type::INT, length.map(|length| Value::scalar(length as f64))));
        }
        self.name_member(self.cursor.at - 1);
        Ok(match (&whole.ty, &whole.value) {
            (Type::Struct(declared), value) if let Some(&place) = declared.places.get(name) => {
                let value = if let Some(Value::Parts(parts)) = value { Some(parts[place].clone()) } else { None };
                (declared.members[place].clone(), value)
            }
            (Type::Basic(shape), _) if let Some(picks) = swizzle(name, *shape) => {
                let value = whole.constant().map(|all| Value::Basic(picks.iter().map(|&pick| all.at(pick)).collect()));
                (Type::Basic(Shape { rows: picks.len(), ..*shape }), value)
            }
            _ => (Type::Unknown, None),
        })
    }

    /// A type does not tell where its length came from, so in a shader with specialisation constants any array's may.
    fn is_length_specializable(&self, whole: &Expression<'a>) -> bool {
        self.last_specializable.is_some() && matches!(whole.ty, Type::Array(..))
    }

    fn primary(&mut self) -> Read<Expression<'a>> {
        let (start, token) = (self.cursor.at, self.cursor.peek());
        if self.cursor.eat("(") {
            let inner = self.expression()?;
            self.cursor.expect(")")?;
            return Ok(Expression { span: start..self.cursor.at, ..inner });
        }
        if is_word(token) {
            return self.named();
        }
        if !token.starts_with(|first: char| first.is_ascii_digit() || first == '.' || first == '"') || token == "." {
            return Err(Stop::Syntax);
        }
        self.cursor.at += 1;
        Ok(match constants::literal(token).filter(|&(number, _)| self.rules.has(number)) {
            Some((number, x)) => self.computed(start..self.cursor.at, Shape::vector(number, 1), Some([x][..].into())),
            None => self.variable_value(start, Type::Unknown),
        })
    }

    fn named(&mut self) -> Read<Expression<'a>> {
        let (start, name) = (self.cursor.at, self.cursor.peek());
        let is_type = self.scopes.symbol(name).map(|symbol| symbol.is_type).unwrap_or_else(|| {
            // Only a type can stand before brackets and a parenthesis.
            Shape::named(name).is_some_and(|shape| !is_long(shape.number) || self.rules.has(shape.number))
                || (self.cursor.ahead(1) == "[" && self.cursor.ahead(self.cursor.past_brackets(1)) == "(")
        });
        if is_type {
            return self.constructor();
        }
        if self.cursor.ahead(1) == "(" {
            return self.call();
        }
        self.cursor.at += 1;
        let (ty, value) = match self.refer(start) {
            Some(symbol) => {
                self.last_specializable = symbol.is_specializable.then_some(start).or(self.last_specializable);
                (symbol.ty, symbol.value)
            }
            None if matches!(name, "true" | "false") => (Type::BOOL, Some(Value::scalar((name == "true").into()))),
            None if let Some(limit) = built_in_limits::named(name) => {
                let (shape, value) = (Shape::vector(Number::Int, limit.len()), limit.into_iter().map(f64::from));
                return Ok(self.computed(start..self.cursor.at, shape, Some(value.collect())));
            }
            None => (builtins::variable(name.trim_start_matches(NAME_PREFIX)), None),
        };
        Ok(Expression { ty, value, span: start..self.cursor.at })
    }
}

/// The operands of a shift keep their own types.
fn is_shift(operator: &str) -> bool {
    matches!(operator, "<<" | ">>")
}

/// The components that a swizzle picks.
fn swizzle(name: &str, of: Shape) -> Option<Vec<usize>> {
    let picks = |letters: &str| name.chars().map(|letter| letters[..of.rows].find(letter)).collect();
    ["xyzw", "rgba", "stpq"].into_iter().find_map(picks).filter(|_| name.len() <= 4 && !of.is_matrix())
}
