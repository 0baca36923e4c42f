//! The builder, and SPIR-V's targets.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::ptr;
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;

use super::arguments::{self, c_string, c_text, not_null};
use super::errors::guard;
use super::registry::with_context;
use super::types::*;
use crate::compiler::TargetEnv;
use crate::context::{Builder, validate};
use crate::error::{Result, bail, error};
use crate::id;

/// A shader in the making. It needs no context until it is built, and builds for any number of them.
/// Its source is the defines, the preludes, the files and the strings, each in the order given.
pub struct gpcogl_builder_s {
    builder: Builder,
    /// What callers were lent: each format, then the options and the source. Words keep SPIR-V aligned.
    lent: [Vec<u32>; 6],
}
pub type gpcogl_builder_t = gpcogl_builder_s;

/// What gpcogl_builder_emit writes.
#[repr(C)]
#[allow(dead_code, reason = "it is declared for the header")]
pub enum gpcogl_format_e {
    /// A module that is valid for the target environment.
    GPCOGL_SPIRV,
    /// The same, disassembled.
    GPCOGL_SPIRV_TEXT,
    /// A GLSL fragment shader.
    GPCOGL_GLSL,
    /// A list of objects with the fields of gpcogl_resource_t. It works on any valid module.
    GPCOGL_RESOURCES_JSON,
}
#[allow(dead_code, reason = "it is declared for the header")]
pub type gpcogl_format_t = gpcogl_format_e;
pub type FormatCode = c_int;

const OPTIONS: usize = 4;
const SOURCE: usize = 5;

/// A builder's pointer is only a number that is never used twice, so a freed one is an error and no crash.
static BUILDERS: Mutex<BTreeMap<usize, Arc<Mutex<gpcogl_builder_t>>>> = Mutex::new(BTreeMap::new());

fn register(builder: Builder) -> *mut gpcogl_builder_t {
    let address = id::serial() as usize * 16;
    BUILDERS.lock().insert(address, Arc::new(Mutex::new(gpcogl_builder_t { builder, lent: Default::default() })));
    ptr::without_provenance_mut(address)
}

fn find(b: *const gpcogl_builder_t) -> Result<Arc<Mutex<gpcogl_builder_t>>> {
    not_null(b, "the builder")?;
    BUILDERS.lock().get(&b.addr()).cloned().ok_or_else(|| error!(Handle, "the builder was freed"))
}

fn change(
    function: &str,
    b: *const gpcogl_builder_t,
    body: impl FnOnce(&mut Builder) -> Result<&mut Builder>,
) -> c_int {
    guard(function, -1, || body(&mut find(b)?.lock().builder).map(|_| 0))
}

/// Keeps what `make` returns in a slot, with a NUL after it. Returns its address and length.
fn lend(
    b: *const gpcogl_builder_t,
    slot: usize,
    make: impl FnOnce(&Builder) -> Result<Vec<u8>>,
) -> Result<(*const c_void, usize)> {
    let found = find(b)?;
    let gpcogl_builder_t { builder, lent } = &mut *found.lock();
    let bytes = make(builder)?;
    let mut words = vec![0u32; bytes.len() / 4 + 1];
    bytemuck::cast_slice_mut(&mut words)[..bytes.len()].copy_from_slice(&bytes);
    if lent[slot] != words {
        lent[slot] = words;
    }
    Ok((lent[slot].as_ptr().cast(), bytes.len()))
}

/// Makes an empty builder.
#[unsafe(no_mangle)]
pub extern "C" fn gpcogl_builder_new() -> *mut gpcogl_builder_t {
    guard("gpcogl_builder_new", ptr::null_mut(), || Ok(register(Builder::new())))
}

/// Makes an independent copy. Returns NULL on failure.
#[unsafe(no_mangle)]
pub extern "C" fn gpcogl_builder_clone(b: *const gpcogl_builder_t) -> *mut gpcogl_builder_t {
    guard("gpcogl_builder_clone", ptr::null_mut(), || Ok(register(find(b)?.lock().builder.clone())))
}

/// Frees a builder and the texts that it lent. Its programs live on. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn gpcogl_builder_free(b: *mut gpcogl_builder_t) {
    if !b.is_null() {
        guard("gpcogl_builder_free", (), || find(b).map(|_| _ = BUILDERS.lock().remove(&b.addr())));
    }
}

/// Defines a macro, as 1 if `value` is NULL. The value is one line. A later define of the name replaces it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_builder_define(
    b: *mut gpcogl_builder_t,
    name: *const c_char,
    value: *const c_char,
) -> c_int {
    // SAFETY: the caller's pointers.
    change("gpcogl_builder_define", b, |builder| unsafe {
        builder.define(c_text(name, "the name")?, if value.is_null() { "1" } else { c_text(value, "the value")? })
    })
}

