//! In SPIR-V a value is visible wherever its definition dominates. In the tree it ends with its block.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::ir::{Block, Code, Definitions, Emit, Slot, Stmt};
use crate::compiler::spirv::{Id, Module};

/// Carries each value that is used beyond its block in a slot. A reference is computed again instead.
pub(super) fn keep_values_in_scope(block: Block, module: &mut Module) -> Block {
    let references = Definitions::of_references(&block, module);
    let mut scopes = Scopes { references, visible: FxHashSet::default(), slots: FxHashMap::default() };
    let mut code = Code::new(module);
    scopes.read_from_slots(block, &mut code);
    scopes.write_to_slots(code.block)
}

struct Scopes {
    references: Definitions,
    visible: FxHashSet<Id>,
    slots: FxHashMap<Id, Slot>,
}

impl Scopes {
    fn read_from_slots(&mut self, block: Block, code: &mut Code<'_>) {
        let mut defined = Vec::new();
        for mut stmt in block {
            match &mut stmt {
                Stmt::Let(id, inst) => {
                    inst.args.iter_mut().for_each(|arg| *arg = self.reach(*arg, code));
                    defined.extend(self.visible.insert(*id).then_some(*id));
                }
                Stmt::Get(id, _) => defined.extend(self.visible.insert(*id).then_some(*id)),
                Stmt::Set(_, value) => *value = self.reach(*value, code),
                Stmt::If(condition, then, otherwise) => {
                    *condition = self.reach(*condition, code);
                    for arm in [then, otherwise] {
                        *arm = code.nested(|code| self.read_from_slots(std::mem::take(arm), code));
                    }
                }
                Stmt::Loop(body) => *body = code.nested(|code| self.read_from_slots(std::mem::take(body), code)),
                Stmt::Break => {}
            }
            code.block.push(stmt);
        }
        defined.iter().for_each(|id| _ = self.visible.remove(id));
    }

    fn reach(&mut self, id: Id, code: &mut Code<'_>) -> Id {
        if self.visible.contains(&id) || code.module.global(id).is_some() {
            return id;
        }
        if let Some(mut inst) = self.references.0.get(&id).cloned() {
            inst.args.iter_mut().for_each(|arg| *arg = self.reach(*arg, code));
            return code.push(inst);
        }
        let slot = *self.slots.entry(id).or_insert_with(|| code.module.fresh_value(code.module.type_of(id)));
        code.get(slot)
    }

    fn write_to_slots(&self, block: Block) -> Block {
        let mut out = Block::with_capacity(block.len());
        for stmt in block {
            match stmt {
                Stmt::Let(id, _) | Stmt::Get(id, _) => {
                    out.push(stmt);
                    out.extend(self.slots.get(&id).map(|&slot| Stmt::Set(slot, id)));
                }
                Stmt::If(condition, then, otherwise) => {
                    out.push(Stmt::If(condition, self.write_to_slots(then), self.write_to_slots(otherwise)));
                }
                Stmt::Loop(body) => out.push(Stmt::Loop(self.write_to_slots(body))),
                other => out.push(other),
            }
        }
        out
    }
}
