//! Finds what a kernel really uses, once it has been inlined and its dead code is gone.

use rspirv::spirv::Op;
use rustc_hash::FxHashSet;

use super::interface::{Input, Interface};
use super::resources::{self, Resource, ResourceKind};
use super::stage::is_centre;
use crate::compiler::ir::{Body, Definitions, Stmt, walk};
use crate::compiler::spirv::{Id, Module, Type};
use crate::error::{Result, bail};

/// The inputs that `indices` into `variable` may lead to. There are several if an index is not a constant.
pub(crate) fn inputs_at(interface: &Interface, module: &Module, variable: Id, indices: &[Id]) -> Vec<usize> {
    let may_be = |input: &Input| {
        input.variable == variable
            && input.path.len() == indices.len()
            && input
                .path
                .iter()
                .zip(indices)
                .all(|(&step, &index)| module.constant_bits(index).is_none_or(|i| i == step))
    };
    (0..interface.inputs.len()).filter(|&index| may_be(&interface.inputs[index])).collect()
}

fn check_bindable(module: &Module, variable: Id, resource: &Resource) -> Result<()> {
    use ResourceKind::*;
    let Resource { kind, name, .. } = resource;
    match kind {
        StageInput if is_centre(module, variable, resource) => Ok(()),
        StageInput => bail!(
            Unsupported,
            "the shader uses the {kind} '{name}', but there is no vertex stage. One `in vec2`, or gl_TexCoord[0], is the \
             cell's centre from 0 to 1. Work out other values from that, or declare them as `uniform`"
        ),
        StageOutput | BuiltinInput | BuiltinOutput => Ok(()),
        SampledImage | PlainUniform | UniformBuffer | PushConstantBuffer | StorageBuffer | AtomicCounter => Ok(()),
        _ => bail!(Unsupported, "the shader uses the {kind} '{name}', which no call can bind"),
    }
}

/// For code that cannot become a tree: refuses a resource that it mentions and no call can bind, as the likely cause.
pub(crate) fn check_mentions(resources: &[(Id, Resource)], module: &Module) -> Result<()> {
    let ids = resources::referenced(module);
    resources
        .iter()
        .filter(|(variable, _)| ids.contains(variable))
        .try_for_each(|(variable, resource)| check_bindable(module, *variable, resource))
}

/// Records what the code uses, and refuses what it uses but no call can bind.
pub(crate) fn mark_uses(
    interface: &mut Interface,
    resources: Vec<(Id, Resource)>,
    module: &Module,
    (block, body): (&[Stmt], &Body),
) -> Result<()> {
    let definitions = Definitions::of_references(block, module);
    let (mut used, mut written, mut samplers) = (FxHashSet::<Id>::default(), FxHashSet::default(), Vec::new());
    walk(block, &mut |stmt| {
        let Stmt::Let(id, inst) = stmt else { return };
        used.extend(&inst.args);
        if inst.has_effect() && !inst.is(Op::AtomicLoad) {
            written.extend(inst.args.iter().map(|&arg| definitions.trace(arg).0));
        }
        if inst.is(Op::Load) && matches!(module.describe(inst.ty), Type::SampledImage(_)) {
            samplers.push((definitions.trace(*id), inst.ty));
        }
    });

    let mut read = FxHashSet::default();
    for ((variable, indices), ty) in samplers {
        let inputs = inputs_at(interface, module, variable, &indices);
        if inputs.is_empty() {
            let name =
                resources.iter().find(|resource| resource.0 == variable).map_or("?", |resource| &resource.1.name);
            bail!(
                Unsupported,
                "'{name}' is a {}, but arrays are 2D, rectangle or 3D samplers",
                resources::type_name(module, ty)
            );
        }
        read.extend(inputs);
    }
    let inputs = interface.inputs.iter_mut().enumerate().filter(|(index, _)| read.contains(index));
    for (unit, (_, input)) in (0..).zip(inputs) {
        input.unit = Some(unit);
    }
    for binding in interface.buffers.iter_mut().chain(&mut interface.counters) {
        (binding.is_used, binding.is_written) = (used.contains(&binding.variable), written.contains(&binding.variable));
    }
    for output in &mut interface.outputs {
        output.is_written = body.outputs.contains_key(&output.variable);
    }

    for (variable, mut resource) in resources {
        use ResourceKind::*;
        if !matches!(resource.kind, StageOutput | BuiltinInput | BuiltinOutput) {
            resource.is_used = used.contains(&variable);
            resource.is_used.then(|| check_bindable(module, variable, &resource)).transpose()?;
        }
        interface.resources.push(resource);
    }
    check_one_varying(interface)
}

fn check_one_varying(interface: &Interface) -> Result<()> {
    let spelled = |name| if name == "gl_TexCoord" { "gl_TexCoord[0].xy" } else { name };
    let mut names = interface.varyings().map(|resource| spelled(&resource.name));
    let Some((first, second)) = names.next().zip(names.next()) else { return Ok(()) };
    let (kept, other) = if second.starts_with("gl_") { (second, first) } else { (first, second) };
    bail!(
        Unsupported,
        "the shader uses the stage_inputs '{kept}' and '{other}', but only one can be the cell's centre from 0 to 1. \
         Declare each other one with no `in` or `varying`, and set it at the start of main, as in `{other} = {kept};`"
    )
}
