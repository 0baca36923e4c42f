//! Declarations of variables, structs, blocks and functions.

use std::ops::Range;
use std::rc::Rc;

use super::Reader;
use super::cursor::{Read, is_word};
use super::scopes::Symbol;
use crate::compiler::front::names::NAME_PREFIX;
use crate::compiler::front::typed::builtins;
use crate::compiler::front::typed::constants::Value;
use crate::compiler::front::typed::expression::Expression;
use crate::compiler::front::typed::findings::Declaration;
use crate::compiler::front::typed::overloads::{Parameter, Signature};
use crate::compiler::front::typed::types::Type;
use crate::compiler::spirv::Number;
use crate::error::ensure;

#[rustfmt::skip]
const QUALIFIERS: &[&str] = &[
    "const", "in", "out", "inout", "uniform", "buffer", "shared", "layout", "attribute", "centroid", "flat", "smooth",
    "noperspective", "patch", "sample", "invariant", "precise", "precision", "highp", "mediump", "lowp", "coherent",
    "volatile", "restrict", "readonly", "writeonly",
];

#[derive(Default)]
struct Qualifiers<'a> {
    /// The words before a type, with those inside `layout(...)`.
    words: Vec<&'a str>,
    location: Option<usize>,
    span: Range<usize>,
    /// Whether they make an output of doubles.
    are_dropped: bool,
}

impl Qualifiers<'_> {
    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|given| given.eq_ignore_ascii_case(word))
    }
}

impl<'a> Reader<'a> {
    pub(super) fn is_at_declaration(&self) -> bool {
        self.is_at_qualifier()
            || self.cursor.peek() == "struct"
            || (is_word(self.cursor.peek()) && is_word(self.cursor.ahead(self.cursor.past_brackets(1))))
    }

    /// An extension's qualifier shows by the type and the name that follow it.
    fn is_at_qualifier(&self) -> bool {
        QUALIFIERS.contains(&self.cursor.peek())
            || (self.cursor.peek() != "struct" && (0..3).all(|count| is_word(self.cursor.ahead(count))))
    }

    /// A function's definition, or else a declaration and the token that ends it.
    pub(super) fn declaration(&mut self, end: &str) -> Read<()> {
        let start = self.cursor.at;
        self.cursor.skip_attributes();
        let mut qualifiers = self.qualifiers()?;
        if self.cursor.eat(end) {
            return Ok(());
        }
        if !qualifiers.words.is_empty() && matches!(self.cursor.ahead(1), ";" | ",") {
            // As in `invariant a, b;`.
            return self
                .list(end, |reader, _| reader.cursor.word().map(|_| reader.refer(reader.cursor.at - 1)))
                .map(drop);
        }
        let ty = match (self.cursor.peek(), self.cursor.ahead(1)) {
            ("struct", _) => self.ty().inspect(|_| self.edits.hoist_structs(start..self.cursor.at))?,
            (_, "{") => self.interface_block()?,
            _ => self.ty()?,
        };
        if is_word(self.cursor.peek()) && self.cursor.ahead(1) == "(" {
            return self.function(ty);
        }
        self.allow_doubles(&mut qualifiers, &ty);
        let names = self.list(end, |reader, _| reader.variable(&qualifiers, &ty))?;
        self.keep_global(&qualifiers, &names);
        Ok(())
    }

    /// glslang takes a global whose only qualifier is `precise` for a local of each function. So that comes afterwards.
    fn keep_global(&mut self, qualifiers: &Qualifiers<'_>, names: &[&str]) {
        let is_plain = qualifiers.are_dropped || qualifiers.words == ["precise"];
        if is_plain && qualifiers.has("precise") && self.scopes.is_global() {
            qualifiers.span.clone().for_each(|at| self.edits.replace(at, ""));
            for name in names {
                let prefix = if builtins::may_be_function(name) { NAME_PREFIX } else { "" };
                self.edits.prefix(self.cursor.at - 1, format!("; precise {prefix}{name}"));
            }
        }
    }

