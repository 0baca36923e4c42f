//! SPIR-V to GLSL, through SPIRV-Cross.

use spirv_cross2::compile::CompilableTarget;
use spirv_cross2::compile::glsl::{CompilerOptions, GlslVersion};
use spirv_cross2::targets::Glsl;
use spirv_cross2::{Compiler, Module, SpirvCrossError};

use super::target::Target;
use crate::error::{Result, ensure, error};

/// The first version for which SPIRV-Cross writes `precise`.
const PRECISE_SINCE: u32 = 400;

/// The GLSL that a driver gets.
pub(crate) fn for_driver(words: &[u32], target: &Target, is_precise: bool) -> Result<String> {
    let borrows_precise = is_precise && target.glsl < PRECISE_SINCE;
    ensure!(
        !borrows_precise || target.extensions.contains(&"GL_ARB_gpu_shader5"),
        Unsupported,
        "the shader uses `precise`, which this device's GLSL {} lacks",
        target.glsl
    );
    let mut options = Glsl::options();
    options.version = version(if borrows_precise { PRECISE_SINCE } else { target.glsl });
    options.enable_420pack_extension = false;
    // One statement for each instruction keeps reads out of the arms of `?:`, where a driver would branch around them.
    options.common.force_temporary = true;
    let header: Vec<String> = target.extensions.iter().map(|name| format!("#extension {name} : enable")).collect();
    let glsl = write(words, &options, &header)?;
    let (_version_line, rest) = glsl.split_once('\n').unwrap_or_default();
    Ok(format!("#version {}\n{rest}", target.glsl))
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
