//! From GLSL of any version to SPIR-V.
//!
//! Each text of a [`Unit`] is prepared, glslang [preprocesses](preprocess) them as one, [`dialect`] translates the
//! result into recent GLSL of the [same meaning](typed), and glslang compiles that.
//! Lines stay where they are throughout.

mod complexity;
mod diagnostics;
mod dialect;
mod expansion;
mod extensions;
mod glslang;
mod hints;
pub(crate) mod lexer;
mod masking;
mod preprocess;
mod short_circuit;
mod source;
mod typed;
mod unit;
mod version;

use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;

use self::dialect::{NAME_PREFIX, Translation};
pub(crate) use self::glslang::Client;
use self::preprocess::Prepared;
pub(crate) use self::source::Source;
use self::typed::Declaration;
pub(crate) use self::unit::{Unit, extension_lines};
use self::version::Version;
use super::options::Options;
use super::spirv::{Id, Module, instruction};
use crate::error::{Error, ErrorKind, Result, bail};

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
    let declarations = &findings.declarations;
    let initialized = declarations
        .iter()
        .filter(|(_, declaration)| declaration.is_initialized_uniform)
        .min_by_key(|(_, declaration)| declaration.place);
    if let Some((name, _)) = initialized.filter(|_| client.is_vulkan) {
        bail!(Unsupported, "the constant '{name}' has an initialiser, which a Vulkan target cannot hold");
    }
    text += &extensions.lines_for_glslang();
    text += &code;
    let complain = |log: String| {
        let error = diagnostics::from_log(&log, &unit.sources, |message| hints::explain(message, &findings));
        hints::for_whole(&code).map_or(error.clone(), |hint| Error::new(error.kind(), format!("{error}\n{hint}")))
    };
    if let Some(token) = &findings.unread {
        glslang::check(&text, client)?.map_err(complain)?;
        bail!(Unsupported, "the shader has the syntax of an extension that is not supported, at '{token}'");
    }
    // From SPIR-V 1.4 on, a copy between two layouts is one instruction.
    let needs_logical_copies = findings.copies_large_members && client.may_be_newer;
    let client = Client { spirv_minor: client.spirv_minor.max(if needs_logical_copies { 4 } else { 0 }), ..client };
    let words = glslang::compile(&text, client, options.debug)?.map_err(complain)?;

    let mut raw = Module::parse(&words)?.raw;
    restore_names(&mut raw, unit, options);
    take_remainders_as_in_c(&mut raw);
    let mut module = Module::index(raw);
    assign_output_locations(&mut module, declarations);
    part_uniform_locations(&mut module, declarations);
    if findings.has_upper_left_origin {
        module.mark_origin_as_chosen();
    } else if client.may_be_newer {
        module.forget_origin();
    }
    if options.no_short_circuit {
        short_circuit::evaluate_both_sides(&mut module);
    }
    Ok(Compiled { module, extensions: extensions.given })
}

/// Puts the user's names back in place of those that glslang was given.
fn restore_names(module: &mut rspirv::dr::Module, unit: &Unit, options: &Options) {
    module.debug_string_source.retain(|debug| debug.class.opcode != Op::SourceExtension);
    let named = module.debug_names.iter_mut().chain(&mut module.debug_string_source).chain(&mut module.entry_points);
    for (opcode, operand) in named.flat_map(|inst| inst.operands.iter_mut().map(|operand| (inst.class.opcode, operand)))
    {
        let Operand::LiteralString(name) = operand else { continue };
        let source = diagnostics::index_of(name).and_then(|index| unit.sources.get(index));
        *name = match (opcode, source, &options.entry) {
            (Op::String, Some(source), _) => source.name.replace('\0', ""),
            (Op::EntryPoint, _, Some(entry)) => entry.clone(),
            _ => name.replace(NAME_PREFIX, ""),
        };
    }
}

/// GLSL leaves the sign of `%` open. Drivers give it that of the dividend, and glslang that of the divisor.
fn take_remainders_as_in_c(module: &mut rspirv::dr::Module) {
    for inst in module.all_inst_iter_mut() {
        match (inst.class.opcode, inst.operands.first_mut()) {
            (Op::SMod, _) => inst.class = instruction(Op::SRem, []).class,
            (_, Some(Operand::LiteralSpecConstantOpInteger(op @ Op::SMod))) => *op = Op::SRem,
            _ => {}
        }
    }
}

/// glslang numbers the uniforms that have no location from 0, over those that have one. This moves them past those.
fn part_uniform_locations(module: &mut Module, declarations: &FxHashMap<String, Declaration>) {
    let uniforms = module.global_variables().filter(|&id| module.pointee(id).0 == StorageClass::UniformConstant);
    let located = uniforms.filter_map(|id| Some((id, module.decoration(id, None, Decoration::Location)?)));
    let (own, assigned): (Vec<_>, Vec<_>) = located.partition(|&(id, _)| {
        module.name(id, None).and_then(|name| declarations.get(name)).is_some_and(|declared| declared.has_location)
    });
    let ends = own.iter().map(|&(id, location)| location.saturating_add(module.scalar_count(module.pointee(id).1)));
    let Some(end) = ends.max() else { return };
    for (id, location) in assigned {
        module.decorate(id, None, Decoration::Location, Some(location.saturating_add(end)));
    }
}

/// Outputs with no location of their own follow those that have one, in the order of their declarations.
fn assign_output_locations(module: &mut Module, declarations: &FxHashMap<String, Declaration>) {
    let is_output = |&id: &Id| {
        module.pointee(id).0 == StorageClass::Output && module.decoration(id, None, Decoration::BuiltIn).is_none()
    };
    let describe = |id: Id| {
        let declaration = module.name(id, None).and_then(|name| declarations.get(name));
        let own = module
            .decoration(id, None, Decoration::Location)
            .filter(|_| declaration.is_none_or(|declaration| declaration.has_location));
        (own.is_none(), own, declaration.map(|declaration| declaration.place), id)
    };
    let mut outputs: Vec<_> = module.global_variables().filter(is_output).map(describe).collect();
    outputs.sort_unstable();
    let mut next = 0;
    for (_, own, _, id) in outputs {
        let location = own.unwrap_or(next);
        module.decorate(id, None, Decoration::Location, Some(location));
        next = location.saturating_add(module.without_arrays(module.pointee(id).1).1);
    }
}
