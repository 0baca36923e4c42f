//! Makes outputs of the variables that were declared as `out double`, which glslang would have refused.

use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, StorageClass};
use rustc_hash::FxHashMap;

use crate::compiler::front::typed::Declaration;
use crate::compiler::spirv::{Id, Module};

pub(super) fn restore(mut module: Module, declarations: &FxHashMap<String, Declaration>) -> Module {
    let describe = |id: Id| {
        let name = module.name(id, None).filter(|_| module.pointee(id).0 == StorageClass::Private)?;
        Some((id, name.to_owned(), declarations.get(name)?.double_output?))
    };
    let mut outputs = FxHashMap::default();
    for (private, name, location) in module.global_variables().filter_map(describe).collect::<Vec<_>>() {
        let output = module.add_named_variable(&name, StorageClass::Output, module.pointee(private).1);
        module.decorate(output, None, Decoration::Location, Some(location));
        module.raw.entry_points[0].operands.push(Operand::IdRef(output));
        outputs.insert(private, output);
    }
    if outputs.is_empty() {
        return module;
    }
    module.redirect(&outputs, StorageClass::Output);
    let is_kept = |operand: &Operand| operand.id_ref_any().is_none_or(|id| !outputs.contains_key(&id));
    let mut raw = module.raw;
    raw.entry_points[0].operands.retain(is_kept);
    raw.debug_names.retain(|name| is_kept(&name.operands[0]));
    raw.annotations.retain(|annotation| is_kept(&annotation.operands[0]));
    raw.types_global_values.retain(|global| global.result_id.is_none_or(|id| !outputs.contains_key(&id)));
    Module::index(raw)
}
