//! The lowering passes, in their order.

use super::fixture::{Case, case};
use crate::cell::Edge;

fn checked(code: &str) -> Case {
    case(code).with(|case| case.kernel.is_checked = true)
}

const FETCH: &str = "o = texelFetch(a, ivec2(n)).x;";

#[test]
fn edges_are_spelled_out_by_the_arrays_rule() {
    case("o = A(1, 0);").after("edges").has([("Texel", 1), ("Read", 0), ("Select", 0)]);
    case(FETCH).after("edges").has([("ULessThan", 2), ("UMod", 0)]);
    case(FETCH).with_edge(Edge::Wrap).after("edges").has([("ULessThan", 0), ("UMod", 2)]);
}

#[test]
fn only_an_unknown_coordinate_pays_for_wrapping_from_afar() {
    case("o = A(1, 0);").with_edge(Edge::Mirror).after("edges").has([("if %", 0)]);
    case("o = A(k, 0);").with_edge(Edge::Mirror).after("edges").has([("if %", 1)]);
}

#[test]
fn indices_are_clamped_or_guarded() {
    case("o = big[n] + big[7];").after("indices").has([("SClamp", 1), ("if", 0)]);
    case("o = rest[n];").after("indices").has([("ArrayLength", 1), ("if", 1)]);
    let robust = case("o = rest[n];").with(|case| case.target.has_robust_buffers = true);
    robust.after("indices").has([("ArrayLength", 0), ("if", 0)]);
}

#[test]
fn a_float_atomic_is_a_loop_unless_the_device_has_it() {
    let add = case("atomicAdd(big[2], k);");
    add.after("float atomics").has([("loop", 1), ("AtomicCompareExchange", 1), ("@words1", 1)]);
    let native = add.with(|case| case.target.extensions.push("GL_NV_shader_atomic_float"));
    native.after("float atomics").has([("loop", 0), ("Atomic", 1)]);
}

#[test]
fn a_counter_is_a_word_of_the_state_buffer() {
    let code = "atomicCounterIncrement(counter); o = atomicCounter(counter);";
    case(code).after("counters").has([("Counter(0)", 2), ("@state", 2), ("AtomicLoad", 1)]);
}

#[test]
fn division_takes_magnitudes_unless_the_divisor_is_a_positive_literal() {
    case("o = n / 3 + n % 5;").after("division").has([("SDiv", 1), ("SRem", 1), ("SAbs", 0)]);
    case("o = 7 / n + n % -5;").after("division").has([("UDiv", 1), ("UMod", 1), ("SDiv", 0), ("SRem", 0)]);
}

#[test]
fn formulas_leave_only_plain_arithmetic() {
    let code = "o = mix(k, dot(texture(a, XY), vec4(k)), 0.25) + pow(k, 2.0);";
    case(code).after("formulas").has([("FMix", 0), ("Dot", 0), ("Pow", 0), ("FMul", 7)]);
}

#[test]
fn formulas_follow_the_device() {
    let code = "precise float q = k / A(0, 0); o = min(q, k);";
    case(code).after("formulas").has([("FMin", 0), ("FDiv", 1)]);
    let gpu = case(code).with(|case| (case.target.commutes_exactly, case.target.divides_roughly) = (true, true));
    gpu.after("formulas").has([("FMin", 1), ("FDiv", 2)]);
}

#[test]
fn stores_are_skipped_only_by_a_discard() {
    case("o = k;").after("stores").has([("Write output0", 1), ("if", 0)]);
    case("if (n > 0) discard; o = k;").after("stores").has([("Write output0", 1), ("Discard", 1)]);
}

#[test]
fn stores_report_what_is_watched() {
    checked(FETCH).after("stores").has([("AtomicCompareExchange", 1), ("loop", 0), ("Discard", 0)]);
    let looped = case("while (o < k) o += 1.0;").with(|case| case.target.cuts_loops = true);
    looped.after("stores").has([("AtomicCompareExchange", 1), ("loop", 2)]);
}

#[test]
fn the_second_product_is_fused_and_nothing_precise() {
    case("o = A(0, 0) * k - k * k;").after("fma").has([("Fma", 1), ("FMul", 1), ("FNegate", 1)]);
    case("precise float p = A(0, 0) * k + k; o = p;").after("fma").has([("Fma", 0)]);
    case("o = A(0, 0) * k + k;").with(|case| case.target.glsl = 330).after("fma").has([("Fma", 0)]);
}

#[test]
fn a_computed_nan_is_put_right_once_and_a_copied_one_never() {
    case("o = n > 0 ? A(0, 0) : k;").after("nans").has([("IsNan", 0)]);
    case("o = n > 0 ? A(0, 0) : k * k;").after("nans").has([("IsNan", 1)]);
    case("for (int i = 0; i < n; i++) o += k;").after("nans").has([("    IsNan", 0), ("NaN, ", 4)]);
}

#[test]
fn only_doubles_show_their_order_on_a_device_that_commutes_exactly() {
    let on_gpu = |code| case(code).with(|case| case.target.commutes_exactly = true).after("nans");
    on_gpu("o = min(k * A(0, 0), k);").has([("IsNan", 0), ("FMin", 1)]);
    on_gpu("o = k * k; total = float(double(k) * double(A(0, 0)));").has([("IsNan", 1)]);
    on_gpu("o = unpackDouble2x32(double(k) + double(n)).y;").has([("IsNan", 1)]);
    on_gpu("o = int(min(double(k), double(n)));").has([("FMin", 0)]);
}

#[test]
fn a_literal_is_hidden_only_where_a_variant_could_show_it() {
    case("o = k * 2.0 + k / 3.0;")
        .with(|case| case.target.commutes_exactly = true)
        .after("hiding")
        .has([("Hidden", 0)]);
    case("o = k * (n > 0 ? 2.0 : k);").after("hiding").has([("Hidden 2.0", 1)]);
    case("o = k / 0.0;").after("hiding").has([("Hidden 0.0", 1)]);
    case("o = k * 0.0;").after("hiding").has([("Hidden 0.0", 1)]);
}
