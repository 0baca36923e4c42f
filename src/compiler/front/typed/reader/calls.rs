//! Calls of functions and constructors.

use super::Reader;
use super::cursor::Read;
use crate::compiler::front::names::NAME_PREFIX;
use crate::compiler::front::typed::constants::Constant;
use crate::compiler::front::typed::expression::Expression;
use crate::compiler::front::typed::overloads::{Parameter, Signature};
use crate::compiler::front::typed::types::{Type, is_long};
use crate::compiler::front::typed::{builtins, constants, folding, mismatches};
use crate::compiler::limits::TEXEL_OFFSETS;
use crate::error::ensure;

impl<'a> Reader<'a> {
    fn arguments(&mut self) -> Read<Vec<Expression<'a>>> {
        self.cursor.open_parenthesis()?;
        self.list(")", |reader, _| {
            let argument = reader.assignment()?;
            reader.copy(&argument)?;
            Ok(argument)
        })
    }

    pub(super) fn constructor(&mut self) -> Read<Expression<'a>> {
        let (start, ty, arguments) = (self.cursor.at, self.ty()?, self.arguments()?);
        let Type::Basic(shape) = ty else {
            let whole = self.composite(start, &ty, arguments);
            self.fill_in_lengths(start, &whole.ty);
            return self.copy(&whole).map(|()| whole);
        };
        // glslang takes it for a bindless handle, and crashes.
        let has_sampler = arguments.iter().any(|argument| argument.ty.is_opaque());
        ensure!(!has_sampler, Compile, "a sampler cannot be converted to {shape}");
        let constants: Option<Vec<_>> = arguments.iter().map(Expression::constant).collect();
        Ok(self.computed(
            start..self.cursor.at,
            shape,
            constants.and_then(|constants| constants::construct(shape, &constants)),
        ))
    }

    /// glslang works out only the first length of a constructor such as `float[][](...)`.
    fn fill_in_lengths(&mut self, start: usize, mut ty: &Type<'a>) {
        let mut at = start + 1;
        while let (Type::Array(element, Some(length)), "[") = (ty, self.cursor.tokens[at]) {
            if self.cursor.tokens[at + 1] == "]" && self.last_specializable.is_none() {
                self.edits.prefix(at + 1, length.to_string());
            }
            at = self.cursor.closing(at) + 1;
            ty = element;
        }
    }

    pub(super) fn call(&mut self) -> Read<Expression<'a>> {
        let (start, name, arguments) = (self.cursor.at, self.cursor.word()?, self.arguments()?);
        // The forms that take integers of 64 bits are not listed here, so glslang binds such a call.
        let listed =
            |ty: &Type<'a>| if ty.shape().is_some_and(|it| is_long(it.number)) { Type::Unknown } else { ty.clone() };
        let types: Vec<_> = arguments.iter().map(|argument| listed(&argument.ty)).collect();
        let forms = self.scopes.forms(name).clone();
        let Some(form) = self.rules.choose(name, &forms, &types) else {
            if forms.iter().any(|form| form.since.is_none() && form.may_take(&types)) {
                self.name_own_function(start);
            }
            self.note_mismatch(name, &types, &forms);
            return Ok(self.variable_value(start, Type::Unknown));
        };
        let pass = |(argument, parameter): (Expression<'a>, &Parameter<'a>)| {
            if !parameter.is_written && argument.ty != parameter.ty {
                self.edits.surround(argument.span.clone(), format!("{}(", parameter.ty), ")");
            }
            if parameter.is_written { argument } else { self.convert(argument, &parameter.ty) }
        };
        let arguments: Vec<_> = arguments.into_iter().zip(&form.parameters).map(pass).collect();
        if form.is_of_prelude && self.samples_at_fixed_offset(name, &arguments) {
            self.sample_words(start, &arguments[0]);
        } else if form.since.is_none() {
            self.name_own_function(start);
        }
        let (Some(_), Type::Basic(shape)) = (form.since, &form.result) else {
            return Ok(self.variable_value(start, form.result.clone()));
        };
        let constants: Option<Vec<_>> = arguments.iter().map(Expression::constant).collect();
        Ok(self.computed(
            start..self.cursor.at,
            *shape,
            constants.and_then(|constants| folding::call(name, &constants, *shape)),
        ))
    }

    /// Whether the call has an offset that GLSL's own function would take.
    fn samples_at_fixed_offset(&self, name: &str, arguments: &[Expression<'a>]) -> bool {
        let ("textureOffset" | "textureLodOffset", [.., offset]) = (name, arguments) else { return false };
        let is_near = |it: Constant<'_>| it.components.iter().all(|&by| TEXEL_OFFSETS.contains(&(by as i32)));
        offset.constant().is_some_and(is_near) && !self.is_specializable_since(offset.span.start)
    }

    /// Makes a call on a sampler of doubles one of the built-in function on its words, which offsets by whole cells.
    /// No function of the prelude can, since a parameter is no constant.
    fn sample_words(&mut self, start: usize, sampler: &Expression<'a>) {
        self.edits.surround(sampler.span.clone(), "", ".words");
        self.edits.surround(start..self.cursor.at, format!("{NAME_PREFIX}gpcogl_doubles("), ")");
    }

    fn note_mismatch(&mut self, name: &str, arguments: &[Type<'a>], forms: &[Signature<'a>]) {
        let name = name.replace(NAME_PREFIX, "");
        let is_unlisted = forms.is_empty() && builtins::may_be_function(&name);
        if arguments.iter().all(Type::is_known) && !self.findings.mismatches.contains_key(&name) {
            let description = mismatches::describe(&name, arguments, (!is_unlisted).then_some(forms));
            self.findings.mismatches.insert(name, description);
        }
    }
}
