//! Has the library build its shaders on a driver that compiles and executes nothing. `make drivers` supplies those.
//!
//! The library adopts the context, so it writes the shaders and picks the variants for that very driver. Three of its
//! GL functions are ours: they answer the start-up draw, pass each fence, and see each link, also one with a fallback.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::fs;
use std::num::NonZeroU32;

use glow::HasContext;
use gpcogl::{Axes, CellType, Context, Direction, Error, Format, Operation, Rect, Result, Scalar, ScanKind};

use crate::call::calls_for;
use crate::case::{self, Case};
use crate::check::{Variants, is_wanted};
use crate::driver::Driver;
use crate::library;
use crate::stand_ins::{self, DRIVER};

/// The topics that are built in every variant. The others take the variants in turn.
const IN_EVERY_VARIANT: [&str; 2] = ["products.glsl", "stencils.glsl"];

thread_local! {
    static LINKS: Cell<usize> = const { Cell::new(0) };
    static REFUSALS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Only the start-up draw reads while there is a single program. It expects a 3.
unsafe extern "system" fn read_pixels(_: i32, _: i32, _: i32, _: i32, _: u32, _: u32, cells: *mut f32) {
    if LINKS.get() == 1 {
        // SAFETY: that read is of one float, into memory.
        unsafe { cells.write_unaligned(3.0) }
    }
}

/// radeonsi polls a word that the GPU writes, so with no GPU a fence would never pass.
unsafe extern "system" fn get_sync(_: *const c_void, _: u32, _: i32, _: *mut i32, status: *mut i32) {
    // SAFETY: the library asks only for the status, which is one value.
    unsafe { status.write(glow::SIGNALED as i32) }
}

unsafe extern "system" fn link_program(name: NonZeroU32) {
    let program = glow::NativeProgram(name);
    LINKS.set(LINKS.get() + 1);
    // SAFETY: the context is current, and the program is the library's.
    DRIVER.with(|Driver { gl, .. }| unsafe {
        gl.link_program(program);
        if !gl.get_program_link_status(program) {
            REFUSALS.with_borrow_mut(|refusals| refusals.push(gl.get_program_info_log(program)));
        }
    });
}

fn adopt(fragment_only: bool) -> Context {
    let ours = [
        (c"glReadPixels", read_pixels as *const c_void),
        (c"glGetSynciv", get_sync as *const c_void),
        (c"glLinkProgram", link_program as *const c_void),
    ];
    LINKS.set(0);
    // SAFETY: those are their types.
    unsafe { stand_ins::adopt(&ours, fragment_only) }
}

/// A variant is built by the first call that it serves. Some compilers fail only then, and tell only stderr.
fn build_case(context: &Context, case: &Case, variants: Variants, number: usize) -> Result<()> {
    let program = library::Program::compile(context, case)?;
    for variant in variants.choose(program.variants()?, number) {
        eprintln!("> {} as {variant}", case.name);
        program.force(variant)?;
        program.run(&calls_for(case, variant.tile())[0])?;
    }
    Ok(())
}

fn build_own_kernels(context: &Context) -> Result<()> {
    use Format::*;
    let operations = [Operation::Sum, Operation::Min, Operation::Max];
    for format in [Float, Int, Uint, Unorm8, Unorm16, Float16, Uint8, Uint16, Int16, Float64] {
        let cells = (1..=4).flat_map(|components| CellType::from_format(format, components));
        for ((cell, operation), is_volume) in
            cells.zip(operations.into_iter().cycle()).flat_map(|it| [(it, false), (it, true)])
        {
            if is_volume && cell.components() != 2 {
                continue;
            }
            let create = |()| {
                if is_volume {
                    context.array_create_3d(cell, 512, 512, 4)
                } else {
                    context.array_create(cell, 1024, 1024)
                }
            };
            let [array, other] = [(); 2].map(create);
            let (array, other) = (array?, other?);
            context.array_clear(array)?;
            context.array_reduce_to_3d(array, [0; 3], other, operation, Rect::ALL)?;
            context.array_scan(other, array, operation)?;
            context.array_copy(array, 0, 0, other, Rect::ALL)?;
            context.array_get(&mut vec![0u8; cell.bytes()], array, Rect::new(0, 0, 1, 1).in_slices(0, 1))?;
            [array, other].into_iter().try_for_each(|array| context.array_free(array))?;
        }
    }
    Ok(())
}

/// The lengths take one pass of an FFT, two, and a convolution.
fn build_primitives(context: &Context) -> Result<()> {
    let [keys, values] = [(Scalar::Float, 1), (Scalar::Int, 3)]
        .map(|(scalar, components)| context.array_create(CellType::new(scalar, components)?, 512, 512));
    let (keys, values) = (keys?, values?);
    context.array_sort(keys, None)?;
    context.array_sort(keys, Some(values))?;
    let buffer = context.buffer_init(None, &vec![0u32; 3 * 512 * 512])?;
    context.array_to_buffer(buffer, 0, values)?;
    context.array_from_buffer(values, buffer, 0)?;
    context.buffer_clear(buffer)?;
    for (scalar, width, height) in [(Scalar::Float, 4096, 1021), (Scalar::Double, 10000, 62)] {
        let cell = CellType::new(scalar, 2)?;
        let array = context.array_create(cell, width, height)?;
        context.array_fft(array, array, Axes::ALL, Direction::Forward)?;
        context.array_scan_along(array, array, Operation::Sum, Axes::X, ScanKind::Exclusive)?;
        context.array_reduce_along_to(context.array_create(cell, width, 1)?, array, Operation::Max, Axes::Y)?;
    }
    Ok(())
}

#[test]
#[ignore = "it needs a driver that executes nothing"]
fn every_generated_shader_links() {
    let mut faults = Vec::new();
    for fragment_only in [false, true] {
        let context = adopt(fragment_only);
        assert!(context.info().is_gpu, "{} is not a GPU's driver", context.info().renderer);
        let mut note = |name: &str, outcome: Result<()>| {
            let causes = REFUSALS.take().into_iter().chain(outcome.err().map(|error| error.to_string()));
            faults.extend(causes.map(|cause| format!("{name}: {cause}")));
        };
        note("the library's own kernels", build_own_kernels(&context));
        if !fragment_only {
            let unless_refused =
                |error: Error| if error.to_string().contains("can crash") { Ok(()) } else { Err(error) };
            note("the primitives", build_primitives(&context).or_else(unless_refused));
        }
        for topic in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/differential/corpus")).unwrap() {
            let topic = topic.unwrap().path();
            let is_whole = IN_EVERY_VARIANT.iter().any(|name| topic.ends_with(name));
            let variants = if is_whole { Variants::All } else { Variants::Rotating(1) };
            for (number, case) in case::parse(&fs::read_to_string(topic).unwrap()).iter().enumerate() {
                if is_wanted(case) {
                    note(&case.name, build_case(&context, case, variants, number));
                }
            }
        }
        let path = if fragment_only { "fragment" } else { "default" };
        println!("{}, {path} path: {} shaders", context.info().renderer, LINKS.get());
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
