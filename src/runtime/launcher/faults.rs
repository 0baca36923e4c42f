//! The fault that a launch left, and its message.

use super::call::Call;
use crate::compiler::interface::Interface;
use crate::compiler::{Fault, RECORD_WORDS};
use crate::error::{Error, error};
use crate::extent::Point;

#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub(crate) fault: Fault,
    details: [i32; 3],
    cell: Point,
    /// The first cell, in memory order, that has any fault.
    first_cell: Point,
}

impl Record {
    /// From the words in the state buffer.
    pub(super) fn of_words(
        [code, first, second, x, y, priority, third, z]: [u32; RECORD_WORDS],
        call: &Call,
    ) -> Option<Self> {
        let (rank, width, height) = (!priority, call.rect.reach().width, call.height);
        let first_cell = match call.rect.size().is_volume() {
            true => Point { x: rank % width, y: rank / width % height, z: rank / width / height },
            false => Point::new(rank & 0xffff, rank >> 16),
        };
        let details = [first, second, third].map(|detail| detail as i32);
        Some(Self { fault: Fault::from_code(code)?, details, cell: Point { x, y, z }, first_cell })
    }

    /// From what a probe stored for a cell, if no earlier cell has a fault.
    pub(crate) fn of_probed(cell: Point, [code, details @ ..]: [i32; 4]) -> Option<Self> {
        Some(Self { fault: Fault::from_code(code as u32)?, details, cell, first_cell: cell })
    }

    /// Cells race to write the record. This is the first faulty cell, if another won and the order matters.
    pub(crate) fn overtaken_cell(&self) -> Option<Point> {
        (self.cell != self.first_cell && self.fault != Fault::LoopCutShort).then_some(self.first_cell)
    }

    pub(crate) fn describe(self, interface: &Interface, call: &Call) -> Error {
        let (cell, [first, second, third]) = (self.cell.spelled(call.rect.size().is_volume()), self.details);
        match self.fault {
            Fault::LoopCutShort => {
                error!(
                    Limit,
                    "the driver cut the loops of cell {cell} short. Before Mesa 25, llvmpipe allows them 65,535 turns in all"
                )
            }
            Fault::Fetch(input) => {
                let input = &interface.inputs[input];
                let size = call.inputs[input.unit.unwrap_or(0) as usize].size;
                let slice = if input.is_volume { format!(", {third}") } else { String::new() };
                error!(
                    Bounds,
                    "cell {cell} read '{}' at {first}, {second}{slice}, outside its {size} cells", input.name
                )
            }
            Fault::Unwritten(output) => {
                error!(Bounds, "cell {cell} ended without writing the output '{}'", interface.outputs[output].name)
            }
            Fault::Index(buffer) => {
                let name = &interface.buffers[buffer].name;
                error!(
                    Bounds,
                    "cell {cell} used index {first} in the buffer '{name}', whose array has {second} elements"
                )
            }
        }
    }
}
