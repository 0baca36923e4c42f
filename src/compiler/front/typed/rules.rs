//! What a version of GLSL and its extensions make of a call or a conversion.

use super::overloads::{self, Signature};
use super::types::{Conversions, Type, is_long};
use crate::compiler::front::extensions::Extensions;
use crate::compiler::spirv::Number;

pub(crate) struct Rules {
    /// The desktop version whose functions and conversions the shader knows.
    level: u32,
    pub(super) is_es: bool,
    has_integer_mix: bool,
    has_longs: bool,
    /// All that glslang makes, which may be more than the shader's version has.
    pub(super) conversions: Conversions,
}

impl Rules {
    /// Calls are bound as in the desktop version `level`.
    pub(crate) fn new(level: u32, is_es: bool, extensions: &Extensions) -> Self {
        let converts = !is_es || extensions.is_on("GL_EXT_shader_implicit_conversions");
        Self {
            level: level.max(extensions.level()),
            is_es,
            has_integer_mix: extensions.has_integer_mix(),
            has_longs: extensions.has_longs(),
            conversions: if converts { Conversions::All } else { Conversions::None },
        }
    }

    /// Whether the shader has literals and constructors of this type.
    pub(super) fn has(&self, number: Number) -> bool {
        if is_long(number) { self.has_longs } else { !(self.is_es && number == Number::DOUBLE) }
    }

    /// What the shader's own version makes of a call comes first. A call that means nothing there may use newer GLSL.
    pub(super) fn choose<'f, 'a>(
        &self,
        name: &str,
        forms: &'f [Signature<'a>],
        arguments: &[Type<'a>],
    ) -> Option<&'f Signature<'a>> {
        // Before GLSL 1.30, a function hides the built-in ones of its name.
        let hides = self.level < 130 && !self.is_es && forms.first().is_some_and(|form| form.since.is_none());
        let level = if name == "mix" && self.has_integer_mix { u32::MAX } else { self.level };
        let is_known = |form: &&Signature<'_>| form.since.is_none_or(|since| since <= level && !hides);
        let conversions = if self.level < 400 && !self.is_es { Conversions::ToFloat } else { self.conversions };
        overloads::best(forms.iter().filter(is_known), arguments, conversions)
            .or_else(|| overloads::best(forms.iter(), arguments, self.conversions))
    }
}
