//! The calls into glslang. Its safe wrapper cannot parse a text other than the one that it preprocessed.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr;
use std::sync::Once;

use glslang_sys as sys;

use super::built_in_limits;
use crate::compiler::limits::PARAMETER_WORDS;
use crate::compiler::reflect::resources;
use crate::compiler::spirv::Module;
use crate::compiler::spirv::exceptions;
use crate::error::Result;

/// Whose rules the SPIR-V follows.
#[derive(Clone, Copy)]
pub(crate) struct Client {
    /// Vulkan's rules are relaxed, which gathers loose uniforms into a block. Otherwise they are OpenGL's.
    pub(crate) is_vulkan: bool,
    pub(crate) spirv_minor: u8,
    /// Whether the module stays in the library, so that a later version of SPIR-V will do.
    pub(crate) may_be_newer: bool,
}

/// Answers an `#include`: given the name and the depth, it returns the included text's label and the text.
pub(super) type Includer<'a> = dyn FnMut(&str, usize) -> Option<(String, String)> + 'a;

/// glslang's log, where it refuses a text.
type Outcome<T> = Result<T, String>;

// The calls that do the work, and so may run out of memory. glslang-sys declares them as if nothing could be thrown.
unsafe extern "C-unwind" {
    fn glslang_shader_preprocess(shader: *mut sys::glslang_shader_t, input: *const sys::glslang_input_t) -> c_int;
    fn glslang_shader_parse(shader: *mut sys::glslang_shader_t, input: *const sys::glslang_input_t) -> c_int;
    fn glslang_program_link(program: *mut sys::glslang_program_t, messages: c_int) -> c_int;
    fn glslang_program_map_io(program: *mut sys::glslang_program_t) -> c_int;
    fn glslang_program_SPIRV_generate_with_options(
        program: *mut sys::glslang_program_t,
        stage: sys::glslang_stage_t,
        options: *mut sys::glslang_spv_options_t,
    );
}

pub(super) fn preprocess(
    text: &str,
    preamble: &str,
    client: Client,
    includer: &mut Includer<'_>,
) -> Result<Outcome<String>> {
    let (text, preamble, limits) = (c_string(text), c_string(preamble), built_in_limits::all());
    let mut includes = Includes { includer, answers: Vec::new() };
    let mut input = input(&text, &limits, client);
    input.callbacks = sys::glsl_include_callbacks_t {
        include_system: Some(include),
        include_local: Some(include),
        free_include_result: Some(keep_answer),
    };
    input.callbacks_ctx = (&raw mut includes).cast();
    let shader = Shader::new(&input);
    // SAFETY: the shader is live, and `input`, `preamble` and `includes` outlive it.
    exceptions::catching(|| unsafe {
        sys::glslang_shader_set_preamble(shader.0, preamble.as_ptr());
        shader.check(glslang_shader_preprocess(shader.0, &input))?;
        Ok(owned(sys::glslang_shader_get_preprocessed_code(shader.0)))
    })
}

/// Looks for mistakes in preprocessed text.
pub(super) fn check(text: &str, client: Client) -> Result<Outcome<()>> {
    let (text, limits) = (c_string(text), built_in_limits::all());
    exceptions::catching(|| Shader::parsed(&input(&text, &limits, client), client).map(drop))
}

/// Compiles preprocessed text, and assigns the locations and bindings that it lacks.
pub(super) fn compile(text: &str, client: Client, with_lines: bool) -> Result<Outcome<Vec<u32>>> {
    let (may_have_arrays, text, limits) = (text.contains('['), c_string(text), built_in_limits::all());
    let input = input(&text, &limits, client);
    // SAFETY: both objects are live, `input` outlives them, and the program is dropped before its shader.
    // All-zero bytes are valid SPIR-V options: false and null.
    exceptions::catching(|| unsafe {
        let shader = Shader::parsed(&input, client)?;
        let program = Program(sys::glslang_program_create());
        sys::glslang_program_add_shader(program.0, shader.0);
        if glslang_program_link(program.0, input.messages.0) == 0 {
            return Err(owned(sys::glslang_program_get_info_log(program.0)));
        }
        let mut options = sys::glslang_spv_options_t {
            generate_debug_info: with_lines,
            disable_optimizer: true,
            ..std::mem::zeroed()
        };
        let mut generate = || {
            glslang_program_SPIRV_generate_with_options(program.0, input.stage, &mut options);
            let complaints = owned(sys::glslang_program_SPIRV_get_messages(program.0));
            if complaints.lines().any(|line| !line.starts_with("warning")) {
                return Err(complaints);
            }
            let length = sys::glslang_program_SPIRV_get_size(program.0);
            Ok(std::slice::from_raw_parts(sys::glslang_program_SPIRV_get_ptr(program.0), length).to_vec())
        };
        if may_have_arrays
            && let unmapped = generate()?
            && has_too_many_bindings(&unmapped)
        {
            return Ok(unmapped);
        }
        if glslang_program_map_io(program.0) == 0 {
            return Err(owned(sys::glslang_program_get_info_log(program.0)));
        }
        generate()
    })
}

