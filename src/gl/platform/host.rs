//! The application's own GL context: loading it, and checking that it can take our work now.

use std::cell::OnceCell;
use std::ffi::{CStr, c_void};
use std::rc::Rc;

use super::context_mark::ContextMark;
use crate::error::{Result, ensure};
use crate::gl::context::Gl;
use crate::gl::query::SampleCount;
use crate::os::process;

/// The application's current GL context, for [`Context::adopt`](crate::Context::adopt).
pub struct HostGl(pub(crate) Rc<Gl>);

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
            let gl = Gl::load(find, false, None)?;
            ensure!(ContextMark::is_possible(&gl), Device, "functions of OpenGL 3.0 are missing");
            Ok(Self(gl))
        }
    }
}

/// Guards each call into an adopted context. It is dropped like any GL object, while that context is current.
pub(crate) struct HostCheck {
    gl: Rc<Gl>,
    mark: ContextMark,
    /// Any query that has run, for finding out whether the application renders conditionally.
    query: OnceCell<SampleCount>,
}

impl HostCheck {
    /// It changes which vertex array and array buffer are bound.
    pub(crate) fn new(gl: &Rc<Gl>) -> Result<Self> {
        Ok(Self { gl: gl.clone(), mark: ContextMark::new(gl)?, query: OnceCell::new() })
    }

    /// It leaves whatever context is current as it was.
    pub(crate) fn run(&self) -> Result<()> {
        ensure!(self.mark.is_current(), Device, "the GL context that was adopted is not current");
        let query =
            self.query.get().or_else(|| SampleCount::of(&self.gl, || ()).map(|new| self.query.get_or_init(|| new)));
        ensure!(
            !query.is_some_and(SampleCount::finds_conditional_rendering),
            Device,
            "GL would drop our work, because conditional rendering is active"
        );
        Ok(())
    }
}
