//! What passes between the cells of a tile at each step of a chain, and how far that spoils the tile's margins.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::chain::{Chain, MAX_TURNS, Origin, Step, Value, Values};
use crate::cell::{Edge, Format};
use crate::compiler::ir::{self, Block, Inst, Kind, Reach, Rim, Stmt};
use crate::compiler::schedule::{Border, Margins, Overlap};

/// A box this near to an edge, with what it reads, lies within any tile that has a cell of it.
const EDGE_DEPTH: u32 = 4;
/// Margins are rounded up to these, so that two tiles seldom store to the same sector of memory.
const ALIGNMENT: [u32; 2] = [4, 2];
/// A chain that spoils more than this in one turn is better run in parts.
const MAX_MARGIN: u32 = 12;

/// Why only the first `steps` of a chain can be fused, for one turn and with no fold.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Obstacle {
    pub(crate) steps: usize,
    pub(crate) reason: String,
    /// Whether it may lie in constants that change from turn to turn. Then the turns may do as steps of one chain.
    pub(crate) is_in_turns: bool,
}

impl Obstacle {
    /// For a step that cannot follow those before it.
    pub(crate) fn at(step: usize, reason: impl Into<String>) -> Self {
        Self { steps: step.max(1), reason: reason.into(), is_in_turns: false }
    }
}

/// One component of a value, in the slice at `offset` from the cell's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Term {
    pub(super) value: usize,
    pub(super) component: usize,
    pub(super) offset: i8,
    pub(super) edge: Edge,
}

/// Where a step reads each term.
pub(super) type NearReads = BTreeMap<Term, Vec<Reach>>;

pub(super) struct Flow {
    /// The values that each cell keeps in registers. It reads the others from their textures.
    pub(super) held: Values,
    /// For each step, its reads of those.
    pub(super) reads: Vec<NearReads>,
    pub(super) overlap: Overlap,
}

pub(super) fn rim_of(reaches: &[Reach]) -> Rim {
    let mut rim = Rim::default();
    reaches.iter().for_each(|&reach| rim.cover(reach));
    rim
}

impl Flow {
    /// If it `holds_sources`, those that are read near the cell are fetched once, and passed on like other values.
    pub(super) fn of(chain: &Chain, steps: &[Block], holds_sources: bool) -> Result<Self, Obstacle> {
        let size = chain.size().three_sides();
        let overlap = Overlap { size, borders: Default::default(), margins: Vec::new(), least_kept: [EDGE_DEPTH; 2] };
        let held = (0..chain.values.len()).filter(|&value| chain.is_fleeting(value)).collect();
        let mut flow = Self { held, reads: steps.iter().map(|block| near_reads(chain, block)).collect(), overlap };
        let (reads, mut made) = (flow.reads.clone(), Values::default());
        // What would stop a single turn comes first.
        for (index, step) in chain.steps.iter().enumerate() {
            flow.admit(&steps[index], &reads[index], made).map_err(|reason| Obstacle::at(index, reason))?;
            if step.underlays().any(|old| may_lose_bits(chain.values[old])) {
                return Err(Obstacle::at(index, "a call keeps some cells of an array of halves as they were"));
            }
            made = made.with(step.writes().collect());
        }
        for (block, reads) in steps.iter().zip(&reads) {
            flow.admit(block, reads, held).map_err(|reason| Obstacle::at(steps.len(), reason))?;
        }
        for source in chain.sources().filter(|&source| holds_sources && chain.values[source].size == chain.size()) {
            let (before, alone) = (flow.overlap.clone(), Values::from_iter([source]));
            match steps.iter().zip(&reads).try_for_each(|(block, reads)| flow.admit(block, reads, alone)) {
                Ok(()) => flow.held.add(source),
                Err(_) => flow.overlap = before,
            }
        }
        let held = flow.held;
        flow.reads.iter_mut().for_each(|reads| reads.retain(|term, _| held.has(term.value)));
        flow.overlap.margins = flow.margins(chain)?;
        Ok(flow)
    }

    /// For each step, the rim of each component that it reads.
    pub(super) fn rims(&self) -> Vec<Vec<Rim>> {
        self.reads.iter().map(|reads| reads.values().map(|reaches| rim_of(reaches)).collect()).collect()
    }

    /// About the words that a cell of a sweep keeps for one turn.
    pub(super) fn trailing_words(&self) -> u32 {
        let mut spans = BTreeMap::new();
        for (step, term) in
            self.reads.iter().enumerate().flat_map(|(step, reads)| reads.keys().map(move |it| (step, it)))
        {
            let [low, high] = spans.entry((step, term.value, term.component)).or_insert([0; 2]);
            (*low, *high) = (term.offset.min(*low), term.offset.max(*high));
        }
        spans.values().map(|[low, high]| (high - low).max(1) as u32).sum()
    }

