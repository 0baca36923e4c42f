//! Programs.

use std::ffi::{c_char, c_int, c_void};
use std::ptr;

use super::arguments::{self, c_string, not_null};
use super::registry::{status, with_context};
use super::types::*;
use crate::compiler::Resource;
use crate::error::error;
use crate::id::ProgramId;

/// Compiles a GLSL fragment shader. Returns 0 on failure, with a message that gives the line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_compile(ctx: *mut gpcogl_t, fragment_shader: *const c_char) -> gpcogl_prog_id_t {
    // SAFETY: the caller's pointers.
    unsafe {
        with_context("gpcogl_compile", ctx, 0, |context| {
            Ok(context.compile(c_string(fragment_shader, "the shader")?.to_bytes())?.0)
        })
    }
}

/// Frees a program. Work that is already queued with it still runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_prog_free(ctx: *mut gpcogl_t, pid: gpcogl_prog_id_t) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        status("gpcogl_prog_free", ctx, |context| {
            context.program_free(ProgramId(pid)).map(|()| context.forget_texts(ProgramId(pid)))
        })
    }
}

/// Says how the program's latest call ran and why, and gives the GLSL that the driver got.
/// The text lives as long as the program. Returns NULL on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_prog_explain(ctx: *mut gpcogl_t, pid: gpcogl_prog_id_t) -> *const c_char {
    let program = ProgramId(pid);
    // SAFETY: the caller's pointer.
    unsafe {
        with_context("gpcogl_prog_explain", ctx, ptr::null(), |context| {
            Ok(context.lend(Some(program), &context.explain(program)?))
        })
    }
}

/// Sets all of a constant, or of a part such as "w[2]", for the program's later calls. It takes arrays and matrices too.
/// values has exactly its components, tightly packed: a matrix column by column, and a bool as a uint32_t.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_prog_set(
    ctx: *mut gpcogl_t,
    pid: gpcogl_prog_id_t,
    name: *const c_char,
    values: *const c_void,
    bytes: usize,
) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe {
        status("gpcogl_prog_set", ctx, |context| {
            let name = c_string(name, "the name")?.to_string_lossy();
            context.program_set(ProgramId(pid), &name, arguments::bytes(values, bytes, "values")?)
        })
    }
}

/// Makes a program's calls fail while its shader uses a constant that has no initialiser and was never set.
/// A checked program always does that. In any other, such a constant is zero. An array or matrix may be set in part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_prog_require_constants(ctx: *mut gpcogl_t, pid: gpcogl_prog_id_t) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe { status("gpcogl_prog_require_constants", ctx, |context| context.require_constants(ProgramId(pid))) }
}

/// What a name takes in a compute call: "array", "buffer", or the GLSL type of a constant or a part of one, such as
/// "mat2[3]".
/// The text lives as long as the program. Returns NULL if no call can take the name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_prog_argument_type(
    ctx: *mut gpcogl_t,
    pid: gpcogl_prog_id_t,
    name: *const c_char,
) -> *const c_char {
    let program = ProgramId(pid);
    // SAFETY: the caller's pointers.
    unsafe {
        with_context("gpcogl_prog_argument_type", ctx, ptr::null(), |context| {
            let name = c_string(name, "the name")?.to_string_lossy();
            Ok(context.lend(Some(program), &context.argument_type(program, &name)?))
        })
    }
}

/// One global declaration of a shader. The strings live as long as the program.
#[repr(C)]
pub struct gpcogl_resource_s {
    /// uniform_buffer, storage_buffer, stage_input, stage_output, subpass_input, storage_image, sampled_image,
    /// atomic_counter, acceleration_structure, plain_uniform, push_constant_buffer, shader_record_buffer,
    /// separate_image, separate_sampler, builtin_input or builtin_output.
    pub kind: *const c_char,
    pub name: *const c_char,
    /// Its GLSL type, without array brackets.
    pub r#type: *const c_char,
    /// Or -1.
    pub binding: c_int,
    /// Or -1.
    pub location: c_int,
    /// The number of array elements: 1 if it is no array, 0 if the array is open-ended.
    pub count: c_int,
    /// The bytes of one element. A buffer's open-ended member counts as empty, and a sampler has 0.
    pub size: c_int,
    pub is_used: c_int,
}
pub type gpcogl_resource_t = gpcogl_resource_s;

/// The number of things that a program declares, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_prog_resource_count(ctx: *mut gpcogl_t, pid: gpcogl_prog_id_t) -> c_int {
    // SAFETY: the caller's pointer.
    unsafe {
        with_context("gpcogl_prog_resource_count", ctx, -1, |context| {
            Ok(context.kernel(ProgramId(pid))?.interface.resources.len() as c_int)
        })
    }
}

/// Describes one of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_prog_resource(
    ctx: *mut gpcogl_t,
    pid: gpcogl_prog_id_t,
    index: c_int,
    resource: *mut gpcogl_resource_t,
) -> c_int {
    // SAFETY: the caller's pointers, and `resource` is not null.
    unsafe {
        status("gpcogl_prog_resource", ctx, |context| {
            not_null(resource, "resource")?;
            let all = &context.kernel(ProgramId(pid))?.interface.resources;
            let missing = || error!(Argument, "no resource has the index {index}: the program has {}", all.len());
            let &Resource { kind, ref name, ref type_name, binding, location, count, size, is_used } =
                all.get(index as usize).ok_or_else(missing)?;
            let [kind, name, r#type] =
                [kind.into(), name.as_str(), type_name].map(|text| context.lend(Some(ProgramId(pid)), text));
            resource.write(gpcogl_resource_t {
                kind,
                name,
                r#type,
                binding,
                location,
                count,
                size,
                is_used: is_used.into(),
            });
            Ok(())
        })
    }
}
