//! Follows pointers into a call's constants and into tables, so that what is loaded from them is known.

use super::Values;
use crate::compiler::analysis::facts::{Fact, Grounded};
use crate::compiler::ir::{Inst, is_in_buffer};
use crate::compiler::spirv::Id;

impl Values<'_> {
    /// Whether this kernel leaves alone what a pointer points to.
    pub(super) fn holds_still(&self, pointer: Id) -> bool {
        if is_in_buffer(self.module, pointer) { !self.buffers_change } else { self.is_in_table(pointer) }
    }

    fn is_in_table(&self, pointer: Id) -> bool {
        self.givens.tables.contains_key(&pointer) || self.knowledge.table_pointers.contains(&pointer)
    }

    pub(super) fn access_chain(&mut self, inst: Inst) -> Id {
        let (mut known, (_, mut ty)) = (self.fact(inst.args[0]), self.module.pointee(inst.args[0]));
        for &index in &inst.args[1..] {
            let (Some(base), Some(Grounded { fact: Fact::Word(index), needs })) = (known.take(), self.fact(index))
            else {
                break;
            };
            let fact = match base.fact {
                Fact::Parameter(word) => Some(Fact::Parameter(word.wrapping_add(self.module.part_offset(ty, index)))),
                Fact::Constant(constant) => self.constant_part(constant, index).map(Fact::Constant),
                _ => None,
            };
            (known, ty) =
                (fact.map(|fact| Grounded { fact, needs: base.needs | needs }), self.module.part_type(ty, index));
        }
        let is_in_table = self.is_in_table(inst.args[0]);
        let pointer = self.write(inst);
        self.knowledge.table_pointers.extend(is_in_table.then_some(pointer));
        self.noting(pointer, known)
    }

    /// A load, with whatever is known about the scalar or vector that it gives.
    pub(super) fn load_known(&mut self, inst: Inst) -> Id {
        let (source, shape) = (self.fact(inst.args[0]), self.module.shape(inst.ty));
        if let Some(Grounded { fact: Fact::Constant(constant), needs: 0 }) = source {
            return constant;
        }
        let value = self.write(inst);
        let (Some(source), Some((_, rows, 1))) = (source, shape) else { return value };
        let components = self.components(value);
        for (index, &component) in (0..).zip(&components) {
            let known = match source.fact {
                Fact::Parameter(first) => self.fact_of_word(component, first.wrapping_add(index)),
                Fact::Constant(constant) if rows == 1 => self.fact(constant),
                Fact::Constant(constant) => self.constant_part(constant, index).and_then(|part| self.fact(part)),
                _ => None,
            };
            if let Some(Grounded { fact, needs }) = known {
                self.knowledge.learn(component, Grounded { fact, needs: needs | source.needs });
            }
        }
        if rows > 1 {
            self.knowledge.components.insert(value, components);
        }
        value
    }
}
