//! Takes the fragment stage's own variables out of the user's code, before it is inlined.
//!
//! The code gets private variables in their place, which later become slots. What remains is
//! one load each of `gl_FragCoord`, `gl_Layer` and a varying at the start, and one store to each output at the end.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, GlslStd450Op as Glsl, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::resources::{Resource, ResourceKind};
use crate::compiler::spirv::{Id, Module, Number, Type, instruction};
use crate::error::{Result, bail};

/// Whether it is a varying that can stand for the cell's centre: a `vec2`, or a `gl_TexCoord` of one element.
pub(super) fn is_centre(module: &Module, variable: Id, resource: &Resource) -> bool {
    let ty = module.pointee(variable).1;
    let is_texture_coordinate = match module.describe(ty) {
        Type::Array { element, length: Some(1) } => module.shape(element) == Some((Number::Float, 4, 1)),
        _ => false,
    };
    resource.kind == ResourceKind::StageInput
        && (module.shape(ty) == Some((Number::Float, 2, 1))
            || (is_texture_coordinate && resource.name == "gl_TexCoord"))
}

pub(crate) fn privatize(module: &mut Module, resources: &[(Id, Resource)]) -> Result<()> {
    let (mut prologue, mut epilogue) = (Vec::new(), Vec::new());
    let mut replacements = FxHashMap::default();
    for (variable, resource) in resources.iter().filter(|(_, resource)| resource.is_used) {
        use ResourceKind::*;
        let (_, ty) = module.pointee(*variable);
        if !matches!(resource.kind, BuiltinInput | BuiltinOutput | StageOutput)
            && !is_centre(module, *variable, resource)
        {
            continue;
        }
        let private = module.add_variable(StorageClass::Private, ty);
        replacements.insert(*variable, private);
        let value = match resource.kind {
            BuiltinInput => built_in_value(module, *variable, resource, &mut prologue)?,
            StageInput => load(module, *variable, &mut prologue),
            _ => module.zero(ty),
        };
        prologue.push(store(private, value));
        epilogue.extend((resource.kind == StageOutput).then_some((private, *variable)));
    }
    module.redirect(&replacements, StorageClass::Private);
    interpolate_at_centre(module)?;

    let entry = module.entry_function();
    let mut blocks = std::mem::take(&mut module.raw.functions[entry].blocks);
    let after_variables =
        blocks[0].instructions.iter().rposition(|i| i.class.opcode == Op::Variable).map_or(0, |i| i + 1);
    blocks[0].instructions.splice(after_variables..after_variables, prologue);
    for block in &mut blocks {
        let Some(exit) = block.instructions.pop_if(|last| last.class.opcode == Op::Return) else { continue };
        for &(private, output) in &epilogue {
            let value = load(module, private, &mut block.instructions);
            block.instructions.push(store(output, value));
        }
        block.instructions.push(exit);
    }
    module.raw.functions[entry].blocks = blocks;
    // From SPIR-V 1.4 on, an entry point lists every global that it uses.
    if module.raw.header.as_ref().is_some_and(|header| header.version() >= (1, 4)) {
        module.raw.entry_points[0].operands.extend(replacements.into_values().map(Operand::IdRef));
    }
    Ok(())
}

/// A cell's centroid and its one sample are both at its centre, so these functions only load the varying.
fn interpolate_at_centre(module: &mut Module) -> Result<()> {
    for inst in module.raw.functions.iter_mut().flat_map(|function| function.all_inst_iter_mut()) {
        let [_, Operand::LiteralExtInstInteger(function), Operand::IdRef(varying), ..] = inst.operands[..] else {
            continue;
        };
        match Glsl::from_u32(function) {
            Some(Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample) => {
                *inst = Instruction::new(Op::Load, inst.result_type, inst.result_id, vec![Operand::IdRef(varying)]);
            }
            Some(Glsl::InterpolateAtOffset) => bail!(
                Unsupported,
                "interpolateAtOffset needs a vertex stage. Add the offset, divided by the destination's size, to the varying"
            ),
            _ => {}
        }
    }
    Ok(())
}

fn store(pointer: Id, value: Id) -> Instruction {
    instruction(Op::Store, [pointer, value].map(Operand::IdRef))
}

fn load(module: &mut Module, pointer: Id, code: &mut Vec<Instruction>) -> Id {
    let (_, ty) = module.pointee(pointer);
    let value = module.fresh_value(ty);
    code.push(Instruction::new(Op::Load, Some(ty), Some(value), vec![Operand::IdRef(pointer)]));
    value
}

/// The value that a built-in input has when one rectangle is drawn with one sample per cell.
fn built_in_value(module: &mut Module, variable: Id, resource: &Resource, code: &mut Vec<Instruction>) -> Result<Id> {
    let (_, ty) = module.pointee(variable);
    // Only Vulkan's rules fix the types of built-ins.
    let is = |name: &str| resource.type_name == name && module.without_arrays(ty).0 == ty;
    let is_mask = module.length(ty) == Some(1) && matches!(resource.type_name.as_str(), "int" | "uint");
    Ok(match module.decoration(variable, None, Decoration::BuiltIn).and_then(BuiltIn::from_u32) {
        Some(BuiltIn::FragCoord) if is("vec4") => load(module, variable, code),
        Some(BuiltIn::Layer) if is("int") || is("uint") => load(module, variable, code),
        Some(BuiltIn::FrontFacing) if is("bool") => module.bool(true),
        Some(BuiltIn::SamplePosition) if is("vec2") => repeated(module, ty, 0.5f32.to_bits()),
        Some(BuiltIn::SampleMask) if is_mask => repeated(module, ty, 1),
        Some(
            BuiltIn::PointCoord
            | BuiltIn::SampleId
            | BuiltIn::PrimitiveId
            | BuiltIn::ViewportIndex
            | BuiltIn::HelperInvocation,
        ) => module.zero(ty),
        _ => bail!(Unsupported, "the shader uses the builtin_input '{}', which a cell does not have", resource.name),
    })
}

/// A vector or array constant whose parts all have these bits.
fn repeated(module: &mut Module, ty: Id, bits: u32) -> Id {
    let part = module.intern(Op::Constant, Some(module.part_type(ty, 0)), vec![Operand::LiteralBit32(bits)]);
    module.intern(Op::ConstantComposite, Some(ty), vec![Operand::IdRef(part); module.length(ty).unwrap_or(1) as usize])
}
