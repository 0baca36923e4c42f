//! From GLSL of any version to SPIR-V.
//!
//! 1. A [`Unit`] gathers the shader's [`Source`]s and the files that they include.
//! 2. [`preprocess`] has glslang expand them into one text.
//! 3. [`dialect`] respells that as recent GLSL, and [`typed`] keeps what it meant at its own version.
//! 4. [`glslang`] compiles the result. Where it refuses, [`messages`] says why.
//! 5. [`repairs`] mends the module.
//!
//! Lines stay where they are throughout.

mod built_in_limits;
mod dialect;
mod extensions;
mod glslang;
pub(crate) mod lexer;
mod library;
mod messages;
mod names;
mod preprocess;
mod repairs;
mod source;
mod typed;
mod unit;
mod version;

use self::dialect::Translation;
pub(crate) use self::extensions::extension_lines;
pub(crate) use self::glslang::Client;
use self::preprocess::Prepared;
pub(crate) use self::source::Source;
pub(crate) use self::unit::Unit;
use self::version::Version;
use super::options::Options;
use super::spirv::Module;
use crate::error::{ErrorKind, Result, bail};

/// Lets `#line` and `#include` name a text.
const NAMED_LINES: &str = "#extension GL_GOOGLE_include_directive : enable\n";

/// The preprocessor sees none of the shader's own extensions, and would refuse `1UL`. The parser still judges it.
const LONG_LITERALS: &str = "#extension GL_ARB_gpu_shader_int64 : enable\n";

pub(crate) struct Compiled {
    pub(crate) module: Module,
    /// Each `#extension` of the source and the options, as its name and behaviour.
    pub(crate) extensions: Vec<(String, String)>,
}

pub(crate) fn compile(unit: &Unit, options: &Options, client: Client) -> Result<Compiled> {
    let version = unit.version()?.unwrap_or(Version::UNDECLARED);
    let prepared = Prepared::new(unit, version)?;
    let attempt = |&(compiled_as, level): &(&str, u32)| -> Result<Compiled> {
        let header = format!("#version {compiled_as}\n{NAMED_LINES}");
        let literals = if compiled_as.ends_with("es") { "" } else { LONG_LITERALS };
        let translation =
            dialect::translate(&prepared.preprocess(&(header.clone() + literals), client)?, version, level, options)?;
        compile_translation(header, translation, unit, options, client)
    };
    let attempts = version.attempts();
    let (first, others) = attempts.split_first().expect("there is a version");
    others.iter().fold(attempt(first), |outcome, next| match outcome {
        Err(error) if error.kind() == ErrorKind::Compile => attempt(next),
        settled => settled,
    })
}

fn compile_translation(
    mut text: String,
    translation: Translation,
    unit: &Unit,
    options: &Options,
    client: Client,
) -> Result<Compiled> {
    let Translation { code, extensions, findings } = translation;
    let initialized = findings
        .declarations
        .iter()
        .filter(|(_, declaration)| declaration.is_initialized_uniform)
        .min_by_key(|(_, declaration)| declaration.place);
    if let Some((name, _)) = initialized.filter(|_| client.is_vulkan) {
        bail!(Unsupported, "the constant '{name}' has an initialiser, which a Vulkan target cannot hold");
    }
    text += &extensions.lines_for_glslang();
    text += &code;
    let complain = |log: String| messages::of_parser(&log, &unit.sources, &code, &findings);
    if let Some(token) = &findings.unread {
        glslang::check(&text, client)?.map_err(complain)?;
        bail!(Unsupported, "the shader has the syntax of an extension that is not supported, at '{token}'");
    }
    // From SPIR-V 1.4 on, a copy between two layouts is one instruction.
    let needs_logical_copies = findings.copies_large_members && client.may_be_newer;
    let client = Client { spirv_minor: client.spirv_minor.max(if needs_logical_copies { 4 } else { 0 }), ..client };
    let words = glslang::compile(&text, client, options.debug)?.map_err(complain)?;
    let module = repairs::repaired(&words, &unit.sources, &findings, options, client)?;
    Ok(Compiled { module, extensions: extensions.given })
}
