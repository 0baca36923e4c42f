//! What is known of an expression that has been read.

use std::ops::Range;

use super::constants::{Constant, Value};
use super::types::Type;

pub(super) struct Expression<'a> {
    pub(super) ty: Type<'a>,
    pub(super) value: Option<Value>,
    /// Its tokens.
    pub(super) span: Range<usize>,
}

impl Expression<'_> {
    pub(super) fn constant(&self) -> Option<Constant<'_>> {
        Some(Constant { shape: self.ty.shape()?, components: self.value.as_ref()?.components() })
    }

    /// Its value as a subscript or a length.
    pub(super) fn index(&self) -> Option<usize> {
        let constant = self.constant().filter(|constant| constant.shape.is_scalar() && constant.shape.is_integer())?;
        usize::try_from(constant.integer(0)).ok()
    }
}
