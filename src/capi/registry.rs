//! The live contexts. A `gpcogl_t` holds only a number, so one that was destroyed or never made is simply not found.

use std::ffi::{CString, c_char, c_int};
use std::ops::Deref;
use std::ptr;
use std::sync::{Arc, LazyLock};

use parking_lot::{Mutex, RwLock};
use rustc_hash::{FxHashMap, FxHashSet};

use super::arguments::Lent;
use super::errors::{GPCOGL_LOG_WARNING, guard, log};
use super::types::{GLuint, gpcogl_t};
use crate::context::{Context, Transfer};
use crate::error::{Result, error};
use crate::id::{self, ProgramId};
use crate::os::process;

/// The second private word is the first one mixed with this, which stack garbage will not be.
const SEAL: usize = 0x6770_636f_676c_2e74u64 as usize;

static CONTEXTS: LazyLock<RwLock<FxHashMap<usize, Arc<Handle>>>> = LazyLock::new(Default::default);

/// A context, with its tickets and the strings that C callers were lent.
pub(super) struct Handle {
    context: Context,
    pub(super) tickets: Mutex<FxHashMap<GLuint, Transfer<Lent>>>,
    texts: Mutex<FxHashMap<Option<ProgramId>, FxHashSet<CString>>>,
}

impl Deref for Handle {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.context
    }
}

impl Handle {
    /// A C string that lives as long as its program, or else the context.
    pub(super) fn lend(&self, owner: Option<ProgramId>, text: &str) -> *const c_char {
        let text = CString::new(text.replace('\0', " ")).expect("it has no NUL");
        let mut texts = self.texts.lock();
        let texts = texts.entry(owner).or_default();
        texts.insert(text.clone());
        texts.get(&text).map_or(ptr::null(), |text| text.as_ptr())
    }

    pub(super) fn forget_texts(&self, owner: ProgramId) {
        self.texts.lock().remove(&Some(owner));
    }
}

pub(super) fn register(context: Context) -> gpcogl_t {
    let (number, info) = (id::serial() as usize, context.info().clone());
    info.warnings.iter().for_each(|warning| log(GPCOGL_LOG_WARNING, warning));
    let handle = Arc::new(Handle { context, tickets: Mutex::default(), texts: Mutex::default() });
    CONTEXTS.write().insert(number, handle.clone());
    gpcogl_t {
        array_max_size: info.max_size as i32,
        array_max_active: info.max_inputs as i32 + 2,
        glver_major: info.version.0 as i32,
        glver_minor: info.version.1 as i32,
        gl_vendor: handle.lend(None, &info.vendor).cast(),
        renderer_vendor: handle.lend(None, &info.renderer).cast(),
        private_: [number, number ^ SEAL, 0, 0, 0, 0, 0, 0].map(ptr::without_provenance_mut),
    }
}

fn look_up(ctx: Option<&gpcogl_t>, get: impl FnOnce(usize) -> Option<Arc<Handle>>) -> Result<Arc<Handle>> {
    process::check_open()?;
    let words = &ctx.ok_or_else(|| error!(Argument, "the context is NULL"))?.private_;
    let number = Some(words[0].addr()).filter(|number| number ^ SEAL == words[1].addr());
    number.and_then(get).ok_or_else(|| error!(Handle, "the context was destroyed, or never made"))
}

fn find(ctx: Option<&gpcogl_t>) -> Result<Arc<Handle>> {
    look_up(ctx, |number| CONTEXTS.read().get(&number).cloned())
}

/// The context ends once the calls that are using it have returned.
pub(super) fn remove(ctx: Option<&gpcogl_t>) -> Result<()> {
    look_up(ctx, |number| CONTEXTS.write().remove(&number)).map(drop)
}

/// Runs `body` on a context, behind the guard.
///
/// # Safety
/// `ctx` is null or readable.
pub(super) unsafe fn with_context<T>(
    function: &str,
    ctx: *const gpcogl_t,
    failure: T,
    body: impl FnOnce(&Handle) -> Result<T>,
) -> T {
    // SAFETY: by the contract above.
    guard(function, failure, || body(&*find(unsafe { ctx.as_ref() })?))
}

/// The same for a function that returns 0 or -1.
///
/// # Safety
/// `ctx` is null or readable.
pub(super) unsafe fn status(function: &str, ctx: *const gpcogl_t, body: impl FnOnce(&Handle) -> Result<()>) -> c_int {
    // SAFETY: by the contract above.
    unsafe { with_context(function, ctx, -1, |context| body(context).map(|()| 0)) }
}
