//! How an output reaches its file.

use std::fs::{self, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::folder::{Folder, Outcome, assert_has};

const DOUBLE: &str = "uniform sampler2DRect a; out float o; void main() { o = 2.0 * texture(a, vec2(0)).r; }";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.shader(DOUBLE);
    folder.write_floats("a.npy", "1,", &[3.0]);
    folder
}

#[test]
fn an_input_is_replaced_through_its_link_and_keeps_its_mode() {
    let folder = folder();
    symlink("a.npy", folder.path("link.npy")).unwrap();
    fs::set_permissions(folder.path("a.npy"), Permissions::from_mode(0o640)).unwrap();
    folder.run("a=a.npy -o link.npy").succeeds();
    assert_eq!(folder.read_floats("a.npy"), [6.0]);
    assert!(folder.path("link.npy").is_symlink());
    assert_eq!(folder.path("a.npy").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn files_go_through_standard_input_and_output() {
    let folder = folder();
    let run = folder.run("a=- --emit npy -o -").stdin(folder.open("a.npy")).output().unwrap();
    folder.write("out.npy", run.stdout);
    assert_eq!(folder.read_floats("out.npy"), [6.0]);
    assert!(folder.run("a=a.npy --emit png -o -").output().unwrap().stdout.starts_with(b"\x89PNG"));
}

#[test]
fn no_file_is_replaced_unless_all_are_written() {
    let folder = folder();
    folder.write("out.npy", "earlier");
    for (format, words) in [("npy", "--emit npy"), ("png", "--emit png"), ("raw", "--raw gray")] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let message = folder.run(&format!("a=a.npy -o out.npy {words} -o -")).stdout(full).fails(1);
        assert_has(&message, "cannot write standard output: No space left");
        assert_eq!(folder.read("out.npy"), b"earlier", "{format}");
    }
}

#[test]
fn a_killed_run_leaves_the_earlier_output() {
    let folder = folder();
    folder.write("out.raw", "earlier");
    let mut run = folder.piped("a=- --raw gray --size 1x1 -o out.raw -o -");
    run.stdin.as_mut().unwrap().write_all(&[1; 20]).unwrap();
    run.stdout.as_mut().unwrap().read_exact(&mut [0; 20]).unwrap();
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_eq!(folder.read("out.raw"), b"earlier");
}
