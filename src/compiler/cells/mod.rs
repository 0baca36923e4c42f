//! Runs a kernel symbolically for all the cells of one invocation, and writes down what is left to do.
//!
//! One walk over the tree does three things that feed each other:
//!
//! - [`facts`] tracks what is known about each value, above all that a coordinate is the cell's own plus a constant.
//!   Such a value gets one spelling, so that two cells which read the same texel write the same instruction.
//! - [`values`] writes each distinct instruction once, which is how cells come to share reads and arithmetic.
//! - [`branches`] and [`loops`] keep the cells together through control flow wherever they agree.
//!
//! A kernel is walked twice: by [`simplify`], for one cell and with nothing assumed, and by [`expand`], for a variant.
//! Nothing here evaluates a float for it. Facts decide only which texel is read and which way a branch goes.

mod branches;
mod facts;
mod loops;
mod texels;
mod values;

use std::ops::Range;

use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use self::facts::Knowledge;
use self::loops::{ASSUMED_BOUNDS, LITERAL_BOUNDS, Turns};
use self::texels::TexelAddress;
pub(crate) use self::texels::choose_quads;
use super::passes::globals::Globals;
use super::spirv::{Id, Module};
use super::target::{Known, Target};
use super::tree::{Block, Emit, Inst, Kind, Slot, Stmt, Tables, is_private_global, walk};
use super::variant::Variant;
use crate::error::{Result, bail};

/// A walk for several cells gives up after this many instructions, those of abandoned attempts included.
const MAX_EFFORT: usize = 3_000_000;

#[derive(Clone, Copy)]
pub(crate) struct Plan<'a> {
    pub(crate) variant: Variant,
    pub(crate) target: &'a Target,
    pub(crate) known: &'a Known,
    pub(crate) globals: &'a Globals,
    pub(crate) tables: &'a Tables,
    pub(crate) buffers_change: bool,
    /// For each input that is gathered: the parity of the column and row at which its quads start.
    pub(crate) quads: &'a FxHashMap<usize, [i32; 2]>,
}

pub(crate) struct Expansion {
    pub(crate) block: Block,
    /// The parameter words, and their values, without which the code is wrong.
    pub(crate) assumed: Vec<(u32, u32)>,
    pub(crate) texels: FxHashSet<TexelAddress>,
}

/// The code of one cell, with its constants followed and its short loops unrolled. It is the same for every variant.
/// `results` are the slots that are read after it.
pub(crate) fn simplify(block: &[Stmt], results: &[Slot], module: &mut Module, plan: Plan<'_>) -> Block {
    let plan = Plan { variant: Variant::FRAGMENT, known: &Known::default(), ..plan };
    let mut walk = Walk::new(module, plan, Some(LITERAL_BOUNDS));
    assert!(walk.run(block).is_ok(), "one cell can always be walked");
    for (&slot, value) in results.iter().zip(walk.snapshot(results)) {
        let value = walk.or_zero(value, slot);
        walk.out.push(Stmt::Set(slot, value));
    }
    walk.out
}

/// The code for all cells of an invocation.
pub(crate) fn expand(block: &[Stmt], module: &mut Module, plan: Plan<'_>) -> Result<Expansion> {
    let mut walk = Walk::new(module, plan, plan.variant.unroll.then_some(ASSUMED_BOUNDS));
    match walk.run(block) {
        Ok(_) => {}
        Err(Stop::Loop) => unreachable!("only a loop is attempted"),
        Err(Stop::TooLong) => bail!(Limit, "the variant has too many instructions"),
        Err(Stop::TooManyLoops) => bail!(Limit, "the variant's cells would each need a loop of their own"),
    }
    Ok(Expansion { block: walk.out, assumed: walk.knowledge.assumptions(), texels: walk.texels })
}

/// What the kernel's values and slots stand for in one cell.
#[derive(Default)]
struct Cell {
    offset: [i32; 2],
    values: FxHashMap<Id, Id>,
    slots: FxHashMap<Slot, Id>,
}

/// How much of the kernel has been walked, counted once however many cells there are.
#[derive(Clone, Copy, Default)]
struct Progress {
    statements: usize,
    reads: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Next,
    Broke,
}

enum Stop {
    /// The innermost loop cannot be written in the way that is being tried.
    Loop,
    TooLong,
    TooManyLoops,
}

type Walked<T = Flow> = Result<T, Stop>;

/// The values of some slots: slot after slot, and within each, active cell after active cell.
type Snapshot = Vec<Option<Id>>;

struct Walk<'a> {
    module: &'a mut Module,
    plan: Plan<'a>,
    cells: Vec<Cell>,
    /// The cells that run the current code: all of them, or one.
    active: Range<usize>,
    out: Block,
    /// The instructions whose values are in scope, and the order in which they came.
    written: FxHashMap<Inst, Id>,
    journal: Vec<Inst>,
    knowledge: Knowledge,
    /// How far a loop is unrolled, if at all.
    unrolling: Option<Progress>,
    turns: Turns,
    /// The slots that the innermost loop sets.
    loop_slots: Vec<Slot>,
    /// While all cells run an arm that only some of them take: whether each one takes it.
    predicate: Option<Vec<Id>>,
    progress: Progress,
    effort: usize,
    texels: FxHashSet<TexelAddress>,
}

impl<'a> Walk<'a> {
    fn new(module: &'a mut Module, plan: Plan<'a>, unrolling: Option<Progress>) -> Self {
        let cells: Vec<Cell> =
            plan.variant.offsets().into_iter().map(|offset| Cell { offset, ..Cell::default() }).collect();
        Self {
            module,
            plan,
            active: 0..cells.len(),
            cells,
            out: Block::new(),
            written: FxHashMap::default(),
            journal: Vec::new(),
            knowledge: Knowledge::default(),
            unrolling,
            turns: Turns::Kept(Vec::new()),
            loop_slots: Vec::new(),
            predicate: None,
            progress: Progress::default(),
            effort: 0,
            texels: FxHashSet::default(),
        }
    }

