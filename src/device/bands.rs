//! Splits a long launch into bands of rows, on a device whose watchdog would otherwise reset it.
//!
//! Nothing says beforehand how long a kernel with loops will take. So it starts with a small band and waits for it,
//! and each band's time sets the size of the next. A call that is known to be short is launched whole, with no wait.

use std::cell::RefCell;
use std::time::Instant;

use super::call::Call;
use super::executable::Executable;
use super::workshop::Workshop;
use crate::compiler::Number;
use crate::compiler::interface::FIRST_INPUT;
use crate::error::Result;
use crate::rect::Rect;

/// The shortest watchdogs allow about half a second.
const BAND_SECONDS: f64 = 0.05;
const FIRST_BAND_CELLS: usize = 1 << 14;
/// Rows can differ greatly in cost, so one quick band does not prove much.
const MAX_GROWTH: f64 = 8.0;

/// The cells that fit in a band, and the integer parameters for which that was measured. Those set most loops' lengths.
#[derive(Default)]
pub(super) struct Pace(RefCell<Option<(usize, Vec<u32>)>>);

pub(super) fn launch(executable: &Executable, call: &Call, workshop: &mut Workshop) -> Result<()> {
    if !(workshop.has_watchdog() && executable.shader.has_loop) {
        return executable.launch(call, workshop);
    }
    let integers = executable
        .shader
        .uniforms
        .iter()
        .filter(|uniform| uniform.number != Number::Float && uniform.offset as usize >= FIRST_INPUT);
    let integers = integers.flat_map(|uniform| &call.parameters[uniform.words()]).copied();
    let mut pace = executable.pace.0.borrow_mut();
    let (cells, _) = match &mut *pace {
        Some(known) if integers.clone().eq(known.1.iter().copied()) => known,
        unknown => unknown.insert((FIRST_BAND_CELLS, integers.collect())),
    };
    if call.rect.cells() <= *cells {
        return executable.launch(call, workshop);
    }

    let (mut band, tile_rows, end) = (call.clone(), executable.shader.variant.tile().1, call.rect.y + call.rect.height);
    let mut y = call.rect.y;
    workshop.gl.wait_idle();
    while y < end {
        let rows = ((*cells / call.rect.width as usize).min(1 << 16) as u32).max(1).next_multiple_of(tile_rows);
        // What is left after this band must hold a tile too.
        band.set_rect(Rect { y, height: if end - y < rows + tile_rows { end - y } else { rows }, ..call.rect });
        let start = Instant::now();
        executable.launch(&band, workshop)?;
        workshop.gl.wait_idle();
        let fitting = band.rect.cells() as f64 * BAND_SECONDS / start.elapsed().as_secs_f64();
        *cells = fitting.min(*cells as f64 * MAX_GROWTH).max(1.0) as usize;
        y += band.rect.height;
    }
    Ok(())
}