    /// Lets a step take these values from registers, or says why it cannot.
    fn admit(&mut self, block: &[Stmt], reads: &NearReads, held: Values) -> Result<(), &'static str> {
        if ir::has_instruction(block, |inst| matches!(inst.kind, Kind::Read { input, .. } if held.has(input))) {
            return Err("a call reads another's result at places that are not a fixed, short way from its cell");
        }
        for reach in reads.iter().filter(|(term, _)| held.has(term.value)).flat_map(|(_, reaches)| reaches) {
            for axis in (0..3).filter(|&axis| reach.offset[axis] != 0) {
                let Overlap { borders, least_kept, .. } = &mut self.overlap;
                let border = if reach.edges[axis] == Edge::Wrap { Border::Periodic } else { Border::Bounded };
                if ![Border::Open, border].contains(&std::mem::replace(&mut borders[axis], border)) {
                    return Err("some of the arrays wrap and others do not");
                }
                if let Some(least) = least_kept.get_mut(axis) {
                    *least = u32::from(reach.offset[axis].unsigned_abs().max(reach.turned_back(axis))).max(*least);
                }
            }
        }
        Ok(())
    }

    /// After each number of turns.
    fn margins(&self, chain: &Chain) -> Result<Vec<Margins>, Obstacle> {
        let (mut spoiled, mut all) = (vec![Margins::default(); chain.values.len()], Vec::new());
        for turn in 0..if chain.repeats() { MAX_TURNS } else { 1 } {
            for (index, (step, reads)) in chain.steps.iter().zip(&self.reads).enumerate() {
                let reads = reads.iter().flat_map(|(term, reaches)| reaches.iter().map(move |it| (term.value, it)));
                let own = widest(reads.map(|(value, &reach)| self.spread(step, spoiled[value], reach)));
                if turn == 0 && own.as_flattened().iter().any(|&margin| margin > MAX_MARGIN) {
                    return Err(Obstacle::at(index, "together the calls read too far from their cell"));
                }
                for &(value, old) in &step.outputs {
                    spoiled[usize::from(value)] =
                        widest(old.map(|old| spoiled[usize::from(old)]).into_iter().chain([own]));
                }
            }
            let margins = widest(spoiled.iter().copied());
            all.push([0, 1].map(|axis| margins[axis].map(|margin| margin.next_multiple_of(ALIGNMENT[axis]))));
            let before = spoiled.clone();
            chain.carries().for_each(|(source, next)| spoiled[source] = before[next]);
        }
        Ok(all)
    }

    /// The margins of what a step makes from a read of a value that has these.
    fn spread(&self, step: &Step, mut margins: Margins, reach: Reach) -> Margins {
        let (starts, ends) = ([step.rect.x, step.rect.y], step.rect.reach().by_axis());
        for axis in [0, 1] {
            let (side, distance) = (usize::from(reach.offset[axis] > 0), u32::from(reach.offset[axis].unsigned_abs()));
            let depth = [self.overlap.size[axis] - starts[axis], ends[axis]][side];
            let stays_at_the_edge = self.overlap.borders[axis] == Border::Bounded && depth + distance <= EDGE_DEPTH;
            margins[axis][side] += if stays_at_the_edge { 0 } else { distance };
        }
        margins
    }
}

/// A cell that a call leaves alone still passes through a fused shader, as floats. A half's NaN may not survive that,
/// unless a step made it.
fn may_lose_bits(value: Value) -> bool {
    value.cell.format() == Format::Float16 && value.origin != Origin::Step
}

fn widest(margins: impl Iterator<Item = Margins>) -> Margins {
    margins.fold(Margins::default(), |a, b| [0, 1].map(|axis| [0, 1].map(|side| a[axis][side].max(b[axis][side]))))
}

/// Only the components that the step uses count.
fn near_reads(chain: &Chain, block: &[Stmt]) -> NearReads {
    let (mut near, mut reads) = (FxHashMap::default(), NearReads::new());
    ir::walk(block, &mut |stmt| {
        let Stmt::Let(id, Inst { kind: Kind::Near { input, reach }, .. }) = *stmt else { return };
        near.insert(id, (input, reach));
    });
    ir::walk_uses(block, |texel, only| {
        let Some(&(value, reach)) = near.get(&texel) else { return };
        let components = 0..chain.values[value].texel().components();
        for component in components.filter(|&it| only.is_none_or(|only| only as usize == it)) {
            let term = Term { value, component, offset: reach.offset[2], edge: reach.edges[2] };
            let reaches = reads.entry(term).or_default();
            reaches.extend((!reaches.contains(&reach)).then_some(reach));
        }
    });
    reads
}
