//! SPIR-V to GLSL, through SPIRV-Cross.

use spirv_cross2::compile::CompilableTarget;
use spirv_cross2::compile::glsl::{CompilerOptions, GlslVersion};
use spirv_cross2::targets::Glsl;
use spirv_cross2::{Compiler, Module, SpirvCrossError};

use crate::compiler::target::Target;
use crate::error::{Result, error};

/// The GLSL that a driver gets. Where the device has `precise`, every float is.
pub(super) fn for_driver(words: &[u32], target: &Target, has_float_atomics: bool) -> Result<String> {
    let mut options = Glsl::options();
    options.version = version(target.glsl);
    options.enable_420pack_extension = false;
    // One statement for each instruction keeps reads out of the arms of `?:`, where a driver would branch around them.
    options.common.force_temporary = true;
    let is_needed = |name: &&&str| has_float_atomics || !name.contains("atomic_float");
    let header: Vec<String> =
        target.extensions.iter().filter(is_needed).map(|name| format!("#extension {name} : enable")).collect();
    let glsl = write(words, &options, &header)?;
    Ok(if target.has_precise() { with_precise_locals(&glsl, target) } else { glsl })
}

/// SPIRV-Cross would mark only floats. Where conditions need it too, all locals get it: Mesa takes a pass over the
/// shader for each one that it has to infer it for.
fn with_precise_locals(glsl: &str, target: &Target) -> String {
    let is_float =
        |ty: &str| ["float", "double", "vec", "dvec", "mat", "dmat", "f16"].iter().any(|start| ty.starts_with(start));
    let needs_it =
        |ty: &str| ty.chars().all(|c| c.is_alphanumeric() || c == '_') && (target.inverts_comparisons || is_float(ty));
    let (declarations, main) = glsl.split_at(glsl.find("void main()").unwrap_or_default());
    let lines = main.lines().flat_map(|line| {
        let (indent, statement) = line.split_at(line.len() - line.trim_start().len());
        let is_declaration = statement.split_once(" _").is_some_and(|(ty, _)| needs_it(ty));
        [indent, if is_declaration { "precise " } else { "" }, statement, "\n"]
    });
    [declarations].into_iter().chain(lines).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    Desktop(u32),
    Es,
    Vulkan,
}

/// The GLSL that is emitted for the user.
pub(crate) fn for_people(words: &[u32], dialect: Dialect, header: &[String]) -> Result<String> {
    let mut options = Glsl::options();
    options.version = match dialect {
        Dialect::Desktop(number) => version(number),
        Dialect::Es => GlslVersion::Glsl310Es,
        Dialect::Vulkan => GlslVersion::Glsl450,
    };
    options.vulkan_semantics = dialect == Dialect::Vulkan;
    write(words, &options, header)
}

fn write(words: &[u32], options: &CompilerOptions, header: &[String]) -> Result<String> {
    let write = || -> Result<String, SpirvCrossError> {
        let mut compiler = Compiler::<Glsl>::new(Module::from_words(words))?;
        header.iter().try_for_each(|line| compiler.add_header_line(line.as_str()))?;
        Ok(compiler.compile(options)?.to_string())
    };
    write().map_err(|cause| error!(Unsupported, "the shader cannot be written as this GLSL: {cause}"))
}

fn version(number: u32) -> GlslVersion {
    match number {
        ..140 => GlslVersion::Glsl130,
        140 => GlslVersion::Glsl140,
        150 => GlslVersion::Glsl150,
        330 => GlslVersion::Glsl330,
        400 => GlslVersion::Glsl400,
        410 => GlslVersion::Glsl410,
        420 => GlslVersion::Glsl420,
        430 => GlslVersion::Glsl430,
        440 => GlslVersion::Glsl440,
        450 => GlslVersion::Glsl450,
        _ => GlslVersion::Glsl460,
    }
}
