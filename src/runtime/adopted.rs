//! Running inside the application's own GL context, on its thread.

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;
use std::rc::Rc;
use std::thread::{self, ThreadId};

use glow::HasContext;

use super::array::Array;
use super::gpu::Gpu;
use crate::cell::CellType;
use crate::error::{Result, bail, ensure, error};
use crate::extent::Extent;
use crate::gl::context::Gl;
use crate::gl::platform::context_mark::{ContextMark, MarkQueries};
use crate::gl::platform::host_state::{Reach, Visit};
use crate::gl::texture::Texture;
use crate::id::ArrayId;
use crate::os::process::{self, DefaultFloatMode};
use crate::settings::Settings;

/// What the built-in kernels and the state buffer touch.
const LEAST_REACH: Reach = Reach { units: 2, outputs: 1, buffers: 2 };

/// The application's current GL context, for [`Context::adopt`](crate::Context::adopt).
pub struct HostGl(Rc<Gl>, MarkQueries);

impl HostGl {
    /// Loads the context's functions through `find`, which is `eglGetProcAddress` or the like.
    ///
    /// # Safety
    /// `find` gives the functions of a desktop OpenGL context. That context is current until this value is adopted
    /// or dropped.
    pub unsafe fn new(find: impl Fn(&CStr) -> *const c_void) -> Result<Self> {
        process::check_open()?;
        // SAFETY: by the contract above. With no current context, `glGetString` gives null.
        unsafe {
            let get_string = std::mem::transmute::<*const c_void, Option<unsafe extern "system" fn(u32) -> *const u8>>(
                find(c"glGetString"),
            );
            ensure!(
                get_string.is_some_and(|get| !get(glow::VERSION).is_null()),
                Device,
                "no OpenGL context is current on this thread"
            );
            let gl = Gl::load(&find, false, None)?;
            Ok(Self(gl, MarkQueries::load(find).ok_or_else(|| error!(Device, "functions of OpenGL 3.0 are missing"))?))
        }
    }
}

pub(crate) struct Adopted {
    gpu: Option<Gpu>,
    thread: ThreadId,
    mark: Option<ContextMark>,
    /// Any query that has run, for finding out whether the application renders conditionally.
    query: Cell<Option<glow::Query>>,
}

// SAFETY: the `Gpu` is used and dropped only on the thread that made it, which `check_caller` sees to.
unsafe impl Send for Adopted {}

impl Adopted {
    pub(crate) fn new(HostGl(gl, queries): HostGl, settings: &Settings) -> Result<Self> {
        process::watch_for_fork();
        let (_mode, _visit) = (DefaultFloatMode::enter(), Visit::begin(&gl, LEAST_REACH));
        let gpu = Gpu::new(gl, settings)?;
        process::watch_for_exit(&gpu.info().renderer, None);
        let mark = Some(ContextMark::new(&gpu.workshop.gl, queries)?);
        Ok(Self { gpu: Some(gpu), thread: thread::current().id(), mark, query: Cell::new(None) })
    }

    pub(crate) fn check_caller(&self) -> Result<()> {
        ensure!(
            thread::current().id() == self.thread,
            Device,
            "an adopted context can be used only on the thread that adopted it"
        );
        let (gpu, mark) = self.gpu.as_ref().zip(self.mark.as_ref()).expect("they are there until the drop");
        ensure!(mark.is_current(&gpu.workshop.gl), Device, "the GL context that was adopted is not current");
        ensure!(
            !self.renders_conditionally(&gpu.workshop.gl),
            Device,
            "GL would drop our work, because conditional rendering is active"
        );
        Ok(())
    }

    /// GL has no query for this, but refuses to begin it twice.
    fn renders_conditionally(&self, gl: &Gl) -> bool {
        self.query.set(self.query.get().or_else(|| gl.counting_samples(|| ())));
        let (Some(query), Some(begin), Some(end)) =
            (self.query.get(), gl.missing.begin_conditional_render, gl.missing.end_conditional_render)
        else {
            return false;
        };
        let start = || {
            // SAFETY: the query is live.
            unsafe { begin(query.0.get(), glow::QUERY_NO_WAIT) };
            Ok(())
        };
        // SAFETY: it is ended only if it began.
        gl.checked(String::new, start).map(|()| unsafe { end() }).is_err()
    }

    /// Runs `work` with the state that it needs. The caller has been checked.
    pub(crate) fn visit<T>(&mut self, work: impl FnOnce(&mut Option<Gpu>) -> T) -> T {
        let gpu = self.gpu.as_mut().expect("it is there until the drop");
        let reach = gpu.programs.values().map(|instance| &instance.program.kernel.interface).fold(
            LEAST_REACH,
            |reach, interface| Reach {
                units: reach.units.max(interface.used_inputs().count() as u32),
                outputs: reach.outputs.max((interface.outputs.len() as u32).min(gpu.info().max_outputs)),
                buffers: reach.buffers.max(interface.used_buffers().count() as u32 + 1),
            },
        );
        let (_mode, mut visit) = (DefaultFloatMode::enter(), Visit::begin(&gpu.workshop.gl, reach));
        gpu.workshop.bind_triangle();
        for array in gpu.arrays.values_mut().filter(|array| array.value.is_shared) {
            if array.value.texture.take_if(|texture| !visit.adjust(texture)).is_some() {
                array.value.is_shared = false;
                array.fault = Some(error!(Handle, "the application deleted or resized the array's texture"));
            }
        }
        let result = work(&mut self.gpu);
        // The next visit cannot tell our errors from the application's.
        drop(self.gpu.as_mut().map(Gpu::audit));
        result
    }
}

impl Drop for Adopted {
    fn drop(&mut self) {
        match process::check_open().and_then(|()| self.check_caller()) {
            Ok(()) => {
                let (query, mark) = (self.query.take(), self.mark.take());
                self.visit(|gpu| {
                    if let Some((gpu, mark)) = gpu.take().zip(mark) {
                        // SAFETY: the context is current, and this is the query's only owner.
                        unsafe {
                            query.into_iter().for_each(|query| gpu.workshop.gl.delete_query(query));
                            mark.delete(&gpu.workshop.gl);
                        }
                    }
                });
            }
            // Its objects go when the application's context does.
            Err(_) => std::mem::forget(self.gpu.take()),
        }
    }
}

impl Gpu {
    pub(crate) fn share_texture(&mut self, id: ArrayId) -> Result<NonZeroU32> {
        let texture = self.source(id)?;
        self.array(id).value.is_shared = true;
        Ok(texture.name.0)
    }

    pub(crate) fn wrap_texture(&mut self, id: ArrayId, name: NonZeroU32) -> Result<(CellType, Extent)> {
        let (gl, name) = (&self.workshop.gl, glow::NativeTexture(name));
        if self.arrays.values().any(|array| array.value.texture.as_ref().is_some_and(|texture| texture.name == name)) {
            bail!(Argument, "the texture {} is an array of this context already", name.0);
        }
        let (cell, size) = Texture::inspect(gl, name)?;
        ensure!(size.longest_side() <= gl.caps.info.max_size, Limit, "the texture is larger than array_max_size");
        self.arrays.insert(id, self.track(Array::around(Texture::borrowed(gl, name, cell, size))));
        Ok((cell, size))
    }
}
