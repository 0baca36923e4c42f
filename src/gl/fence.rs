//! Fences.

use std::rc::Rc;

use glow::HasContext;

use super::context::Gl;

/// A point in the stream of GL commands that can be waited for.
pub(crate) struct Fence {
    gl: Rc<Gl>,
    /// `None` where the device has no fences. Waiting then waits for everything.
    sync: Option<glow::Fence>,
}

impl Fence {
    pub(crate) fn new(gl: &Rc<Gl>) -> Self {
        // SAFETY: the version has the call.
        let sync = gl.caps.fences.then(|| unsafe { gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) }.ok()).flatten();
        gl.submit();
        Self { gl: gl.clone(), sync }
    }

    /// It asks for the status, because NVIDIA's `glClientWaitSync` can sleep even with a timeout of 0.
    pub(crate) fn has_passed(&self) -> bool {
        // SAFETY: the fence is live. On a lost device it counts as signalled.
        self.sync.is_none_or(|sync| unsafe { self.gl.get_sync_status(sync) } != glow::UNSIGNALED)
    }

    pub(crate) fn wait(&self) {
        let Some(sync) = self.sync else { return self.gl.wait_idle() };
        // SAFETY: as above.
        while unsafe { self.gl.client_wait_sync(sync, 0, i32::MAX) } == glow::TIMEOUT_EXPIRED {}
    }
}

impl Drop for Fence {
    fn drop(&mut self) {
        if let Some(sync) = self.sync {
            // SAFETY: this is the only owner.
            unsafe { self.gl.delete_sync(sync) }
        }
    }
}
