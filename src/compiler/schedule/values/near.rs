//! Finds the reads that lie a fixed, short way from the cell, which a fused launch can take from registers.

use rustc_hash::FxHashMap;

use super::Values;
use crate::cell::Edge;
use crate::compiler::analysis::facts::{Fact, Grounded};
use crate::compiler::analysis::{Shift, Tabulation};
use crate::compiler::ir::{Inst, Parameter, Reach};
use crate::compiler::spirv::Id;
use crate::extent::Extent;

/// The farthest that a read can be `Near`.
const MAX_REACH: i32 = 12;

pub(in crate::compiler::schedule) struct Resolver {
    /// The size of the arrays whose reads may become `Near`.
    destination: Extent,
    /// The instruction behind each value.
    pub(super) definitions: FxHashMap<Id, Inst>,
    /// What tabulating each coordinate has shown.
    tabulated: FxHashMap<(Id, usize, Edge), Option<Shift>>,
}

impl Resolver {
    pub(in crate::compiler::schedule) fn new(destination: Extent) -> Self {
        Self { destination, definitions: FxHashMap::default(), tabulated: FxHashMap::default() }
    }
}

impl Values<'_> {
    /// How far a `Read` with these arguments lies from the cell, if that is fixed and short.
    pub(super) fn reach(&mut self, input: usize, edge: Edge, args: &[Id]) -> Option<Reach> {
        let (destination, axes) = (self.resolver.as_ref()?.destination, self.givens.interface.inputs[input].axes());
        let known_side = |axis| self.givens.known.words[self.givens.interface.word_of(Parameter::Size { input, axis })];
        let has_that_size = destination.sides().map(Some).eq((0..axes).map(known_side));
        let level = self.fact(args[axes]).filter(|level| level.fact == Fact::Word(0) && has_that_size)?;
        let (mut reach, mut needs) = (Reach::default(), level.needs);
        for (axis, side) in destination.sides().enumerate() {
            let Shift { offset, edge, needs: rests_on } = self.shift(args[axis], (axis, side), edge)?;
            (reach.offset[axis], reach.edges[axis]) = (offset as i8, if offset == 0 { Edge::Default } else { edge });
            needs |= rests_on;
        }
        self.knowledge.assumed |= needs;
        Some(reach)
    }

    /// The same on one axis.
    fn shift(&mut self, coordinate: Id, (axis, size): (usize, u32), edge: Edge) -> Option<Shift> {
        let own = self.knowledge.cells[axis];
        if let Some(Grounded { fact: Fact::Sum { symbol, offset }, needs }) = self.fact(coordinate)
            && (symbol == own && (-MAX_REACH..=MAX_REACH).contains(&offset))
        {
            return Some(Shift { offset, edge, needs });
        }
        let Resolver { definitions, tabulated, .. } = self.resolver.as_ref()?;
        let found = tabulated.get(&(coordinate, axis, edge)).copied().unwrap_or_else(|| {
            let Self { module, knowledge, .. } = &*self;
            Tabulation { module, knowledge, definitions, facts: &|value| self.fact(value), axis: (own, size) }
                .as_shift(coordinate, edge, MAX_REACH)
        });
        self.resolver.as_mut()?.tabulated.insert((coordinate, axis, edge), found);
        found
    }
}
