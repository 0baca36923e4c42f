//! The check on lengths. glslang goes through an array or struct that is used whole element by element.

use super::expressions::Expression;
use super::types::Type;
use super::{Read, Reader, is_word};
use crate::compiler::limits::{COMPARED_COMPONENTS, COPIED_ELEMENTS, VARIABLE_WORDS};
use crate::error::{ensure, error};

/// A copy of more elements than this is worth one instruction in place of one for each.
const LARGE_COPY: usize = 16;
/// A comparison of no more components than two matrices have is code like any other.
const SMALL_COMPARISON: usize = 32;

impl<'a> Reader<'a> {
    /// For each value that is assigned, passed or returned.
    pub(super) fn copy(&mut self, value: &Expression<'a>) -> Read<()> {
        if !matches!(value.ty, Type::Array(..) | Type::Struct(_)) {
            return Ok(());
        }
        let name = || self.tokens[value.span.clone()].iter().find(|token| is_word(token)).unwrap_or(&"{...}");
        let unknown = || error!(Compile, "'{}' cannot be copied or compared, because it has no known length", name());
        let elements = value.ty.elements().ok_or_else(unknown)?;
        ensure!(
            elements <= VARIABLE_WORDS as usize,
            Limit,
            "the array or struct '{}' is too large to copy or compare: it has more than {VARIABLE_WORDS} elements",
            name()
        );
        self.findings.copies_large_members |= elements > LARGE_COPY && !self.blocks.is_empty();
        self.copied_elements += elements;
        ensure!(
            self.copied_elements <= COPIED_ELEMENTS,
            Limit,
            "the arrays and structs that the shader copies have more than {COPIED_ELEMENTS} elements in all"
        );
        Ok(())
    }

    /// For an operand of `==` or `!=`, which becomes code for each element.
    pub(super) fn compare(&mut self, value: &Expression<'a>) -> Read<()> {
        self.copy(value)?;
        let components = value.ty.components();
        self.compared_components += if components > SMALL_COMPARISON { components } else { 0 };
        ensure!(
            self.compared_components <= COMPARED_COMPONENTS,
            Limit,
            "the arrays and structs that the shader compares whole have more than {COMPARED_COMPONENTS} components in \
             all, so compare them in a loop"
        );
        Ok(())
    }
}
