//! Queries: the device's clock, and the samples that a draw passes.

use std::rc::Rc;

use glow::HasContext;

use super::context::Gl;

/// Each kind of occlusion query, and the version that brought it.
const OCCLUSION_TARGETS: [(u32, (u32, u32)); 3] = [
    (glow::SAMPLES_PASSED, (3, 0)),
    (glow::ANY_SAMPLES_PASSED, (3, 3)),
    (glow::ANY_SAMPLES_PASSED_CONSERVATIVE, (4, 3)),
];

struct Query {
    gl: Rc<Gl>,
    name: glow::Query,
}

impl Query {
    fn new(gl: &Rc<Gl>) -> Option<Self> {
        // SAFETY: a plain call.
        Some(Self { name: unsafe { gl.create_query() }.ok()?, gl: gl.clone() })
    }
}

impl Drop for Query {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { self.gl.delete_query(self.name) }
    }
}

/// The time on a GPU's own clock at which it gets to a point in the commands.
pub(crate) struct Timestamp(Query);

impl Timestamp {
    /// `None` if the device has no clock, or no memory.
    pub(crate) fn new(gl: &Rc<Gl>) -> Option<Self> {
        let query = gl.caps.timestamps.then(|| Query::new(gl))??;
        // SAFETY: the version has the call, and the query is live.
        unsafe { gl.query_counter(query.name, glow::TIMESTAMP) };
        Some(Self(query))
    }

    /// Waits for it.
    pub(crate) fn nanoseconds(&self) -> u64 {
        // SAFETY: the query is live, and no query buffer is bound.
        unsafe { self.0.gl.get_query_parameter_u64(self.0.name, glow::QUERY_RESULT) }
    }
}

/// The number of cells that some draws did not discard.
pub(crate) struct SampleCount(Query);

impl SampleCount {
    /// Runs `draw` and counts. Does neither if the application has such a query running, because only one can.
    pub(crate) fn of(gl: &Rc<Gl>, draw: impl FnOnce()) -> Option<Self> {
        // SAFETY: the version has each target, and each answer is one integer.
        unsafe {
            for (target, _) in OCCLUSION_TARGETS.into_iter().filter(|(_, since)| gl.caps.info.version >= *since) {
                let mut running = 0;
                gl.more.get_query?(target, glow::CURRENT_QUERY, &mut running);
                (running == 0).then_some(())?;
            }
            let query = Query::new(gl)?;
            gl.begin_query(glow::SAMPLES_PASSED, query.name);
            draw();
            gl.end_query(glow::SAMPLES_PASSED);
            Some(Self(query))
        }
    }

    /// Waits for it.
    pub(crate) fn get(&self) -> u32 {
        // SAFETY: the query is live, and no query buffer is bound.
        unsafe { self.0.gl.get_query_parameter_u32(self.0.name, glow::QUERY_RESULT) }
    }

    /// Whether conditional rendering is active. GL has no query for that, but refuses to begin it twice.
    pub(super) fn finds_conditional_rendering(&self) -> bool {
        let Query { gl, name } = &self.0;
        let Some((begin, end)) = gl.more.begin_conditional_render.zip(gl.more.end_conditional_render) else {
            return false;
        };
        let start = || {
            // SAFETY: the query is live.
            unsafe { begin(name.0.get(), glow::QUERY_NO_WAIT) };
            Ok(())
        };
        // SAFETY: it is ended only if it began.
        gl.checked(String::new, start).map(|()| unsafe { end() }).is_err()
    }
}
