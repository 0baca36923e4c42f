//! Removes copies of arrays and structs that are only read, such as most arguments of functions.

use std::ops::Range;
use std::rc::Rc;

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::FxHashMap;

use crate::compiler::ir::{Block, Code, Definitions, Emit, Inst, Stmt, is_in_buffer};
use crate::compiler::spirv::{Id, Module};
use crate::error::Result;

/// A local may stand for its original if it is filled once, is used only further on in that block, and the original
/// does not change meanwhile.
pub(super) fn remove(block: Block, module: &mut Module) -> Result<Block> {
    let mut survey = Survey {
        module,
        definitions: Definitions::of_references(&block, module),
        place: 0,
        loads: FxHashMap::default(),
        writes: FxHashMap::default(),
        uses: FxHashMap::default(),
        copies: Vec::new(),
    };
    survey.block(&block);
    survey.copies.sort_unstable_by_key(|copy| copy.loaded);
    let (mut originals, mut owners) = (FxHashMap::default(), FxHashMap::default());
    for Filled { local, original, loaded, ends } in &survey.copies {
        let (uses, owner) = (&survey.uses[local], survey.owner(*original));
        // A loop's later turns come after its last use, so the whole statement around that use counts.
        let end = ends.get(ends.partition_point(|&end| end < uses.end));
        let owner = owners.get(&owner).copied().unwrap_or(owner);
        let writes = survey.writes.get(&owner).map_or(&[][..], Vec::as_slice);
        let next_write = writes.get(writes.partition_point(|write| write < loaded));
        let is_steady = end.is_some_and(|end| next_write.is_none_or(|write| write > end));
        if survey.writes[local] == [uses.start] && is_steady {
            originals.insert(*local, originals.get(original).copied().unwrap_or(*original));
            owners.insert(*local, owner);
        }
    }
    redirect(block, module, &originals)
}

/// Makes the code use each pointer in place of its variable, and drops the stores that filled those.
pub(super) fn redirect(block: Block, module: &mut Module, pointers: &FxHashMap<Id, Id>) -> Result<Block> {
    let mut code = Code::new(module);
    code.rewrite(block, &mut |code, inst| {
        if let Some(&pointer) = inst.args.first().and_then(|first| pointers.get(first)) {
            if inst.is(Op::Store) {
                return Ok(Some(0));
            }
            inst.args[0] = pointer;
        }
        if !inst.is_access_chain() {
            return Ok(None);
        }
        let ty = code.module.pointer_type(code.module.pointee(inst.args[0]).0, code.module.pointee_type(inst.ty));
        Ok((ty != inst.ty).then(|| code.push(Inst { ty, ..inst.clone() })))
    })?;
    Ok(code.block)
}

struct Filled {
    local: Id,
    original: Id,
    loaded: usize,
    /// Where each statement of its block ends.
    ends: Rc<[usize]>,
}

/// Places are those of the statements in the order written.
struct Survey<'m> {
    module: &'m Module,
    definitions: Definitions,
    place: usize,
    /// The pointer and place of each load.
    loads: FxHashMap<Id, (Id, usize)>,
    writes: FxHashMap<Id, Vec<usize>>,
    /// From each variable's first use to its last.
    uses: FxHashMap<Id, Range<usize>>,
    copies: Vec<Filled>,
}

impl Survey<'_> {
    /// The variable that a pointer is into. Buffers may share their memory, so all of them count as one.
    fn owner(&self, pointer: Id) -> Id {
        if is_in_buffer(self.module, pointer) { 0 } else { self.definitions.trace(pointer).0 }
    }

    fn block(&mut self, block: &[Stmt]) {
        let (start, mut ends, mut copies) = (self.place, Vec::new(), Vec::new());
        for stmt in block {
            self.place += 1;
            match stmt {
                Stmt::Let(id, inst) => copies.extend(self.instruction(*id, inst)),
                Stmt::If(_, then, otherwise) => [then, otherwise].into_iter().for_each(|arm| self.block(arm)),
                Stmt::Loop(body) => self.block(body),
                _ => {}
            }
            ends.push(self.place);
        }
        // What was loaded outside a loop could be stored again after its original has changed.
        copies.retain(|&(_, (_, loaded))| loaded > start);
        let ends: Rc<[usize]> = ends.into();
        self.copies.extend(copies.into_iter().map(|(local, (original, loaded))| Filled {
            local,
            original,
            loaded,
            ends: ends.clone(),
        }));
    }

    /// Returns the local that it fills with what was loaded, if it does.
    fn instruction(&mut self, id: Id, inst: &Inst) -> Option<(Id, (Id, usize))> {
        for &pointer in inst.args.iter().filter(|&&arg| self.module.is_pointer(arg)) {
            let owner = self.owner(pointer);
            self.uses.entry(owner).or_insert(self.place..0).end = self.place;
            self.writes.entry(owner).or_default().extend(inst.has_effect().then_some(self.place));
        }
        if inst.is(Op::Load) {
            self.loads.insert(id, (inst.args[0], self.place));
        }
        let &[local, value] = &inst.args[..] else { return None };
        let fills_local =
            inst.is(Op::Store) && self.module.pointee(local).0 == StorageClass::Function && self.owner(local) == local;
        Some((local, *self.loads.get(&value).filter(|_| fills_local)?))
    }
}
