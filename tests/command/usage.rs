//! Subcommands, help, input, output and exit codes.

use std::fs::File;

use crate::folder::{Folder, Outcome, SHADER, assert_has};

#[test]
fn help_and_version_go_to_standard_output() {
    let folder = Folder::new();
    let help = folder.gpcogl("--help").succeeds();
    for name in ["run", "devices", "compile", "reflect", "explain"] {
        assert_has(&help, name);
        assert_has(&folder.gpcogl(&format!("{name} --help")).succeeds(), &format!("Usage: gpcogl {name}"));
    }
    assert_eq!(folder.gpcogl("--version").succeeds(), concat!("gpcogl ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[test]
fn wrong_usage_exits_with_2_and_names_the_cause() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("", "Usage"),
        ("link", "'link'"),
        ("compile", "<FILE>"),
        ("compile --fast scale.frag", "'--fast'"),
        ("compile --emit metal scale.frag", "spirv-text"),
        ("compile -O3 scale.frag", "'3'"),
        ("reflect --target-env vulkan9 scale.frag", "unknown target environment \"vulkan9\""),
        ("compile -D 'N=1 /*' scale.frag", "one line"),
    ] {
        assert_has(&folder.gpcogl(arguments).fails(2), cause);
    }
}

#[test]
fn devices_lists_what_the_library_finds() {
    let (table, devices) = (Folder::new().gpcogl("devices").succeeds(), gpcogl::devices().unwrap());
    assert!(!devices.is_empty());
    assert_eq!(table.lines().count(), 1 + devices.len());
    for ((index, device), row) in devices.iter().enumerate().zip(table.lines().skip(1)) {
        let start: Vec<_> = row.split_whitespace().take(2).collect();
        assert_eq!(start, [index.to_string().as_str(), if device.is_gpu { "gpu" } else { "cpu" }]);
        assert_has(row, &device.name);
    }
}

#[test]
fn explain_shows_the_path_and_the_glsl() {
    let folder = Folder::new();
    let compute = folder.gpcogl("explain --device 0 scale.frag").succeeds();
    assert!(compute.starts_with("path: compute\nwhy: "), "{compute}");
    assert_has(&compute, "imageStore");

    folder.write("slope.frag", SHADER.replace("gain * ", "dFdx(gl_FragCoord.x) * "));
    assert!(folder.gpcogl("explain slope.frag").succeeds().starts_with("path: fragment\n"));
    assert_has(&folder.gpcogl("explain --device absent scale.frag").fails(1), "absent");
}

#[test]
fn explain_shows_the_tree_with_each_inputs_footprint() {
    let folder = Folder::new();
    let reads = "texture(a, gl_FragCoord.xy - vec2(2, 0)).x + texture(a, gl_FragCoord.xy + 1.0).x";
    folder.write(
        "pair.frag",
        format!("#version 140\nuniform sampler2DRect a; out float o; void main() {{ o = {reads}; }}"),
    );
    let tree = folder.gpcogl("explain --ir pair.frag").succeeds();
    assert_eq!(tree.matches("= Read a").count(), 2, "{tree}");
    assert_has(&tree, "columns -2 to +1, rows +0 to +1");
}

#[test]
fn compile_and_reflect_need_no_opengl() {
    let folder = Folder::new();
    // The loader finds these empty files first, and gives up.
    for name in ["libEGL.so.1", "libEGL.so"] {
        folder.write(&format!("broken/{name}"), "");
    }
    let without_gl = |arguments| {
        let mut command = folder.gpcogl(arguments);
        command.env("LD_LIBRARY_PATH", "broken");
        command
    };
    assert_eq!(without_gl("compile scale.frag").succeeds(), "");
    assert_has(&without_gl("compile --emit glsl scale.frag").succeeds(), "void main()");
    assert_has(&without_gl("reflect scale.frag").succeeds(), "gain");
    assert_has(&without_gl("devices").fails(1), "EGL");
    assert_has(&without_gl("explain scale.frag").fails(1), "EGL");
}

#[test]
fn the_format_follows_emit_or_else_the_extension() {
    let folder = Folder::new();
    let magic = 0x0723_0203_u32.to_ne_bytes();
    for (options, file, start) in [
        ("", "out.spv", &magic[..]),
        ("", "out.spvasm", b"; SPIR-V"),
        ("", "out.glsl", b"#version 450"),
        ("", "out.frag", b"#version 450"),
        ("--emit spirv-text", "out.glsl", b"; SPIR-V"),
    ] {
        assert_eq!(folder.gpcogl(&format!("compile {options} -o {file} scale.frag")).succeeds(), "");
        assert!(folder.read(file).starts_with(start), "{options} {file}");
    }
    assert_eq!(folder.gpcogl("compile -o - scale.frag").output().unwrap().stdout, folder.read("out.spv"));
}

#[test]
fn a_dash_is_standard_input() {
    let folder = Folder::new();
    folder.gpcogl("compile -o scale.spv scale.frag").succeeds();
    for file in ["scale.frag", "scale.spv"] {
        let by_name = folder.gpcogl(&format!("compile --emit glsl {file}")).succeeds();
        assert_eq!(folder.gpcogl("compile --emit glsl -").stdin(folder.open(file)).succeeds(), by_name);
    }
    folder.write("bad.frag", SHADER.replace("gain *", "gian *"));
    assert!(folder.gpcogl("compile -").stdin(folder.open("bad.frag")).fails(1).starts_with("<stdin>:5: "));
}

#[test]
fn files_are_joined_and_take_the_builders_options() {
    let folder = Folder::new();
    folder.write("lib/base.glsl", "const int base = 40;");
    folder.write("first.glsl", "#include <base.glsl>\nout int o;");
    folder.write("second.glsl", "#version 130\nvoid run() { o = base + MORE; }");
    let glsl = folder.gpcogl("compile --emit glsl first.glsl -I lib -DMORE=2 second.glsl --entry run").succeeds();
    assert_has(&glsl, "o = 42;");
}

#[test]
fn a_failure_leaves_files_as_they_were() {
    let folder = Folder::new();
    folder.write("bad.frag", "void main() {");
    folder.gpcogl("compile -o scale.frag bad.frag").fails(1);
    assert_has(&folder.gpcogl("compile -o ./scale.frag scale.frag").fails(1), "overwrite an input");
    assert_eq!(folder.read("scale.frag"), SHADER.as_bytes());

    // A limit on the size of files stands in for a full disk.
    folder.write("out.spv", "earlier");
    let mut limited = folder.tool("sh", r#"-c 'trap "" XFSZ; ulimit -f 0; "$0" compile -o out.spv scale.frag'"#);
    assert_has(&limited.arg(env!("CARGO_BIN_EXE_gpcogl")).fails(1), "cannot write out.spv");
    assert_eq!(folder.read("out.spv"), b"earlier");
}

#[test]
fn an_output_that_cannot_be_written_is_a_failure() {
    let folder = Folder::new();
    assert_has(&folder.gpcogl("compile -o absent/out.spv scale.frag").fails(1), "cannot write absent/out.spv");
    assert_has(
        &folder.gpcogl("reflect scale.frag").stdout(File::create("/dev/full").unwrap()).fails(1),
        "cannot write",
    );
}
