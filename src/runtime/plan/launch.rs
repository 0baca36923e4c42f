//! One compute call, as a value that stands alone.

use std::rc::Rc;

use super::constants::Constants;
use crate::cell::{Format, Reading};
use crate::compiler::target::Linkage;
use crate::extent::Extent;
use crate::id::{ArrayId, BufferId, CounterId, ProgramId};
use crate::rect::Rect;

/// What one of a program's inputs, outputs, buffers or counters is connected to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Port {
    Input(ArrayId, Reading),
    /// `None` if the output is not stored.
    Output(Option<(ArrayId, Format)>),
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
    pub(crate) extent: Extent,
    /// The inputs by texture unit, all the declared outputs, and the buffers and counters that are used.
    pub(super) ports: Rc<Vec<Port>>,
    /// Whether cells of the box may keep the values that they had.
    pub(crate) discards: bool,
}

impl Launch {
    fn declared_outputs(&self) -> impl Iterator<Item = Option<(ArrayId, Format)>> {
        self.ports.iter().filter_map(|port| if let Port::Output(array) = *port { Some(array) } else { None })
    }

    /// The array of the first output, if that is stored.
    pub(crate) fn dst(&self) -> Option<ArrayId> {
        self.declared_outputs().next().flatten().map(|(array, _)| array)
    }

    /// Those that are stored.
    pub(crate) fn outputs(&self) -> impl Iterator<Item = ArrayId> {
        self.declared_outputs().flatten().map(|(array, _)| array)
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
            Port::Output(array) => array.map(|(array, _)| Resource::Array(array)),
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

    /// By texture unit.
    pub(super) fn inputs(&self) -> impl Iterator<Item = ArrayId> {
        self.ports().filter_map(|port| if let Port::Input(array, _) = port { Some(array) } else { None })
    }

    /// The outputs of which some cells may stay as they were.
    pub(super) fn underlays(&self) -> impl Iterator<Item = ArrayId> {
        self.outputs().filter(|&array| !self.replaces(Resource::Array(array)))
    }

    /// Whether these launches need what the array holds before them.
    pub(crate) fn read_before_replaced(launches: &[Self], array: ArrayId) -> bool {
        let mut users = launches.iter().filter(|launch| launch.inputs().chain(launch.outputs()).any(|it| it == array));
        users.next().is_some_and(|first| first.inputs().chain(first.underlays()).any(|read| read == array))
    }

    pub(crate) fn linkage(&self) -> Linkage {
        let mut linkage = Linkage::onto(self.extent);
        let readings = self.ports().filter_map(|port| if let Port::Input(_, it) = port { Some(it) } else { None });
        (0..).zip(readings).for_each(|(unit, reading)| linkage.set_reading(unit, reading));
        let stored = self.declared_outputs().enumerate().filter_map(|(index, array)| Some((index, array?.1)));
        stored.for_each(|(index, format)| linkage.bind_output(index, format));
        linkage
    }
}

#[cfg(test)]
impl Launch {
    /// One over the whole of arrays of 8 x 6 cells.
    pub(super) fn of(inputs: &[u64], outputs: &[u64]) -> Self {
        use crate::cell::{Edge, Filter};
        let reading = Reading { format: Format::Float, edge: Edge::Default, filter: Filter::Nearest };
        let inputs = inputs.iter().map(|&array| Port::Input(ArrayId(array), reading));
        let ports = Rc::new(
            inputs.chain(outputs.iter().map(|&array| Port::Output(Some((ArrayId(array), Format::Float))))).collect(),
        );
        let extent = Extent::new(8, 6);
        let (program, constants, rect) = (ProgramId(1), Constants::new(&[]), Rect::sized(extent));
        Self { program, constants, rect, extent, ports, discards: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cell::{Edge, Filter};

    fn with(ports: &[Port]) -> Launch {
        Launch { ports: Rc::new(ports.to_vec()), ..Launch::of(&[], &[]) }
    }

    #[test]
    fn an_array_is_needed_if_its_first_user_reads_it_or_writes_a_part() {
        let (writer, reader) = (Launch::of(&[2], &[1]), Launch::of(&[1], &[2]));
        let partial = Launch { discards: true, ..writer.clone() };
        let cases = [[writer.clone(), reader.clone()], [reader, writer.clone()], [partial, writer]];
        assert_eq!(cases.map(|launches| Launch::read_before_replaced(&launches, ArrayId(1))), [false, true, true]);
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
        let [first, second] =
            edges.map(|edge| Port::Input(array, Reading { format: Format::Float, edge, filter: Filter::Nearest }));
        let linkage = with(&[first, second, Port::Output(None), Port::Output(Some((array, Format::Int)))]).linkage();
        assert_eq!([0, 1].map(|unit| linkage.edge(unit)), edges);
        assert_eq!(linkage.bound_outputs().collect::<Vec<_>>(), [1]);
    }
}
