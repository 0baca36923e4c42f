//! Counted loops, footprints and traits.

use super::fixture::case;

#[test]
fn loops_that_count_are_known_with_their_values() {
    let loops = [
        ("for (int i = -200; i <= 200; i++)", "counts by 1 within -200..=200"),
        ("for (int i = 900; 3 < i; i -= 4)", "counts by -4 within 4..=900"),
        ("for (int i = 0; i != 600 && k > 0.0; i += 2)", "counts by 2 within 0..=598"),
        ("for (uint i = 5u; !(i >= 500u); i++)", "counts by 1 within 5..=499"),
        ("for (int i = 0; i < n; i++)", "counts by 1, between bounds that a call sets"),
        ("for (int i = 0; i != 601; i += 2)", "counts by 2, between bounds that a call sets"),
        ("for (int i = 1; i < n; i *= 2)", "does not count"),
        ("for (int i = 0; i < int(o + k); i++)", "does not count"),
    ];
    for (header, remark) in loops {
        case(&format!("{header} o += A(i, 0);")).routine().has([(&format!("loop {{  // {remark}\n"), 1)]);
    }
}

#[test]
fn a_footprint_covers_every_read() {
    let reads = [
        ("o = A(0, 0) + texelFetch(a, ivec2(XY)).x;", "the cell itself"),
        ("o = A(-1, 0) + A(2, 0) + A(0, 3);", "columns -1 to +2, rows +0 to +3"),
        ("for (int i = -100; i < 100; i++) o += A(0, 2 * i);", "column +0, rows -200 to +198"),
        ("int i = 0; do o += A(i, 0); while (++i < 300);", "columns +0 to +299, row +0"),
        ("o = A(clamp(n, -2, 5), 0);", "columns -2 to +5, row +0"),
        ("o = A(n, 1);", "any column, row +1"),
        ("o = texture(a, XY.yx).x;", "any column, any row"),
    ];
    for (code, footprint) in reads {
        case(code).routine().has([(&format!("// a is read at {footprint}\n"), 1)]);
    }
}

#[test]
fn traits_say_what_steers_a_loop() {
    let steering = |code: &str| {
        let traits = case(code).kernel.traits;
        (traits.loops_follow_data, traits.data_guards_a_loop, traits.loop_constants.len())
    };
    assert_eq!(steering("for (int i = 0; i < n; i++) o += k * A(i, 0);"), (false, false, 1));
    assert_eq!(steering("if (A(0, 0) > 0.0) for (int i = 0; i < 999; i++) o += k;"), (false, true, 1));
    assert_eq!(steering("o = A(0, 0); while (o > k) o *= 0.5;"), (true, false, 2));
}
