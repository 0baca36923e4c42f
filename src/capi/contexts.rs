//! Contexts and devices.

use std::collections::{BTreeSet, VecDeque};
use std::ffi::{c_char, c_int, c_void};
use std::ptr;

use parking_lot::Mutex;

use super::types::{gpcogl_device_t, gpcogl_t};
use super::{c_string, copy_text, guard, not_null, registry, status, with_context};
use crate::context::Context;
use crate::device::{devices, process};
use crate::error::{Result, ensure, error};
use crate::settings::Settings;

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
unsafe fn open(option: *const c_char, default: Settings) -> Result<gpcogl_t> {
    // SAFETY: by the contract above.
    let chosen = unsafe { c_string(option, "") }.ok().filter(|option| !option.is_empty());
    let device = chosen.map(|option| option.to_string_lossy().into_owned()).or(default.device.clone());
    Ok(registry::register(Context::new(Settings { device, ..default })?))
}

/// Optional. `argc` may also be passed as `&argc`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_gli_init(argc: c_int, argv: *mut *mut c_char) -> c_int {
    guard("gpcogl_gli_init", -1, || {
        process::check_open()?;
        ensure!(argc >= 0, Argument, "argc is negative: {argc}");
        ensure!(argc == 0 || !argv.is_null(), Argument, "argv is NULL");
        Ok(0)
    })
}

/// Optional. Contexts that are still alive keep working.
#[unsafe(no_mangle)]
pub extern "C" fn gpcogl_gli_uninit() {}

/// Makes a context. It needs no display, and leaves the caller's own GL context alone.
///
/// `option` picks the device: "gpu", "cpu", an index into the device list, a DRM path, or part of a name.
/// With NULL it is GPCOGL_NOXGL_DEVICE, else GPCOGL_DEVICE, else the first GPU that works, else the software renderer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_gli_make_context(ctx: *mut gpcogl_t, option: *const c_char) -> c_int {
    // SAFETY: the caller's pointers, and `ctx` is not null.
    guard("gpcogl_gli_make_context", -1, || {
        not_null(ctx, "the context")
            .and_then(|()| unsafe { Ok(ctx.write(open(option, Settings::from_env())?)) })
            .map(|()| 0)
    })
}

/// Like gpcogl_gli_make_context, but no environment variable picks the device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpcogl_noxgl_make_context(ctx: *mut gpcogl_t, device: *const c_char) -> c_int {
    let settings = Settings { device: None, ..Settings::from_env() };
    // SAFETY: the caller's pointers, and `ctx` is not null.
    guard("gpcogl_noxgl_make_context", -1, || {
        not_null(ctx, "the context").and_then(|()| unsafe { Ok(ctx.write(open(device, settings)?)) }).map(|()| 0)
    })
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
        let context = unsafe { open(option, Settings::from_env()) }?;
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

/// Starts all queued work, and does not wait for it.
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
    let allocate =
        |context: &registry::Handle| Ok(std::mem::ManuallyDrop::new(context.host_alloc(bytes)?).as_mut_ptr().cast());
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
