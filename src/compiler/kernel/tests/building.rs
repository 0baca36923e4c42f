//! From SPIR-V to the simplified routine.

use rspirv::spirv::Op;

use super::fixture::case;
use crate::compiler::ir::{self, Block, Code, Emit, Inst, Stmt};
use crate::compiler::spirv::{Module, Number};

#[test]
fn a_routine_prints_whole() {
    let expected = "\
// a is read at column +1, row +0
%1: int = Cell.x
%2: int = Cell.y
%3: int = IAdd %1, 1
%4: vec4 = Read a (Clamp) at %3, %2, 0, true
%5: float = CompositeExtract %4 #0
%6: float = Load @k
%7: float = FMul %5, %6
$o <- %7
";
    assert_eq!(case("o = A(1, 0) * k;").routine().0, expected);
}

#[test]
fn calls_are_inlined_and_their_variables_promoted() {
    let code = "float twice(float x) { float y = x; y += x; return y; } void main() { o = twice(twice(k)); }";
    case(code).routine().has([("FAdd", 2), ("Variable", 0), ("Store", 0)]);
}

#[test]
fn early_returns_follow_one_another_and_do_not_nest() {
    let code: String = (0..5).map(|x| format!("if (A({x}, 0) > 0.0) {{ o = A(0, {x}); return; }}")).collect();
    case(&code).routine().has([("Read a", 9), ("\n            ", 0)]);
}

#[test]
fn what_has_an_effect_stays_and_the_rest_goes() {
    case("atomicAdd(total, sin(k)); cos(k); memoryBarrier(); memoryBarrier();").routine().has([
        ("AtomicFAddEXT", 1),
        ("Sin", 1),
        ("Cos", 0),
        ("MemoryBarrier", 2),
    ]);
}

#[test]
fn a_constant_array_is_a_table_and_another_starts_as_zeros() {
    case("float w[3] = float[](1.0, 2.0, 3.0); o = w[n];").routine().has([("Variable", 0), ("Store", 0), ("Load", 2)]);
    case("float w[3]; w[n] = k; o = w[1];").routine().has([("Variable", 1), ("zeros", 1)]);
}

#[test]
fn a_large_array_is_copied_by_a_loop_but_not_into_an_argument() {
    case("big = twin;").routine().has([("loop", 1), ("Variable", 0), ("Store", 16 + 999 % 16)]);
    let code = "float at(float v[500]) { return v[n]; } void main() { float w[500]; w[n] = k; o = at(w); }";
    case(code).routine().has([("Variable", 1)]);
}

#[test]
fn literal_loops_are_unrolled_and_short_branches_become_selects() {
    case("for (int i = 0; i < 3; i++) o += A(i, 0);").routine().has([("loop", 0), ("Read a", 3)]);
    case("o = k; if (n > 0 && k > 1.0) o = 2.0;").routine().has([("if", 0), ("LogicalAnd", 1), ("Select", 1)]);
}

#[test]
fn the_position_is_that_of_the_layout() {
    let code = "layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord; void main() { o = XY.y; }";
    case(code).routine().has([("Height", 1), ("0.5", 0)]);
    case("o = XY.y;").routine().has([("Height", 0), ("0.5", 1)]);
}

#[test]
fn every_texture_function_becomes_reads() {
    case("o = dot(textureGather(a, XY), vec4(1));").routine().has([("Read a (Clamp)", 4), ("Image", 0)]);
    case("o = texelFetch(a, textureSize(a) - 1).x;").routine().has([("Read a (Zero)", 1), ("Size", 2)]);
}

fn flaw_of(write: impl FnOnce(&mut Code<'_>)) -> String {
    let mut module = Module::parse(&case("o = k;").kernel.spirv).unwrap();
    let pass = |_, code: &mut Code<'_>| {
        write(code);
        Ok(())
    };
    ir::run_pass("broken", &mut Block::new(), &mut module, pass).unwrap_err().to_string()
}

#[test]
fn the_verifier_names_the_pass_and_the_flaw() {
    let escapes = flaw_of(|code| {
        let (yes, mut inner) = (code.module.bool(true), 0);
        code.when(yes, |code| inner = code.like(Op::LogicalNot, &[yes]));
        code.slot(inner);
    });
    assert!(escapes.starts_with("after the pass 'broken'") && escapes.ends_with("not in scope"), "{escapes}");
    assert!(flaw_of(|code| code.block.push(Stmt::Break)).contains("Break"));
    let mixes = flaw_of(|code| {
        let (ty, args) = (code.module.number_type(Number::Float, 1), [code.module.float(1.0), code.module.int(1)]);
        code.push(Inst::new(Op::FAdd, ty, &args));
    });
    assert!(mixes.ends_with("do not fit"), "{mixes}");
}
