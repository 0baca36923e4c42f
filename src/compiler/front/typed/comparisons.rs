//! Functions that compare large arrays and structs in loops. glslang would write code for each element.

use rustc_hash::FxHashMap;

use super::types::Type;
use super::wholes::SMALL_COMPARISON;
use crate::compiler::front::names::member_name;
use crate::compiler::limits::OVERLOADS;
use crate::compiler::spirv::Number;

/// How a function gets at one side of a comparison.
pub(super) enum Side {
    /// A global variable or a part of one, which needs no copy: its text, cut at each subscript.
    InPlace(Vec<String>),
    /// With the name of the type that its arrays hold.
    Parameter(String),
}

#[derive(Default)]
pub(super) struct Comparisons {
    /// Each function's number, by its text after the name.
    numbers: FxHashMap<String, usize>,
    /// The functions that are yet to be put into the shader.
    pub(super) pending: String,
}

impl Comparisons {
    /// The name of a function that tells whether two values are equal, unless there are too many such.
    pub(super) fn function(&mut self, ty: &Type<'_>, sides: [Side; 2]) -> Option<String> {
        let (element, lengths) = ty.split_lengths();
        let precision = if element.shape().is_some_and(|shape| shape.number != Number::Bool) { "highp" } else { "" };
        let mut parameters = Vec::new();
        let mut parameter = |ty: &str, lengths: &str| {
            let name = format!("gpcogl_given{}", parameters.len());
            parameters.push(format!("{ty} {name}{lengths}"));
            name
        };
        let [a, b] = sides.map(|side| match side {
            Side::InPlace(pieces) => {
                let subscripted = |whole, rest| format!("{whole}[{}]{rest}", parameter("highp int", ""));
                pieces.into_iter().reduce(subscripted).unwrap_or_default()
            }
            Side::Parameter(element) => parameter(&format!("{precision} {element}"), &lengths),
        });
        let (parameters, body) = (parameters.join(", "), statements(ty, &a, &b, 0));
        let (text, next) =
            (format!("({parameters}) {{ bool gpcogl_same = true; {body} return gpcogl_same; }} "), self.numbers.len());
        let number = *self.numbers.entry(text.clone()).or_insert(next);
        let name = format!("gpcogl_equal{number}");
        if number == next {
            self.pending += &format!("bool {name}{text}");
        }
        (number < OVERLOADS).then_some(name)
    }
}

fn statements(ty: &Type<'_>, a: &str, b: &str, loops: usize) -> String {
    match ty {
        Type::Array(element, Some(length)) if ty.components() > SMALL_COMPARISON => {
            let i = format!("gpcogl_i{loops}");
            let body = statements(element, &format!("{a}[{i}]"), &format!("{b}[{i}]"), loops + 1);
            format!("for (highp int {i} = 0; {i} < {length}; {i}++) {{ {body} }}")
        }
        Type::Struct(declared) if ty.components() > SMALL_COMPARISON => {
            let members = declared.names.iter().map(|name| member_name(name)).zip(&declared.members);
            members.map(|(name, ty)| statements(ty, &format!("{a}.{name}"), &format!("{b}.{name}"), loops)).collect()
        }
        _ => format!("gpcogl_same = {a} == {b} && gpcogl_same;"),
    }
}

/// The components that such a function has code for.
pub(super) fn written_components(ty: &Type<'_>) -> usize {
    match (ty, ty.components()) {
        (Type::Array(element, _), components) if components > SMALL_COMPARISON => written_components(element),
        (Type::Struct(declared), _) => declared.members.iter().map(written_components).sum(),
        (_, components) => components,
    }
}
