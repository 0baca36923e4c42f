//! Splits a long launch into bands of rows, on a device whose watchdog would otherwise reset it.
//!
//! Nothing says beforehand how long a kernel with loops will take. So it starts with a small band and waits for it,
//! and each band's time sets the size of the next. Nothing waits for the last band, or for a call that fits in one.

use std::cell::{RefCell, RefMut};
use std::time::Instant;

use super::call::Call;
use super::executable::Executable;
use super::workshop::Workshop;
use crate::error::Result;
use crate::gl::fence::Fence;
use crate::rect::Rect;

/// The shortest watchdogs allow about half a second.
const BAND_SECONDS: f64 = 0.05;
const FIRST_BAND_CELLS: usize = 1 << 14;
/// Rows can differ greatly in cost, so one quick band does not prove much.
const MAX_GROWTH: f64 = 8.0;
/// Enough for the passes of a sort or a transform, which take their constants in turn.
const MAX_PACES: usize = 64;

/// For some values of the constants that steer a kernel's loops, the cells that fit in a band. The latest is first.
#[derive(Default)]
pub(crate) struct Pace(RefCell<Vec<(Vec<u32>, usize)>>);

impl Pace {
    fn cells_for(&self, constants: impl Iterator<Item = u32> + Clone) -> RefMut<'_, usize> {
        RefMut::map(self.0.borrow_mut(), |paces| {
            match paces.iter().position(|(known, _)| constants.clone().eq(known.iter().copied())) {
                Some(place) => paces[..=place].rotate_right(1),
                None => {
                    // New values may take any time, so the latest pace can only make the start smaller.
                    let cells = paces.first().map_or(FIRST_BAND_CELLS, |latest| latest.1.min(FIRST_BAND_CELLS));
                    paces.truncate(MAX_PACES - 1);
                    paces.insert(0, (constants.collect(), cells));
                }
            }
            &mut paces[0].1
        })
    }
}

pub(crate) fn launch(executable: &Executable, call: &Call, workshop: &mut Workshop) -> Result<()> {
    let shader = &executable.shader;
    if !(workshop.has_watchdog() && shader.has_loop) {
        return executable.launch(call, workshop);
    }
    let constants = shader.loop_constants.iter().flat_map(|words| &call.parameters[words.clone()]).copied();
    let mut cells = executable.pace.cells_for(constants);
    let tile_rows = shader.variant.tile().1;
    // What is left after a band must hold a tile too.
    let first_band = |rest: Rect, cells: usize| {
        let rows = ((cells / rest.width as usize).min(1 << 16) as u32).max(1).next_multiple_of(tile_rows);
        (rest.height >= rows + tile_rows).then_some(Rect { height: rows, ..rest })
    };
    if first_band(call.rect, *cells).is_none() {
        return executable.launch(call, workshop);
    }

    let (mut part, mut rest) = (call.clone(), call.rect);
    Fence::new(&workshop.gl).wait();
    while let Some(band) = first_band(rest, *cells) {
        let start = Instant::now();
        part.set_rect(band);
        executable.launch(&part, workshop)?;
        Fence::new(&workshop.gl).wait();
        let fitting = BAND_SECONDS / start.elapsed().as_secs_f64();
        *cells = (band.cells() as f64 * fitting.min(MAX_GROWTH)) as usize;
        rest = Rect { y: rest.y + band.height, height: rest.height - band.height, ..rest };
    }
    part.set_rect(rest);
    executable.launch(&part, workshop)?;
    // A watchdog times each submission, so this band must not share one with the next call's.
    workshop.gl.submit();
    Ok(())
}
