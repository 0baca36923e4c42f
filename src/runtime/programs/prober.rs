//! Finds faults on a device with no state buffer, by drawing a shader that discards every sound cell.

use crate::cell::{CellType, Scalar};
use crate::compiler::interface::Interface;
use crate::error::Result;
use crate::extent::Point;
use crate::gl::query::SampleCount;
use crate::runtime::kernels::Kernels;
use crate::runtime::launcher::{Call, Executable, Record};
use crate::runtime::plan::scratch_shift;
use crate::runtime::transfer::Region;

/// The records are downloaded only if any cell survives.
pub(super) fn first_fault(
    kernels: &Kernels,
    probe: &Executable,
    call: &Call,
    interface: &Interface,
) -> Result<Option<Record>> {
    let Kernels { gl, pool, launcher, .. } = kernels;
    let mut call = Call { shift: scratch_shift(call.rect), ..call.clone() };
    let records = pool.take_scratch(CellType::of(Scalar::Int, 4), call.stored_extent())?;
    call.outputs = vec![records.clone()];
    call.describe(interface);
    let mut launched = Ok(None);
    let survivors = SampleCount::of(gl, || launched = launcher.launch(probe, &call)).map(|count| count.get());
    launched?;
    let mut found = None;
    if survivors != Some(0) {
        records.clear()?;
        launcher.launch(probe, &call)?;
        let mut row = vec![[0i32; 4]; call.rect.width as usize];
        for (own, band) in call.rect.bands(1).zip(call.stored_rect().bands(1)) {
            kernels.transfers().download(Region::Cells(&records, band), bytemuck::cast_slice_mut(&mut row))?;
            found =
                (call.rect.x..).zip(&row).find_map(|(x, &words)| Record::of_probed(Point { x, ..own.origin() }, words));
            if found.is_some() {
                break;
            }
        }
    }
    pool.give_back(records);
    Ok(found)
}
