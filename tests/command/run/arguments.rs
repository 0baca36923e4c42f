//! Inputs, constants, outputs and options.

use crate::folder::{Folder, Outcome, assert_has};

#[test]
fn the_output_has_the_first_inputs_size_or_the_one_given() {
    let folder = Folder::new();
    folder.shader(
        "uniform sampler2DRect a, b; out float o;
         void main() { o = texture(a, gl_FragCoord.xy).r + texture(b, gl_FragCoord.xy).r; }",
    );
    folder.write_floats("a.npy", "2, 3", &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    folder.write_floats("b=1.npy", "2,", &[10.0, 20.0]);
    assert_eq!(folder.result("a=a.npy b=b=1.npy"), [11.0, 22.0, 23.0, 14.0, 25.0, 26.0]);
    assert_eq!(folder.result("b=b=1.npy a=a.npy"), [11.0, 22.0]);
    assert_eq!(folder.result("b=b=1.npy --size 1x3 a=a.npy"), [11.0, 14.0, 14.0]);
}

#[test]
fn constants_are_in_the_order_of_their_constructors() {
    let folder = Folder::new();
    for (declaration, value, words, expected) in [
        ("float c", "vec4(c)", "c=-2.5e1", [-25.0; 4]),
        ("float c = 7.0", "vec4(c)", "", [7.0; 4]),
        ("float c", "vec4(c)", "c=inf", [f32::INFINITY; 4]),
        ("dmat2 c", "vec4(dvec4(c) - 1e10lf)", "c=10000000001,1e10,10000000000.5,1e10", [1.0, 0.0, 0.5, 0.0]),
        ("vec4 c", "c", "'c=1, 2,3,.5'", [1.0, 2.0, 3.0, 0.5]),
        ("ivec3 c", "vec4(c, 0)", "c=-1,+2,3", [-1.0, 2.0, 3.0, 0.0]),
        ("uint c", "vec4(c >> 30)", "c=4294967295", [3.0; 4]),
        ("bvec4 c", "vec4(c)", "c=true,False,1,0", [1.0, 0.0, 1.0, 0.0]),
        ("mat2x3 c", "vec4(c[1], c[0].y)", "c=1,2,3,4,5,6", [4.0, 5.0, 6.0, 2.0]),
        ("mat2 c[2]", "vec4(c[1][0], c[0][1])", "c=1,2,3,4,5,6,7,8", [5.0, 6.0, 3.0, 4.0]),
        ("vec2 c[2]", "vec4(c[0], c[1])", "c[1]=3,4", [0.0, 0.0, 3.0, 4.0]),
        ("struct { float x; int y; } c", "vec4(c.x, c.y, 0, 0)", "c.x=1 c.y=2", [1.0, 2.0, 0.0, 0.0]),
    ] {
        folder.shader(&format!("uniform {declaration}; out vec4 o; void main() {{ o = {value}; }}"));
        assert_eq!(folder.result(&format!("--size 1x1 {words}")), expected, "{declaration}");
    }
}

#[test]
fn edges_are_set_for_all_inputs_or_by_name() {
    let folder = Folder::new();
    folder.shader(
        "uniform sampler2DRect a, b; out vec2 o;
         void main() { o = vec2(texture(a, vec2(-1.5, 0.5)).r, texture(b, vec2(-1.5, 0.5)).r); }",
    );
    folder.write_floats("row.npy", "5,", &[1.0, 2.0, 3.0, 4.0, 5.0]);
    for (edges, expected) in [
        ("", [1.0, 1.0]),
        ("--edge reflect101", [3.0, 3.0]),
        ("--edge wrap", [4.0, 4.0]),
        ("--edge b=zero --edge mirror", [2.0, 0.0]),
        ("--edge a=wrap --edge a=clamp --edge zero", [1.0, 0.0]),
    ] {
        assert_eq!(folder.result(&format!("a=row.npy b=row.npy --size 1x1 {edges}")), expected, "{edges}");
    }
}

#[test]
fn a_filter_for_all_inputs_passes_over_integers() {
    let folder = Folder::new();
    folder.shader(
        "uniform sampler2D a; uniform usampler2D b; in vec2 uv; out float o;
         void main() { o = texture(a, uv).r + texture(b, uv).r; }",
    );
    folder.write_floats("a.npy", "2,", &[0.0, 4.0]);
    folder.write("b.raw", [10, 20]);
    let words = "a=a.npy b=b.raw --raw gray --raw-size 2x1 --size 4x1 --filter linear";
    assert_eq!(folder.result(words), [10.0, 11.0, 23.0, 24.0]);
    assert_eq!(folder.result(&format!("{words} --filter a=nearest")), [10.0, 10.0, 24.0, 24.0]);
    assert_has(&folder.run(&format!("{words} --filter b=linear -o out.npy")).fails(1), "'b' reads integers");
}

#[test]
fn outputs_go_by_location_or_by_name() {
    let folder = Folder::new();
    folder.write(
        "shader.frag",
        "#version 330
         layout(location = 1) out vec2 more[2];
         layout(location = 0) out float first;
         void main() { first = 1.0; more[0] = vec2(2, 3); more[1] = vec2(4, 5); }",
    );
    assert_eq!(folder.result("--size 1x1 -o more[1]=last.npy"), [1.0]);
    assert_eq!(folder.read_floats("last.npy"), [4.0, 5.0]);
    folder.run("--size 1x1 -o more[0]=last.npy").succeeds();
    assert_eq!(folder.read_floats("last.npy"), [2.0, 3.0]);

    for output in ["gl_FragColor", "gl_FragData[0]"] {
        folder.write("shader.frag", format!("void main() {{ {output} = vec4(1, 2, 3, 4); }}"));
        assert_eq!(folder.result("--size 1x1"), [1.0, 2.0, 3.0, 4.0]);
    }
}

#[test]
fn the_shader_is_as_for_the_other_subcommands() {
    let folder = Folder::new();
    folder.shader("#include <half.glsl>\nout float o; float last();\nvoid main() { o = halved(N) + last(); }");
    folder.write("lib/half.glsl", "float halved(int n) { return float(n) / 2.0; }");
    folder.write("last.glsl", "float last() { return 100.0; }");
    assert_eq!(folder.result("-I lib --size 1x1 last.glsl -D N=5"), [102.5]);

    folder.write_floats("a.npy", "2,", &[1.0, 2.0]);
    folder.gpcogl("compile scale.frag -o scale.spv").succeeds();
    folder.gpcogl("run - a=a.npy gain=3 -o out.npy").stdin(folder.open("scale.spv")).succeeds();
    assert_eq!(folder.read_floats("out.npy"), [3.0, 6.0]);
}
