//! The GL context: its functions, what is bound in it, and the barriers and errors that are outstanding.
//!
//! A `Gl` cannot leave its thread, and exists only while its context is current there. That is what makes the plain GL
//! calls throughout this module sound. Each `unsafe` block gives only what it needs beyond that.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::mem::transmute_copy;
use std::ops::Deref;
use std::rc::Rc;

use glow::HasContext;

use super::caps::Caps;
use super::platform::egl::Current;
use crate::error::{Error, Result, error};
use crate::rect::Rect;

pub(crate) struct Gl {
    functions: glow::Context,
    pub(crate) caps: Caps,
    pub(crate) missing: Missing,
    pub(crate) bound: RefCell<Bound>,
    /// The number of shader launches so far, and its value at the last barrier of each kind.
    launches: Cell<u64>,
    barriers: [Cell<u64>; 3],
    /// An error of some earlier call, found while checking another.
    stray_error: Cell<u32>,
    #[cfg(test)]
    allocations_fail: Cell<bool>,
    /// The context itself, unless it is the application's. It is dropped last.
    pub(crate) owner: Option<Current>,
}

/// The functions that glow lacks. Each may be called only where [`Caps`] says so.
pub(crate) struct Missing {
    pub(crate) clear_tex_image: Option<unsafe extern "system" fn(u32, i32, u32, u32, *const c_void)>,
    pub(crate) texture_view: Option<unsafe extern "system" fn(u32, u32, u32, u32, u32, u32, u32, u32)>,
    graphics_reset_status: Option<unsafe extern "system" fn() -> u32>,
    pub(crate) get_integer_indexed: Option<unsafe extern "system" fn(u32, u32, *mut i32)>,
    pub(crate) is_enabled_indexed: Option<unsafe extern "system" fn(u32, u32) -> u8>,
    pub(crate) clamp_color: Option<unsafe extern "system" fn(u32, u32)>,
    pub(crate) pixel_transfer: Option<unsafe extern "system" fn(u32, f32)>,
    get_query: Option<unsafe extern "system" fn(u32, u32, *mut i32)>,
    pub(crate) begin_conditional_render: Option<unsafe extern "system" fn(u32, u32)>,
    pub(crate) end_conditional_render: Option<unsafe extern "system" fn()>,
    /// glow's takes only 32-bit sizes.
    pub(crate) bind_buffer_range: Option<unsafe extern "system" fn(u32, u32, u32, isize, isize)>,
}

/// What is known to be bound, so that a call which repeats the last one changes no state. `None` is unknown.
#[derive(Default)]
pub(crate) struct Bound {
    pub(crate) program: Option<glow::Program>,
    pub(crate) active_unit: Option<u32>,
    pub(crate) textures: [Option<glow::Texture>; 32],
    pub(crate) images: [Option<glow::Texture>; 8],
    pub(crate) storage: [Option<glow::Buffer>; 32],
    pub(crate) framebuffer: Option<glow::Framebuffer>,
    pub(crate) viewport: Option<Rect>,
    pub(crate) was_drawing: bool,
}

/// Records `value` as bound, and returns whether it was not.
pub(crate) fn changes<T: PartialEq>(bound: &mut Option<T>, value: T) -> bool {
    bound.as_ref() != Some(&value) && {
        *bound = Some(value);
        true
    }
}

/// What a barrier makes safe to do next.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Barrier {
    /// A shader may read or write textures.
    Textures,
    /// A shader may read or write buffers.
    Buffers,
    Everything,
}

/// The last launches that wrote and read a texture or buffer.
#[derive(Default)]
pub(crate) struct Usage {
    written: Cell<u64>,
    touched: Cell<u64>,
}

impl Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.functions
    }
}

