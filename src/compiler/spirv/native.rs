//! The calls into SPIRV-Tools. Through its safe wrapper, a C++ exception would end the process.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};
use std::{ptr, slice};

use spirv_tools_sys::assembler::{self, DisassembleOptions, Text};
use spirv_tools_sys::diagnostics::{self, Diagnostic, MessageCallback, MessageLevel, Position};
use spirv_tools_sys::opt::{self, Optimizer, OptimizerOptions, Passes};
use spirv_tools_sys::shared::{self, Binary, SpirvResult, TargetEnv, ToolContext};

use super::exceptions::catching;
use crate::error::Result;

unsafe extern "C-unwind" {
    fn spvValidate(tool: *const ToolContext, binary: *const Binary, diagnostic: *mut *mut Diagnostic) -> SpirvResult;
    fn spvBinaryToText(
        tool: *const ToolContext,
        words: *const u32,
        count: usize,
        options: u32,
        text: *mut *mut Text,
        diagnostic: *mut *mut Diagnostic,
    ) -> SpirvResult;
    fn optimizer_run(
        optimizer: *const Optimizer,
        words: *const u32,
        count: usize,
        binary: *mut *mut Binary,
        on_message: MessageCallback,
        data: *mut c_void,
        options: *const OptimizerOptions,
    ) -> SpirvResult;
}

/// An object, or null, and the function that destroys it.
struct Owned<T>(*mut T, unsafe extern "C" fn(*mut T));

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: this is the only owner, and each of the functions takes null.
        unsafe { self.1(self.0) }
    }
}

fn tool(rules: TargetEnv) -> Owned<ToolContext> {
    // SAFETY: it takes any environment.
    Owned(unsafe { shared::context_create(rules) }, shared::context_destroy)
}

/// The validator's complaint, if it has one.
pub(super) fn complaint(words: &[u32], rules: TargetEnv) -> Result<Option<String>> {
    let (tool, mut diagnostic) = (tool(rules), Owned(ptr::null_mut(), diagnostics::diagnostic_destroy));
    let binary = Binary { code: words.as_ptr(), size: words.len() };
    // SAFETY: all three are live, and a diagnostic holds a C string.
    catching(|| unsafe {
        let status = spvValidate(tool.0, &binary, &mut diagnostic.0);
        let message = diagnostic.0.as_ref().map(|found| CStr::from_ptr(found.error).to_string_lossy().into_owned());
        (status != SpirvResult::Success).then(|| message.unwrap_or_else(|| status.to_string()))
    })
}

pub(super) fn disassembled(words: &[u32], rules: TargetEnv) -> Result<Option<String>> {
    let (tool, mut text) = (tool(rules), Owned(ptr::null_mut(), assembler::text_destroy));
    let options = DisassembleOptions::Indent as u32 | DisassembleOptions::FriendlyNames as u32;
    // SAFETY: all are live, and a text has as many bytes as it says.
    catching(|| unsafe {
        spvBinaryToText(tool.0, words.as_ptr(), words.len(), options, &mut text.0, ptr::null_mut());
        let text = text.0.as_ref()?;
        Some(String::from_utf8_lossy(slice::from_raw_parts(text.data.cast(), text.length)).into_owned())
    })
}

pub(super) enum Recipe<'a> {
    These(&'a [Passes]),
    Performance,
}

/// The optimised module, or the optimiser's last message.
pub(super) fn optimized(
    words: &[u32],
    rules: TargetEnv,
    recipe: Recipe<'_>,
    keeps_interface: bool,
) -> Result<Result<Vec<u32>, String>> {
    extern "C" fn keep(_: MessageLevel, _: *const c_char, _: *const Position, text: *const c_char, last: *mut c_void) {
        // SAFETY: `text` is a C string, and `last` is the pointer to `message` below.
        unsafe { *last.cast::<String>() = CStr::from_ptr(text).to_string_lossy().into_owned() }
    }
    let mut message = String::new();
    // SAFETY: each object is live until its owner is dropped, and a binary has as many words as it says.
    let words = catching(|| unsafe {
        let optimizer = Owned(opt::optimizer_create(rules), opt::optimizer_destroy);
        let options = Owned(opt::optimizer_options_create(), opt::optimizer_options_destroy);
        opt::optimizer_options_preserve_bindings(options.0, keeps_interface);
        opt::optimizer_options_preserve_spec_constants(options.0, keeps_interface);
        match recipe {
            Recipe::These(passes) => passes.iter().for_each(|&pass| opt::optimizer_register_pass(optimizer.0, pass)),
            Recipe::Performance => opt::optimizer_register_performance_passes(optimizer.0),
        }
        let mut binary = Owned(ptr::null_mut(), shared::binary_destroy);
        let last = (&raw mut message).cast();
        optimizer_run(optimizer.0, words.as_ptr(), words.len(), &mut binary.0, keep, last, options.0);
        binary.0.as_ref().map(|binary| slice::from_raw_parts(binary.code, binary.size).to_vec())
    })?;
    Ok(words.ok_or(message))
}
