//! Each mistake gets a message that names its cause, and leaves an earlier output whole.

use crate::folder::{Folder, Outcome, assert_has};

fn folder() -> Folder {
    let folder = Folder::new();
    folder.shader(
        "uniform sampler2DRect a; uniform float gain = 1.0; uniform ivec2 at = ivec2(0); out float o; out int whole;
         void main() { o = gain * texelFetch(a, at).r; whole = 1; }",
    );
    folder.write_floats("a.npy", "2, 3", &[0.0; 6]);
    folder.write_floats("pairs.npy", "1, 3, 2", &[0.0; 6]);
    folder.write("empty", "");
    folder.write("out.npy", "earlier");
    folder
}

#[test]
fn in_the_arguments() {
    let folder = folder();
    for (words, cause) in [
        ("", "the shader reads 'a': give a=FILE"),
        ("a=absent.png", "cannot read absent.png: No such file"),
        ("a=.", "cannot read .: it is a folder"),
        ("a=empty", "cannot read empty: it is empty"),
        ("a=scale.frag", "it is not PNG, JPEG or .npy"),
        ("a.npy", "a.npy needs the name of the shader's input"),
        ("b=a.npy", "does not declare 'b'. It declares input a"),
        ("a=a.npy a=a.npy", "'a' is given twice"),
        ("a=a.npy o=a.npy", "goes as -o o=FILE"),
        ("a=a.npy gain=a.npy", "'gain' is a constant (float), and \"a.npy\" is not a number"),
        ("a=a.npy gain=0,5", "takes one value"),
        ("a=a.npy gain=1e39", "fits a float"),
        ("a=a.npy at=1", "'at' (ivec2) takes 2 values"),
        ("a=a.npy at=1,0.5", "\"0.5\" is not an integer"),
        ("a=a.npy at=9,0 --checked", "outside its 3 x 2 cells"),
        ("a=a.npy --size 9999999x1", "9999999"),
        ("a=a.npy --edge gain=wrap", "--edge takes an input array, and 'gain' is none"),
        ("a=a.npy --index at", "one number"),
        ("a=a.npy --device absent", "absent"),
        ("--feed a", "give --size"),
        ("--feed o", "--feed takes an input array"),
        ("--feed a=whole", "'a' reads float, so it cannot be fed the output int whole"),
        ("--feed a --feed a", "an output of its own"),
        ("a=a.npy --feed a --size 2x3", "which is 2x3, but it starts as 3x2"),
        ("a=pairs.npy --feed a", "its cells have 2 components, but it is fed a float"),
        ("a=empty --raw gray", "give --size"),
        ("a=empty --raw gray --size 1x1", "it is empty"),
        ("a=empty --raw gray --size 1x1 --feed a", "cannot be a stream"),
        ("a=- -", "standard input can be read only once"),
        ("a=a.npy -o other=b.npy", "no output 'other'. It has o, whole"),
        ("a=a.npy -o whole=./out.npy", "two outputs go to"),
        ("a=a.npy --frames 2 -o absent/%d.png", "cannot write absent/0.png"),
        ("a=a.npy -o out.tiff", "needs a format"),
        ("a=a.npy -o absent/out.png", "cannot write absent/out.png: No such file"),
        ("a=a.npy --raw gray -o shader.frag", "would overwrite the shader"),
    ] {
        assert_has(&folder.run(&format!("{words} -o out.npy")).fails(1), cause);
        assert_eq!(folder.read("out.npy"), b"earlier", "{words}");
    }
}

#[test]
fn in_the_usage() {
    let folder = folder();
    for (words, cause) in [
        ("a=a.npy", "--output"),
        ("a= -o out.npy", "the value is missing"),
        ("--size 0x5 -o out.npy", "WIDTHxHEIGHT"),
        ("--steps 5 -o out.npy", "--feed"),
        ("--raw yuv420p -o -", "rgb24"),
        ("--edge a=repeat -o out.npy", "clamp, zero, wrap, mirror"),
    ] {
        assert_has(&folder.run(words).fails(2), cause);
    }
}

#[test]
fn in_the_shader() {
    let folder = folder();
    for (shader, cause) in [
        ("out float o; void main() { o = absent; }", "shader.frag:2: 'absent'"),
        ("uniform float gain; out float o; void main() { o = gain; }", "never set: float gain"),
        ("void main() {}", "no output"),
    ] {
        folder.shader(shader);
        assert_has(&folder.run("--size 1x1 -o out.npy").fails(1), cause);
    }
    assert_has(&folder.gpcogl("run a=a.npy -o out.npy").fails(1), "no shader");
}
