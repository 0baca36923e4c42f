//! One compute call, as a value that stands alone.

use std::rc::Rc;

use super::constants::Constants;
use crate::cell::Edge;
use crate::compiler::target::Linkage;
use crate::extent::Extent;
use crate::id::{ArrayId, BufferId, CounterId, ProgramId};
use crate::rect::Rect;

/// What one of a program's inputs, outputs, buffers or counters is connected to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Port {
    Input(ArrayId, Edge),
    /// `None` if the output is not stored.
    Output(Option<ArrayId>),
    Buffer {
        buffer: BufferId,
        is_written: bool,
    },
    Counter {
        counter: CounterId,
        is_written: bool,
    },
}

/// Anything that a launch can read or write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resource {
    Array(ArrayId),
    Buffer(BufferId),
    Counter(CounterId),
}

/// No later call changes it. A clone allocates nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Launch {
    pub(crate) program: ProgramId,
    pub(crate) constants: Constants,
    pub(crate) rect: Rect,
    /// That of every output.
    pub(super) extent: Extent,
    /// The inputs by texture unit, all the declared outputs, and the buffers and counters that are used.
    pub(super) ports: Rc<Vec<Port>>,
    /// Whether cells of the box may keep the values that they had.
    pub(crate) discards: bool,
}

impl Launch {
    fn declared_outputs(&self) -> impl Iterator<Item = Option<ArrayId>> {
        self.ports.iter().filter_map(|port| if let Port::Output(array) = *port { Some(array) } else { None })
    }

    /// The array of the first output, if that is stored.
    pub(crate) fn dst(&self) -> Option<ArrayId> {
        self.declared_outputs().next().flatten()
    }

    /// Those that are stored.
    pub(crate) fn outputs(&self) -> impl Iterator<Item = ArrayId> {
        self.declared_outputs().flatten()
    }

    pub(crate) fn ports(&self) -> impl Iterator<Item = Port> {
        self.ports.iter().copied()
    }

    /// What the shader reads.
    pub(crate) fn reads(&self) -> impl Iterator<Item = Resource> {
        self.ports().filter_map(|port| match port {
            Port::Input(array, _) => Some(Resource::Array(array)),
            Port::Output(_) => None,
            Port::Buffer { buffer, .. } => Some(Resource::Buffer(buffer)),
            Port::Counter { counter, .. } => Some(Resource::Counter(counter)),
        })
    }

    pub(crate) fn writes(&self) -> impl Iterator<Item = Resource> {
        self.ports().filter_map(|port| match port {
            Port::Input(..) => None,
            Port::Output(array) => array.map(Resource::Array),
            Port::Buffer { buffer, is_written } => is_written.then_some(Resource::Buffer(buffer)),
            Port::Counter { counter, is_written } => is_written.then_some(Resource::Counter(counter)),
        })
    }

    /// Whether the box is all of each output.
    pub(super) fn covers_outputs(&self) -> bool {
        self.rect == Rect::sized(self.extent)
    }

    /// Whether nothing is left of what one of its [`writes`](Self::writes) held before.
    pub(crate) fn replaces(&self, written: Resource) -> bool {
        matches!(written, Resource::Array(_)) && self.covers_outputs() && !self.discards
    }

    /// Whether the order of the two can matter.
    #[cfg_attr(not(test), expect(dead_code, reason = "launches run in the order of their calls"))]
    pub(crate) fn conflicts_with(&self, other: &Self) -> bool {
        let disturbs = |a: &Self, b: &Self| a.writes().any(|it| b.reads().chain(b.writes()).any(|used| used == it));
        disturbs(self, other) || disturbs(other, self)
    }

    pub(crate) fn linkage(&self) -> Linkage {
        let mut linkage = Linkage::default();
        let edges = self.ports().filter_map(|port| if let Port::Input(_, edge) = port { Some(edge) } else { None });
        (0..).zip(edges).for_each(|(unit, edge)| linkage.set_edge(unit, edge));
        let stored = self.declared_outputs().enumerate().filter(|(_, array)| array.is_some());
        stored.for_each(|(index, _)| linkage.bind_output(index));
        linkage
    }
}

#[cfg(test)]
impl Launch {
    /// One over the whole of arrays of 8 x 6 cells.
    pub(super) fn of(inputs: &[u64], outputs: &[u64]) -> Self {
        let inputs = inputs.iter().map(|&array| Port::Input(ArrayId(array), Edge::Default));
        let ports = Rc::new(inputs.chain(outputs.iter().map(|&array| Port::Output(Some(ArrayId(array))))).collect());
        let extent = Extent::new(8, 6);
        let (program, constants, rect) = (ProgramId(1), Constants::new(&[]), Rect::sized(extent));
        Self { program, constants, rect, extent, ports, discards: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(ports: &[Port]) -> Launch {
        Launch { ports: Rc::new(ports.to_vec()), ..Launch::of(&[], &[]) }
    }

    #[test]
    fn launches_conflict_if_one_writes_what_the_other_uses() {
        let first = Launch::of(&[1], &[2]);
        for (input, output, conflicts) in [(2, 3, true), (3, 1, true), (3, 2, true), (1, 3, false), (3, 4, false)] {
            let second = Launch::of(&[input], &[output]);
            assert_eq!([first.conflicts_with(&second), second.conflicts_with(&first)], [conflicts; 2]);
        }
        let [reader, writer] =
            [false, true].map(|is_written| with(&[Port::Buffer { buffer: BufferId(1), is_written }]));
        let counter = with(&[Port::Counter { counter: CounterId(1), is_written: true }]);
        assert_eq!([&reader, &writer, &counter].map(|other| reader.conflicts_with(other)), [false, true, false]);
        assert!(counter.conflicts_with(&counter));
    }

    #[test]
    fn only_an_array_whose_every_cell_is_stored_is_replaced() {
        let (whole, array) = (Launch::of(&[], &[1]), Resource::Array(ArrayId(1)));
        assert!(whole.replaces(array));
        assert!(!whole.replaces(Resource::Buffer(BufferId(1))));
        assert!(!Launch { discards: true, ..whole.clone() }.replaces(array));
        assert!(!Launch { rect: Rect::new(0, 1, 8, 5), ..whole }.replaces(array));
    }

    #[test]
    fn the_linkage_has_each_units_edge_and_the_stored_outputs() {
        let (array, edges) = (ArrayId(1), [Edge::ALL[2], Edge::ALL[1]]);
        let [first, second] = edges.map(|edge| Port::Input(array, edge));
        let linkage = with(&[first, second, Port::Output(None), Port::Output(Some(array))]).linkage();
        assert_eq!([0, 1].map(|unit| linkage.edge(unit)), edges);
        assert_eq!(linkage.bound_outputs().collect::<Vec<_>>(), [1]);
    }
}
