//! Folders as inputs, and outputs with a file for each frame.

use std::fs;

use crate::folder::{Folder, Outcome, assert_has};

/// Each file in `in` has another size.
fn folder() -> Folder {
    let folder = Folder::new();
    folder.shader(
        "uniform sampler2DRect a, b; uniform vec2 size; out float o;
         void main() { o = texture(a, gl_FragCoord.xy).r + texture(b, vec2(0)).r * size.x + size.y; }",
    );
    fs::create_dir(folder.path("in")).unwrap();
    folder.write_floats("in/one.npy", "1,", &[1.0]);
    folder.write_floats("in/50%d.b.npy", "2, 1", &[2.0, 3.0]);
    folder.write_floats("in/three.npy", "3,", &[4.0, 5.0, 6.0]);
    ["in/notes.txt", "in/._one.npy"].iter().for_each(|name| folder.write(name, "no cells"));
    folder.write_floats("b.npy", "1,", &[100.0]);
    folder
}

#[test]
fn a_folder_makes_a_run_for_each_file() {
    let folder = folder();
    folder.run("a=in b=b.npy size=W,H -o new_%s.npy").succeeds();
    assert_eq!(folder.read_floats("new_one.npy"), [102.0]);
    assert_eq!(folder.read_floats("new_50%d.b.npy"), [104.0, 105.0]);
    assert_eq!(folder.read_floats("new_three.npy"), [305.0, 306.0, 307.0]);
    folder.run("a=in/ b=b.npy size=0,D --feed a --steps 3 -o in/%s.npy").succeeds();
    assert_eq!(folder.read_floats("in/three.npy"), [7.0, 8.0, 9.0]);
}

#[test]
fn a_damaged_file_ends_the_runs_and_leaves_the_earlier_outputs() {
    let folder = folder();
    folder.write("in/part.npy", "");
    assert_has(&folder.run("a=in b=b.npy size=0,0 -o %s.npy").fails(1), "cannot read in/part.npy");
    assert_eq!(folder.read_floats("one.npy"), [1.0]);
    assert!(!folder.path("part.npy").exists() && !folder.path("three.npy").exists());
}

#[test]
fn runs_that_would_spoil_each_other_are_refused_before_any_is_made() {
    let folder = folder();
    fs::create_dir(folder.path("empty")).unwrap();
    folder.write_floats("in/one2.npy", "1,", &[9.0]);
    folder.write_floats("one.npy", "1,", &[9.0]);
    for (words, cause) in [
        ("a=in b=b.npy -o in/%s2.npy", "in/one.npy would go to in/one2.npy, which the run for in/one2.npy needs"),
        ("a=in b=one.npy -o %s.npy", "would go to one.npy"),
        ("a=in b=b.npy -o %s.npy -o all.png", "Put %s in that name"),
        ("a=in b=in -o %s.npy", "only one input can be a folder"),
        ("a=in b=- -o %s.npy", "no standard input"),
        ("a=empty b=b.npy -o %s.npy", "cannot read empty: it has no PNG"),
    ] {
        assert_has(&folder.run(&format!("{words} size=0,0")).fails(1), cause);
    }
    folder.write("in/three.png", "");
    assert_has(&folder.run("a=in b=b.npy size=0,0 -o %s.png").fails(1), "would go to three.png");
    assert_eq!([folder.read_floats("one.npy"), folder.read_floats("in/one2.npy")], [[9.0]; 2]);
}

#[test]
fn a_number_in_a_name_gives_each_frame_a_file() {
    let folder = folder();
    folder.run("--feed a b=b.npy size=0,1 --steps 10 --frames 3 -o 5%_%03d.npy -o last.npy").succeeds();
    let frames = ["5%_000.npy", "5%_001.npy", "5%_002.npy", "last.npy"].map(|name| folder.read_floats(name)[0]);
    assert_eq!(frames, [10.0, 20.0, 30.0, 30.0]);
    assert!(!folder.path("5%_003.npy").exists());

    folder.write("frames", [0, 255]);
    folder.run("a=frames b=b.npy size=0,0 --raw gray --size 1x1 -o %d.raw").succeeds();
    assert_eq!([folder.read("0.raw"), folder.read("1.raw")], [[0], [255]]);
}
