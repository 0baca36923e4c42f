//! Reflection, on a module from glslangValidator for each of the 16 kinds of resource.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::folder::{Folder, Outcome, assert_has};

const OPENGL: &str = "-G -S frag";
const VULKAN: &str = "-V --target-env vulkan1.2 -S frag";
const RAY_GENERATION: &str = "-V --target-env vulkan1.2 -S rgen";

/// What `gpcogl compile` says of a module.
enum Verdict {
    Runs,
    RefusedByKind,
    NoFragmentShader,
}

struct Case {
    kind: &'static str,
    client: &'static str,
    declarations: &'static str,
    /// A statement that uses the resource.
    statement: &'static str,
    name_and_type: [&'static str; 2],
    /// Binding, location, count and size.
    numbers: [i32; 4],
    verdict: Verdict,
}

#[rustfmt::skip]
const CASES: [Case; 16] = [
    Case {
        kind: "uniform_buffer", client: OPENGL, verdict: Verdict::Runs,
        declarations: "layout(std140, binding = 3) uniform It { float first; mat2 turn; vec3 last; };",
        statement: "keep(last.x)", name_and_type: ["It", "It"], numbers: [3, -1, 1, 60],
    },
    Case {
        kind: "storage_buffer", client: VULKAN, verdict: Verdict::Runs,
        declarations: "layout(std430, binding = 4) buffer It { uvec2 head; float tail[]; } pair[2];",
        statement: "keep(pair[1].tail[0])", name_and_type: ["It", "It"], numbers: [4, -1, 2, 8],
    },
    Case {
        kind: "stage_input", client: OPENGL, verdict: Verdict::RefusedByKind,
        declarations: "layout(location = 2) in vec3 it;",
        statement: "keep(it.x)", name_and_type: ["it", "vec3"], numbers: [-1, 2, 1, 12],
    },
    Case {
        kind: "stage_output", client: OPENGL, verdict: Verdict::Runs,
        declarations: "layout(location = 1) out uvec2 it[3];",
        statement: "it[2] = uvec2(1)", name_and_type: ["it", "uvec2"], numbers: [-1, 1, 3, 8],
    },
    Case {
        kind: "subpass_input", client: VULKAN, verdict: Verdict::RefusedByKind,
        declarations: "layout(input_attachment_index = 0, binding = 5) uniform isubpassInput it;",
        statement: "keep(subpassLoad(it).x)", name_and_type: ["it", "isubpassInput"], numbers: [5, -1, 1, 0],
    },
    Case {
        kind: "storage_image", client: VULKAN, verdict: Verdict::RefusedByKind,
        declarations: "layout(r32ui, binding = 6) uniform uimage2DArray it;",
        statement: "imageStore(it, ivec3(0), uvec4(1))", name_and_type: ["it", "uimage2DArray"], numbers: [6, -1, 1, 0],
    },
    Case {
        kind: "sampled_image", client: OPENGL, verdict: Verdict::Runs,
        declarations: "layout(binding = 7) uniform isampler2DRect it;",
        statement: "keep(texture(it, vec2(0)).x)", name_and_type: ["it", "isampler2DRect"], numbers: [7, -1, 1, 0],
    },
    Case {
        kind: "atomic_counter", client: OPENGL, verdict: Verdict::Runs,
        declarations: "layout(binding = 0) uniform atomic_uint it[2];",
        statement: "atomicCounterIncrement(it[1])", name_and_type: ["it", "atomic_uint"], numbers: [0, -1, 2, 4],
    },
    Case {
        kind: "acceleration_structure", client: VULKAN, verdict: Verdict::RefusedByKind,
        declarations: "#extension GL_EXT_ray_query : require\nlayout(binding = 8) uniform accelerationStructureEXT it;",
        statement: "rayQueryEXT ray; rayQueryInitializeEXT(ray, it, 0, 255, vec3(0), 0, vec3(1), 9); \
                    keep(rayQueryProceedEXT(ray))",
        name_and_type: ["it", "accelerationStructureEXT"], numbers: [8, -1, 1, 0],
    },
    Case {
        kind: "plain_uniform", client: OPENGL, verdict: Verdict::Runs,
        declarations: "layout(location = 9) uniform mat3x2 it;",
        statement: "keep(it[2].y)", name_and_type: ["it", "mat3x2"], numbers: [-1, 9, 1, 24],
    },
    Case {
        kind: "push_constant_buffer", client: VULKAN, verdict: Verdict::Runs,
        declarations: "layout(push_constant) uniform It { float gain; vec2 shift; };",
        statement: "keep(gain)", name_and_type: ["It", "It"], numbers: [-1, -1, 1, 16],
    },
    Case {
        kind: "shader_record_buffer", client: RAY_GENERATION, verdict: Verdict::NoFragmentShader,
        declarations: "#extension GL_EXT_ray_tracing : require\nlayout(shaderRecordEXT) buffer It { vec4 tint; };",
        statement: "vec4 copy = tint", name_and_type: ["It", "It"], numbers: [-1, -1, 1, 16],
    },
    Case {
        kind: "separate_image", client: VULKAN, verdict: Verdict::RefusedByKind,
        declarations: "#extension GL_EXT_samplerless_texture_functions : require\n\
                       layout(binding = 10) uniform texture2D it;",
        statement: "keep(texelFetch(it, ivec2(0), 0).x)", name_and_type: ["it", "texture2D"], numbers: [10, -1, 1, 0],
    },
    Case {
        kind: "separate_sampler", client: VULKAN, verdict: Verdict::RefusedByKind,
        // A sampler needs an image, and a refusal names whichever is used first.
        declarations: "layout(binding = 11) uniform sampler it; layout(binding = 12) uniform texture2D picture; \
                       vec4 read(sampler s, texture2D t) { return texture(sampler2D(t, s), vec2(0)); }",
        statement: "keep(read(it, picture).x)", name_and_type: ["it", "sampler"], numbers: [11, -1, 1, 0],
    },
    Case {
        kind: "builtin_input", client: OPENGL, verdict: Verdict::Runs, declarations: "",
        statement: "keep(gl_FragCoord.x)", name_and_type: ["gl_FragCoord", "vec4"], numbers: [-1, -1, 1, 16],
    },
    Case {
        kind: "builtin_output", client: OPENGL, verdict: Verdict::Runs, declarations: "",
        statement: "gl_FragDepth = 0.5", name_and_type: ["gl_FragDepth", "float"], numbers: [-1, -1, 1, 4],
    },
];

impl Case {
    /// A folder with the module in `case.spv`.
    fn folder(&self) -> Folder {
        let Self { declarations, statement, client, .. } = self;
        let output = if *client == RAY_GENERATION { "" } else { "layout(location = 0) out float o;" };
        let folder = Folder::new();
        folder.write(
            "case.glsl",
            format!(
                "#version 460\n{declarations}\n{output}\n#define keep(x) o = float(x)\nvoid main() {{ {statement}; }}"
            ),
        );
        folder.glslang(&format!("{client} -o case.spv case.glsl"));
        folder
    }
}

fn resources(folder: &Folder, file: &str) -> Vec<Value> {
    serde_json::from_str(&folder.gpcogl(&format!("reflect --json {file}")).succeeds()).expect("a JSON list")
}

#[test]
fn every_kind_is_described() {
    assert_eq!(HashSet::from(CASES.map(|case| case.kind)).len(), 16);
    for case in CASES {
        let ([name, type_name], [binding, location, count, size]) = (case.name_and_type, case.numbers);
        let expected = json!({
            "kind": case.kind, "name": name, "type": type_name,
            "binding": binding, "location": location, "count": count, "size": size, "is_used": true,
        });
        let listed = resources(&case.folder(), "case.spv");
        assert_eq!(listed.iter().find(|resource| resource["name"] == name), Some(&expected));
    }
}

#[test]
fn a_kind_that_cannot_be_bound_is_refused_by_name() {
    for case in CASES {
        let folder = case.folder();
        for subcommand in ["compile", "explain"] {
            let mut command = folder.gpcogl(&format!("{subcommand} case.spv"));
            match case.verdict {
                Verdict::Runs => _ = command.succeeds(),
                Verdict::RefusedByKind => assert_has(&command.fails(1), case.kind),
                Verdict::NoFragmentShader => assert_has(&command.fails(1), "no fragment shader"),
            }
        }
    }
}

#[test]
fn a_module_with_no_names_is_still_described() {
    let folder = Folder::new();
    folder.gpcogl("compile --minify-names -o bare.spv scale.frag").succeeds();
    let without_names = |file| {
        let mut listed = resources(&folder, file);
        listed.iter_mut().for_each(|resource| assert_ne!(resource["name"].take(), ""));
        listed
    };
    assert_eq!(without_names("bare.spv"), without_names("scale.frag"));
}

#[test]
fn the_table_has_a_row_for_each_resource() {
    let folder = Folder::new();
    folder
        .write("table.frag", "#version 430\nlayout(location = 2) uniform vec2 w[3]; out int o; void main() { o = 1; }");
    assert_eq!(
        folder.gpcogl("reflect table.frag").succeeds(),
        "kind           name  type  binding  location  count  size  used\n\
         stage_output   o     int   -        0         1      4     yes\n\
         plain_uniform  w     vec2  -        2         3      8     no\n"
    );
}