/// glslang assigns a binding to each element of an array in turn, which can take minutes and gigabytes. A shader with
/// this many cannot run, so it goes without.
fn has_too_many_bindings(words: &[u32]) -> bool {
    Module::parse(words).is_ok_and(|module| {
        let counts = resources::list(&module).into_iter().map(|(_, resource)| resource.count as usize);
        counts.sum::<usize>() > 2 * PARAMETER_WORDS
    })
}

fn c_string(text: &str) -> CString {
    CString::new(text).expect("prepared text has no NUL")
}

/// # Safety
/// `text` is null or a C string.
unsafe fn owned(text: *const c_char) -> String {
    // SAFETY: by the contract above.
    if text.is_null() { String::new() } else { unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned() }
}

fn input(text: &CStr, limits: &sys::glslang_resource_t, client: Client) -> sys::glslang_input_t {
    use sys::glslang_target_language_version_t::*;
    use sys::{glslang_client_t as Api, glslang_messages_t as Messages, glslang_target_client_version_t as ApiVersion};
    let spirv = [SPIRV1_0, SPIRV1_1, SPIRV1_2, SPIRV1_3, SPIRV1_4, SPIRV1_5][usize::from(client.spirv_minor)];
    let (client, client_version, rules) = match (client.is_vulkan, client.spirv_minor) {
        (false, _) => (Api::OpenGL, ApiVersion::OpenGL450, Messages::DEFAULT),
        (true, 0) => (Api::Vulkan, ApiVersion::Vulkan1_0, Messages::VULKAN_RULES),
        (true, 1..=4) => (Api::Vulkan, ApiVersion::Vulkan1_1, Messages::VULKAN_RULES),
        (true, _) => (Api::Vulkan, ApiVersion::Vulkan1_2, Messages::VULKAN_RULES),
    };
    sys::glslang_input_t {
        language: sys::glslang_source_t::GLSL,
        stage: sys::glslang_stage_t::Fragment,
        client,
        client_version,
        target_language: sys::glslang_target_language_t::SPIRV,
        target_language_version: spirv,
        code: text.as_ptr(),
        default_version: 100,
        default_profile: sys::glslang_profile_t::None,
        force_default_version_and_profile: 0,
        forward_compatible: 0,
        messages: Messages::SPV_RULES | Messages::SUPPRESS_WARNINGS | rules,
        resource: limits,
        callbacks: sys::glsl_include_callbacks_t {
            include_system: None,
            include_local: None,
            free_include_result: None,
        },
        callbacks_ctx: ptr::null_mut(),
    }
}

struct Shader(*mut sys::glslang_shader_t);

impl Shader {
    fn new(input: &sys::glslang_input_t) -> Self {
        static START: Once = Once::new();
        // SAFETY: glslang is initialised once before any use, and `input` is complete.
        unsafe {
            START.call_once(|| _ = sys::glslang_initialize_process());
            Self(sys::glslang_shader_create(input))
        }
    }

    fn parsed(input: &sys::glslang_input_t, client: Client) -> Outcome<Self> {
        use sys::glslang_shader_options_t as Options;
        let rules = if client.is_vulkan { Options::VULKAN_RULES_RELAXED } else { Options::BINDINGS_PER_RESOURCE_TYPE };
        let shader = Self::new(input);
        // SAFETY: the shader is live, and `input` is complete.
        unsafe {
            sys::glslang_shader_set_options(
                shader.0,
                (Options::AUTO_MAP_BINDINGS | Options::AUTO_MAP_LOCATIONS | rules).0,
            );
            sys::glslang_shader_set_preprocessed_code(shader.0, input.code);
            shader.check(glslang_shader_parse(shader.0, input))?;
        }
        Ok(shader)
    }

    fn check(&self, status: c_int) -> Outcome<()> {
        // SAFETY: the shader is live, and its log is a C string.
        if status == 0 { Err(unsafe { owned(sys::glslang_shader_get_info_log(self.0)) }) } else { Ok(()) }
    }
}

impl Drop for Shader {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { sys::glslang_shader_delete(self.0) }
    }
}

struct Program(*mut sys::glslang_program_t);

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { sys::glslang_program_delete(self.0) }
    }
}

struct Includes<'a, 'b> {
    includer: &'a mut Includer<'b>,
    /// What glslang was handed. It is all freed together, when preprocessing ends.
    answers: Vec<(Box<sys::glsl_include_result_t>, CString, String)>,
}

unsafe extern "C" fn include(
    includes: *mut c_void,
    name: *const c_char,
    _includer: *const c_char,
    depth: usize,
) -> *mut sys::glsl_include_result_t {
    // SAFETY: glslang passes back the pointer that `preprocess` gave it, and a C string.
    let (includes, name) = unsafe { (&mut *includes.cast::<Includes<'_, '_>>(), owned(name)) };
    let Some((label, text)) = (includes.includer)(&name, depth) else { return ptr::null_mut() };
    let label = c_string(&label);
    let answer = sys::glsl_include_result_t {
        header_name: label.as_ptr(),
        header_data: text.as_ptr().cast(),
        header_length: text.len(),
    };
    &raw mut *includes.answers.push_mut((Box::new(answer), label, text)).0
}

extern "C" fn keep_answer(_: *mut c_void, _: *mut sys::glsl_include_result_t) -> c_int {
    0
}
