//! Puts one variable in the place of another.

use rspirv::dr::Operand;
use rspirv::spirv::{Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::module::{Id, Module, id_of};

impl Module {
    /// Makes the code use each replacement for its variable, and retypes the pointers that are derived from it.
    pub(crate) fn redirect(&mut self, replacements: &FxHashMap<Id, Id>, class: StorageClass) {
        let mut functions = std::mem::take(&mut self.raw.functions);
        let mut moved: FxHashSet<Id> = replacements.values().copied().collect();
        for inst in functions.iter_mut().flat_map(|function| function.all_inst_iter_mut()) {
            for id in inst.operands.iter_mut().filter_map(Operand::id_ref_any_mut) {
                *id = replacements.get(id).copied().unwrap_or(*id);
            }
            let derives = matches!(inst.class.opcode, Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject);
            if let Some(pointer) = inst.result_id.filter(|_| derives && moved.contains(&id_of(&inst.operands[0]))) {
                let (_, pointee) = self.pointee(pointer);
                inst.result_type = Some(self.pointer_type(class, pointee));
                moved.insert(pointer);
            }
        }
        self.raw.functions = functions;
    }
}
