//! Where the invocations of a tile meet to pass cells to each other: how its shared memory is divided, and the barriers.

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::flow::{NearReads, rim_of};
use crate::compiler::ir::{Block, Code, Emit, Kind, Reach, Rim, Slot, Stmt};
use crate::compiler::schedule::{Scratch, Seat, Tiling};
use crate::compiler::spirv::Id;

/// What a step has taken from its own cell and from others: by value, component and reach.
pub(super) type Taken = FxHashMap<(usize, usize, Reach), Slot>;

/// How a group's shared memory is used, in words.
#[derive(Clone, Copy)]
pub(crate) struct Division {
    pub(crate) words: u32,
    /// The rims of one *round*. A step with more takes several.
    pub(crate) round: u32,
    /// Whether rounds take turns between two halves, which spares each of them a barrier.
    pub(crate) alternates: bool,
}

impl Division {
    /// `rims` are those of each step. The cells store `scalars` at the end.
    pub(crate) fn new(rims: &[Vec<Rim>], scalars: u32, tiling: Tiling) -> Self {
        let sizes = rims.iter().map(|rims| rims.iter().map(|rim| rim.words(tiling)));
        // The spare words of a few rims are no reason for another round.
        let room = sizes.clone().flatten().fold(tiling.room * (tiling.invocations() + 1), u32::max);
        let round = sizes.map(Iterator::sum).max().unwrap_or(0).min(room);
        let alternates = 2 * round <= room;
        let relay = if tiling.is_relayed() { tiling.relay_words(scalars, room) } else { 0 };
        Self { words: relay.max(round << u32::from(alternates)), round, alternates }
    }
}

pub(super) struct Meeting {
    pub(super) scratch: Scratch,
    division: Division,
    seat: Seat,
    /// The first word of the latest round.
    base: Slot,
}

impl Meeting {
    pub(super) fn new(code: &mut Code<'_>, seat: Seat, division: Division) -> Self {
        let (scratch, zero) = (Scratch::declare(code.module, division.words), code.module.int(0));
        Self { scratch, division, seat, base: code.slot(zero) }
    }

    /// Gives a step what it reads, given the cell's own scalar for each term. Returns the end of the last round unwritten.
    /// The barriers stay out of the branch on `is_active`, which llvmpipe 22 would get wrong.
    pub(super) fn hold(&self, code: &mut Code<'_>, reads: &NearReads, scalars: &[Id], is_active: Id) -> (Taken, Block) {
        let (tiling, [x, y]) = (self.seat.tiling, self.seat.local);
        let (mut taken, mut borrows) = (Taken::default(), Block::new());
        let mut reads =
            reads.iter().zip(scalars).map(|((term, reaches), &own)| ((term, own), reaches, rim_of(reaches))).peekable();
        while reads.peek().is_some() {
            code.block.push(Stmt::If(is_active, std::mem::take(&mut borrows), Block::new()));
            let (mut shares, mut start, base) = (Block::new(), 0, self.next_base(code));
            while let Some(((term, own), reaches, rim)) =
                reads.next_if(|it| start + it.2.words(tiling) <= self.division.round)
            {
                let rim = Rim { start, ..rim };
                let args = [own, self.scratch.variable, base, x, y];
                start += rim.words(tiling);
                shares.extend(code.nested(|code| _ = code.op(Kind::Share(rim), 0, &args)));
                borrows.extend(code.nested(|code| {
                    for &reach in reaches {
                        let scalar = code.like(Kind::Borrow(rim, reach), &args);
                        taken.insert((term.value, term.component, reach), code.slot(scalar));
                    }
                }));
            }
            if start > 0 {
                match self.division.alternates {
                    true => code.set(self.base, base),
                    false => _ = code.op(Kind::Barrier, 0, &[]),
                }
                code.block.push(Stmt::If(is_active, shares, Block::new()));
                code.op(Kind::Barrier, 0, &[]);
            }
        }
        (taken, borrows)
    }

    fn next_base(&self, code: &mut Code<'_>) -> Id {
        let Division { round, alternates, .. } = self.division;
        let args = [code.module.int(if alternates { round as i32 } else { 0 }), code.get(self.base)];
        code.like(Op::ISub, &args)
    }
}
