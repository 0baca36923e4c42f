//! Runs the variants with shuffles on any device. The library uses those only on a tested chip, so the driver poses as one,
//! and a function over shared memory stands in for the shuffle.

use std::ffi::{CStr, c_char, c_void};
use std::num::NonZeroU32;

use glow::HasContext;
use gpcogl::Context;

use crate::call::calls_for;
use crate::case;
use crate::check::{Variants, is_wanted};
use crate::library::Program;
use crate::stand_ins::{self, DRIVER};

const SUBGROUP_SIZE: u32 = 0x9532;
const SUBGROUP_SUPPORTED_FEATURES: u32 = 0x9534;

const SHUFFLE: &str = "
shared uint offered[gl_WorkGroupSize.x * gl_WorkGroupSize.y];
uint subgroupShuffle(uint own, uint lane) {
    barrier();
    offered[gl_LocalInvocationIndex] = own;
    barrier();
    return offered[(gl_LocalInvocationIndex & ~31u) + lane];
}
int subgroupShuffle(int own, uint lane) { return int(subgroupShuffle(uint(own), lane)); }
float subgroupShuffle(float own, uint lane) { return uintBitsToFloat(subgroupShuffle(floatBitsToUint(own), lane)); }
void main";

/// The driver's own function of this name.
///
/// # Safety
/// `F` is its type.
unsafe fn real<F>(name: &CStr) -> F {
    // SAFETY: by the contract above.
    unsafe { std::mem::transmute_copy(&DRIVER.with(|driver| driver.function(name))) }
}

extern "system" fn get_string(what: u32) -> *const c_char {
    match what {
        glow::VENDOR => c"NVIDIA Corporation".as_ptr(),
        glow::RENDERER => c"NVIDIA H100".as_ptr(),
        // SAFETY: that is its type.
        _ => (unsafe { real::<extern "system" fn(u32) -> *const c_char>(c"glGetString") })(what),
    }
}

/// The library needs none of the extensions that a driver lists first.
extern "system" fn get_string_at(what: u32, index: u32) -> *const c_char {
    match (what, index) {
        (glow::EXTENSIONS, 0) => c"GL_KHR_shader_subgroup".as_ptr(),
        // SAFETY: that is its type.
        _ => (unsafe { real::<extern "system" fn(u32, u32) -> *const c_char>(c"glGetStringi") })(what, index),
    }
}

unsafe extern "system" fn get_integer(what: u32, values: *mut i32) {
    // SAFETY: the caller has room for the answer.
    unsafe {
        match what {
            SUBGROUP_SIZE => values.write(32),
            SUBGROUP_SUPPORTED_FEATURES => values.write(0xff),
            _ => real::<extern "system" fn(u32, *mut i32)>(c"glGetIntegerv")(what, values),
        }
    }
}

unsafe extern "system" fn shader_source(name: NonZeroU32, _: i32, texts: *const *const u8, lengths: *const i32) {
    // SAFETY: the library gives one text, with its length.
    let mut text = String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(*texts, *lengths as usize) });
    if text.contains("subgroupShuffle(") {
        text = text.replace("#extension GL_KHR_shader_subgroup_shuffle", "//").replace("void main", SHUFFLE).into();
    }
    // SAFETY: the context is current, and the shader is the library's.
    DRIVER.with(|driver| unsafe { driver.gl.shader_source(glow::NativeShader(name), &text) });
}

fn adopt_as_tested_chip() -> Context {
    let ours = [
        (c"glGetString", get_string as *const c_void),
        (c"glGetStringi", get_string_at as *const c_void),
        (c"glGetIntegerv", get_integer as *const c_void),
        (c"glShaderSource", shader_source as *const c_void),
    ];
    // SAFETY: those are their types.
    unsafe { stand_ins::adopt(&ours, false) }
}

#[test]
fn shuffled_variants_give_the_bits_of_the_plain_one() {
    let (context, mut shuffling) = (adopt_as_tested_chip(), 0);
    let cases = case::parse(concat!(include_str!("corpus/stencils.glsl"), include_str!("corpus/volume_stencils.glsl")));
    for (number, case) in cases.iter().enumerate().filter(|(_, case)| is_wanted(case)) {
        let [plain, forced] = [(); 2].map(|()| Program::compile(&context, case).unwrap());
        let mut variants = plain.variants().unwrap();
        plain.force(variants[0]).unwrap();
        variants.retain(|variant| variant.to_string().contains("shuffled"));
        for variant in Variants::Rotating(1).choose(variants, number) {
            forced.force(variant).unwrap();
            for call in calls_for(case, variant.tile()) {
                let fault = forced.run(&call).unwrap().difference_in_bits(&plain.run(&call).unwrap());
                // Only the real chip gives every NaN the same bits by itself.
                assert!(call.is_hard || fault.is_none(), "{} as {variant}: {fault:?}\n    in {call}", case.name);
                shuffling += usize::from(forced.explanation().unwrap().contains("subgroupShuffle("));
            }
        }
    }
    assert!(shuffling > 0 || !cases.iter().all(is_wanted), "no shader had a shuffle");
}