    fn run(&mut self, block: &[Stmt]) -> Walked {
        for stmt in block {
            self.progress.statements += 1;
            self.effort += self.active.len();
            if self.effort > MAX_EFFORT && self.cells.len() > 1 {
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
            // The cells run in step, so all of them come to the relay's barrier together.
            Stmt::Let(_, inst) if inst.is(Op::ControlBarrier) => _ = self.write(inst.clone()),
            Stmt::Let(id, inst) => {
                self.progress.reads += usize::from(inst.reads_input());
                for cell in self.active.clone() {
                    let args = inst.args.iter().map(|&arg| self.value(cell, arg)).collect();
                    let value = match inst.kind {
                        Kind::Cell(axis) => {
                            self.coordinate(self.cells[cell].values[&inst.args[0]], self.cells[cell].offset[axis])
                        }
                        _ => self.push(Inst { args, ..inst.clone() }),
                    };
                    self.cells[cell].values.insert(*id, value);
                }
            }
            Stmt::Get(id, slot) => {
                for cell in self.active.clone() {
                    let value = self.cells[cell].slots.get(slot).copied();
                    let value = self.or_zero(value, *slot);
                    self.cells[cell].values.insert(*id, value);
                }
            }
            Stmt::Set(slot, value) => {
                for cell in self.active.clone() {
                    let value = self.value(cell, *value);
                    self.cells[cell].slots.insert(*slot, value);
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

    /// What the kernel's `id` stands for in a cell. Each cell has its own copy of a private variable.
    fn value(&mut self, cell: usize, id: Id) -> Id {
        if let Some(&value) = self.cells[cell].values.get(&id) {
            return value;
        }
        match self.module.global(id).filter(|_| is_private_global(self.module, id)).cloned() {
            Some(variable) if cell > 0 && !self.plan.tables.contains_key(&id) => {
                let copy = self.module.add_global(Op::Variable, variable.result_type, variable.operands);
                *self.cells[cell].values.entry(id).or_insert(copy)
            }
            _ => id,
        }
    }

    fn or_zero(&mut self, value: Option<Id>, slot: Slot) -> Id {
        value.unwrap_or_else(|| self.module.zero(self.module.type_of(slot)))
    }

    /// The code that `write` writes, as a block whose values go out of scope at its end.
    fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> Walked<T>) -> Walked<(Block, T)> {
        let (outer, mark) = (std::mem::take(&mut self.out), self.journal.len());
        let result = write(self);
        self.forget_since(mark);
        let block = std::mem::replace(&mut self.out, outer);
        Ok((block, result?))
    }

    fn forget_since(&mut self, mark: usize) {
        for inst in self.journal.drain(mark..) {
            self.written.remove(&inst);
        }
    }

    fn snapshot(&self, slots: &[Slot]) -> Snapshot {
        let cells = &self.cells[self.active.clone()];
        slots.iter().flat_map(|slot| cells.iter().map(|cell| cell.slots.get(slot).copied())).collect()
    }

    fn restore(&mut self, slots: &[Slot], snapshot: &[Option<Id>]) {
        for (&slot, values) in slots.iter().zip(snapshot.chunks(self.active.len())) {
            for (cell, value) in self.cells[self.active.clone()].iter_mut().zip(values) {
                match value {
                    Some(value) => cell.slots.insert(slot, *value),
                    None => cell.slots.remove(&slot),
                };
            }
        }
    }

    /// Joins the paths that meet after a construct whose ids start at `first_inner`. Returns the `Set`s that end
    /// each path, and the `Get`s that follow the construct. Cells that agree on every path share one slot.
    fn join(&mut self, slots: &[Slot], paths: &[Snapshot], first_inner: Id) -> (Vec<Block>, Block) {
        let (mut sets, mut gets) = (vec![Block::new(); paths.len()], Block::new());
        let mut shared = FxHashMap::default();
        let mut joined = Snapshot::new();
        for place in 0..slots.len() * self.active.len() {
            let slot = slots[place / self.active.len()];
            if paths.iter().all(|path| path[place].is_none()) {
                joined.push(None);
                continue;
            }
            let values: Vec<Id> = paths.iter().map(|path| self.or_zero(path[place], slot)).collect();
            let is_outer = values[0] < first_inner || self.module.is_constant(values[0]);
            if is_outer && values.iter().all(|&value| value == values[0]) {
                joined.push(Some(values[0]));
                continue;
            }
            joined.push(Some(*shared.entry(values).or_insert_with_key(|values| {
                let [carrier, value] = [(); 2].map(|()| self.module.fresh_value(self.module.type_of(slot)));
                sets.iter_mut().zip(values).for_each(|(path, &value)| path.push(Stmt::Set(carrier, value)));
                gets.push(Stmt::Get(value, carrier));
                value
            })));
        }
        self.restore(slots, &joined);
        (sets, gets)
    }
}

/// The slots that any of these blocks sets.
fn assigned(blocks: &[&[Stmt]]) -> Vec<Slot> {
    let mut slots = Vec::new();
    for block in blocks {
        walk(block, &mut |stmt| slots.extend(if let Stmt::Set(slot, _) = stmt { Some(*slot) } else { None }));
    }
    slots.sort_unstable();
    slots.dedup();
    slots
}

fn has_read(block: &[Stmt]) -> bool {
    super::tree::contains(block, |stmt| matches!(stmt, Stmt::Let(_, inst) if inst.reads_input()))
}
