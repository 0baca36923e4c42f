//! Splits a long launch into bands of rows, on a device whose watchdog would otherwise reset it.
//!
//! It waits for each band, whose time sets the [pace](super::pace). Nothing waits for the last band, or for a call that
//! fits in one.

use std::rc::Rc;
use std::time::Instant;

use super::call::Call;
use super::executable::Executable;
use crate::error::Result;
use crate::gl::context::Gl;
use crate::gl::fence::Fence;
use crate::rect::Rect;

pub(super) fn launch(
    gl: &Rc<Gl>,
    executable: &Executable,
    call: &Call,
    at_once: impl Fn(&Call) -> Result<()>,
) -> Result<()> {
    let shader = &executable.shader;
    let constants = shader.loop_constants.iter().flat_map(|words| &call.parameters[words.clone()]).copied();
    let mut paces = executable.paces.borrow_mut();
    let (pace, tile_rows) = (paces.of(constants), shader.variant.tile().1);
    if pace.band(call.rect, tile_rows).is_none() {
        return at_once(call);
    }

    let (mut part, mut rest) = (call.clone(), call.rect);
    Fence::new(gl).wait();
    while let Some(band) = pace.band(rest, tile_rows) {
        let start = Instant::now();
        part.set_rect(band);
        at_once(&part)?;
        Fence::new(gl).wait();
        pace.learn(band, start.elapsed().as_secs_f64());
        rest = Rect { y: rest.y + band.height, height: rest.height - band.height, ..rest };
    }
    part.set_rect(rest);
    at_once(&part)?;
    // A watchdog times each submission, so this band must not share one with the next call's.
    gl.submit();
    Ok(())
}
