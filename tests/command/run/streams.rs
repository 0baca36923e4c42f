//! Raw frames.

use std::io::{Read, Write};
use std::iter;
use std::process::{Child, Stdio};

use crate::folder::{Folder, Outcome, assert_has};

const COPY: &str = "uniform sampler2DRect a; out vec4 o; void main() { o = texture(a, gl_FragCoord.xy); }";

fn noise(bytes: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(bytes as u64);
    iter::repeat_with(|| random.u8(..)).take(bytes).collect()
}

impl Folder {
    /// What a shader makes of these frames.
    #[track_caller]
    fn frames(&self, frames: &[u8], words: &str) -> Vec<u8> {
        self.write("in.raw", frames);
        self.run(&format!("a=in.raw {words} -o out.raw")).succeeds();
        self.read("out.raw")
    }

    pub(super) fn piped(&self, words: &str) -> Child {
        self.run(words).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }
}

#[test]
fn every_kind_of_pixel_is_read_as_rgba_and_written_back() {
    let folder = Folder::new();
    folder.shader(COPY);
    let short = |bytes: [u16; 4]| bytes.iter().flat_map(|channel| channel.to_le_bytes()).collect::<Vec<_>>();
    for (pixels, pixel, rgba) in [
        ("rgb24", vec![51, 102, 0], [0.2, 0.4, 0.0, 1.0]),
        ("rgba", vec![51, 102, 0, 204], [0.2, 0.4, 0.0, 0.8]),
        ("bgr24", vec![51, 102, 0], [0.0, 0.4, 0.2, 1.0]),
        ("bgra", vec![51, 102, 0, 204], [0.0, 0.4, 0.2, 0.8]),
        ("gray", vec![51], [0.2, 0.2, 0.2, 1.0]),
        ("rgb48le", short([1, 0, 13107, 0])[..6].into(), [1.0 / 65535.0, 0.0, 0.2, 1.0]),
        ("rgba64le", short([1, 0, 13107, 65535]), [1.0 / 65535.0, 0.0, 0.2, 1.0]),
        ("gray16le", vec![1, 0], [1.0 / 65535.0, 1.0 / 65535.0, 1.0 / 65535.0, 1.0]),
        ("grayf32le", 2.5f32.to_le_bytes().into(), [2.5, 2.5, 2.5, 1.0]),
    ] {
        let mut frames = noise(pixel.len() * 7 * 3 * 20);
        if pixels == "grayf32le" {
            frames = frames.iter().flat_map(|&byte| f32::from(byte).to_le_bytes()).collect();
        }
        frames.splice(frames.len() - pixel.len().., pixel);
        assert_eq!(folder.frames(&frames, &format!("--raw {pixels} --size 7x3 -o last.npy")), frames, "{pixels}");
        assert_eq!(folder.read_floats("last.npy")[20 * 4..], rgba, "{pixels}");
    }
}

#[test]
fn an_output_of_any_type_fills_the_pixels() {
    let folder = Folder::new();
    for (output, pixels, expected) in [
        ("float o; void main() { o = 0.2; }", "rgba", &[51, 51, 51, 255][..]),
        ("vec2 o; void main() { o = vec2(0.2, 1); }", "rgb24", &[51, 255, 0]),
        ("vec3 o; void main() { o = vec3(0.2, 2, -1); }", "bgra", &[0, 255, 51, 255]),
        ("uvec3 o; void main() { o = uvec3(1, 2, 300); }", "rgba", &[1, 2, 255, 255]),
        ("int o; void main() { o = 7; }", "bgra", &[7, 7, 7, 255]),
        ("vec3 o; void main() { o = vec3(0.2, 1, 1); }", "gray", &[51]),
    ] {
        folder.shader(&format!("out {output}"));
        folder.run(&format!("--size 1x1 --raw {pixels} --frames 2 -o out.raw")).succeeds();
        assert_eq!(folder.read("out.raw"), expected.repeat(2), "{output}");
    }
}

#[test]
fn a_run_ends_cleanly_while_its_input_goes_on() {
    let folder = Folder::new();
    folder.shader(COPY);
    let mut run = folder.piped("a=- --raw rgba --size 512x512 --frames 3 -o out.raw");
    let mut input = run.stdin.take().unwrap();
    while input.write_all(&[7; 1 << 16]).is_ok() {}
    assert!(run.wait().unwrap().success());
    assert!(folder.read("out.raw") == vec![7; 3 << 20]);
}

