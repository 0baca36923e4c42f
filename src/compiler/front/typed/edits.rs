//! Changes to the tokens. They add and remove no line.

use std::borrow::Cow;
use std::ops::Range;

use super::constants::{Components, Constant};
use super::types::Shape;
use crate::compiler::spirv::Number;

enum Change {
    Constant(Shape, Components),
    Text(&'static str),
    Surround(Cow<'static, str>, &'static str),
    HoistStructs,
}

/// In the order in which they were made, so that those inside an expression come before its own.
#[derive(Default)]
pub(super) struct Edits(Vec<(Range<usize>, Change)>);

impl Edits {
    pub(super) fn fold(&mut self, span: Range<usize>, constant: Constant<'_>) {
        // Without this, a long sum would be written once for each term.
        while self.0.pop_if(|(inner, _)| span.start <= inner.start && inner.end <= span.end).is_some() {}
        self.0.push((span, Change::Constant(constant.shape, constant.components.into())));
    }

    pub(super) fn replace(&mut self, at: usize, text: &'static str) {
        self.0.push((at..at + 1, Change::Text(text)));
    }

    pub(super) fn prefix(&mut self, at: usize, text: impl Into<Cow<'static, str>>) {
        self.surround(at..at + 1, text, "");
    }

    pub(super) fn surround(&mut self, span: Range<usize>, before: impl Into<Cow<'static, str>>, after: &'static str) {
        self.0.push((span, Change::Surround(before.into(), after)));
    }

    /// GLSL 1.10 lets a struct be defined inside another, and in the same scope. This moves such definitions in front.
    pub(super) fn hoist_structs(&mut self, span: Range<usize>) {
        self.0.push((span, Change::HoistStructs));
    }

    /// Each component of each constant of floats.
    pub(super) fn floats(&mut self) -> impl Iterator<Item = &mut f64> {
        let constants = self.0.iter_mut().filter_map(|(_, change)| match change {
            Change::Constant(shape, components) if shape.number == Number::Float => Some(components),
            _ => None,
        });
        constants.flatten()
    }

    pub(super) fn apply(self, tokens: &mut [Cow<'_, str>]) {
        for (span, change) in self.0 {
            match change {
                Change::Constant(shape, components) => {
                    tokens[span.clone()].fill("".into());
                    tokens[span.start] = Constant { shape, components: &components }.spelled().into();
                }
                Change::HoistStructs => hoist_structs(&mut tokens[span.clone()], span.start),
                Change::Text(text) => tokens[span.start] = text.into(),
                Change::Surround(before, after) => {
                    tokens[span.start].to_mut().insert_str(0, &before);
                    tokens[span.end - 1].to_mut().push_str(after);
                }
            }
        }
    }
}

/// `place` tells these tokens from all others.
fn hoist_structs(tokens: &mut [Cow<'_, str>], place: usize) {
    let (mut open, mut hoisted) = (Vec::new(), String::new());
    for at in 0..tokens.len() {
        open.extend((tokens[at] == "struct").then_some(at));
        let closed = (tokens[at] == "}").then(|| open.pop()).flatten();
        let Some(start) = closed.filter(|_| !open.is_empty()) else { continue };
        let is_named = tokens[start + 1] != "{";
        let name = if is_named { tokens[start + 1].to_string() } else { format!("gpcogl_struct{}", place + start) };
        hoisted += &format!("struct {name} {};", tokens[start + 1 + usize::from(is_named)..=at].join(" "));
        tokens[start..=at].fill("".into());
        tokens[start] = (name + " ").into();
    }
    tokens[0].to_mut().insert_str(0, &hoisted);
}
