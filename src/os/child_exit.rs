//! Ending a forked child without the driver's exit handlers and destructors.
//!
//! In a child they join threads that are gone, and free what the parent still uses on the device. The C library cannot
//! drop a handler, and runs them last to first. So one of ours stands just ahead of the driver's, finalises the program
//! and its other libraries as `dlclose` would, and leaves.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null_mut;

use parking_lot::Mutex;

use super::process;

/// Parts of the file names of drivers and their loaders. What only they need is theirs too.
const DRIVER_FILES: [&str; 8] =
    ["libEGL", "libGL.", "libGLX", "libGLdispatch", "libnvidia-", "_dri.so", "libgallium", "libvulkan"];

const DT_NULL: isize = 0;
const DT_NEEDED: isize = 1;
const DT_STRTAB: isize = 5;
const DT_FINI: isize = 13;
const DT_FINI_ARRAY: isize = 26;
const DT_FINI_ARRAYSZ: isize = 28;

unsafe extern "C" {
    fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
}

/// Makes forked children skip the handlers that `driver` has registered by now. Only the first call for a name counts.
pub(crate) fn skip_handlers_of(driver: &str) {
    static KNOWN: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let mut known = KNOWN.lock();
    if !known.iter().any(|known| known == driver) {
        known.push(driver.into());
        // SAFETY: the library is never unloaded.
        unsafe { on_exit(leave_if_forked, null_mut()) };
    }
}

extern "C" fn leave_if_forked(status: c_int, _: *mut c_void) {
    if process::is_forked() {
        // SAFETY: the process is exiting, and no object was finalised yet, since that is the last handler's job.
        unsafe {
            hosts_objects(&loaded_objects()).iter().for_each(|object| object.finalise());
            libc::fflush(null_mut());
            libc::_exit(status);
        }
    }
}

/// The program or a library: the `link_map` of `<link.h>`.
#[repr(C)]
struct Object {
    base: usize,
    path: *const c_char,
    dynamic: *const [isize; 2],
    next: Option<&'static Object>,
}

/// The program comes first. Each is held, so that no destructor can unload another.
fn loaded_objects() -> Vec<&'static Object> {
    let mut program = None::<&Object>;
    // SAFETY: the request stores one pointer, and a path is a C string.
    unsafe {
        let handle = libc::dlopen(std::ptr::null(), libc::RTLD_LAZY);
        libc::dlinfo(handle, libc::RTLD_DI_LINKMAP, (&raw mut program).cast());
        let hold = |object: &&Object| _ = libc::dlopen(object.path, libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        std::iter::successors(program, |object| object.next).inspect(hold).collect()
    }
}

/// Those that are not a driver's, each before those that it needs.
fn hosts_objects<'a>(all: &[&'a Object]) -> Vec<&'a Object> {
    fn visit(index: usize, needs: &[Vec<usize>], is_closed: &mut [bool], order: &mut Vec<usize>) {
        if !std::mem::replace(&mut is_closed[index], true) {
            needs[index].iter().for_each(|&needed| visit(needed, needs, is_closed, order));
            order.push(index);
        }
    }
    let names: Vec<&str> = all.iter().map(|object| object.file_name()).collect();
    let index_of = |needed| names.iter().position(|&name| name == needed);
    let needs: Vec<Vec<usize>> = all.iter().map(|object| object.needed().filter_map(index_of).collect()).collect();
    let mut is_closed: Vec<_> = names.iter().map(|name| DRIVER_FILES.iter().any(|part| name.contains(part))).collect();
    let mut order = Vec::new();
    for root in (0..all.len()).rev().filter(|index| !needs.iter().any(|needs| needs.contains(index))) {
        visit(root, &needs, &mut is_closed, &mut order);
    }
    order.iter().rev().map(|&index| all[index]).collect()
}

impl Object {
    fn file_name(&self) -> &str {
        // SAFETY: the loader keeps the path.
        unsafe { file_name(self.path) }
    }

    /// The values that the dynamic section has for `tag`.
    fn values(&self, tag: isize) -> impl Iterator<Item = usize> {
        // SAFETY: the section is read only up to its last entry.
        let entries = (0..).map(|index| unsafe { *self.dynamic.add(index) });
        entries.take_while(|entry| entry[0] != DT_NULL).filter(move |entry| entry[0] == tag).map(|entry| entry[1] as _)
    }

    /// The loader has added the base to some addresses, and not to others.
    fn address(&self, tag: isize) -> Option<usize> {
        self.values(tag).next().map(|address| if address < self.base { self.base + address } else { address })
    }

    fn needed(&self) -> impl Iterator<Item = &str> {
        // SAFETY: each value is the place of a C string in the table.
        self.values(DT_NEEDED).filter_map(|at| Some(unsafe { file_name((self.address(DT_STRTAB)? + at) as _) }))
    }

    /// Runs its destructors, one of which runs its exit handlers.
    ///
    /// # Safety
    /// It is called once, and the object is not used afterwards.
    unsafe fn finalise(&self) {
        type Destructor = extern "C" fn();
        // SAFETY: these entries give an array of functions with its size in bytes, and one more function.
        unsafe {
            if let Some((array, bytes)) = self.address(DT_FINI_ARRAY).zip(self.values(DT_FINI_ARRAYSZ).next()) {
                let destructors = std::slice::from_raw_parts(array as *const Destructor, bytes / size_of::<usize>());
                destructors.iter().rev().for_each(|destructor| destructor());
            }
            self.address(DT_FINI).into_iter().for_each(|last| std::mem::transmute::<usize, Destructor>(last)());
        }
    }
}

/// # Safety
/// `path` is a C string that lasts.
unsafe fn file_name<'a>(path: *const c_char) -> &'a str {
    // SAFETY: by the contract above.
    let path = unsafe { CStr::from_ptr(path) }.to_bytes();
    path.rsplit(|&byte| byte == b'/').next().and_then(|name| str::from_utf8(name).ok()).unwrap_or_default()
}
