//! Fetches the fault that a launch left, and puts it into words.

use super::bands;
use super::call::Call;
use super::executable::Executable;
use super::transfer::Region;
use super::workshop::Workshop;
use crate::cell::{CellType, Scalar};
use crate::compiler::Fault;
use crate::compiler::interface::Interface;
use crate::error::{Error, Result, error};
use crate::extent::Point;
use crate::gl::query::SampleCount;
use crate::rect::Rect;
use crate::runtime::plan::scratch_shift;

#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub(crate) fault: Fault,
    details: [i32; 2],
    cell: Point,
    /// The first cell, in memory order, that has any fault.
    first_cell: Point,
}

/// Launches. If the shader can fault, also waits for it.
pub(crate) fn launch(executable: &Executable, call: &Call, workshop: &mut Workshop) -> Result<Option<Record>> {
    bands::launch(executable, call, workshop)?;
    let state = workshop.state.as_ref().filter(|_| executable.shader.reports_faults);
    Ok(state.and_then(|state| {
        let [code, first, second, x, y, priority] = state.take_record()?;
        let first_cell = Point::new(!priority & 0xffff, !priority >> 16);
        Some(Record {
            fault: Fault::from_code(code)?,
            details: [first as i32, second as i32],
            cell: Point::new(x, y),
            first_cell,
        })
    }))
}

/// Draws the probe, which discards every sound cell. Only if any survives are the records downloaded.
pub(crate) fn probe(
    probe: &Executable,
    call: &Call,
    interface: &Interface,
    workshop: &mut Workshop,
) -> Result<Option<Record>> {
    let (gl, mut call) = (workshop.gl.clone(), Call { shift: scratch_shift(call.rect), ..call.clone() });
    let records = workshop.pool.take_scratch(CellType::of(Scalar::Int, 4), call.stored_extent())?;
    call.outputs = vec![records.clone()];
    call.describe(interface);
    let mut launched = Ok(());
    let survivors = SampleCount::of(&gl, || launched = bands::launch(probe, &call, workshop)).map(|count| count.get());
    launched?;
    let mut found = None;
    if survivors != Some(0) {
        records.clear()?;
        bands::launch(probe, &call, workshop)?;
        let mut row = vec![[0i32; 4]; call.rect.width as usize];
        for (y, band) in (call.rect.y..).zip(call.stored_rect().bands(1)) {
            workshop.transfers.download(Region::Cells(&records, band), bytemuck::cast_slice_mut(&mut row))?;
            found = (call.rect.x..).zip(&row).find_map(|(x, &[code, first, second, _])| {
                Some(Record {
                    fault: Fault::from_code(code as u32)?,
                    details: [first, second],
                    cell: Point::new(x, y),
                    first_cell: Point::new(x, y),
                })
            });
            if found.is_some() {
                break;
            }
        }
    }
    workshop.pool.give_back(records);
    Ok(found)
}

impl Record {
    /// Cells race to write the record. Where it is safe, this runs the first faulty cell alone to get that one's.
    pub(crate) fn first(
        self,
        executable: &Executable,
        call: &mut Call,
        interface: &Interface,
        workshop: &mut Workshop,
    ) -> Self {
        if self.cell == self.first_cell || self.fault == Fault::LoopCutShort || interface.has_side_effects() {
            return self;
        }
        call.set_rect(Rect::CELL.at(self.first_cell));
        launch(executable, call, workshop).ok().flatten().unwrap_or(self)
    }

    pub(crate) fn describe(self, interface: &Interface, call: &Call) -> Error {
        let (cell, [first, second]) = (self.cell, self.details);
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
                error!(Bounds, "cell {cell} read '{}' at {first}, {second}, outside its {size} cells", input.name)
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
