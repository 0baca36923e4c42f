//! Lets a work group make the reads of a shared loop together, for a *stage* of several turns at a time.
//!
//! In a matrix product, a read depends on the turn and on the cell's row, or on the turn and its column. So the group
//! fills a *table* in shared memory for each, with an entry for every turn of the stage and every such *line* of its
//! tile. The turns then run in their order, on the same values, and give the same bits.

use rspirv::spirv::Op;

use super::scratch;
use crate::compiler::analysis::{SharedLoop, SharedRead, Sharing};
use crate::compiler::ir::{self, Block, Code, Emit, Inst, Kind, Renaming, Stmt};
use crate::compiler::schedule::seat::Seat;
use crate::compiler::spirv::Id;
use crate::error::{Result, ensure};

/// The turns of a stage, the best first.
const STAGES: [u32; 6] = [128, 64, 32, 16, 8, 4];
/// So many turns are unrolled, behind one test.
const STRIDE: u32 = 16;
/// An invocation fills entries for so many turns in a row, which one gather can read.
const PAIR: u32 = 2;
/// What OpenGL 4.3 promises.
const SHARED_WORDS: u32 = 8192;

/// Rewrites the code of one cell.
pub(in crate::compiler) fn stage_loops(block: Block, code: &mut Code<'_>, seat: &Seat) -> Result<Block> {
    // This leaves only the components that are used.
    let mut block = code.nested(|code| ir::remove_repeats(block, code));
    ir::remove_dead_code(&mut block, []);
    let sharing = Sharing::of(&block, code.module);
    let room = (seat.tiling.room * seat.tiling.invocations()).min(SHARED_WORDS / sharing.loops.len().max(1) as u32);
    let stager = Stager { sharing: &sharing, seat, room };
    ensure!(sharing.loops.values().any(|it| stager.turns_of(it).is_some()), Limit, "the variant has no loop to stage");
    Ok(code.nested(|code| stager.write(code, block)))
}

/// How a read's entries are laid out. One load gives an invocation a vector, which may serve several of its lines.
#[derive(Clone, Copy)]
struct Layout {
    /// The words of an entry, and the entries of a vector.
    words: u32,
    packed: u32,
    /// For one turn: the vectors that an invocation needs, and the invocations that need different ones.
    each: u32,
    users: u32,
}

impl Layout {
    fn new(read: &SharedRead, seat: &Seat) -> Self {
        let (users, lines) = read.axis.map_or((1, 1), |axis| (seat.tiling.group[axis], seat.tiling.cells[axis]));
        let words = (read.components.len() as u32).next_power_of_two();
        let packed = (4 / words).min(1 << lines.trailing_zeros());
        Self { words, packed, each: lines / packed, users }
    }

    /// Those of one turn.
    fn vectors(self) -> u32 {
        self.each * self.users
    }

    fn width(self) -> u32 {
        self.words * self.packed
    }
}

struct Table<'a> {
    read: &'a SharedRead,
    layout: Layout,
    variable: Id,
}

struct Stager<'a> {
    sharing: &'a Sharing,
    seat: &'a Seat,
    /// The words that the tables of one loop may take.
    room: u32,
}

