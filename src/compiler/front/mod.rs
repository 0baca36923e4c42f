//! From GLSL of any version to SPIR-V.
//!
//! Each text is [prepared](source), glslang preprocesses them as one, [`dialect`] translates the result into the
//! newest GLSL, and glslang compiles that. Lines stay where they are throughout.

mod diagnostics;
mod dialect;
mod expansion;
mod glslang;
pub(crate) mod lexer;
mod source;
mod version;

use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, StorageClass};
use rustc_hash::FxHashMap;

use self::dialect::{CORE_EXTENSIONS, NAME_PREFIX, Translation};
pub(crate) use self::glslang::Client;
pub(crate) use self::source::Source;
use self::version::Version;
use super::limits::EXPANDED_BYTES;
use super::spirv::{Id, Module};
use crate::error::{ErrorKind, Result};

/// Lets `#line` and `#include` name a text.
const NAMED_LINES: &str = "#extension GL_GOOGLE_include_directive : enable\n";

pub(crate) fn compile(sources: &[Source]) -> Result<Module> {
    let declared = sources.iter().map(Source::version).collect::<Result<Vec<_>>>()?;
    let version = declared.into_iter().flatten().max().unwrap_or(Version::UNDECLARED);
    let mut text = String::new();
    for (index, source) in sources.iter().enumerate() {
        text += &format!("#line 1 \"{}\"\n{}", diagnostics::label(index), source.prepared(version)?);
    }
    let mut macros = expansion::Macros::default();
    macros.learn(&text);
    macros.cost(&text, EXPANDED_BYTES)?;
    let attempt = |compiled_as: &str| compile_as(compiled_as, &text, version, sources);
    let (first, others) = version.compiled_as().split_first().expect("there is a version");
    others.iter().fold(attempt(first), |outcome, next| match outcome {
        Err(error) if error.kind() == ErrorKind::Compile => attempt(next),
        settled => settled,
    })
}

fn compile_as(compiled_as: &str, text: &str, version: Version, sources: &[Source]) -> Result<Module> {
    let mut header = format!("#version {compiled_as}\n{NAMED_LINES}");
    let preamble: String = CORE_EXTENSIONS.iter().map(|name| format!("#define {name} 1\n")).collect();
    let failed = |log: String| diagnostics::from_log(&log, sources);
    let text = glslang::preprocess(&[&header, text].concat(), &preamble, Client::OpenGl, &mut |_, _, _, _| None).map_err(failed)?;

    let Translation { code, extensions, order } = dialect::translate(&text, version)?;
    for (name, behaviour) in extensions.iter().filter(|(name, _)| !CORE_EXTENSIONS.contains(&name.as_str())) {
        header += &format!("#extension {name} : {behaviour}\n");
    }
    let words = glslang::compile(&(header + &code), Client::OpenGl, false).map_err(failed)?;
    let mut module = Module::parse(&words)?;
    for operand in module.raw.debug_names.iter_mut().flat_map(|name| &mut name.operands) {
        if let Operand::LiteralString(name) = operand {
            *name = name.replace(NAME_PREFIX, "");
        }
    }
    let mut module = Module::index(module.raw);
    assign_output_locations(&mut module, &order);
    Ok(module)
}

/// Outputs with no location follow those that have one, in the order of their declarations.
fn assign_output_locations(module: &mut Module, order: &FxHashMap<String, usize>) {
    let is_output = |&id: &Id| {
        module.pointee(id).0 == StorageClass::Output && module.decoration(id, None, Decoration::BuiltIn).is_none()
    };
    let mut outputs: Vec<Id> = module.global_variables().filter(is_output).collect();
    outputs.sort_by_key(|&id| {
        let declared_at = module.name(id, None).and_then(|name| order.get(name));
        (module.decoration(id, None, Decoration::Location).unwrap_or(u32::MAX), declared_at.copied())
    });
    let mut next = 0;
    for id in outputs {
        let location = module.decoration(id, None, Decoration::Location).unwrap_or(next);
        module.decorate(id, None, Decoration::Location, Some(location));
        next = location.saturating_add(module.without_arrays(module.pointee(id).1).1);
    }
}
