//! The GL context: its functions, what is bound in it, and the barriers and errors that are outstanding.

mod barriers;
mod bindings;
mod functions;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::ops::Deref;
use std::rc::Rc;

use glow::HasContext;

pub(crate) use self::barriers::Barrier;
use self::barriers::Barriers;
pub(super) use self::barriers::Usage;
pub(super) use self::bindings::{Bound, changes};
use self::functions::MoreFunctions;
use super::caps::Caps;
use super::quirks::Quirks;
use crate::error::{Error, Result, error};

pub(crate) struct Gl {
    functions: glow::Context,
    pub(super) more: MoreFunctions,
    pub(crate) caps: Caps,
    pub(crate) quirks: Quirks,
    pub(super) bound: RefCell<Bound>,
    barriers: Barriers,
    /// An error of some earlier call, found while checking another.
    stray_error: Cell<u32>,
    is_lost: Cell<bool>,
    #[cfg(test)]
    allocations_fail: Cell<bool>,
    /// The platform's hold on the context, unless that is the application's. It is dropped last.
    pub(super) owner: Option<Box<dyn Any>>,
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
    pub(super) unsafe fn load(
        find: impl Fn(&CStr) -> *const c_void,
        is_software_device: bool,
        owner: Option<Box<dyn Any>>,
    ) -> Result<Rc<Self>> {
        // SAFETY: by the contract above.
        let (more, functions) = unsafe { (MoreFunctions::load(&find), glow::Context::from_loader_function_cstr(find)) };
        // SAFETY: as above.
        let [vendor, renderer] =
            [glow::VENDOR, glow::RENDERER].map(|name| unsafe { functions.get_parameter_string(name) });
        let quirks = Quirks::of(&vendor, &renderer, is_software_device);
        // SAFETY: as above.
        let caps = unsafe { Caps::query(&functions, &quirks) }?;
        // An application's context gets the same for each visit: rows with no gaps, and stores with no noise.
        if owner.is_some() {
            // SAFETY: as above.
            unsafe {
                functions.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
                functions.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
                functions.disable(glow::DITHER);
            }
        }
        let (bound, barriers, stray_error, is_lost) = Default::default();
        Ok(Rc::new(Self {
            functions,
            more,
            caps,
            quirks,
            bound,
            barriers,
            stray_error,
            is_lost,
            #[cfg(test)]
            allocations_fail: Cell::new(false),
            owner,
        }))
    }

    /// Whether it is the application's context, and so has no thread of ours.
    pub(crate) fn is_adopted(&self) -> bool {
        self.owner.is_none()
    }

    /// Call for each thing that the next launch uses. Issues a barrier only if an earlier launch conflicts with it.
    pub(super) fn before_launch(&self, usage: &Usage, kind: Barrier, writes: bool) {
        if self.barriers.record_use(usage, kind, writes) {
            self.barrier(kind);
        }
    }

    pub(super) fn after_launch(&self) {
        self.barriers.record_launch();
    }

    /// Call before anything other than a shader reads or writes a texture or buffer.
    pub(super) fn before_access(&self, usage: &Usage) {
        if self.barriers.has_open_write(usage) {
            self.barrier(Barrier::Everything);
        }
    }

    /// Makes all that our launches wrote safe to use in any way.
    pub(super) fn publish_launches(&self) {
        if self.barriers.has_open_launch() {
            self.barrier(Barrier::Everything);
        }
    }

    pub(crate) fn barrier(&self, kind: Barrier) {
        let bits = match kind {
            Barrier::Textures if self.quirks.fetch_barrier_orders_stores => glow::TEXTURE_FETCH_BARRIER_BIT,
            Barrier::Textures => glow::TEXTURE_FETCH_BARRIER_BIT | glow::SHADER_IMAGE_ACCESS_BARRIER_BIT,
            Barrier::Buffers if self.caps.compute => glow::SHADER_STORAGE_BARRIER_BIT,
            Barrier::Buffers | Barrier::Everything => glow::ALL_BARRIER_BITS,
        };
        // Before OpenGL 4.2 a shader writes only to its framebuffer, which needs no barrier.
        if self.caps.info.has_counters {
            // SAFETY: the version has the call.
            unsafe { self.memory_barrier(bits) };
        }
        self.barriers.record_barrier(kind);
    }

    /// Sets the first viewport, and leaves any others.
    pub(super) fn set_viewport(&self, viewport: [f32; 4]) {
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

    pub(super) fn bind_to_unit(&self, unit: u32, target: u32, texture: glow::Texture) {
        if changes(&mut self.bound.borrow_mut().textures[unit as usize], texture) {
            self.activate(unit);
            // SAFETY: a plain call.
            unsafe { self.bind_texture(target, Some(texture)) };
        }
    }

    fn activate(&self, unit: u32) {
        if changes(&mut self.bound.borrow_mut().active_unit, unit) {
            // SAFETY: the device has this unit.
            unsafe { self.active_texture(glow::TEXTURE0 + unit) };
        }
    }

    /// Uses the first unit that no input can have.
    pub(super) fn bind_to_edit(&self, target: u32, texture: glow::Texture) {
        self.bind_to_unit(self.caps.info.max_inputs, target, texture);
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
        self.collect_errors();
        let code = self.stray_error.take();
        (code != glow::NO_ERROR).then(|| describe(code, "queued work"))
    }

    /// Fails if the device was ever lost. It leaves any error for [`Self::take_error`].
    pub(crate) fn check_not_lost(&self) -> Result<()> {
        self.collect_errors();
        if self.is_lost.get() { Err(describe(glow::CONTEXT_LOST, "")) } else { Ok(()) }
    }

    fn collect_errors(&self) {
        let (code, status) = (self.stray_error.get().max(self.next_error()), self.more.graphics_reset_status);
        // SAFETY: the version has the call.
        let was_reset = status.is_some_and(|status| self.caps.reset_status && unsafe { status() } != glow::NO_ERROR);
        self.stray_error.set(if was_reset { glow::CONTEXT_LOST } else { code });
        self.is_lost.set(self.is_lost.get() || self.stray_error.get() == glow::CONTEXT_LOST);
    }

    #[cfg(test)]
    pub(crate) fn inject(&self, allocations_fail: bool, next_error: u32) {
        self.allocations_fail.set(allocations_fail);
        self.stray_error.set(next_error);
    }
}

fn describe(code: u32, what: &str) -> Error {
    match code {
        glow::OUT_OF_MEMORY | glow::NO_ERROR => error!(Memory, "the device is out of memory for {what}"),
        glow::CONTEXT_LOST => error!(Device, "the device was lost or reset"),
        _ => error!(Internal, "OpenGL error {code:#x} in {what}"),
    }
}
