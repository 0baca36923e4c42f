//! The limits on arrays and structs that are used whole. glslang goes through them element by element.

use super::types::Type;
use crate::compiler::limits::{COMPARED_COMPONENTS, COPIED_ELEMENTS, VARIABLE_WORDS};
use crate::error::{Result, ensure, error};

/// A copy of more elements than this is worth one instruction in place of one for each.
const LARGE_COPY: usize = 16;
/// A comparison of no more components than two matrices have is code like any other.
pub(super) const SMALL_COMPARISON: usize = 32;

/// What a shader has used whole so far.
#[derive(Default)]
pub(super) struct Wholes {
    copied_elements: usize,
    expanded_components: usize,
    unlooped_components: usize,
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

    /// Whether glslang may write out a comparison of this many components, which is the quickest to run.
    pub(super) fn may_expand(&mut self, components: usize) -> bool {
        spend(&mut self.expanded_components, components)
    }

    /// For a comparison that may not: the components that no loop goes through.
    pub(super) fn compare_without_loop(&mut self, components: usize) -> Result<()> {
        ensure!(
            spend(&mut self.unlooped_components, components),
            Limit,
            "the structs that the shader compares whole have more than {COMPARED_COMPONENTS} components in all, so \
             compare their members"
        );
        Ok(())
    }
}

fn spend(spent: &mut usize, components: usize) -> bool {
    let sum = *spent + if components > SMALL_COMPARISON { components } else { 0 };
    (sum <= COMPARED_COMPONENTS).then(|| *spent = sum).is_some()
}