impl Stager<'_> {
    fn write(&self, code: &mut Code<'_>, block: Block) {
        for stmt in block {
            let Stmt::Loop(body) = stmt else {
                code.block.push(stmt);
                continue;
            };
            let shared = body
                .iter()
                .find_map(|stmt| if let Stmt::Get(id, _) = stmt { self.sharing.loops.get(id) } else { None });
            match shared.and_then(|shared| Some((shared, self.turns_of(shared)?))) {
                Some((shared, turns)) => self.stage(code, body, shared, turns),
                None => {
                    let body = code.nested(|code| self.write(code, body));
                    code.block.push(Stmt::Loop(body));
                }
            }
        }
    }

    fn turns_of(&self, shared: &SharedLoop) -> Option<u32> {
        let layouts = shared.reads.iter().map(|read| Layout::new(read, self.seat));
        let words: u32 = layouts.map(|layout| layout.vectors() * layout.width()).sum();
        STAGES.into_iter().find(|turns| turns * words <= self.room)
    }

    /// The staged turns test nothing. The loop as it was then makes the last few.
    fn stage(&self, code: &mut Code<'_>, body: Block, shared: &SharedLoop, turns: u32) {
        let tables = shared.reads.iter().map(|read| {
            let layout = Layout::new(read, self.seat);
            let variable = scratch::declare(code.module, turns * layout.vectors(), layout.width());
            Table { read, layout, variable }
        });
        let (tables, stride): (Vec<_>, _) = (tables.collect(), turns.min(STRIDE));
        let untested = [&body[..shared.exit], &body[shared.exit + 1..]].concat();
        let stage = code.nested(|code| {
            self.leave_unless_sure(code, shared, stride);
            let first = code.get(shared.slot);
            let fills: Vec<_> = tables.iter().flat_map(|it| self.fetch(code, it, (shared, first), turns)).collect();
            code.op(Kind::Barrier, 0, &[]);
            fills.into_iter().for_each(|[table, index, vector]| scratch::store(code, table, index, vector));
            code.op(Kind::Barrier, 0, &[]);
            let zero = code.module.int(0);
            let made = code.slot(zero);
            code.repeat_until(|code| {
                let start = code.get(made);
                self.leave_unless_sure(code, shared, stride);
                for nth in 0..stride {
                    let turn = code.with_int(Op::IAdd, start, nth as i32);
                    let texels = tables.iter().map(|table| (table.read.texel, self.look_up(code, table, turn)));
                    let mut renaming = texels.collect();
                    code.copy(&untested, &mut renaming);
                }
                let next = code.with_int(Op::IAdd, start, stride as i32);
                code.set(made, next);
                code.compare(Op::SGreaterThanEqual, next, turns as i32)
            });
        });
        code.block.extend([stage, body].map(Stmt::Loop));
    }

    /// Ends the loop that is being written, unless the shared one is sure to make so many more turns.
    fn leave_unless_sure(&self, code: &mut Code<'_>, shared: &SharedLoop, turns: u32) {
        let first = code.get(shared.slot);
        let mut in_turn = |turn: u32, value: Id| {
            let counter = code.with_int(Op::IAdd, first, shared.step.wrapping_mul(turn as i32));
            self.evaluate(code, value, None, &mut Renaming::from_iter([(shared.counter, counter)]))
        };
        // A bound that holds at both ends holds between them, unless the counter wraps around.
        let tested = (0..turns).filter(|&turn| shared.bounded.is_none() || turn % (turns - 1) == 0);
        let mut tests: Vec<Id> = tested.map(|turn| in_turn(turn, shared.condition)).collect();
        let ends = shared.bounded.map(|(value, order)| ([0, turns - 1].map(|turn| in_turn(turn, value)), order));
        if !shared.goes_on {
            tests.iter_mut().for_each(|test| *test = code.like(Op::LogicalNot, &[*test]));
        }
        tests.extend(ends.map(|(ends, order)| code.test(order, &ends)));
        let is_sure = code.all(tests);
        code.block.push(Stmt::If(is_sure, Block::new(), vec![Stmt::Break]));
    }

    /// Makes this invocation's share of a table's reads. Returns the table, index and value of each store.
    fn fetch(
        &self,
        code: &mut Code<'_>,
        table: &Table<'_>,
        (shared, first): (&SharedLoop, Id),
        turns: u32,
    ) -> Vec<[Id; 3]> {
        let (Table { read, layout, variable }, Seat { tiling, local, tile, .. }) = (table, self.seat);
        let (jobs, mut fills) = (layout.vectors() * turns / PAIR, Vec::new());
        for start in (0..jobs).step_by(tiling.invocations() as usize) {
            let invocation = code.multiply_add(local[1], tiling.group[0], local[0]);
            let job = code.with_int(Op::IAdd, invocation, start as i32);
            let job = code.with_int(Op::UMod, job, jobs as i32);
            let [pair, vector] = code.divide(job, layout.vectors());
            let [nth, user] = code.divide(vector, layout.users);
            let run = code.multiply_add(user, layout.each, nth);
            let first_line = code.multiply_add(run, layout.packed, tile[read.axis.unwrap_or(0)]);
            let counter = code.multiply_add(pair, shared.step.wrapping_mul(PAIR as i32) as u32, first);
            let index = code.multiply_add(pair, PAIR * layout.vectors(), vector);
            for turn in 0..PAIR {
                let counter = code.with_int(Op::IAdd, counter, shared.step.wrapping_mul(turn as i32));
                let mut words = Vec::new();
                for entry in 0..layout.packed as i32 {
                    let line = code.with_int(Op::IAdd, first_line, entry);
                    let mut renaming = Renaming::from_iter([(shared.counter, counter)]);
                    let texel = self.evaluate(code, read.texel, Some(line), &mut renaming);
                    let components = read.components.iter().cycle().take(layout.words as usize);
                    words.extend(components.map(|&component| code.extract(texel, component)));
                }
                let value = code.vector(&words);
                fills.push([*variable, code.with_int(Op::IAdd, index, (turn * layout.vectors()) as i32), value]);
            }
        }
        fills
    }

    /// Works a value out anew, for the counter in `renaming` and for a cell on this `line`.
    fn evaluate(&self, code: &mut Code<'_>, value: Id, line: Option<Id>, renaming: &mut Renaming) -> Id {
        if let Some(&known) = renaming.get(&value) {
            return known;
        }
        let Some(inst) = self.sharing.formulas.get(&value) else { return value };
        let result = line.filter(|_| matches!(inst.kind, Kind::Cell(0 | 1))).unwrap_or_else(|| {
            let args = inst.args.iter().map(|&arg| self.evaluate(code, arg, line, renaming)).collect();
            code.push(Inst { args, ..inst.clone() })
        });
        *renaming.entry(value).or_insert(result)
    }

    /// The cell's texel in this turn. The components that are not used are arbitrary.
    fn look_up(&self, code: &mut Code<'_>, Table { read, layout, variable }: &Table<'_>, turn: Id) -> Id {
        let zero = code.module.int(0);
        let (user, place) = read.axis.map_or((zero, zero), |axis| (self.seat.local[axis], code.place(axis)));
        let [nth, entry] = code.divide(place, layout.packed);
        let index = code.multiply_add(nth, layout.users, user);
        let index = code.multiply_add(turn, layout.vectors(), index);
        let (number, ..) = code.module.shape(code.module.type_of(read.texel)).expect("a texel is a vector");
        let ty = code.module.number_type(number, layout.width());
        let vector = scratch::load(code, *variable, index, ty);
        let words = code.parts(vector);
        let components = [0, 1, 2, 3].map(|component| {
            let word = read.components.iter().position(|&used| used == component).unwrap_or(0);
            let choices = (0..).zip(words[word..].iter().step_by(layout.words as usize));
            choices.fold(words[word], |so_far, (choice, &value)| {
                let is_chosen = code.compare(Op::IEqual, entry, choice);
                code.select(is_chosen, value, so_far)
            })
        });
        code.vector(&components)
    }
}
