//! Runs a kernel symbolically for all the cells of one invocation, statement by statement.

use rustc_hash::FxHashMap;

use super::cells::{Cells, Snapshot, or_zero};
use super::group::sides::Invocation;
use super::seat::Seat;
use super::shape::{Loops, Reads, Schedule, Sides};
use super::values::{Givens, Resolver, Values};
use crate::compiler::ir::{self, Block, Code, Emit, Inst, Kind, Slot, Stmt};
use crate::compiler::spirv::Id;
use crate::error::{Result, bail};
use crate::extent::Extent;

/// A walk for several cells gives up after this many instructions, those of abandoned attempts included.
const MAX_EFFORT: usize = 3_000_000;

/// Appends the code of one cell, with its constants followed and its short loops unrolled. `results` are the slots that
/// are read after it.
pub(crate) fn simplify(mut block: Block, code: &mut Code<'_>, results: &[Slot], givens: Givens<'_>) -> Result<()> {
    ir::remove_dead_code(&mut block, results.iter().copied());
    let mut values = Values::new(code.module, givens, false);
    values.is_preliminary = true;
    let mut walk = Walk::new(values, Schedule::Rasterised, Unrolling::Literal);
    walk.finish(&block)?;
    for (&slot, value) in results.iter().zip(walk.cells.snapshot(results)) {
        let value = or_zero(value, slot, walk.values.module);
        walk.values.out.push(Stmt::Set(slot, value));
    }
    code.block = walk.values.out;
    ir::remove_dead_code(&mut code.block, results.iter().copied());
    Ok(())
}

/// Appends the code for all cells of an invocation. Returns the parameter words, and their values, without which it is
/// wrong. If the device `samples`, it clamps coordinates at no cost, as a gather does.
pub(crate) fn expand(
    block: Block,
    code: &mut Code<'_>,
    (schedule, seat): (Schedule, Option<Seat>),
    givens: Givens<'_>,
    samples: bool,
) -> Result<Vec<(u32, u32)>> {
    let unrolls = schedule.tiling().is_some_and(|tiling| tiling.loops == Loops::Unrolled);
    let values = Values::new(code.module, givens, samples || schedule.reads() != Reads::Fetched);
    let (mut walk, mut out) =
        (Walk::new(values, schedule, if unrolls { Unrolling::Assumed } else { Unrolling::None }), Block::new());
    let assumed = walk.write(block, &mut out)?;
    match seat.map(|seat| (seat, seat.tiling.sides)) {
        Some((Seat { tiling, local, .. }, Sides::Shuffled(lanes))) => {
            let (local, first_cell) = (local.map(|index| walk.value(0, index)), walk.values.knowledge.cells);
            Invocation { tiling, lanes, local, first_cell }.borrow_sides(out, code);
        }
        _ => code.block = out,
    }
    Ok(assumed)
}

/// The same for the steps of a fused launch, which have been [resolved](resolve).
pub(crate) fn expand_fused(
    block: Block,
    code: &mut Code<'_>,
    schedule: Schedule,
    givens: Givens<'_>,
    samples: bool,
) -> Result<()> {
    let values = Values::new(code.module, givens, samples || schedule.reads() != Reads::Fetched);
    Walk { is_fused: true, ..Walk::new(values, schedule, Unrolling::None) }.write(block, &mut code.block).map(drop)
}

/// Appends the code of one cell, for the constants that are known and a destination of this size. Each read that it
/// can becomes `Near`. Returns what it assumed.
pub(crate) fn resolve(block: Block, code: &mut Code<'_>, givens: Givens<'_>, size: Extent) -> Result<Vec<(u32, u32)>> {
    let mut values = Values::new(code.module, givens, false);
    values.resolver = Some(Resolver::new(size));
    Walk::new(values, Schedule::Rasterised, Unrolling::Assumed).write(block, &mut code.block)
}

/// Which loops may be unrolled.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unrolling {
    None,
    /// Those that literals bound.
    Literal,
    /// Those that the call's constants bound.
    Assumed,
}

/// How the innermost loop is being written.
pub(super) enum Turns {
    /// Turn after turn. Its exits must be decided.
    Unrolled,
    /// As a loop, with the cells' slots at each `Break` so far.
    Kept(Vec<Snapshot>),
}

/// How much of the kernel has been walked, counted once however many cells there are.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub(super) statements: usize,
    pub(super) reads: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Next,
    Broke,
}

pub(super) enum Stop {
    /// The innermost loop cannot be written in the way that is being tried.
    Loop,
    TooLong,
    TooManyLoops,
}

pub(super) type Walked<T = Flow> = Result<T, Stop>;

pub(super) struct Walk<'a> {
    pub(super) values: Values<'a>,
    pub(super) cells: Cells,
    pub(super) schedule: Schedule,
    pub(super) is_fused: bool,
    /// What each word of shared memory was found to hold since the last barrier, by its index.
    pub(super) borrowed: FxHashMap<Id, Id>,
    pub(super) unrolling: Unrolling,
    pub(super) turns: Turns,
    /// The slots that the innermost loop sets.
    pub(super) loop_slots: Vec<Slot>,
    /// While all cells run an arm that only some of them take: whether each one takes it.
    pub(super) predicate: Option<Vec<Id>>,
    pub(super) progress: Progress,
    pub(super) effort: usize,
}

