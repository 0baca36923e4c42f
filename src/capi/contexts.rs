//! Contexts and devices.

use std::collections::{BTreeSet, VecDeque};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;

use parking_lot::Mutex;

use super::arguments::{c_string, copy_text, not_negative, not_null};
use super::errors::guard;
use super::registry::{self, status, with_context};
use super::types::{gpcogl_device_t, gpcogl_t};
use crate::context::Context;
use crate::error::{Result, ensure, error};
use crate::gl::{HostGl, devices};
use crate::os::process;
use crate::settings::{Settings, WindowSettings};

/// The X display that `gpcogl_gli_init` was given.
static DISPLAY: Mutex<Option<String>> = Mutex::new(None);

/// A deleted struct is not reused until this many others were deleted after it.
const QUARANTINE: usize = 1024;

/// The structs of `gpcogl_new`, by address. They are never freed, so a call on a deleted one is an error and no crash.
struct Structs {
    live: BTreeSet<usize>,
    deleted: VecDeque<usize>,
}

static STRUCTS: Mutex<Structs> = Mutex::new(Structs { live: BTreeSet::new(), deleted: VecDeque::new() });

/// # Safety
/// `option` is null or a C string.
unsafe fn open(option: *const c_char, default: Settings) -> Result<Context> {
    // SAFETY: by the contract above.
    let chosen = unsafe { c_string(option, "") }.ok().filter(|option| !option.is_empty());
    let device = chosen.map(|option| option.to_string_lossy().into_owned()).or(default.device.clone());
    Context::new(Settings { device, ..default })
}

/// Fills the caller's struct with the context that `make` returns.
///
/// # Safety
/// `ctx` is null or writable.
unsafe fn fill(function: &str, ctx: *mut gpcogl_t, make: impl FnOnce() -> Result<Context>) -> c_int {
    guard(function, -1, || {
        process::check_open().and(not_null(ctx, "the context"))?;
        // SAFETY: by the contract above.
        unsafe { ctx.write(registry::register(make()?)) };
        Ok(0)
    })
}

/// Optional. `-display NAME` in argv names the X display of later windows. `argc` may also be passed as `&argc`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_gli_init(argc: c_int, argv: *mut *mut c_char) -> c_int {
    guard("gpcogl_gli_init", -1, || {
        process::check_open()?;
        ensure!(argc >= 0, Argument, "argc is negative: {argc}");
        ensure!(argc == 0 || !argv.is_null(), Argument, "argv is NULL");
        // SAFETY: the caller's pointer, which has `argc` strings or nulls.
        let mut words = (0..argc as usize)
            .map(|index| unsafe { c_string(*argv.add(index), "") }.map_or(Default::default(), CStr::to_string_lossy));
        *DISPLAY.lock() = words.by_ref().find(|word| word == "-display").and_then(|_| words.next()).map(String::from);
        Ok(0)
    })
}

/// Optional. Contexts that are still alive keep working.
#[unsafe(no_mangle)]
pub extern "C" fn gpcogl_gli_uninit() {
    if process::check_open().is_ok() {
        *DISPLAY.lock() = None;
    }
}

/// Makes a context. It needs no display, and leaves the caller's own GL context alone.
///
/// `option` picks the device: "gpu", "cpu", an index into the device list, a DRM path, or part of a name.
/// With NULL it is GPCOGL_NOXGL_DEVICE, else GPCOGL_DEVICE, else the first GPU that works, else the software renderer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_gli_make_context(ctx: *mut gpcogl_t, option: *const c_char) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe { fill("gpcogl_gli_make_context", ctx, || open(option, Settings::from_env())) }
}

/// Like gpcogl_gli_make_context, but no environment variable picks the device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_noxgl_make_context(ctx: *mut gpcogl_t, device: *const c_char) -> c_int {
    // SAFETY: the caller's pointers.
    unsafe {
        fill("gpcogl_noxgl_make_context", ctx, || open(device, Settings { device: None, ..Settings::from_env() }))
    }
}

/// Makes a context with a debug window of wsx by wsy pixels, on the X display's own device.
/// gpcogl_flush shows the last output in it, with row 0 at the top. A compute call's dst may be gpcogl_no_array,
/// which then stands for the window.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_gli_make_context_window(ctx: *mut gpcogl_t, wsx: c_int, wsy: c_int) -> c_int {
    let make = || {
        let (width, height, display) =
            (not_negative(wsx, "the size wsx")?, not_negative(wsy, "the size wsy")?, DISPLAY.lock().clone());
        Context::with_window(WindowSettings { width, height, display }, Settings::from_env())
    };
    // SAFETY: the caller's pointer.
    unsafe { fill("gpcogl_gli_make_context_window", ctx, make) }
}