    /// GLSL has no outputs of doubles, and no binding for the struct that a sampler of them is.
    fn allow_doubles(&mut self, qualifiers: &mut Qualifiers<'_>, ty: &Type<'a>) {
        let kept: &[&str] = match ty {
            Type::Array(element, _) => return self.allow_doubles(qualifiers, element),
            Type::Basic(shape)
                if shape.number == Number::DOUBLE && qualifiers.has("out") && self.scopes.is_global() =>
            {
                qualifiers.are_dropped = true;
                &[]
            }
            Type::Struct(_) if ty.opaque_name().is_some() && qualifiers.has("binding") => &["uniform"],
            _ => return,
        };
        let dropped = qualifiers.span.clone().filter(|&at| !kept.contains(&self.cursor.tokens[at]));
        dropped.for_each(|at| self.edits.replace(at, ""));
    }

    fn qualifiers(&mut self) -> Read<Qualifiers<'a>> {
        let (start, mut qualifiers) = (self.cursor.at, Qualifiers::default());
        while self.is_at_qualifier() {
            qualifiers.words.push(self.cursor.word()?);
            if qualifiers.words.last() == Some(&"layout") && self.cursor.eat("(") {
                self.list(")", |reader, _| reader.layout_item(&mut qualifiers))?;
            }
        }
        Ok(Qualifiers { span: start..self.cursor.at, ..qualifiers })
    }

    fn layout_item(&mut self, qualifiers: &mut Qualifiers<'a>) -> Read<()> {
        let word = self.cursor.word()?;
        match word.to_ascii_lowercase().as_str() {
            // These leave the offsets to the driver, and drivers choose those of std140. SPIR-V has neither.
            "shared" | "packed" => self.edits.replace(self.cursor.at - 1, "std140"),
            "origin_upper_left" => self.findings.has_upper_left_origin = true,
            _ => {}
        }
        let value = if self.cursor.eat("=") { self.assignment()?.index() } else { None };
        qualifiers.location = value.filter(|_| word.eq_ignore_ascii_case("location")).or(qualifiers.location);
        qualifiers.words.push(word);
        Ok(())
    }

    pub(super) fn ty(&mut self) -> Read<Type<'a>> {
        let element = match self.cursor.word()? {
            "struct" => self.structure()?,
            name if self.scopes.symbol(name).is_some_and(|symbol| symbol.is_type) => {
                self.refer(self.cursor.at - 1).unwrap_or_default().ty
            }
            name => Type::built_in(name),
        };
        self.with_lengths(element)
    }

    fn with_lengths(&mut self, element: Type<'a>) -> Read<Type<'a>> {
        if self.cursor.ahead(1) == "[" || !self.cursor.eat("[") {
            return Ok(element);
        }
        let length = if self.cursor.peek() == "]" { None } else { self.expression()?.index() };
        self.cursor.expect("]")?;
        Ok(Type::Array(self.with_lengths(element)?.into(), length))
    }

    /// From the opening brace on. Returns the token of each name, and its type.
    fn members(&mut self) -> Read<Vec<(usize, Type<'a>)>> {
        self.cursor.expect("{")?;
        let mut members = Vec::new();
        while !self.cursor.eat("}") {
            self.qualifiers()?;
            let ty = self.ty()?;
            members.extend(self.list(";", |reader, _| reader.declarator(&ty))?);
        }
        Ok(members)
    }

    fn declarator(&mut self, ty: &Type<'a>) -> Read<(usize, Type<'a>)> {
        self.cursor.word()?;
        Ok((self.cursor.at - 1, self.with_lengths(ty.clone())?))
    }

    fn type_of_members(&self, name: &'a str, members: &[(usize, Type<'a>)]) -> Type<'a> {
        Type::of_members(name, members.iter().map(|(at, ty)| (self.cursor.tokens[*at], ty.clone())))
    }

    fn structure(&mut self) -> Read<Type<'a>> {
        let (at, name) = (self.cursor.at, self.cursor.word().ok());
        let members = self.members()?;
        members.iter().for_each(|&(at, _)| self.name_member(at));
        let ty = self.type_of_members(name.unwrap_or("struct"), &members);
        if name.is_some() {
            self.define(at, Symbol { ty: ty.clone(), is_type: true, ..Symbol::default() });
        }
        Ok(ty)
    }

    fn interface_block(&mut self) -> Read<Type<'a>> {
        let name = self.cursor.word()?;
        self.scopes.blocks.insert(name);
        let members = self.members()?;
        let ty = self.type_of_members(name, &members);
        if self.cursor.peek() == ";" {
            members.into_iter().for_each(|(at, ty)| self.define(at, Symbol { ty, ..Symbol::default() }));
        } else {
            members.iter().for_each(|&(at, _)| self.name_member(at));
        }
        Ok(ty)
    }

    /// Returns its name.
    fn variable(&mut self, qualifiers: &Qualifiers<'_>, ty: &Type<'a>) -> Read<&'a str> {
        let (at, ty) = self.declarator(ty)?;
        let (name, is_global, is_initialized) = (self.cursor.tokens[at], self.scopes.is_global(), self.cursor.eat("="));
        // glslang crashes on both.
        ensure!(!(is_global && self.scopes.blocks.contains(name)), Compile, "'{name}' is the name of a block already");
        ensure!(!(is_initialized && ty.is_opaque()), Compile, "'{name}' holds samplers, which cannot be initialised");
        let mut symbol = Symbol { ty, is_output: qualifiers.has("out"), ..Symbol::default() };
        if is_initialized {
            let Expression { ty, value, .. } = self.initializer(&symbol.ty)?;
            symbol.ty = symbol.ty.sized_as(&ty);
            symbol.value = value.filter(|_| qualifiers.has("const") && symbol.ty == ty);
            symbol.is_specializable = qualifiers.has("constant_id") || self.is_specializable_since(at);
        }
        if is_global {
            self.findings.declarations.entry(name.replace(NAME_PREFIX, "")).or_insert(Declaration {
                place: at,
                has_location: qualifiers.has("location"),
                is_initialized_uniform: is_initialized && qualifiers.has("uniform"),
                double_output: qualifiers.are_dropped.then(|| qualifiers.location.unwrap_or(0) as u32),
            });
        }
        self.define(at, symbol);
        Ok(name)
    }

    fn initializer(&mut self, ty: &Type<'a>) -> Read<Expression<'a>> {
        let start = self.cursor.at;
        if !self.cursor.eat("{") {
            let value = self.assignment()?;
            self.copy(&value)?;
            return Ok(self.convert(value, ty));
        }
        let parts = self.list("}", |reader, index| reader.initializer(&ty.part(index)))?;
        let whole = self.composite(start, ty, parts);
        self.copy(&whole)?;
        Ok(whole)
    }

    /// The value that has these parts, from a list or from the constructor of an array or struct.
    pub(super) fn composite(&mut self, start: usize, ty: &Type<'a>, parts: Vec<Expression<'a>>) -> Expression<'a> {
        let first = parts.first().map_or(Type::Unknown, |first| first.ty.clone());
        let ty = ty.sized_as(&Type::Array(first.into(), Some(parts.len())));
        let count = if let Type::Struct(declared) = &ty { Some(declared.members.len()) } else { ty.length() };
        let convert = |(index, part)| {
            let part = self.convert(part, &ty.part(index));
            part.value.filter(|_| part.ty == ty.part(index))
        };
        let values: Vec<_> = parts.into_iter().enumerate().map(convert).collect();
        let values = values.into_iter().collect::<Option<Rc<[Value]>>>().filter(|values| Some(values.len()) == count);
        let value = values.map(|values| match ty {
            Type::Basic(_) => Value::Basic(values.iter().flat_map(Value::components).copied().collect()),
            _ => Value::Parts(values),
        });
        Expression { ty, value, span: start..self.cursor.at }
    }

    fn function(&mut self, result: Type<'a>) -> Read<()> {
        let name = self.cursor.word()?;
        self.name_own_function(self.cursor.at - 1);
        self.cursor.open_parenthesis()?;
        self.scoped(|reader| {
            let parameters = reader.list(")", |reader, _| reader.parameter())?;
            let is_of_prelude = reader.cursor.at < reader.prelude_length;
            let signature = Signature { since: None, is_of_prelude, result: result.clone(), parameters };
            reader.scopes.declare_function(name, signature)?;
            reader.cursor.skip_attributes();
            if !reader.cursor.eat("{") {
                return reader.cursor.expect(";");
            }
            reader.result = result;
            reader.block()
        })
    }

    fn parameter(&mut self) -> Read<Parameter<'a>> {
        let (qualifiers, mut ty) = (self.qualifiers()?, self.ty()?);
        if is_word(self.cursor.peek()) {
            let at;
            (at, ty) = self.declarator(&ty)?;
            self.define(at, Symbol { ty: ty.clone(), ..Symbol::default() });
        }
        Ok(Parameter { ty, is_written: qualifiers.has("out") || qualifiers.has("inout") })
    }
}
