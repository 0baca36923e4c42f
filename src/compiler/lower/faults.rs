//! How a cell reports that its result must not be trusted.
//!
//! A cell keeps its first fault as a code and a few details. If it has one at the end, it writes the record
//! to the start of the state buffer.

use rspirv::spirv::Op;

use super::state::StateBuffer;
use crate::compiler::ir::{Code, Emit, Kind, Parameter, Slot};
use crate::compiler::spirv::{Id, Number};

/// The record's words: the code, two details, the cell's x and y, the complement of the lowest [`rank`] of any faulty
/// cell, a third detail, and the cell's z.
pub(crate) const RECORD_WORDS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    LoopCutShort,
    /// A `texelFetch` outside this input. The details are its coordinates.
    Fetch(usize),
    /// An index outside an array in this buffer. The details are the index and the length.
    Index(usize),
    /// The cell ended before it had written this output.
    Unwritten(usize),
}

impl Fault {
    fn code(self) -> i32 {
        match self {
            Self::LoopCutShort => 1,
            Self::Fetch(input) => 2 + 3 * input as i32,
            Self::Index(buffer) => 3 + 3 * buffer as i32,
            Self::Unwritten(output) => 4 + 3 * output as i32,
        }
    }

    pub(crate) fn from_code(code: u32) -> Option<Self> {
        match code as usize {
            0 => None,
            1 => Some(Self::LoopCutShort),
            code => Some([Self::Fetch, Self::Index, Self::Unwritten][(code - 2) % 3]((code - 2) / 3)),
        }
    }
}

/// The slots of the code and the details.
pub(crate) struct Faults(Vec<Slot>);

impl Faults {
    pub(super) fn declare(code: &mut Code<'_>, details: usize) -> Self {
        let zero = code.module.int(0);
        Self((0..=details).map(|_| code.slot(zero)).collect())
    }

    pub(super) fn raise_unless(&self, code: &mut Code<'_>, is_fine: Id, fault: Fault, details: &[Id]) {
        let earlier = self.get(code);
        let has_earlier = code.compare(Op::INotEqual, earlier[0], 0);
        let keep = code.like(Op::LogicalOr, &[is_fine, has_earlier]);
        let new = [&[code.module.int(fault.code())], details].concat();
        for ((&slot, earlier), new) in self.0.iter().zip(earlier).zip(new) {
            let value = code.select(keep, earlier, new);
            code.set(slot, value);
        }
    }

    pub(super) fn get(&self, code: &mut Code<'_>) -> Vec<Id> {
        self.0.iter().map(|&slot| code.get(slot)).collect()
    }

    /// A driver that cuts loops allows an invocation so many turns in all. After that, every loop silently runs once.
    /// So this runs a loop of two turns, whose bound the driver cannot see, and checks that it ran both.
    pub(super) fn check_loops(&self, code: &mut Code<'_>) {
        // zink compiles a shader again with the values of the uniforms that bound its loops. No column is negative.
        let column = code.scalar(Kind::SharedColumn, Number::Int, &[]);
        let varying_zero = code.with_int(Op::ShiftRightLogical, column, 31);
        let uniform_zero = code.parameter(Parameter::Zero);
        let hidden_zero = code.like(Op::IAdd, &[uniform_zero, varying_zero]);
        let (zero, two) = (code.module.int(0), code.with_int(Op::IAdd, hidden_zero, 2));
        // The sum is not the number of turns, which a driver could work out with no loop.
        let (turns, sum) = (code.slot(zero), code.slot(hidden_zero));
        code.repeat_until(|code| {
            let (turn, so_far) = (code.get(turns), code.get(sum));
            let tripled = code.with_int(Op::IMul, so_far, 3);
            let (turn, so_far) = (code.with_int(Op::IAdd, turn, 1), code.with_int(Op::IAdd, tripled, 1));
            code.set(turns, turn);
            code.set(sum, so_far);
            code.scalar(Op::SGreaterThanEqual, Number::Bool, &[turn, two])
        });
        let sum = code.get(sum);
        let ran_both = code.compare(Op::IEqual, sum, 4);
        // A cut loop makes nonsense of what follows it, so it overrides any other fault.
        let (earlier, cut) = (code.get(self.0[0]), code.module.int(Fault::LoopCutShort.code()));
        let value = code.select(ran_both, earlier, cut);
        code.set(self.0[0], value);
    }

    /// Writes the record, unless another cell got there first.
    pub(super) fn report(&self, code: &mut Code<'_>, state: &StateBuffer, cell: &[Id]) {
        let own = self.get(code);
        let (scope, zero) = (code.module.uint(1), code.module.uint(0));
        let atomic = |code: &mut Code<'_>, op: Op, word: i32, value: Id| {
            let (word, value) = (code.module.int(word), code.scalar(Op::Bitcast, Number::Uint, &[value]));
            let pointer = state.word(code, word);
            match op {
                Op::AtomicCompareExchange => code.scalar(op, Number::Uint, &[pointer, scope, zero, zero, value, zero]),
                _ => code.scalar(op, Number::Uint, &[pointer, scope, zero, value]),
            }
        };
        let place = rank(code, cell);
        let priority = code.like(Op::Not, &[place]);
        atomic(code, Op::AtomicUMax, 5, priority);
        let earlier = atomic(code, Op::AtomicCompareExchange, 0, own[0]);
        let is_first = code.scalar(Op::IEqual, Number::Bool, &[earlier, zero]);
        code.when(is_first, |code| {
            let of_volumes =
                [(6, own.get(3)), (7, cell.get(2))].into_iter().filter_map(|(word, it)| Some((word, *it?)));
            for (word, value) in (1..).zip([own[1], own[2], cell[0], cell[1]]).chain(of_volumes) {
                atomic(code, Op::AtomicExchange, word, value);
            }
        });
    }
}

/// A number that grows in memory order: `y << 16 | x`. In a volume it is the cell's index, if rows end where
/// the box does.
fn rank(code: &mut Code<'_>, cell: &[Id]) -> Id {
    let &[x, y, z] = cell else {
        let row = code.with_int(Op::ShiftLeftLogical, cell[1], 16);
        return code.like(Op::BitwiseOr, &[row, cell[0]]);
    };
    [(Parameter::Height, y), (Parameter::BoxEnd(0), x)].into_iter().fold(z, |outer, (side, inner)| {
        let side = code.parameter(side);
        let skipped = code.like(Op::IMul, &[outer, side]);
        code.like(Op::IAdd, &[skipped, inner])
    })
}
