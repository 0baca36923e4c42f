//! Writing each distinct instruction once.

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::code::Code;
use super::tree::{Block, Inst, Stmt};
use crate::compiler::spirv::{Id, Module};

/// The instructions whose values are in scope.
#[derive(Default)]
pub(crate) struct Written {
    values: FxHashMap<Inst, Id>,
    order: Vec<Inst>,
}

impl Written {
    pub(crate) fn get(&self, inst: &Inst) -> Option<Id> {
        self.values.get(inst).copied()
    }

    pub(crate) fn insert(&mut self, inst: Inst, value: Id) {
        self.values.insert(inst.clone(), value);
        self.order.push(inst);
    }

    pub(crate) fn mark(&self) -> usize {
        self.order.len()
    }

    pub(crate) fn forget_since(&mut self, mark: usize) {
        for inst in self.order.drain(mark..) {
            self.values.remove(&inst);
        }
    }
}

/// Appends `block` without its copies, its repeated instructions, and the vectors that it only takes apart again.
pub(crate) fn remove_repeats(block: Block, code: &mut Code<'_>) {
    code.block.extend(Repeats::default().block(block, code.module));
}

#[derive(Default)]
struct Repeats {
    written: Written,
    /// What stands for each value that was removed.
    earlier: FxHashMap<Id, Id>,
    /// The scalars that each vector was built from.
    components: FxHashMap<Id, Vec<Id>>,
}

impl Repeats {
    fn block(&mut self, mut block: Block, module: &Module) -> Block {
        let mark = self.written.mark();
        block.retain_mut(|stmt| {
            match stmt {
                Stmt::Let(id, inst) => return self.is_new(*id, inst, module),
                Stmt::Set(_, value) => self.rename(value),
                Stmt::If(condition, then, otherwise) => {
                    self.rename(condition);
                    [then, otherwise].into_iter().for_each(|arm| *arm = self.block(std::mem::take(arm), module));
                }
                Stmt::Loop(body) => *body = self.block(std::mem::take(body), module),
                Stmt::Get(..) | Stmt::Break => {}
            }
            true
        });
        self.written.forget_since(mark);
        block
    }

    fn rename(&self, value: &mut Id) {
        *value = self.earlier.get(value).copied().unwrap_or(*value);
    }

    fn is_new(&mut self, id: Id, inst: &mut Inst, module: &Module) -> bool {
        inst.args.iter_mut().for_each(|arg| self.rename(arg));
        if !inst.is_repeatable(module) {
            return true;
        }
        let earlier = match self.components.get(inst.args.first().unwrap_or(&0)) {
            _ if inst.is(Op::CopyObject) => Some(inst.args[0]),
            Some(components) if inst.is(Op::CompositeExtract) => Some(components[inst.literals[0] as usize]),
            _ => self.written.get(inst),
        };
        if let Some(earlier) = earlier {
            self.earlier.insert(id, earlier);
            return false;
        }
        let is_vector =
            module.shape(inst.ty).is_some_and(|(_, rows, columns)| (rows as usize, columns) == (inst.args.len(), 1));
        if inst.is(Op::CompositeConstruct) && is_vector {
            self.components.insert(id, inst.args.to_vec());
        }
        self.written.insert(inst.clone(), id);
        true
    }
}