#[test]
fn row_0_is_the_top_unless_y_is_up() {
    let folder = Folder::new();
    folder.shader(
        "uniform usampler2DRect a; out uint o; void main() { o = texture(a, vec2(0)).r + uint(gl_FragCoord.y); }",
    );
    assert_eq!(folder.frames(&[10, 20], "--raw gray --raw-size 1x2 --size 1x3"), [10, 11, 12]);
    assert_eq!(folder.frames(&[10, 20], "--raw gray --raw-size 1x2 --size 1x3 --y-up"), [22, 21, 20]);
}

#[test]
fn a_discarded_cell_is_zero_in_every_frame() {
    let folder = Folder::new();
    folder.shader(
        "uniform usampler2DRect a; out uint o; void main() { if (texture(a, vec2(0)).r == 0u) discard; o = 9u; }",
    );
    assert_eq!(folder.frames(&[1, 0, 1, 0], "--raw gray --size 1x1"), [9, 0, 9, 0]);
}

#[test]
fn streams_are_read_together_and_must_end_together() {
    let folder = Folder::new();
    folder.shader(
        "uniform usampler2DRect a, b, sum; out uint o;
         void main() { o = texture(sum, vec2(0)).r + texture(a, vec2(0)).r * texture(b, vec2(0)).r; }",
    );
    folder.write("b.raw", [2, 3, 4]);
    let words = "b=b.raw --feed sum --raw gray --size 1x1";
    assert_eq!(folder.frames(&[1, 2, 3], words), [2, 8, 20]);
    assert_eq!(folder.frames(&[1, 2, 3, 4], &format!("{words} --frames 2")), [2, 8]);
    let message = folder.run(&format!("a=in.raw {words} -o out.raw")).fails(1);
    assert_has(&message, "b.raw: it ends after frame 3, and in.raw goes on");
}

#[test]
fn a_frame_comes_out_before_the_next_goes_in() {
    let folder = Folder::new();
    folder.shader(COPY);
    let mut run = folder.piped("a=- --raw rgb24 --size 701x513 -o -");
    let (mut input, mut output) = (run.stdin.take().unwrap(), run.stdout.take().unwrap());
    for frame in noise(701 * 513 * 3 * 8).chunks(701 * 513 * 3) {
        let mut back = vec![0; frame.len()];
        input.write_all(frame).and_then(|()| output.read_exact(&mut back)).unwrap();
        assert!(back == frame);
    }
    drop(input);
    assert!(run.wait().unwrap().success());
}

#[test]
fn a_partial_last_frame_is_an_error_after_the_whole_ones() {
    let folder = Folder::new();
    folder.shader(COPY);
    let frames = noise(10 * 12 + 5);
    folder.write("in.raw", &frames);
    let run = folder.run("a=- --raw rgb24 --size 2x2 -o -").stdin(folder.open("in.raw")).output().unwrap();
    assert_eq!((run.status.code(), &*run.stdout), (Some(1), &frames[..120]));
    assert_has(&String::from_utf8_lossy(&run.stderr), "standard input: frame 11 has 5 of its 12 bytes");

    folder.write("out.raw", "earlier");
    folder.run("a=in.raw --raw rgb24 --size 2x2 -o out.raw").fails(1);
    assert_eq!(folder.read("out.raw"), b"earlier");
}

#[test]
fn a_closed_pipe_ends_an_endless_stream() {
    let folder = Folder::new();
    folder.shader(COPY);
    for (more, status, message) in
        [("", 0, ""), ("-o last.png", 1, "gpcogl: cannot write standard output: Broken pipe")]
    {
        let mut run = folder.piped(&format!("a=/dev/zero --raw gray --size 64x64 -o - {more}"));
        run.stdout.take().unwrap().read_exact(&mut [0; 10_000]).unwrap();
        let run = run.wait_with_output().unwrap();
        let printed = String::from_utf8_lossy(&run.stderr);
        assert_eq!((run.status.code(), printed.split(" (").next()), (Some(status), Some(message)));
        assert!(!folder.path("last.png").exists());
    }
}
