//! Puts one module's code into another.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::module::{Id, Module};

/// What each id of the absorbed module has become.
pub(crate) struct Renaming(FxHashMap<Id, Id>);

impl Renaming {
    pub(crate) fn of(&mut self, id: Id, module: &mut Module) -> Id {
        *self.0.entry(id).or_insert_with(|| module.fresh_id())
    }

    fn applied(&mut self, mut inst: Instruction, module: &mut Module) -> Instruction {
        let ids = inst.operands.iter_mut().filter_map(Operand::id_ref_any_mut);
        ids.chain(&mut inst.result_type).chain(&mut inst.result_id).for_each(|id| *id = self.of(*id, module));
        inst
    }
}

impl Module {
    /// Adds the globals and functions of `other`. Its entry point becomes a plain function.
    /// No lookup of what was added is valid until the module has been assembled and read again.
    pub(crate) fn absorb(&mut self, other: Self) -> Renaming {
        let (raw, glsl) = (other.raw, self.glsl_instruction_set());
        let imports = raw.ext_inst_imports.iter().filter(|import| import.operands[0] == "GLSL.std.450".into());
        let mut renaming = Renaming(imports.filter_map(|import| Some((import.result_id?, glsl))).collect());
        for global in raw.types_global_values {
            let Some(id) = global.result_id else { continue };
            let Instruction { class, result_type, operands, .. } =
                renaming.applied(Instruction { result_id: None, ..global }, self);
            // These may differ in their decorations. Any other type or constant must stand only once.
            let is_distinct =
                matches!(class.opcode, Op::Variable | Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray);
            let add = if is_distinct { Self::add_global } else { Self::intern };
            renaming.0.insert(id, add(self, class.opcode, result_type, operands));
        }
        for mut function in raw.functions {
            function.all_inst_iter_mut().for_each(|inst| *inst = renaming.applied(inst.clone(), self));
            self.raw.functions.push(function);
        }
        for annotation in raw.annotations {
            let annotation = renaming.applied(annotation, self);
            self.raw.annotations.push(annotation);
        }
        self.raw.capabilities.extend(raw.capabilities);
        self.raw.extensions.extend(raw.extensions);
        renaming
    }
}
