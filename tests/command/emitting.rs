//! What the command emits passes other people's validators, and gives the same results when it runs again.

use std::collections::HashSet;

use gpcogl::TargetEnv;
use spirv_tools::assembler::{self, Assembler};

use crate::folder::{Folder, Outcome};
use crate::running::{CONSTANTS, GATHER, READS, STATE, Sample, context};

fn check_spirv(sample: &Sample) {
    let (context, folder, mut seen) = (context(), sample.folder(), HashSet::new());
    let holds_shaders = |target: &TargetEnv| !target.name().starts_with("opencl") && target.name() != "webgpu0";
    for target in TargetEnv::all().filter(holds_shaders) {
        for level in 0..=2 {
            let options = format!("--target-env {target} -O{level}");
            folder.gpcogl(&format!("compile {options} -o out.spv sample.frag")).succeeds();
            folder.tool("spirv-val", &format!("--target-env {target} out.spv")).succeeds();
            // Many targets get the very same module.
            let module = folder.read("out.spv");
            if seen.insert(module.clone()) {
                sample.check_runs(&context, &module, &options);
            }
        }
    }
}

#[test]
fn spirv_of_rectangle_reads() {
    check_spirv(&READS);
}

#[test]
fn spirv_of_gathers() {
    check_spirv(&GATHER);
}

#[test]
fn spirv_of_constants() {
    check_spirv(&CONSTANTS);
}

#[test]
fn spirv_of_buffers_and_counters() {
    check_spirv(&STATE);
}

fn check_glsl(sample: &Sample) {
    let (context, folder) = (context(), sample.folder());
    for options in GLSL_CHOICES {
        folder.gpcogl(&format!("compile {options} -o out.frag sample.frag")).succeeds();
        folder.glslang("out.frag");
        sample.check_runs(&context, &folder.read("out.frag"), &format!("as GLSL, {options}"));
    }
}

const GLSL_CHOICES: &[&str] = &[
    "-O0",
    "-O1",
    "-O2",
    "-g",
    "-O0 --minify-names --minify-code",
    "--precision-qualifiers",
    "--target-env opengl4.0",
    "--target-env opengl4.2",
    "--target-env opengl4.3",
    "--target-env vulkan1.1",
];

#[test]
fn glsl_of_rectangle_reads() {
    check_glsl(&READS);
}

#[test]
fn glsl_of_gathers() {
    check_glsl(&GATHER);
}

#[test]
fn glsl_of_constants() {
    check_glsl(&CONSTANTS);
}

#[test]
fn glsl_of_buffers_and_counters() {
    check_glsl(&STATE);
}

#[test]
fn vulkan_glsl_compiles_for_vulkan_and_runs() {
    let context = context();
    for sample in [READS, GATHER, CONSTANTS, STATE] {
        let folder = sample.folder();
        folder.gpcogl("compile --target-env vulkan1.1 --precision-qualifiers -o out.frag sample.frag").succeeds();
        folder.glslang("-V -o out.spv out.frag");
        // Vulkan GLSL has no counters. They have become ordinary buffers, which take other calls to bind.
        if sample.name != STATE.name {
            sample.check_runs(&context, &folder.read("out.spv"), "as Vulkan GLSL");
        }
    }
}

#[test]
fn spirv_text_assembles_and_runs() {
    let text = READS.folder().gpcogl("compile --emit spirv-text sample.frag").succeeds();
    let module = assembler::create(Some(spirv_tools::TargetEnv::OpenGL_4_5))
        .assemble(&text, Default::default())
        .expect("valid assembly");
    READS.check_runs(&context(), module.as_bytes(), "as text");
}

#[test]
fn debug_and_minified_spirv_are_valid() {
    let folder = Folder::new();
    for options in ["-g", "-g -O2", "--minify-names", "-g --minify-names -O0"] {
        for target in ["opengl4.5", "vulkan1.2"] {
            folder.gpcogl(&format!("compile {options} --target-env {target} -o out.spv scale.frag")).succeeds();
            folder.tool("spirv-val", &format!("--target-env {target} out.spv")).succeeds();
        }
    }
}
