//! Makes glslang's module say what the shader meant.

mod double_outputs;
mod locations;
mod short_circuit;

use rspirv::dr::Operand;
use rspirv::spirv::Op;

use super::glslang::Client;
use super::names::{NAME_PREFIX, index_of};
use super::source::Source;
use super::typed::Findings;
use crate::compiler::options::Options;
use crate::compiler::spirv::{Module, instruction};
use crate::error::Result;

pub(super) fn repaired(
    words: &[u32],
    sources: &[Source],
    findings: &Findings,
    options: &Options,
    client: Client,
) -> Result<Module> {
    let mut raw = Module::parse(words)?.raw;
    restore_names(&mut raw, sources, options);
    take_remainders_as_in_c(&mut raw);
    restore_nans(&mut raw, findings);
    let mut module = double_outputs::restore(Module::index(raw), &findings.declarations);
    locations::assign_outputs(&mut module, &findings.declarations);
    locations::part_uniforms(&mut module, &findings.declarations);
    if findings.has_upper_left_origin {
        module.mark_origin_as_chosen();
    } else if client.may_be_newer {
        module.forget_origin();
    }
    if options.no_short_circuit {
        short_circuit::evaluate_both_sides(&mut module);
    }
    Ok(module)
}

/// Puts the user's names back in place of those that glslang was given.
fn restore_names(module: &mut rspirv::dr::Module, sources: &[Source], options: &Options) {
    module.debug_string_source.retain(|debug| debug.class.opcode != Op::SourceExtension);
    let named = module.debug_names.iter_mut().chain(&mut module.debug_string_source).chain(&mut module.entry_points);
    for (opcode, operand) in named.flat_map(|inst| inst.operands.iter_mut().map(|operand| (inst.class.opcode, operand)))
    {
        let Operand::LiteralString(name) = operand else { continue };
        let source = index_of(name).and_then(|index| sources.get(index));
        *name = match (opcode, source, &options.entry) {
            (Op::String, Some(source), _) => source.name.replace('\0', ""),
            (Op::EntryPoint, _, Some(entry)) => entry.clone(),
            _ => name.replace(NAME_PREFIX, ""),
        };
    }
}

fn restore_nans(module: &mut rspirv::dr::Module, findings: &Findings) {
    let floats = module.types_global_values.iter().filter(|inst| inst.class.opcode == Op::TypeFloat);
    let floats: Vec<_> = floats.map(|ty| ty.result_id).collect();
    for constant in module.types_global_values.iter_mut().filter(|inst| floats.contains(&inst.result_type)) {
        if let [Operand::LiteralBit32(bits)] = &mut constant.operands[..] {
            *bits = *findings.nans.get(bits).unwrap_or(bits);
        }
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
