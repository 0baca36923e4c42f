//! Calls of functions and constructors.

use std::rc::Rc;

use super::expressions::Expression;
use super::overloads::{self, Signature};
use super::types::{Conversions, Type};
use super::{Read, Reader, builtins, constants, folding};
use crate::compiler::front::dialect::NAME_PREFIX;
use crate::error::ensure;

impl<'a> Reader<'a> {
    fn arguments(&mut self) -> Read<Vec<Expression<'a>>> {
        self.expect("(")?;
        self.at += usize::from(self.peek() == "void" && self.ahead(1) == ")");
        self.list(")", |reader, _| {
            let argument = reader.assignment()?;
            reader.copy(&argument)?;
            Ok(argument)
        })
    }

    pub(super) fn constructor(&mut self) -> Read<Expression<'a>> {
        let (start, ty, arguments) = (self.at, self.ty()?, self.arguments()?);
        let Type::Basic(shape) = ty else {
            let whole = self.composite(start, &ty, arguments);
            return self.copy(&whole).map(|()| whole);
        };
        // glslang takes it for a bindless handle, and crashes.
        let has_sampler = arguments.iter().any(|argument| argument.ty.is_opaque());
        ensure!(!has_sampler, Compile, "a sampler cannot be converted to {shape}");
        let constants: Option<Vec<_>> = arguments.iter().map(Expression::constant).collect();
        Ok(self.computed(
            start..self.at,
            shape,
            constants.and_then(|constants| constants::construct(shape, &constants)),
        ))
    }

    pub(super) fn forms(&mut self, name: &'a str) -> &mut Rc<Vec<Signature<'a>>> {
        self.functions.entry(name).or_insert_with(|| builtins::signatures(name).into())
    }

    pub(super) fn name_own_function(&mut self, at: usize) {
        if self.tokens[at] != "main" && !self.tokens[at].starts_with("gl_") {
            self.edits.prefix(at, NAME_PREFIX);
        }
    }

    pub(super) fn call(&mut self) -> Read<Expression<'a>> {
        let (start, name, arguments) = (self.at, self.word()?, self.arguments()?);
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty.clone()).collect();
        let forms = self.forms(name).clone();
        let Some(form) = self.choose(name, &forms, &types) else {
            if forms.iter().any(|form| form.since.is_none() && form.may_take(&types)) {
                self.name_own_function(start);
            }
            self.note_mismatch(name, &types, &forms);
            return Ok(self.variable_value(start, Type::Unknown));
        };
        let pass = |(argument, parameter): (Expression<'a>, &overloads::Parameter<'a>)| {
            if !parameter.is_written && argument.ty != parameter.ty {
                self.edits.surround(argument.span.clone(), format!("{}(", parameter.ty), ")");
            }
            if parameter.is_written { argument } else { self.convert(argument, &parameter.ty) }
        };
        let arguments: Vec<_> = arguments.into_iter().zip(&form.parameters).map(pass).collect();
        if form.since.is_none() {
            self.name_own_function(start);
        }
        let (Some(_), Type::Basic(shape)) = (form.since, &form.result) else {
            return Ok(self.variable_value(start, form.result.clone()));
        };
        let constants: Option<Vec<_>> = arguments.iter().map(Expression::constant).collect();
        Ok(self.computed(
            start..self.at,
            *shape,
            constants.and_then(|constants| folding::call(name, &constants, *shape)),
        ))
    }

    /// What the shader's own version makes of a call comes first. A call that means nothing there may use newer GLSL.
    fn choose<'f>(&self, name: &str, forms: &'f [Signature<'a>], arguments: &[Type<'a>]) -> Option<&'f Signature<'a>> {
        // Before GLSL 1.30, a function hides the built-in ones of its name.
        let hides = self.level < 130 && !self.is_es && forms.first().is_some_and(|form| form.since.is_none());
        let level = if name == "mix" && self.has_integer_mix { u32::MAX } else { self.level };
        let is_known = |form: &&Signature<'_>| form.since.is_none_or(|since| since <= level && !hides);
        let conversions = if self.level < 400 && !self.is_es { Conversions::ToFloat } else { self.conversions };
        overloads::best(forms.iter().filter(is_known), arguments, conversions)
            .or_else(|| overloads::best(forms.iter(), arguments, self.conversions))
    }

    fn note_mismatch(&mut self, name: &str, arguments: &[Type<'a>], forms: &[Signature<'a>]) {
        let name = name.replace(NAME_PREFIX, "");
        let is_unlisted = forms.is_empty() && builtins::may_be_function(&name);
        if arguments.iter().all(Type::is_known) && !self.findings.mismatches.contains_key(&name) {
            let description = overloads::mismatch(&name, arguments, (!is_unlisted).then_some(forms));
            self.findings.mismatches.insert(name, description);
        }
    }
}
