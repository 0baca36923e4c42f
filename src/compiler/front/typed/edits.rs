//! Changes to the tokens. They add and remove no line.

use std::borrow::Cow;
use std::ops::Range;

use super::constants::{Components, Constant};
use super::types::Shape;

enum Change {
    Constant(Shape, Components),
    Text(&'static str),
    Surround(Cow<'static, str>, &'static str),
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

    pub(super) fn prefix(&mut self, at: usize, text: &'static str) {
        self.surround(at..at + 1, text, "");
    }

    pub(super) fn surround(&mut self, span: Range<usize>, before: impl Into<Cow<'static, str>>, after: &'static str) {
        self.0.push((span, Change::Surround(before.into(), after)));
    }

    pub(super) fn apply(self, tokens: &mut [Cow<'_, str>]) {
        for (span, change) in self.0 {
            match change {
                Change::Constant(shape, components) => {
                    tokens[span.clone()].fill("".into());
                    tokens[span.start] = Constant { shape, components: &components }.spelled().into();
                }
                Change::Text(text) => tokens[span.start] = text.into(),
                Change::Surround(before, after) => {
                    tokens[span.start].to_mut().insert_str(0, &before);
                    tokens[span.end - 1].to_mut().push_str(after);
                }
            }
        }
    }
}
