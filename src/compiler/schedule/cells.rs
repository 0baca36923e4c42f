//! What the kernel's values and slots stand for in each cell of an invocation.

use std::ops::Range;

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use crate::compiler::ir::{Block, Slot, Stmt, Tables, is_private_global};
use crate::compiler::spirv::{Id, Module};

/// The values of some slots: slot after slot, and within each, active cell after active cell.
pub(super) type Snapshot = Vec<Option<Id>>;

#[derive(Default)]
pub(super) struct Cell {
    pub(super) offset: [i32; 3],
    pub(super) values: FxHashMap<Id, Id>,
    pub(super) slots: FxHashMap<Slot, Id>,
}

pub(super) struct Cells {
    pub(super) all: Vec<Cell>,
    /// The cells that run the current code: all of them, or one.
    pub(super) active: Range<usize>,
}

/// A slot that was never set holds zero.
pub(super) fn or_zero(value: Option<Id>, slot: Slot, module: &mut Module) -> Id {
    value.unwrap_or_else(|| module.zero(module.type_of(slot)))
}

impl Cells {
    pub(super) fn at(offsets: Vec<[i32; 3]>) -> Self {
        Self {
            active: 0..offsets.len(),
            all: offsets.into_iter().map(|offset| Cell { offset, ..Cell::default() }).collect(),
        }
    }

    /// What the kernel's `id` stands for in a cell. Each cell has its own copy of a private variable.
    pub(super) fn value(&mut self, cell: usize, id: Id, module: &mut Module, tables: &Tables) -> Id {
        if let Some(&value) = self.all[cell].values.get(&id) {
            return value;
        }
        match module.global(id).filter(|_| is_private_global(module, id)).cloned() {
            Some(variable) if cell > 0 && !tables.contains_key(&id) => {
                let copy = module.add_global(Op::Variable, variable.result_type, variable.operands);
                *self.all[cell].values.entry(id).or_insert(copy)
            }
            _ => id,
        }
    }

    pub(super) fn snapshot(&self, slots: &[Slot]) -> Snapshot {
        let cells = &self.all[self.active.clone()];
        slots.iter().flat_map(|slot| cells.iter().map(|cell| cell.slots.get(slot).copied())).collect()
    }

    pub(super) fn restore(&mut self, slots: &[Slot], snapshot: &[Option<Id>]) {
        for (&slot, values) in slots.iter().zip(snapshot.chunks(self.active.len())) {
            for (cell, value) in self.all[self.active.clone()].iter_mut().zip(values) {
                match value {
                    Some(value) => cell.slots.insert(slot, *value),
                    None => cell.slots.remove(&slot),
                };
            }
        }
    }

    /// Joins the paths that meet after a construct whose ids start at `first_inner`. Returns the `Set`s that end
    /// each path, and the `Get`s that follow the construct. Cells that agree on every path share one slot.
    pub(super) fn join(
        &mut self,
        slots: &[Slot],
        paths: &[Snapshot],
        first_inner: Id,
        module: &mut Module,
    ) -> (Vec<Block>, Block) {
        let (mut sets, mut gets) = (vec![Block::new(); paths.len()], Block::new());
        let mut shared = FxHashMap::default();
        let mut joined = Snapshot::new();
        for place in 0..slots.len() * self.active.len() {
            let slot = slots[place / self.active.len()];
            if paths.iter().all(|path| path[place].is_none()) {
                joined.push(None);
                continue;
            }
            let values: Vec<Id> = paths.iter().map(|path| or_zero(path[place], slot, module)).collect();
            let is_outer = values[0] < first_inner || module.is_constant(values[0]);
            if is_outer && values.iter().all(|&value| value == values[0]) {
                joined.push(Some(values[0]));
                continue;
            }
            joined.push(Some(*shared.entry(values).or_insert_with_key(|values| {
                let [carrier, value] = [(); 2].map(|()| module.fresh_value(module.type_of(slot)));
                sets.iter_mut().zip(values).for_each(|(path, &value)| path.push(Stmt::Set(carrier, value)));
                gets.push(Stmt::Get(value, carrier));
                value
            })));
        }
        self.restore(slots, &joined);
        (sets, gets)
    }
}
