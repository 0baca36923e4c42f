//! Reads a shader with its scopes and types, and rewrites what glslang would take otherwise than a driver does.
//!
//! - Each constant expression becomes a literal, worked out in the arithmetic of its type. glslang uses doubles for
//!   floats, and cannot evaluate every built-in function.
//! - Each call is bound by the rules of the shader's own version. The shader's functions get a prefix, and conversions
//!   are spelled out, so that the newer version which glslang is given finds the same function.
//! - What glslang does not survive is refused. Above all, that is a huge array which is [used whole](wholes).
//!
//! The [`reader`] follows the grammar, and asks the other files about types and values.
//! Mistakes are glslang's to report. An expression that has one is of unknown type here, and stays as it is.

mod builtins;
mod comparisons;
mod constants;
mod edits;
mod expression;
mod findings;
mod folding;
mod mismatches;
mod nans;
mod overloads;
mod reader;
mod rules;
mod types;
mod wholes;

pub(super) use self::constants::literal;
pub(super) use self::findings::{Declaration, Findings};
pub(super) use self::reader::rewrite;
pub(super) use self::rules::Rules;
pub(super) use self::types::is_long;
