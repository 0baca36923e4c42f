//! The C API: pointers in, one panic guard, codes out. Its doc comments become `include/gpcogl.h`.
//!
//! Every function here trusts its caller in the way that C does: a pointer is null, or points to as much as the
//! header says. That is the reason behind each `unsafe` block that gives no other.

#![allow(unsafe_code, non_camel_case_types, non_upper_case_globals, clippy::missing_safety_doc)]

mod arguments;
mod arrays;
mod buffers;
mod builder;
mod compute;
mod contexts;
mod errors;
mod primitives;
mod programs;
mod reductions;
mod registry;
mod tickets;
mod types;
