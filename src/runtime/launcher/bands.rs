//! Splits a long launch into bands of slices or rows, on a device whose watchdog would otherwise reset it.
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

pub(super) fn launch(
    gl: &Rc<Gl>,
    executable: &Executable,
    call: &Call,
    at_once: impl Fn(&Call) -> Result<()>,
) -> Result<()> {
    let shader = &executable.shader;
    let constants = shader.loop_constants.iter().flat_map(|words| &call.parameters[words.clone()]).copied();
    let mut paces = executable.paces.borrow_mut();
    let (pace, tile) = (paces.of(constants), shader.variant.extent());
    if pace.split(call.rect, tile).is_none() {
        return at_once(call);
    }
    // The last is next.
    let (mut part, mut left) = (call.clone(), vec![call.rect]);
    Fence::new(gl).wait();
    while let Some(band) = left.pop() {
        if let Some([first, rest]) = pace.split(band, tile) {
            left.extend([rest, first]);
            continue;
        }
        let start = Instant::now();
        part.set_rect(band);
        at_once(&part)?;
        if !left.is_empty() {
            Fence::new(gl).wait();
            pace.learn(band, start.elapsed().as_secs_f64());
        }
    }
    // A watchdog times each submission, so this band must not share one with the next call's.
    gl.submit();
    Ok(())
}