/// Adds options, from a string that is split as a shell would. `gpcogl compile --help` lists them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_builder_options(b: *mut gpcogl_builder_t, options: *const c_char) -> c_int {
    // SAFETY: the caller's pointer.
    change("gpcogl_builder_options", b, |builder| builder.options(unsafe { c_text(options, "the string of options") }?))
}

/// Adds text that comes before all files and strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_builder_prelude(b: *mut gpcogl_builder_t, text: *const c_char) -> c_int {
    // SAFETY: the caller's pointer.
    change("gpcogl_builder_prelude", b, |builder| builder.prelude(unsafe { c_string(text, "the text") }?.to_bytes()))
}

/// Reads a file now, and adds it. The files that it includes are read at each build.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_builder_source_file(b: *mut gpcogl_builder_t, path: *const c_char) -> c_int {
    change("gpcogl_builder_source_file", b, |builder| {
        // SAFETY: the caller's pointer.
        builder.source_file(OsStr::from_bytes(unsafe { c_string(path, "the path") }?.to_bytes()))
    })
}

/// Adds a string of source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_builder_source(b: *mut gpcogl_builder_t, text: *const c_char) -> c_int {
    // SAFETY: the caller's pointer.
    change("gpcogl_builder_source", b, |builder| builder.source(unsafe { c_string(text, "the text") }?.to_bytes()))
}

/// Sets a SPIR-V module as the whole shader. A binary and source together are an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_builder_binary(b: *mut gpcogl_builder_t, spirv: *const c_void, bytes: usize) -> c_int {
    // SAFETY: the caller's pointer.
    change("gpcogl_builder_binary", b, |builder| builder.binary(unsafe { arguments::bytes(spirv, bytes, "spirv") }?))
}

/// The options so far, defines included, as gpcogl_builder_options takes them. Returns NULL on failure.
/// The builder owns the text. It lasts until this call gives a different one.
#[unsafe(no_mangle)]
pub extern "C" fn gpcogl_builder_get_options(b: *mut gpcogl_builder_t) -> *const c_char {
    guard("gpcogl_builder_get_options", ptr::null(), || {
        Ok(lend(b, OPTIONS, |builder| Ok(builder.get_options().to_string().into()))?.0.cast())
    })
}

/// The source as one text, with #version and #extension lifted to the top. Returns NULL on failure.
/// The builder owns the text. It lasts until this call gives a different one.
#[unsafe(no_mangle)]
pub extern "C" fn gpcogl_builder_get_source(b: *mut gpcogl_builder_t) -> *const c_char {
    guard("gpcogl_builder_get_source", ptr::null(), || {
        Ok(lend(b, SOURCE, |builder| Ok(builder.get_source()?.into()))?.0.cast())
    })
}

/// Writes the shader in a format, with no device. Returns NULL on failure. `bytes` may be NULL.
/// Text ends with a NUL, which `bytes` does not count. The builder owns the result. It lasts until the same format
/// comes out different.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_builder_emit(
    b: *mut gpcogl_builder_t,
    format: FormatCode,
    bytes: *mut usize,
) -> *const c_void {
    guard("gpcogl_builder_emit", ptr::null(), || {
        let (address, length) = lend(b, format as usize, |builder| {
            Ok(match format {
                0 => bytemuck::cast_slice(&builder.emit_spirv()?).to_vec(),
                1 => builder.emit_spirv_text()?.into(),
                2 => builder.emit_glsl()?.into(),
                3 => builder.emit_resources_json()?.into(),
                _ => bail!(Argument, "{format} is not a format"),
            })
        })?;
        // SAFETY: the caller's pointer.
        unsafe { bytes.as_mut() }.into_iter().for_each(|bytes| *bytes = length);
        Ok(address)
    })
}

/// Compiles the shader for a context. Returns 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_builder_build(b: *mut gpcogl_builder_t, ctx: *mut gpcogl_t) -> gpcogl_prog_id_t {
    // SAFETY: the caller's pointer.
    unsafe {
        with_context("gpcogl_builder_build", ctx, 0, |context| {
            let builder = find(b)?.lock().builder.clone();
            Ok(builder.build(context)?.0)
        })
    }
}

/// The names that --target-env takes. Returns NULL past the last.
#[unsafe(no_mangle)]
pub extern "C" fn gpcogl_target_env(index: c_int) -> *const c_char {
    static NAMES: LazyLock<Vec<CString>> =
        LazyLock::new(|| TargetEnv::all().filter_map(|target| CString::new(target.name()).ok()).collect());
    NAMES.get(index as usize).map_or(ptr::null(), |name| name.as_ptr())
}

/// Checks a SPIR-V module against the rules of a target environment. NULL is "opengl4.5".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_validate(spirv: *const c_void, bytes: usize, target_env: *const c_char) -> c_int {
    // SAFETY: the caller's pointers.
    guard("gpcogl_validate", -1, || unsafe {
        let target =
            if target_env.is_null() { TargetEnv::default() } else { c_text(target_env, "the target")?.parse()? };
        validate(arguments::bytes(spirv, bytes, "spirv")?, target).map(|()| 0)
    })
}
