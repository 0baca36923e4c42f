//! Gives outputs and uniforms the locations that a driver would.

use rspirv::spirv::{Decoration, StorageClass};
use rustc_hash::FxHashMap;

use crate::compiler::front::typed::Declaration;
use crate::compiler::spirv::{Id, Module};

/// glslang numbers the uniforms that have no location from 0, over those that have one. This moves them past those.
pub(super) fn part_uniforms(module: &mut Module, declarations: &FxHashMap<String, Declaration>) {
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
pub(super) fn assign_outputs(module: &mut Module, declarations: &FxHashMap<String, Declaration>) {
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
