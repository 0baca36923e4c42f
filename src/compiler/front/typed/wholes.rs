//! The limits on arrays and structs that are used whole. glslang goes through them element by element.

use super::types::Type;
use crate::compiler::limits::{COMPARED_COMPONENTS, COPIED_ELEMENTS, VARIABLE_WORDS};
use crate::error::{Result, ensure, error};

/// A copy of more elements than this is worth one instruction in place of one for each.
const LARGE_COPY: usize = 16;
/// A comparison of no more components than two matrices have is code like any other.
const SMALL_COMPARISON: usize = 32;

/// What a shader has used whole so far.
#[derive(Default)]
pub(super) struct Wholes {
    copied_elements: usize,
    compared_components: usize,
}

impl Wholes {
    /// Returns whether the copy is a large one. `name` gives what a message calls the value.
    pub(super) fn copy<'n>(&mut self, ty: &Type<'_>, name: impl Fn() -> &'n str) -> Result<bool> {
        if !matches!(ty, Type::Array(..) | Type::Struct(_)) {
            return Ok(false);
        }
        let unknown = || error!(Compile, "'{}' cannot be copied or compared, because it has no known length", name());
        let elements = ty.elements().ok_or_else(unknown)?;
        ensure!(
            elements <= VARIABLE_WORDS as usize,
            Limit,
            "the array or struct '{}' is too large to copy or compare: it has more than {VARIABLE_WORDS} elements",
            name()
        );
        self.copied_elements += elements;
        ensure!(
            self.copied_elements <= COPIED_ELEMENTS,
            Limit,
            "the arrays and structs that the shader copies have more than {COPIED_ELEMENTS} elements in all"
        );
        Ok(elements > LARGE_COPY)
    }

    /// For an operand of `==` or `!=`, which becomes code for each element.
    pub(super) fn compare(&mut self, components: usize) -> Result<()> {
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
