//! How a launch comes out of the queue, which carries only how it differs from its program's last one.
//!
//! That keeps the queue's messages small and of one size, however many constants and ports a program has.

use std::rc::Rc;

use super::constants::{Constants, SparePages};
use super::launch::{Launch, Port};
use super::snapshots::Snapshots;
use crate::extent::Extent;
use crate::id::ProgramId;
use crate::rect::Rect;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    /// The first `length` of the words, from the parameter word `offset` on.
    Constant { offset: u32, length: u8, words: [u32; 4] },
    /// By its place among the program's ports.
    Port(usize, Port),
}

/// A program's next launch, all but its box.
pub(crate) struct Draft {
    program: ProgramId,
    discards: bool,
    constants: Constants,
    ports: Rc<Vec<Port>>,
    spare_pages: SparePages,
    spare_ports: Snapshots<Port>,
}

impl Draft {
    pub(crate) fn new(program: ProgramId, constants: Constants, discards: bool) -> Self {
        let (ports, spare_pages, spare_ports) = Default::default();
        Self { program, discards, constants, ports, spare_pages, spare_ports }
    }

    pub(crate) fn apply(&mut self, change: Change) {
        match change {
            Change::Constant { offset, length, words } => {
                self.constants.set(offset as usize, &words[..length.into()], &mut self.spare_pages);
            }
            // The first launch brings every port, in order.
            Change::Port(place, port) if place == self.ports.len() => Rc::make_mut(&mut self.ports).push(port),
            Change::Port(place, port) => self.spare_ports.edit(&mut self.ports)[place] = port,
        }
    }

    pub(crate) fn launch(&self, rect: Rect, extent: Extent) -> Launch {
        let (constants, ports) = (self.constants.clone(), self.ports.clone());
        Launch { program: self.program, constants, rect, extent, ports, discards: self.discards }
    }
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;
    use crate::cell::Format;
    use crate::id::ArrayId;

    #[test]
    fn a_launch_keeps_its_values_and_equals_a_later_one_with_the_same() {
        let mut draft = Draft::new(ProgramId(1), Constants::new(&[0; 3]), false);
        let launches = [(1, 10), (2, 10), (1, 20), (1, 10)].map(|(array, value)| {
            draft.apply(Change::Port(0, Port::Output(Some((ArrayId(array), Format::Float)))));
            draft.apply(Change::Constant { offset: 1, length: 1, words: [value, 9, 9, 9] });
            draft.launch(Rect::CELL, Extent::CELL)
        });
        assert_eq!(launches.iter().flat_map(Launch::outputs).collect::<Vec<_>>(), [1, 2, 1, 1].map(ArrayId));
        assert_eq!(launches[2].constants, Constants::new(&[0, 20, 0]));
        assert_eq!(launches[0], launches[3]);
        assert_eq!(FxHashSet::from_iter(launches).len(), 3);
    }
}