/// Makes a context that works inside the application's current GL context. Each call leaves the GL state as it was.
/// Use and destroy it only on this thread, while that GL context is current.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_adopt_context(
    ctx: *mut gpcogl_t,
    get_proc_address: Option<unsafe extern "C" fn(name: *const c_char) -> *mut c_void>,
) -> c_int {
    // SAFETY: the caller's pointers, and its promise that the function belongs to its current context.
    unsafe {
        fill("gpcogl_adopt_context", ctx, || {
            let find = get_proc_address.ok_or_else(|| error!(Argument, "get_proc_address is NULL"))?;
            Context::adopt(HostGl::new(|name| find(name.as_ptr()))?, Settings::from_env())
        })
    }
}

/// Waits for queued work, then frees the context and everything in it, its host memory included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_gli_destroy_context(ctx: *mut gpcogl_t) {
    // SAFETY: the caller's pointer.
    guard("gpcogl_gli_destroy_context", (), || registry::remove(unsafe { ctx.as_ref() }));
}

/// Allocates and makes a context, for callers that cannot see the struct's size. Returns NULL on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_new(option: *const c_char) -> *mut gpcogl_t {
    guard("gpcogl_new", ptr::null_mut(), || {
        // SAFETY: the caller's pointer.
        let context = registry::register(unsafe { open(option, Settings::from_env()) }?);
        let mut structs = STRUCTS.lock();
        let ctx = match (structs.deleted.len() > QUARANTINE).then(|| structs.deleted.pop_front()).flatten() {
            Some(address) => ptr::with_exposed_provenance_mut(address),
            None => Box::into_raw(Box::<gpcogl_t>::new_uninit()).cast::<gpcogl_t>(),
        };
        // SAFETY: the struct is ours, and is never freed.
        unsafe { ctx.write(context) };
        structs.live.insert(ctx.expose_provenance());
        Ok(ctx)
    })
}

/// Destroys a context of gpcogl_new. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_delete(ctx: *mut gpcogl_t) {
    if ctx.is_null() {
        return;
    }
    guard("gpcogl_delete", (), || {
        process::check_open()?;
        ensure!(STRUCTS.lock().live.remove(&ctx.addr()), Handle, "the context was deleted, or is not from gpcogl_new");
        // SAFETY: the struct is ours, and is never freed.
        let removed = registry::remove(unsafe { ctx.as_ref() });
        STRUCTS.lock().deleted.push_back(ctx.addr());
        removed
    });
}

/// Starts all queued work, and does not wait for it. With a window, it shows the last output there, and waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_flush(ctx: *mut gpcogl_t) {
    // SAFETY: the caller's pointer.
    unsafe { status("gpcogl_flush", ctx, |context| context.flush()) };
}

/// Waits for all queued work. Results never need this, but timings do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_finish(ctx: *mut gpcogl_t) {
    // SAFETY: the caller's pointer.
    unsafe { status("gpcogl_finish", ctx, |context| context.finish()) };
}

/// The number of devices, or -1.
#[unsafe(no_mangle)]
pub extern "C" fn gpcogl_device_count() -> c_int {
    guard("gpcogl_device_count", -1, || Ok(devices()?.len() as c_int))
}

/// Describes a device. GPUs are listed first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_device_info(index: c_int, info: *mut gpcogl_device_t) -> c_int {
    guard("gpcogl_device_info", -1, || {
        not_null(info, "info")?;
        let devices = devices()?;
        let device = devices
            .get(index as usize)
            .ok_or_else(|| error!(Argument, "no device has the index {index}: there are {}", devices.len()))?;
        let mut described = gpcogl_device_t { name: [0; 256], path: [0; 256], is_gpu: device.is_gpu.into() };
        copy_text(&mut described.name, &device.name);
        copy_text(&mut described.path, &device.path);
        // SAFETY: the caller's pointer, which is not null.
        unsafe { info.write(described) };
        Ok(0)
    })
}

/// Allocates zeroed memory whose transfers skip the staging copy. Returns NULL on failure.
/// It lives until gpcogl_host_free, or until the context is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_host_alloc(ctx: *mut gpcogl_t, bytes: usize) -> *mut c_void {
    let allocate = |context: &registry::Handle| Ok(context.host_bytes(bytes)?.as_mut_ptr().cast());
    // SAFETY: the caller's pointer.
    unsafe { with_context("gpcogl_host_alloc", ctx, ptr::null_mut(), allocate) }
}

/// Frees memory of gpcogl_host_alloc. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_host_free(ctx: *mut gpcogl_t, memory: *mut c_void) {
    // SAFETY: the caller's pointer.
    unsafe {
        status(
            "gpcogl_host_free",
            ctx,
            |context| if memory.is_null() { Ok(()) } else { context.host_free(memory.addr()) },
        )
    };
}