impl<'a> Walk<'a> {
    fn new(values: Values<'a>, schedule: Schedule, unrolling: Unrolling) -> Self {
        let (cells, turns) = (Cells::at(schedule.offsets()), Turns::Kept(Vec::new()));
        Self {
            values,
            cells,
            schedule,
            is_fused: false,
            borrowed: FxHashMap::default(),
            unrolling,
            turns,
            loop_slots: Vec::new(),
            predicate: None,
            progress: Progress::default(),
            effort: 0,
        }
    }

    /// Writes a whole shader to `out`, and returns what it assumed.
    fn write(&mut self, mut block: Block, out: &mut Block) -> Result<Vec<(u32, u32)>> {
        ir::remove_dead_code(&mut block, []);
        self.finish(&block)?;
        *out = std::mem::take(&mut self.values.out);
        ir::remove_dead_code(out, []);
        Ok(self.values.knowledge.assumptions())
    }

    fn finish(&mut self, block: &[Stmt]) -> Result<()> {
        match self.run(block) {
            Ok(_) => Ok(()),
            Err(Stop::Loop) => unreachable!("only a loop is attempted"),
            Err(Stop::TooLong) => bail!(Limit, "the variant has too many instructions"),
            Err(Stop::TooManyLoops) => bail!(Limit, "the variant's cells would each need a loop of their own"),
        }
    }

    pub(super) fn value(&mut self, cell: usize, id: Id) -> Id {
        self.cells.value(cell, id, self.values.module, self.values.givens.tables)
    }

    pub(super) fn run(&mut self, block: &[Stmt]) -> Walked {
        for stmt in block {
            self.progress.statements += 1;
            self.effort += self.cells.active.len();
            if self.effort > MAX_EFFORT && self.cells.all.len() > 1 {
                return Err(Stop::TooLong);
            }
            if self.statement(stmt)? == Flow::Broke {
                return Ok(Flow::Broke);
            }
        }
        Ok(Flow::Next)
    }

    fn statement(&mut self, stmt: &Stmt) -> Walked {
        match stmt {
            Stmt::Let(_, inst) if inst.has_effect() && self.predicate.is_some() => self.cell_by_cell(stmt)?,
            // The cells run in step, so all of them come to a barrier together.
            Stmt::Let(_, inst) if inst.kind == Kind::Barrier => {
                self.borrowed.clear();
                self.values.write(inst.clone());
            }
            Stmt::Let(_, inst) if let Kind::Share(rim) = inst.kind => self.share(rim, inst),
            Stmt::Let(id, inst) if inst.uses_shared_memory(self.values.module) => self.once_for_like_cells(*id, inst),
            Stmt::Let(id, inst) => {
                self.progress.reads += usize::from(inst.reads_input());
                for cell in self.cells.active.clone() {
                    let args = inst.args.iter().map(|&arg| self.value(cell, arg)).collect();
                    let value = match inst.kind {
                        Kind::Cell(axis) => {
                            let first = inst.args.first().map(|first| self.cells.all[cell].values[first]);
                            let first = first.unwrap_or_else(|| self.values.write(inst.clone()));
                            self.values.coordinate(axis, first, self.cells.all[cell].offset[axis])
                        }
                        Kind::Place(axis) => self.values.module.int(self.cells.all[cell].offset[axis]),
                        Kind::Borrow(rim, reach) => self.borrow(cell, rim, reach, inst),
                        _ => self.values.push(Inst { args, ..inst.clone() }),
                    };
                    self.cells.all[cell].values.insert(*id, value);
                }
            }
            Stmt::Get(id, slot) => {
                for cell in self.cells.active.clone() {
                    let value = self.cells.all[cell].slots.get(slot).copied();
                    let value = or_zero(value, *slot, self.values.module);
                    self.cells.all[cell].values.insert(*id, value);
                }
            }
            Stmt::Set(slot, value) => {
                for cell in self.cells.active.clone() {
                    let value = self.value(cell, *value);
                    self.cells.all[cell].slots.insert(*slot, value);
                }
            }
            Stmt::If(..) => return self.conditional(stmt),
            Stmt::Loop(body) => self.looped(stmt, body)?,
            Stmt::Break => {
                self.leave_loop();
                return Ok(Flow::Broke);
            }
        }
        Ok(Flow::Next)
    }

    /// Cells that load one word, or store the same value there, need only one instruction.
    fn once_for_like_cells(&mut self, id: Id, inst: &Inst) {
        let mut made = FxHashMap::default();
        for cell in self.cells.active.clone() {
            let inst = Inst { args: inst.args.iter().map(|&arg| self.value(cell, arg)).collect(), ..inst.clone() };
            let value = *made.entry(inst).or_insert_with_key(|inst| self.values.write(inst.clone()));
            self.cells.all[cell].values.insert(id, value);
        }
    }

    /// The code that `write` writes, as a block whose values go out of scope at its end.
    pub(super) fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> Walked<T>) -> Walked<(Block, T)> {
        let (outer, mark) = (std::mem::take(&mut self.values.out), self.values.written.mark());
        let result = write(self);
        self.values.written.forget_since(mark);
        let block = std::mem::replace(&mut self.values.out, outer);
        Ok((block, result?))
    }
}
