//! Feeding outputs back.

use std::array;

use crate::folder::{Folder, Outcome};

#[test]
fn a_fed_input_is_the_output_of_the_step_before() {
    let folder = Folder::new();
    folder.shader(
        "uniform sampler2DRect u; uniform float rate; out float next;
         float at(int dx) { return texture(u, gl_FragCoord.xy + vec2(dx, 0)).r; }
         void main() { next = at(0) + rate * (at(-1) - at(0)); }",
    );
    let start: [f32; 7] = array::from_fn(|x| (x * x) as f32);
    folder.write_floats("start.npy", "7,", &start);
    for steps in [1, 2, 501] {
        let end = (0..steps).fold(start, |u, _| array::from_fn(|x| u[(x + 6) % 7]));
        assert_eq!(folder.result(&format!("u=start.npy rate=1 --edge wrap --feed u --steps {steps}")), end);
    }
}

#[test]
fn several_inputs_are_fed_and_may_start_as_zeros() {
    let folder = Folder::new();
    folder.shader(
        "uniform sampler2DRect a, b; out float next_a, next_b;
         void main() { next_a = texture(b, vec2(0)).r; next_b = texture(a, vec2(0)).r + next_a; }",
    );
    folder.write_floats("one.npy", "1,", &[1.0]);
    assert_eq!(folder.result("b=one.npy --feed b=next_b --feed a --steps 20 -o next_b=b.npy"), [6765.0]);
    assert_eq!(folder.read_floats("b.npy"), [10946.0]);
}

#[test]
fn the_index_counts_steps_through_frames() {
    let folder = Folder::new();
    for number in ["int", "uint", "float", "double"] {
        folder.shader(&format!(
            "uniform sampler2DRect u; uniform {number} turn; out float sum;
             void main() {{ sum = texture(u, vec2(0)).r + float(turn); }}"
        ));
        assert_eq!(folder.result("--size 1x1 --feed u --index turn --steps 5 --raw gray --frames 2"), [45.0]);
    }
}

#[test]
fn a_fed_picture_is_not_rounded_between_steps() {
    let folder = Folder::new();
    folder.shader("uniform sampler2DRect u; out float o; void main() { o = texture(u, vec2(0)).r + 0.001; }");
    folder.run("--size 1x1 --feed u --steps 200 -o start.png").succeeds();
    folder.run("u=start.png --feed u --steps 200 --raw gray -o end").succeeds();
    assert_eq!(folder.read("end"), [102]);
}