impl Gl {
    /// # Safety
    /// `find` gives the functions of a context that is current on this thread whenever the result is used or dropped.
    pub(crate) unsafe fn load(
        find: impl Fn(&CStr) -> *const c_void,
        is_software_device: bool,
        owner: Option<Current>,
    ) -> Result<Rc<Self>> {
        // SAFETY: by the contract above. Each pointer is null or the GL function of that name and signature.
        let (functions, missing) = unsafe {
            let missing = Missing {
                clear_tex_image: transmute_copy(&find(c"glClearTexImage")),
                texture_view: transmute_copy(&find(c"glTextureView")),
                graphics_reset_status: transmute_copy(&find(c"glGetGraphicsResetStatus")),
                get_integer_indexed: transmute_copy(&find(c"glGetIntegeri_v")),
                is_enabled_indexed: transmute_copy(&find(c"glIsEnabledi")),
                clamp_color: transmute_copy(&find(c"glClampColor")),
                pixel_transfer: transmute_copy(&find(c"glPixelTransferf")),
                get_query: transmute_copy(&find(c"glGetQueryiv")),
                begin_conditional_render: transmute_copy(&find(c"glBeginConditionalRender")),
                end_conditional_render: transmute_copy(&find(c"glEndConditionalRender")),
                bind_buffer_range: transmute_copy(&find(c"glBindBufferRange")),
            };
            (glow::Context::from_loader_function_cstr(find), missing)
        };
        // SAFETY: the context is current.
        let caps = unsafe { Caps::query(&functions, is_software_device) }?;
        let (bound, launches, barriers, stray_error) = Default::default();
        Ok(Rc::new(Self {
            functions,
            caps,
            missing,
            bound,
            launches,
            barriers,
            stray_error,
            #[cfg(test)]
            allocations_fail: Cell::new(false),
            owner,
        }))
    }

    /// Call for each thing that the next launch uses. Issues a barrier only if an earlier launch conflicts with it.
    pub(crate) fn before_launch(&self, usage: &Usage, route: Barrier, writes: bool) {
        let (conflict, this) = (if writes { &usage.touched } else { &usage.written }.get(), self.launches.get() + 1);
        if conflict > self.barriers[route as usize].get() && conflict != this {
            self.barrier(route);
        }
        usage.touched.set(this);
        if writes {
            usage.written.set(this);
        }
    }

    pub(crate) fn after_launch(&self) {
        self.launches.set(self.launches.get() + 1);
    }

    /// Call before anything other than a shader reads or writes a texture or buffer.
    pub(crate) fn before_access(&self, usage: &Usage) {
        if usage.written.get() > self.barriers[Barrier::Everything as usize].get() {
            self.barrier(Barrier::Everything);
        }
    }

    pub(crate) fn barrier(&self, kind: Barrier) {
        let bits = match kind {
            Barrier::Textures if self.caps.quirks.fetch_barrier_orders_stores => glow::TEXTURE_FETCH_BARRIER_BIT,
            Barrier::Textures => glow::TEXTURE_FETCH_BARRIER_BIT | glow::SHADER_IMAGE_ACCESS_BARRIER_BIT,
            Barrier::Buffers if self.caps.compute => glow::SHADER_STORAGE_BARRIER_BIT,
            Barrier::Buffers | Barrier::Everything => glow::ALL_BARRIER_BITS,
        };
        // Before OpenGL 4.2 a shader writes only to its framebuffer, which needs no barrier.
        if self.caps.info.has_counters {
            // SAFETY: the version has the call.
            unsafe { self.memory_barrier(bits) };
        }
        let covered =
            if kind == Barrier::Everything { &self.barriers[..] } else { &self.barriers[kind as usize..][..1] };
        covered.iter().for_each(|barrier| barrier.set(self.launches.get()));
    }

    pub(crate) fn has_unfenced_launch(&self) -> bool {
        self.launches.get() > self.barriers[Barrier::Everything as usize].get()
    }

    /// Runs `draw` inside a new query for the samples that it passes. The caller deletes the query.
    /// Does neither if the application has such a query running, because only one can.
    pub(crate) fn counting_samples(&self, draw: impl FnOnce()) -> Option<glow::Query> {
        let targets = [
            (glow::SAMPLES_PASSED, (3, 0)),
            (glow::ANY_SAMPLES_PASSED, (3, 3)),
            (glow::ANY_SAMPLES_PASSED_CONSERVATIVE, (4, 3)),
        ];
        // SAFETY: the version has each target, and each answer is one integer.
        unsafe {
            for (target, _) in targets.into_iter().filter(|(_, since)| self.caps.info.version >= *since) {
                let mut running = 0;
                self.missing.get_query?(target, glow::CURRENT_QUERY, &mut running);
                (running == 0).then_some(())?;
            }
            let query = self.create_query().ok()?;
            self.begin_query(glow::SAMPLES_PASSED, query);
            draw();
            self.end_query(glow::SAMPLES_PASSED);
            Some(query)
        }
    }

