//! Makes emitted GLSL small.

use rustc_hash::FxHashSet;

use crate::compiler::front::lexer::{self, Kind};
use crate::compiler::reflect::resources::{self, ResourceKind};
use crate::compiler::spirv::{Id, Module, Type, id_of};

/// Drops every name that no caller binds by. SPIRV-Cross then makes up short ones.
pub(super) fn drop_private_names(module: &mut Module) {
    let mut public = FxHashSet::default();
    for (variable, resource) in resources::list(module) {
        public.insert(variable);
        // A buffer is found by its binding, and its members by their offsets.
        if resource.kind != ResourceKind::StorageBuffer {
            add_structs(module, module.pointee(variable).1, &mut public);
        }
    }
    module.raw.debug_names.retain(|name| public.contains(&id_of(&name.operands[0])));
}

fn add_structs(module: &Module, ty: Id, structs: &mut FxHashSet<Id>) {
    let (ty, _) = module.without_arrays(ty);
    if let (Type::Struct(members), true) = (module.describe(ty), structs.insert(ty)) {
        members.into_iter().for_each(|member| add_structs(module, member, structs));
    }
}

/// Leaves white space only where two tokens would run together, and around directives.
pub(super) fn squeeze(glsl: &str) -> String {
    let mut out = String::new();
    let (mut is_after_word, mut is_after_space) = (false, false);
    for line in lexer::lines(glsl) {
        if line.directive().is_some() {
            let text: String = line.0.iter().map(|token| token.text).collect();
            out += &format!("{}{}\n", if out.is_empty() || out.ends_with('\n') { "" } else { "\n" }, text.trim());
            is_after_word = false;
            continue;
        }
        for token in line.0 {
            if token.is_blank() {
                is_after_space = true;
                continue;
            }
            let is_word = matches!(token.kind, Kind::Word | Kind::Number);
            let repeats_sign = ['+', '-'].iter().any(|&sign| token.text.starts_with(sign) && out.ends_with(sign));
            if std::mem::take(&mut is_after_space) && ((is_word && is_after_word) || repeats_sign) {
                out.push(' ');
            }
            out += token.text;
            is_after_word = is_word;
        }
    }
    out + "\n"
}