    /// Sets the first viewport, and leaves any others.
    pub(crate) fn set_viewport(&self, viewport: [f32; 4]) {
        let [x, y, width, height] = viewport.map(|side| side as i32);
        // SAFETY: the version has the call.
        unsafe {
            if self.caps.viewport_arrays {
                self.viewport_f32_slice(0, 1, &[viewport])
            } else {
                self.viewport(x, y, width, height)
            }
        }
    }

    pub(crate) fn bind_to_unit(&self, unit: u32, texture: glow::Texture) {
        if changes(&mut self.bound.borrow_mut().textures[unit as usize], texture) {
            self.activate(unit);
            // SAFETY: a plain call.
            unsafe { self.bind_texture(glow::TEXTURE_2D, Some(texture)) };
        }
    }

    fn activate(&self, unit: u32) {
        if changes(&mut self.bound.borrow_mut().active_unit, unit) {
            // SAFETY: the device has this unit.
            unsafe { self.active_texture(glow::TEXTURE0 + unit) };
        }
    }

    /// Uses the first unit that no input can have.
    pub(crate) fn bind_to_edit(&self, texture: glow::Texture) {
        self.bind_to_unit(self.caps.info.max_inputs, texture);
        self.activate(self.caps.info.max_inputs);
    }

    /// Starts the work that is queued in the driver.
    pub(crate) fn submit(&self) {
        // SAFETY: a plain call.
        unsafe { self.flush() }
    }

    pub(crate) fn wait_idle(&self) {
        // SAFETY: a plain call.
        unsafe { self.finish() }
    }

    fn next_error(&self) -> u32 {
        // SAFETY: a plain call.
        unsafe { self.get_error() }
    }

    /// Runs `calls`, and fails if GL reports an error for them. `what` says what they were for.
    pub(crate) fn checked<T>(
        &self,
        what: impl FnOnce() -> String,
        calls: impl FnOnce() -> Result<T, String>,
    ) -> Result<T> {
        self.stray_error.set(self.stray_error.get().max(self.next_error()));
        let outcome = calls();
        #[cfg(test)]
        let outcome = if self.allocations_fail.get() { Err(String::new()) } else { outcome };
        match (self.next_error(), outcome) {
            (glow::NO_ERROR, Ok(value)) => Ok(value),
            (code, _) => Err(describe(code, &what())),
        }
    }

    /// Runs `transfer`, and fails if it does or if GL reports an error for it.
    pub(crate) fn guarded<T>(&self, transfer: impl FnOnce() -> Result<T>) -> Result<T> {
        self.checked(|| "a transfer".into(), || Ok(transfer()))?
    }

    /// The error of any unchecked call since this was last asked.
    pub(crate) fn take_error(&self) -> Option<Error> {
        let code = self.stray_error.take().max(self.next_error());
        // SAFETY: the version has the call.
        let was_reset = self
            .missing
            .graphics_reset_status
            .is_some_and(|status| self.caps.reset_status && unsafe { status() } != glow::NO_ERROR);
        let code = if was_reset { glow::CONTEXT_LOST } else { code };
        (code != glow::NO_ERROR).then(|| describe(code, "queued work"))
    }
}

#[cfg(test)]
impl crate::runtime::Gpu {
    pub(crate) fn inject(&self, allocations_fail: bool, next_error: u32) {
        self.workshop.gl.allocations_fail.set(allocations_fail);
        self.workshop.gl.stray_error.set(next_error);
    }
}

fn describe(code: u32, what: &str) -> Error {
    match code {
        glow::OUT_OF_MEMORY | glow::NO_ERROR => error!(Memory, "the device is out of memory for {what}"),
        glow::CONTEXT_LOST => error!(Device, "the device was lost or reset"),
        _ => error!(Internal, "OpenGL error {code:#x} in {what}"),
    }
}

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
